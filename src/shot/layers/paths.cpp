#include "shot/layers/paths.h"

#include <fmt/format.h>

#include <utility>

#include "shot/values/quantities.h"

namespace welter {
namespace {

constexpr std::size_t most_path_points = 100000;
/// Straight pieces for each bent segment of a curve.
constexpr int pieces_in_segment = 32;

using Polyline = std::vector<Vec3d>;

/// Lines that each begin where the one before ends are one: many programs write a curve edge by edge.
std::vector<Polyline> polylines_of(const Scene& scene, double time) {
    std::vector<Polyline> lines;
    for (const ObjectId id : objects_of_kind(scene, ObjectKind::curves)) {
        const Curves curves = polylines(scene.curves(id, time), pieces_in_segment);
        const Affine to_world = scene.world(id, time);
        const std::size_t first_line = lines.size();
        const Vec3f* next = curves.positions.begin();
        for (const std::int32_t count : curves.counts) {
            Polyline line;
            for (std::int32_t i = 0; i < count; ++i) line.push_back(to_world * Vec3d(*next++));
            if (line.empty()) continue;
            if (curves.is_periodic) line.push_back(line.front());
            if (lines.size() == first_line || lines.back().back() != line.front()) lines.emplace_back();
            lines.back().insert(lines.back().end(), line.begin(), line.end());
        }
    }
    return lines;
}

}  // namespace

const PathReader::Paths& PathReader::read(const Value& value) {
    if (latest_ && &latest_->label() == &value.label()) return *latest_paths_;
    const auto [entry, is_new] = paths_.try_emplace(value.identity());
    latest_ = value;
    latest_paths_ = &entry->second;
    if (!is_new) return entry->second;
    std::vector<Polyline> lines;
    if (value.is_list()) {
        lines.emplace_back();
        for (const Value& point : value.items()) {
            if (!point.is_list())
                value.reject("list points, as in [[0, 0, 0], [0, 0, 10]], or name a file with a curve");
            lines[0].push_back(read_vector(point));
        }
    } else {
        if (value.is_table()) source_keys().check(value);
        const ScenePtr scene = graph_.input_at(value, frames_.first).unsimulated();
        if (scene) lines = polylines_of(*scene, graph_.settings().rate.time_of(frames_.first));
        if (lines.empty())
            value.reject("name a file that holds a curve, such as an OBJ with an l line, or list points");
    }
    for (Polyline& line : lines) {
        if (line.size() > most_path_points)
            value.fail(fmt::format("the path has more than {} points; resample it", most_path_points));
        entry->second.push_back(value.blamed([&] { return std::make_shared<const Path>(std::move(line)); }));
    }
    return entry->second;
}

std::shared_ptr<const Path> PathReader::nearest(const Value& value, const Vec3d& position) {
    if (value.as_flag() == false || (value.is_text() && value.text().empty())) return nullptr;
    const Paths& paths = read(value);
    if (paths.size() == 1) return paths.front();
    return std::ranges::min(paths, {}, [&](const auto& path) { return path->distance_to(position); });
}

void PathReader::check(const Value& value, const AgentSettings& agent) {
    if (!agent.path || has_warned_) return;
    constexpr double slowest = 0.02;
    double fastest = 0;
    for (std::size_t i = 0; i <= agent.parts.size(); ++i) {
        const AgentSettings& part = agent.part(i);
        const auto consider = [&](const Motion& motion, const std::optional<Keyed>& travel) {
            for (const double speed : travel ? travel->values : std::vector{motion.speed() * agent.scale})
                fastest = std::max(fastest, std::abs(speed));
        };
        if (!part.motion || part.mount.leader >= 0) continue;
        consider(*part.motion, part.travel);
        for (const ClipChange& change : part.changes) consider(*change.motion, change.travel);
    }
    const Path::Spot spot = agent.path->spot_of(agent.position);
    const Vec3d* fold =
        agent.path->fold_ahead(spot, fastest * graph_.settings().rate.time_of(frames_.last - frames_.first));
    if (fastest > slowest && fold == nullptr) return;
    has_warned_ = true;
    graph_.reporter().warn(
        fastest <= slowest
            ? fmt::format("{}: nothing takes {} along its path; give it a clip that travels, or a clip and travel",
                          value.place().text(), agent.name)
            : fmt::format(
                  "{}: {} is {:.3g} m beside its path, which is more than the radius of the bend at x = {:.4g}, z = "
                  "{:.4g}, so it walks backwards there; widen the bend, or narrow the ranks",
                  value.place().text(), agent.name, std::abs(spot.aside), fold->x, fold->z));
}

}  // namespace welter
