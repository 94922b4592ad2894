#include "solvers/crowd/intrusions.h"

#include <tbb/parallel_for.h>

#include "solvers/crowd/footing.h"
#include "solvers/rigid/neighbourhood.h"
#include "solvers/rigid/shape_contacts.h"
#include "solvers/rigid/triangle_contacts.h"

namespace welter {
namespace {

/// How far a point is under a surface that looks up, if it is inside that: over nothing, or over the underside.
float burial_of(const Vec3d& point, const Collider& collider) {
    constexpr float farthest = 1e6F;
    thread_local std::vector<Triangle> triangles;
    collider.gather(point, {{0, -farthest, 0}, {0, farthest, 0}}, triangles);
    std::pair above{float_infinity, false}, below{float_infinity, false};
    for (const Triangle& triangle : triangles) {
        const std::optional<Ground> ground = ground_on(triangle, {}, false);
        if (!ground) continue;
        std::pair<float, bool>& nearest = ground->height > 0 ? above : below;
        nearest = std::min(nearest, {std::abs(ground->height), triangle.normal().y > 0});
    }
    const bool is_inside = below.first == float_infinity || (above.second && !below.second);
    return is_inside && above.first < float_infinity ? above.first : 0;
}

float depth_in_colliders(const Assembly& assembly, const Sweep& sweep, const Collider& collider) {
    thread_local std::vector<Triangle> triangles;
    thread_local TriangleContactFinder finder;
    collider.gather(sweep.origin, sweep.bounds, triangles);
    finder.use(triangles);
    float deepest = 0;
    for (std::size_t i = 0; i < sweep.shapes.size(); ++i) {
        const PlacedShape& shape = sweep.shapes[i];
        const bool is_driven = assembly.is_driven(shape.solid->body);
        for (const TriangleContact& contact : finder.find(shape, sweep.shape_bounds[i], {})) {
            if (!is_driven || std::abs(contact.point.normal.y) < least_upward)
                deepest = std::max(deepest, -contact.point.separation);
        }
        const float burial = shape.is_concave() ? 0 : burial_of(sweep.origin + Vec3d(shape.center), collider);
        if (burial > (is_driven ? 0.25F * sweep.bounds.size().y : 0))
            deepest = std::max(deepest, burial + shape.center.y - shape.swept_bounds().low.y - shape.slack);
    }
    return deepest;
}

}  // namespace

std::vector<Intrusion> find_intrusions(std::span<Assembly> assemblies, const Collider& collider) {
    Neighbourhood world;
    world.update(assemblies, {.duration = 1e-9, .gravity = {}});
    std::vector<std::vector<Intrusion>> found(assemblies.size());
    tbb::parallel_for(std::uint32_t(0), std::uint32_t(assemblies.size()), [&](std::uint32_t agent) {
        const float in_ground = depth_in_colliders(assemblies[agent], world.sweeps[agent], collider);
        if (in_ground > 0) found[agent].push_back({agent, std::nullopt, in_ground});
        std::vector<std::uint32_t> neighbours;
        world.find_neighbours(agent, neighbours);
        std::ranges::sort(neighbours);
        for (const std::uint32_t other : neighbours) {
            if (other < agent) continue;
            float deepest = 0;
            world.for_near_shapes(agent, other,
                                  [&](std::uint32_t own, std::uint32_t /*theirs*/, const PlacedShape& shape) {
                                      deepest = std::max(deepest, -separation(world.sweeps[agent].shapes[own], shape));
                                  });
            if (deepest > 0) found[agent].push_back({agent, other, deepest});
        }
    });
    std::vector<Intrusion> all;
    for (const std::vector<Intrusion>& some : found) all.insert(all.end(), some.begin(), some.end());
    return all;
}

}  // namespace welter
