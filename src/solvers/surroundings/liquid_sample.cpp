#include "solvers/surroundings/liquid_sample.h"

#include <bit>

#include "core/time.h"
#include "geometry/print_grid.h"
#include "solvers/surroundings/plumb_line.h"

namespace welter {
namespace {

/// Particles with no width are this much wider than their spacing.
constexpr double overlap = 1.2;

bool is_made_anew(const Scene& scene, ObjectId id) {
    return scene.objects()[id].change == Change::topology && !scene.sample_times(id).empty();
}

auto in_order(const Vec3d& v) { return std::tie(v.x, v.y, v.z); }

}  // namespace

std::vector<ObjectId> liquid_objects(const Scene& scene) {
    const std::vector<ObjectId> meshes = objects_of_kind(scene, ObjectKind::mesh);
    return meshes.empty() ? objects_of_kind(scene, ObjectKind::points) : meshes;
}

std::vector<double> LiquidSample::times_of(const Scene& scene, ObjectId id) {
    return is_made_anew(scene, id) ? scene.sample_times(id).copy() : scene.world_sample_times(id);
}

LiquidSample::Span LiquidSample::span_at(const Scene& scene, ObjectId id, std::span<const double> times, double time) {
    if (times.empty()) return {};
    const Bracket at = bracket(times, time);
    const auto next = [&](std::size_t i) { return times[std::min(i + 1, times.size() - 1)]; };
    if (scene.objects()[id].change != Change::topology) {
        const double start = times[at.before];
        return {start, start, time < start - time_tolerance ? start : next(at.before)};
    }
    // Points do not correspond between samples, so the nearest one is moved along its velocities.
    const std::size_t i = at.weight < 0.501 ? at.before : at.after;
    return {times[i], (times[i] + times[i > 0 ? i - 1 : 0]) / 2, (times[i] + next(i)) / 2};
}

LiquidSample::LiquidSample(const LiquidSource& source, ObjectId id, const Span& span)
    : span_(span), is_mesh_(source.scene->objects()[id].kind == ObjectKind::mesh), density_(source.density) {
    const Scene& scene = *source.scene;
    if (!scene.visible(id, span.time)) return;
    const Affine world = scene.world(id, span.time);
    const auto take_density = [&](const std::vector<Attribute>& attributes) {
        const Attribute* own = find_attribute(attributes, "density");
        if (own != nullptr && own->scope == Scope::object && !own->is_text() && own->element_count() > 0 &&
            own->number(0) > 0 && std::isfinite(own->number(0)))
            density_ = own->number(0);
    };
    if (is_mesh_) {
        const Mesh mesh = scene.mesh(id, span.time);
        take_density(mesh.attributes);
        place(scene, id, mesh.positions, mesh.velocities);
        const bool is_mirrored = determinant(world.linear) < 0;
        const std::vector<FaceTriangle> faces = triangulate(mesh);
        triangles_.reserve(faces.size());
        for (const FaceTriangle& face : faces) {
            const auto [a, b, c] = face.corners;
            triangles_.push_back(
                {mesh.corners[a], mesh.corners[is_mirrored ? c : b], mesh.corners[is_mirrored ? b : c]});
        }
    } else {
        const Points points = scene.points(id, span.time);
        take_density(points.attributes);
        place(scene, id, points.positions, points.velocities);
        size_particles(points, source, world);
    }
    for (std::size_t i = 0; i < nodes_.size(); ++i) bounds_.add(node_bounds(i));
}

void LiquidSample::place(const Scene& scene, ObjectId id, const Array<Vec3f>& positions,
                         const Array<Vec3f>& velocities) {
    const Affine world = scene.world(id, span_.time), first = scene.world(id, span_.first),
                 last = scene.world(id, span_.last);
    const double rate = span_.last > span_.first ? 1 / (span_.last - span_.first) : 0;
    const Affine carrying{(last.linear - first.linear) * rate, (last.position - first.position) * rate};
    const bool is_anew = scene.objects()[id].change == Change::topology;
    Array<Vec3f> later = is_anew || rate == 0 ? positions : scene.positions(id, span_.last);
    if (later.size() != positions.size()) later = positions;
    nodes_.reserve(positions.size());
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const Vec3d at(positions[i]), carried = carrying * at;
        const Vec3d moved = last.linear * (Vec3d(later[i]) - at) * rate;
        const Vec3d own = velocities.empty() || !is_finite(velocities[i]) ? moved : world.linear * Vec3d(velocities[i]);
        nodes_.push_back({world * at, Vec3f(carried + (is_anew ? own : moved)), Vec3f(carried + own)});
    }
}

