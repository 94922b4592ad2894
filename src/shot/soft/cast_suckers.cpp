#include <fmt/format.h>

#include "shot/inputs/key.h"
#include "shot/soft/casting.h"
#include "shot/values/quantities.h"
#include "solvers/soft/scatter.h"
#include "solvers/soft/suckers.h"

namespace welter::passes {
namespace {

constexpr Limits any_count{0, 200'000};

/// The suckers that one part will have.
struct Brood {
    Part* part = nullptr;
    soft::Host host;
    soft::Vectors corners;
};

std::vector<soft::Shape> model_of(const Part& part, double time) {
    std::vector<soft::Shape> model;
    if (!part.scenes.contains("model")) return model;
    for (const NamedShape& mesh : part.roster("model", ObjectKind::mesh, time).shapes) model.push_back(mesh.shape);
    if (model.empty()) part.value("model").reject("name something that has a mesh");
    return model;
}

/// Gives each triangle to the nearest host.
void deal_triangles(const std::vector<Brood*>& broods, double time) {
    std::vector<soft::Surface> hosts;
    hosts.reserve(broods.size());
    for (const Brood* brood : broods)
        hosts.push_back(soft::still_surface(
            brood->host.bind_points(), soft::triangles_of(brood->host.shape.scene->mesh(brood->host.shape.id, time))));
    const Part& part = *broods[0]->part;
    std::size_t count = 0;
    for (const NamedShape& mesh : part.roster("mesh", ObjectKind::mesh, time).shapes) {
        const soft::Vectors points = mesh.shape.points(broods[0]->host.time);
        for (const auto& [a, b, c] : soft::triangles_of(mesh.shape.scene->mesh(mesh.shape.id, time))) {
            const double size = length(points[b] - points[a]) + length(points[c] - points[a]);
            if (!(length(cross(points[b] - points[a], points[c] - points[a])) > 1e-6 * size * size)) continue;
            if (double(++count) > any_count.high)
                part.value("mesh").reject(
                    "give at most 200,000 triangles, one for each sucker; the artist's sucker goes in model");
            const Vec3d middle = (points[a] + points[b] + points[c]) / 3;
            std::vector<double> distances(hosts.size(), infinity);
            for (int doublings = 0; doublings < 64 && std::ranges::min(distances) == infinity; ++doublings) {
                const double radius = std::ldexp(size, doublings);
                for (std::size_t i = 0; i < hosts.size(); ++i) {
                    if (hosts[i].may_meet(Boundsd{middle, middle}.grown(radius)))
                        distances[i] = hosts[i].nearest(middle, 0, radius).distance;
                }
            }
            soft::Vectors& corners = broods[std::ranges::min_element(distances) - distances.begin()]->corners;
            corners.insert(corners.end(), {points[a], points[b], points[c]});
        }
    }
    if (count == 0) part.value("mesh").reject("name something with triangles");
}

/// Shares out one count by area.
void scatter(const std::vector<Brood*>& broods, double time) {
    const Value& count = broods[0]->part->value("count");
    const int total = read_integer(count, any_count);
    std::vector<soft::Patch> patches;
    double area = 0, so_far = 0;
    for (const Brood* brood : broods) {
        area += count.blamed([&] {
            return patches
                .emplace_back(brood->host.bind_points(), brood->host.canvas(brood->part->role->name, time),
                              brood->part->region)
                .area();
        });
    }
    if (total == 0) return;
    if (!(area > 0))
        count.fail(
            "there is nowhere to scatter suckers; give a region that holds some of the surface on the first frame");
    for (std::size_t i = 0; i < broods.size(); so_far += patches[i++].area()) {
        const Part& part = *broods[i]->part;
        const auto own =
            std::size_t(std::round(total * (so_far + patches[i].area()) / area) - std::round(total * so_far / area));
        const double size = read_number(part.role->table, "size", any_scale, 0.6 * std::sqrt(area / total));
        const double height = size * soft::model_height(model_of(part, time), time);
        for (const auto& [place, normal] : patches[i].scattered(
                 own, key_of(part.role->name, read_number(part.role->table, "seed", any_number, 0)).low))
            std::ranges::copy(soft::sucker_at(place, normal, size, height), std::back_inserter(broods[i]->corners));
    }
}

}  // namespace

void cast_suckers(std::span<Part> parts, const Beginning& beginning) {
    const double time = beginning.time;
    std::vector<Brood> broods(parts.size());
    // By where in the shot their mesh or their count is given.
    std::map<const Label*, std::vector<Brood*>> sharers;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        Part& part = parts[i];
        const Value& table = part.role->table;
        const Value *frame = table.find("bind_frame"), *count = table.find("count");
        if (part.scenes.contains("mesh") == (count != nullptr))
            table.fail("suckers need either a mesh of triangles or a count to scatter; give one of those");
        broods[i] = {&part,
                     {part.namesake("on", ObjectKind::mesh, time).shape,
                      frame != nullptr ? beginning.rate.time_of(frame->number()) : time, frame == nullptr}};
        part.value("on").blamed([&] { broods[i].host.shape.require_constant_topology(); });
        sharers[&(count != nullptr ? *count : part.value("mesh")).label()].push_back(&broods[i]);
    }
    for (const auto& [label, sharing] : sharers)
        (sharing[0]->part->scenes.contains("mesh") ? deal_triangles : scatter)(sharing, time);
    for (const Brood& brood : broods) {
        Part& part = *brood.part;
        if (brood.corners.empty()) continue;
        const std::vector<soft::Shape> model = model_of(part, time);
        part.drivers = {brood.host.shape};
        part.suckers = brood.corners.size() / 3;
        part.note(brood.host.shape, brood.host.time);
        for (const soft::Shape& shape : model) part.note(shape, time);
        part.print = key_of(part.print, hash_of(std::as_bytes(std::span(brood.corners))));
        part.make = [=, &part] {
            return soft::make_suckers(part.role->name, brood.host, brood.corners, model, part.settings, time);
        };
    }
}

}  // namespace welter::passes
