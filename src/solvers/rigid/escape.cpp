#include "solvers/rigid/escape.h"

namespace welter {
namespace {

/// m/s: at which it goes, and under which a tree counts as caught by a limb.
constexpr float escaping_speed = 6, caught_speed = 2;
/// The free way that it must have beyond where it comes out. Metres.
constexpr float escape_room = 0.15F;
/// A round shape is caught if rock is within this share of its radius over its middle.
constexpr float headroom_share = 0.55F;

/// How far along a ray a triangle is, which may be behind it; or infinite.
float crossing_of(const Triangle& triangle, const Vec3f& from, const Vec3f& direction) {
    const float rate = dot(triangle.normal(), direction);
    if (std::abs(rate) < 1e-6F) return float_infinity;
    const float distance = -triangle.height_of(from) / rate;
    return triangle.bearing_of(from + direction * distance).aside() <= 0 ? distance : float_infinity;
}

/// A point of a body, and how many pieces it is inside.
struct Captive {
    Vec3f place;
    int depth = 0;
};

/// Counted from above and from below, so that a ray through a seam does no harm.
int depth_in_solids(const Vec3f& place, std::span<const Triangle> column) {
    int above = 0, below = 0;
    for (const Triangle& triangle : column) {
        if (!triangle.is_solid || !triangle.bounds.contains({place.x, triangle.bounds.high.y, place.z})) continue;
        const float distance = crossing_of(triangle, place, {0, 1, 0});
        if (distance < float_infinity)
            (distance > 0 ? above : below) += (triangle.normal().y > 0) == (distance > 0) ? 1 : -1;
    }
    return std::max(0, std::min(above, below));
}

/// How far they must all go to be free, up to `reach`, and the triangle that the last comes out by.
std::pair<float, const Triangle*> way_out(std::span<const Captive> captives, const Vec3f& direction, float reach,
                                          std::span<const Triangle> triangles) {
    Boundsf swept, start;
    int depth = 0;
    for (const Captive& captive : captives) {
        start.add(captive.place);
        swept.add(captive.place + direction * (reach + escape_room));
        depth += captive.depth;
    }
    swept.add(start);
    const float spread = length(start.size()) / 2;
    swept = swept.grown(2 * escape_room);
    thread_local std::vector<std::pair<float, const Triangle*>> crossings;
    crossings.clear();
    for (const Triangle& triangle : triangles) {
        if (!triangle.bounds.overlaps(swept)) continue;
        // What is pressed into the ground must not leave by way of that.
        if (!triangle.is_solid && direction.y < 0) return {float_infinity, nullptr};
        const Vec3f apart = triangle.bounds.center() - start.center();
        if (triangle.is_solid && length(cross(apart, direction)) > spread + length(triangle.bounds.size()) / 2)
            continue;
        for (const Captive& captive : captives) {
            const float distance = crossing_of(triangle, captive.place, direction);
            if (distance > 0 && distance < reach + escape_room) crossings.emplace_back(distance, &triangle);
        }
    }
    std::ranges::sort(crossings);
    for (std::size_t i = 0; i < crossings.size() && crossings[i].first < reach; ++i) {
        const Triangle& triangle = *crossings[i].second;
        // What is pressed into the ground rises out of that.
        if (!triangle.is_solid && std::abs(triangle.normal().y) > 0.5F &&
            crossings[i].first * std::abs(dot(triangle.normal(), direction)) < escape_room)
            continue;
        if (!triangle.is_solid) break;
        depth += dot(triangle.normal(), direction) > 0 ? -1 : 1;
        if (depth <= 0 && (i + 1 == crossings.size() || crossings[i + 1].first > crossings[i].first + escape_room))
            return crossings[i];
    }
    return {float_infinity, nullptr};
}

std::optional<Escape> shortest_escape(std::span<const Captive> captives, float reach,
                                      std::span<const Triangle> triangles, float duration) {
    std::optional<Escape> best;
    float least = reach;
    for (int i = 0; i < 27; ++i) {
        const Vec3f step(Vec3<int>{i % 3 - 1, 1 - i / 9, i / 3 % 3 - 1});
        if (step == Vec3f{}) continue;
        // What is level rises a little, so as to clear the ground that it lies on. What leads down counts double.
        const Vec3f direction = normalized(step + Vec3f{0, 0.1F, 0});
        const float cost = step.y < 0 ? 2 : 1;
        const auto [distance, triangle] = way_out(captives, direction, least / cost, triangles);
        if (triangle == nullptr) continue;
        least = distance * cost;
        best = {nullptr, direction * (distance + escape_room / 2),
                blend(triangle->moves, Vec3f{1, 1, 1} / 3) / duration};
    }
    return best;
}

}  // namespace

std::optional<Escape> find_escape(const Assembly& assembly, const Linkage::Tree& tree, const Collider& collider,
                                  float duration, Sweep& sweep) {
    thread_local std::vector<Triangle> triangles;
    std::vector<Captive> captives;
    Boundsf bounds;
    for (const std::uint16_t index : tree.shapes) {
        const PlacedShape& shape = sweep.shapes[index];
        if (assembly.is_driven(shape.solid->body)) return std::nullopt;
        if (shape.is_concave()) continue;
        bounds.add(captives.emplace_back(shape.center + Vec3f{0, headroom_share * shape.radius, 0}).place);
    }
    if (captives.empty()) return std::nullopt;
    constexpr float tallest = 1000;
    const Boundsf column{bounds.low - Vec3f{0, tallest, 0}, bounds.high + Vec3f{0, tallest, 0}};
    sweep.searched.add(column);
    collider.gather(sweep.origin, column, triangles);
    for (Captive& captive : captives) captive.depth = depth_in_solids(captive.place, triangles);
    if (std::ranges::all_of(captives, [](const Captive& captive) { return captive.depth == 0; })) return std::nullopt;

    // It must come out where there is more room than would just do.
    const bool is_swallowed = captives[0].depth > 0;
    for (std::size_t i = 0, count = captives.size(); i < count; ++i) {
        const Vec3f above = captives[i].place + Vec3f{0, escape_room, 0};
        captives.push_back({above, depth_in_solids(above, triangles)});
    }
    for (const float reach : {0.5F, 2.0F, 5.0F, 12.0F, 30.0F}) {
        const Boundsf around = bounds.grown(reach + 4 * escape_room);
        sweep.searched.add(around);
        collider.gather(sweep.origin, around, triangles);
        std::optional<Escape> escape = shortest_escape(captives, reach, triangles, duration);
        if (!escape) continue;
        escape->tree = &tree;
        const bool is_caught =
            is_swallowed || length(assembly.bodies[tree.bodies[0]].velocity - escape->velocity) < caught_speed;
        return is_caught ? escape : std::nullopt;
    }
    return std::nullopt;
}

void take_escape(const Escape& escape, float duration, Assembly& assembly) {
    const Vec3f shift = escape.way * std::min(1.0F, escaping_speed * duration / length(escape.way));
    for (const std::uint16_t index : escape.tree->bodies) {
        BodyState& body = assembly.bodies[index];
        body.position += Vec3d(shift);
        body.velocity = escape.velocity;
        body.spin = {};
    }
}

}  // namespace welter