void LiquidSample::size_particles(const Points& points, const LiquidSource& source, const Affine& world) {
    const Attribute* widths = find_attribute(points.attributes, "widths");
    if (source.width || widths == nullptr || widths->is_text() || widths->element_count() == 0) {
        std::vector<Vec3d> places(source.width ? 0 : nodes_.size());
        for (std::size_t i = 0; i < places.size(); ++i) places[i] = nodes_[i].position;
        widths_.assign(nodes_.size(), float(source.width ? *source.width : overlap * spacing_of(places)));
        return;
    }
    const double scale = (length(world.linear.x) + length(world.linear.y) + length(world.linear.z)) / 3;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        const auto width = float(widths->number(std::min(i, widths->element_count() - 1)) * scale);
        widths_.push_back(std::isfinite(width) ? std::max(width, 0.0F) : 0);
    }
}

Boundsd LiquidSample::node_bounds(std::size_t node) const {
    const auto& [position, drift, flow] = nodes_[node];
    const Vec3d first = position + Vec3d(drift) * (span_.first - span_.time),
                last = position + Vec3d(drift) * (span_.last - span_.time);
    return Boundsd{min(first, last), max(first, last)}.grown(is_mesh_ ? 0 : widths_[node]);
}

std::vector<Boundsf> LiquidSample::item_bounds() const {
    std::vector<Boundsf> around(nodes_.size()), boxes(triangles_.size());
    for (std::size_t i = 0; i < nodes_.size(); ++i) around[i] = enclosing(node_bounds(i));
    if (!is_mesh_) return around;
    for (std::size_t i = 0; i < triangles_.size(); ++i) {
        for (const std::int32_t node : triangles_[i]) boxes[i].add(around[node]);
    }
    return boxes;
}

std::vector<std::uint64_t> LiquidSample::item_hashes() const {
    std::vector<std::uint64_t> own(nodes_.size(), std::bit_cast<std::uint64_t>(density_)), hashes(triangles_.size());
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        for (const std::uint64_t word : std::bit_cast<std::array<std::uint64_t, 6>>(nodes_[i]))
            own[i] = stirred(own[i], word);
        if (!is_mesh_) own[i] = stirred(own[i], std::bit_cast<std::uint32_t>(widths_[i]));
    }
    if (!is_mesh_) return own;
    for (std::size_t i = 0; i < triangles_.size(); ++i) {
        for (const std::int32_t node : triangles_[i]) hashes[i] = stirred(hashes[i], own[node]);
    }
    return hashes;
}

LiquidSample::Shadow LiquidSample::shadow_of(const std::array<std::int32_t, 3>& triangle) const {
    const Node &a = nodes_[triangle[0]], &b = nodes_[triangle[1]], &c = nodes_[triangle[2]];
    const Vec3d center = (a.position + b.position + c.position) / 3, drift = Vec3d(a.drift + b.drift + c.drift) / 3;
    double farthest = 0;
    for (const Node* node : {&a, &b, &c}) {
        for (const double time : {span_.first, span_.last}) {
            const Vec3d out = node->position - center + (Vec3d(node->drift) - drift) * (time - span_.time);
            farthest = std::max(farthest, squared(out.x) + squared(out.z));
        }
    }
    const Vec3f at(center - bounds_.center());
    const double rounding = 1e-6 * (bounds_.size().x + bounds_.size().z);
    return {at.x, at.z, float(drift.x), float(drift.z), float(2e3 * squared(rounding) + 1.01 * farthest)};
}

const ColumnGrid& LiquidSample::grid() const {
    std::call_once(has_grid_, [&] {
        grid_ = ColumnGrid(item_bounds());
        shadows_.reserve(triangles_.size());
        for (const auto& triangle : triangles_) shadows_.push_back(shadow_of(triangle));
    });
    return grid_;
}

bool LiquidSample::may_reach(const Boundsd& box) const {
    return !bounds_.empty() && bounds_.overlaps(Boundsd{box.low, {box.high.x, infinity, box.high.z}}.grown(1e-6)) &&
           grid().may_cover(box);
}

Wetness LiquidSample::at(const Vec3d& point, double half_height, double time) const {
    if (!bounds_.grown(1e-6).overlaps({point - Vec3d{0, half_height, 0}, {point.x, infinity, point.z}})) return {};
    return is_mesh_ ? in_mesh(point, half_height, elapsed(time)) : among_particles(point, half_height, elapsed(time));
}

