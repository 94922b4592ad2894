#include "solvers/rigid/neighbourhood.h"

#include <tbb/parallel_for.h>

#include "solvers/rigid/shape_contacts.h"

namespace welter {
namespace {

/// Every shape may stray this far in a step. Metres.
constexpr float least_slack = 0.008F;
/// A blow to one body flings those joined to it, so each may also stray by this share of what the fastest travels.
constexpr float fling = 0.2F;

/// How far a shape's surface may get by turning. A wheel's gets nowhere by rolling.
float turning_slack(const PlacedShape& shape, const Vec3f& turn) {
    const Blueprint::Solid& solid = *shape.solid;
    const float whole = std::min(length(turn), 2.0F) * solid.arm;
    if (solid.kind != ShapeKind::cylinder) return whole;
    const float tilt = length(cross(turn, shape.rotation * Vec3f{0, 1, 0}));
    return std::min(whole, length(turn) * length(solid.pose.position) + tilt * length(solid.half_size));
}

/// `knock` is how far a blow may send it, besides its own travel.
void sweep_out(const Assembly& assembly, const StepSettings& settings, float knock, Sweep& sweep) {
    const auto duration = float(settings.duration);
    const Vec3f fall(settings.gravity * (settings.duration / 2));
    float fastest = 0, knocked = knock;
    for (const BodyState& body : assembly.bodies) fastest = std::max(fastest, length_squared(body.velocity));
    for (const Draught& draught : assembly.draughts) knocked = std::max(knocked, draught.stray);
    const float slack = least_slack + knocked + fling * std::sqrt(fastest) * duration;

    sweep.origin = assembly.bodies[0].position;
    sweep.shapes.clear();
    sweep.shape_bounds.clear();
    sweep.bounds = sweep.searched = {};
    if (knock == 0) sweep.knockers.clear();
    sweep.has_driven_shape = false;
    for (const Blueprint::Solid& solid : assembly.blueprint->shapes) {
        const BodyState& body = assembly.bodies[solid.body];
        PlacedShape& shape =
            sweep.shapes.emplace_back(place(solid, {Vec3f(body.position - sweep.origin), body.rotation}));
        shape.travel = (body.velocity + fall) * duration;
        sweep.has_driven_shape = sweep.has_driven_shape || body.is_driven != 0;
        shape.slack = slack + turning_slack(shape, body.spin * duration);
        // With no joints to slow it, a blow to one end swings the other round as fast as the whole was going.
        if (assembly.linkage->bodies[solid.body].is_free)
            shape.slack += std::min(solid.arm, length(shape.travel) + knock);
        const Boundsf bounds = shape.swept_bounds();
        sweep.shape_bounds.add(bounds);
        sweep.bounds.add(bounds);
    }
}

}  // namespace

void Neighbourhood::update(std::span<Assembly> all, const StepSettings& settings) {
    assemblies = all;
    sweeps.resize(all.size());
    bounds_.resize(all.size());
    boxes_.resize(all.size());
    const auto place_all = [&](const std::vector<float>& knocks) {
        tbb::parallel_for(std::size_t(0), all.size(), [&](std::size_t i) {
            if (!knocks.empty() && knocks[i] == 0) return;
            sweep_out(all[i], settings, knocks.empty() ? 0 : knocks[i], sweeps[i]);
            bounds_[i] = sweeps[i].bounds.as<double>().moved(sweeps[i].origin);
            boxes_[i] = enclosing(bounds_[i]);
        });
        tree_.refit(boxes_);
    };
    place_all({});

    // A loose prop that is about to be struck hard could be sent clean through what lies behind it.
    const auto is_prop = [](const Assembly& assembly) { return assembly.bodies.size() == 1; };
    if (std::ranges::none_of(all, is_prop)) return;
    std::vector<float> knocks(all.size());
    tbb::parallel_for(std::size_t(0), all.size(),
                      [&](std::size_t i) { knocks[i] = is_prop(all[i]) ? knock_on(i) : 0; });
    if (std::ranges::any_of(knocks, [](float knock) { return knock > 0; })) place_all(knocks);
}

float Neighbourhood::knock_on(std::size_t index) {
    thread_local std::vector<std::uint32_t> neighbours;
    find_neighbours(index, neighbours);
    float farthest = 0;
    Manifold points;
    for (const std::uint32_t other : neighbours) {
        float push = 0;
        for_near_shapes(index, other, [&](std::uint32_t own, std::uint32_t /*theirs*/, const PlacedShape& striker) {
            const Vec3f travel = striker.travel - sweeps[index].shapes[own].travel;
            if (length(travel) < 4 * least_slack) return;
            find_contacts(sweeps[index].shapes[own], striker, points);
            for (const ContactPoint& point : points)
                push = std::max(push, dot(travel, point.normal) - point.separation);
        });
        if (push > 0) sweeps[index].knockers.push_back(other);
        farthest = std::max(farthest, push);
    }
    return farthest;
}

void Neighbourhood::find_neighbours(std::size_t index, std::vector<std::uint32_t>& found) const {
    found.clear();
    tree_.query(boxes_[index], [&](std::uint32_t other) {
        if (other != index && bounds_[other].overlaps(bounds_[index])) found.push_back(other);
    });
    std::ranges::sort(found, {}, [&](std::uint32_t other) { return assemblies[other].key; });
}

}  // namespace welter