Wetness LiquidSample::in_mesh(const Vec3d& point, double half_height, double seconds) const {
    struct Crossing {
        double height = 0;
        int facing = 0;
        Vec3d flow;
    };
    thread_local std::vector<Crossing> crossings;
    crossings.clear();
    int balance = 0;
    const Vec3f at(point - bounds_.center());
    for (const std::uint32_t triangle : grid().at(point)) {
        const auto& [x, z, drift_x, drift_z, radius_squared] = shadows_[triangle];
        if (squared(x + drift_x * float(seconds) - at.x) + squared(z + drift_z * float(seconds) - at.z) >
            radius_squared)
            continue;
        const auto [a, b, c] = triangles_[triangle];
        const auto corner = [&](std::int32_t i) {
            return nodes_[i].position - point + Vec3d(nodes_[i].drift) * seconds;
        };
        const std::optional<PlumbHit> hit = plumb_hit({corner(a), corner(b), corner(c)});
        if (!hit) continue;
        balance += hit->facing;
        crossings.push_back({hit->height, hit->facing,
                             Mat3f{nodes_[a].flow, nodes_[b].flow, nodes_[c].flow}.as<double>() * hit->weights});
    }
    std::ranges::sort(crossings, [](const Crossing& a, const Crossing& b) {
        return std::tuple(a.height, a.facing, in_order(a.flow)) > std::tuple(b.height, b.facing, in_order(b.flow));
    });
    // What is closed here may be wound either way. A sheet that faces up has liquid all the way down.
    const int inward = balance == 0 && !crossings.empty() ? crossings[0].facing : 1;
    Wetness wetness{.density = density_};
    int depth = 0;
    for (std::size_t i = 0; i < crossings.size(); ++i) {
        const Crossing& top = crossings[i];
        const bool was_dry = depth <= 0;
        depth += inward * top.facing;
        if (depth <= 0) continue;
        const Crossing bottom = i + 1 < crossings.size() ? crossings[i + 1] : Crossing{-infinity, 0, top.flow};
        const double high = std::min(top.height, half_height), low = std::max(bottom.height, -half_height);
        if (high <= low) continue;
        const double share = (high - low) / (2 * half_height);
        wetness.share += share;
        wetness.velocity +=
            lerp(top.flow, bottom.flow, (top.height - (high + low) / 2) / (top.height - bottom.height)) * share;
        wetness.has_waterline |= was_dry && top.height < half_height;
    }
    if (wetness.share == 0) return {};
    wetness.velocity = wetness.velocity / wetness.share;
    return wetness;
}

Wetness LiquidSample::among_particles(const Vec3d& point, double half_height, double seconds) const {
    thread_local std::vector<std::pair<double, Vec3d>> shares;
    shares.clear();
    double top = -infinity, bottom = infinity;
    // Each is a cube of its width, spread over the level so that a lattice of them fills space evenly.
    for (const std::uint32_t i : grid().at(point)) {
        const Vec3d at = nodes_[i].position - point + Vec3d(nodes_[i].drift) * seconds;
        const double width = widths_[i];
        const double high = std::min(at.y + width / 2, half_height), low = std::max(at.y - width / 2, -half_height);
        if (high <= low || std::abs(at.x) >= width || std::abs(at.z) >= width) continue;
        top = std::max(top, high);
        bottom = std::min(bottom, low);
        shares.emplace_back(
            (1 - std::abs(at.x) / width) * (1 - std::abs(at.z) / width) * (high - low) / (2 * half_height),
            Vec3d(nodes_[i].flow));
    }
    std::ranges::sort(shares, {}, [](const auto& each) { return std::tuple(each.first, in_order(each.second)); });
    Wetness wetness{.density = density_};
    for (const auto& [share, flow] : shares) {
        wetness.share += share;
        wetness.velocity += flow * share;
    }
    if (wetness.share == 0) return {};
    wetness.velocity = wetness.velocity / wetness.share;
    wetness.has_waterline = top < half_height;
    wetness.share = std::min(wetness.share, (top - bottom) / (2 * half_height));
    return wetness;
}

double spacing_of(std::span<const Vec3d> points) {
    constexpr double lone_width = 0.1, crowded = 27;
    Boundsd bounds;
    for (const Vec3d& point : points) bounds.add(point);
    if (double(points.size()) < crowded || bounds.low == bounds.high) return lone_width;
    std::vector<std::uint64_t> cells(points.size());
    double size = length(bounds.size()), company = 1;
    for (int halvings = 0; halvings < 20; ++halvings, size /= 2) {
        for (std::size_t i = 0; i < points.size(); ++i) {
            const Vec3d at = (points[i] - bounds.low) / size;
            cells[i] = std::uint64_t(at.x) << 42 | std::uint64_t(at.y) << 21 | std::uint64_t(at.z);
        }
        std::ranges::sort(cells);
        company = 0;
        for (std::size_t first = 0, end = 0; first < cells.size(); first = end) {
            while (end < cells.size() && cells[end] == cells[first]) ++end;
            company += squared(double(end - first)) / double(cells.size());
        }
        if (company <= crowded) break;
    }
    // Newton's cube root has the same bits everywhere.
    double across = 3;
    for (int i = 0; i < 12; ++i) across = (2 * across + company / squared(across)) / 3;
    return size / across;
}

}  // namespace welter
