#include "solvers/crowd/exposure.h"

#include "solvers/rigid/placed_shape.h"

namespace welter {
namespace {

/// Seconds.
constexpr double bracing_time = 0.5;
/// A shape with this share of an assembly's volume decides how that floats.
constexpr double main_share = 0.4;

/// From the first of a body's shapes to one past its last.
std::pair<std::size_t, std::size_t> shapes_of_body(const Blueprint& blueprint, std::size_t body) {
    const auto first = std::size_t(std::max(0, blueprint.bodies[body].shape));
    std::size_t end = first;
    while (end < blueprint.shapes.size() && blueprint.shapes[end].body == body) ++end;
    return {first, end};
}

}  // namespace

double Exposure::Press::blow(double mass, const Vec3d& velocity) const {
    return length(flow - velocity * drag) * bracing_time / (mass + drag * bracing_time);
}

bool Exposure::begin(const Assembly& assembly, const Surroundings& surroundings) {
    surroundings_ = &surroundings;
    if (surroundings.is_idle()) return false;
    if (blueprint_ != assembly.blueprint) {
        blueprint_ = assembly.blueprint;
        shapes_.clear();
    }
    Boundsd bounds;
    for (const Blueprint::Solid& solid : blueprint_->shapes) {
        const Vec3d& center = assembly.bodies[solid.body].position;
        bounds.add(Boundsd{center, center}.grown(1.01 * (solid.arm + solid.radius)));
    }
    is_near_liquid_ = !bounds.empty() && surroundings.liquids().may_reach(bounds);
    return is_near_liquid_ || !surroundings.forces().empty();
}

void Exposure::cut_into_lumps() {
    double volume = 0;
    for (const Blueprint::Solid& solid : blueprint_->shapes) volume += volume_of(solid);
    for (const Blueprint::Solid& solid : blueprint_->shapes)
        shapes_.emplace_back(solid, volume_of(solid) >= main_share * volume);
}

void Exposure::feel_shape(std::size_t shape, const BodyState& body, double density, const Air& air,
                          const Vec3d& velocity, const Vec3d& spin) {
    const Blueprint::Solid& solid = blueprint_->shapes[shape];
    const PlacedShape placed = place(solid, {{}, body.rotation});
    const Boundsd box = placed.swept_bounds().as<double>();
    const Mat3d axes = Mat3d::from(Quatd(placed.rotation));
    const double volume = volume_of(solid);
    const std::size_t first = felt_.size();
    // The area is the one that it shows to the flow where that is strongest.
    Vec3d wind, current;
    const auto keep_greater = [](Vec3d& kept, const Vec3d& other) {
        if (length_squared(other) > length_squared(kept)) kept = other;
    };
    for (const auto& [center, half, share] : shapes_[shape].lumps()) {
        const Vec3d arm = Vec3d(placed.center) + axes * center;
        const double spread = length(Vec3d{axes.x.y * half.x, axes.y.y * half.y, axes.z.y * half.z});
        const double half_height = std::max(1e-5, std::min({spread, arm.y - box.low.y, box.high.y - arm.y}));
        const Wetness wetness =
            is_near_liquid_ ? surroundings_->liquids().at(body.position + arm, half_height) : Wetness{};
        if (wetness.share == 0 && air.density == 0) continue;
        const Vec3d own = velocity + cross(spin, arm);
        felt_.push_back({{own, density * volume * share, volume * share, half_height, share, share}, wetness, arm});
        keep_greater(wind, air.wind - own);
        keep_greater(current, (wetness.velocity - own) * wetness.share);
    }
    if (felt_.size() == first) return;
    const double dry_area = shapes_[shape].area(transposed(axes) * normalized(wind)),
                 wet_area = shapes_[shape].area(transposed(axes) * normalized(current));
    for (Felt& felt : std::span(felt_).subspan(first)) {
        felt.parcel.dry_area *= dry_area;
        felt.parcel.wet_area *= wet_area;
    }
}

Air Exposure::feel(const Assembly& assembly, std::size_t body, const Vec3d& velocity, const Vec3d& spin) {
    felt_.clear();
    const auto [first, end] = shapes_of_body(*blueprint_, body);
    const BodyState& state = assembly.bodies[body];
    double volume = 0;
    Vec3d middle;
    for (std::size_t i = first; i < end; ++i) {
        volume += volume_of(blueprint_->shapes[i]);
        middle += Vec3d(blueprint_->shapes[i].pose.position) * volume_of(blueprint_->shapes[i]);
    }
    if (volume == 0 || blueprint_->bodies[body].inverse_mass == 0) return {};
    const Air air = surroundings_->forces().at(state.position + Quatd(state.rotation) * (middle / volume));
    if (air.density == 0 && !is_near_liquid_) return air;
    if (shapes_.empty()) cut_into_lumps();
    for (std::size_t i = first; i < end; ++i)
        feel_shape(i, state, 1 / (blueprint_->bodies[body].inverse_mass * volume), air, velocity, spin);
    return air;
}

void Exposure::add_onslaught(const Assembly& assembly, std::size_t body, const Vec3d& travel, Onslaught& onslaught) {
    const Air air = feel(assembly, body, travel, {});
    const Vec3d& center = assembly.bodies[body].position;
    if (length(air.blast) > onslaught.blast)
        std::tie(onslaught.blast, onslaught.blast_place) = std::pair(length(air.blast), center);
    for (const auto& [parcel, wetness, arm] : felt_) {
        const auto add = [&](Press& press, double drag, const Vec3d& flow) {
            press = {press.drag + drag, press.flow + flow * drag, press.place + (center + arm) * drag};
        };
        add(onslaught.wind, dry_drag(parcel, air, wetness), air.wind);
        add(onslaught.liquid, wet_drag(parcel, wetness), wetness.velocity);
        onslaught.displaced += wetness.density * wetness.share * parcel.volume;
    }
}

void Exposure::expose(Assembly& assembly, std::size_t body, const Vec3d& gravity, double duration, int substeps) {
    BodyState& state = assembly.bodies[body];
    const Air air = feel(assembly, body, Vec3d(state.velocity), Vec3d(state.spin));
    const Vec3f blast(air.blast);
    if (blast != Vec3f{}) state.velocity += blast;
    if (felt_.empty() && air.drag_rate == 0) return;
    RigidPull pull;
    for (auto& [parcel, wetness, arm] : felt_) {
        parcel.velocity += air.blast;
        pull.add(pull_on(parcel, air, wetness, gravity, duration), arm, parcel.half_height);
    }
    const Blueprint::Body& plan = blueprint_->bodies[body];
    const Mat3d axes = Mat3d::from(Quatd(state.rotation));
    const Mat3d inertia = axes * inverse(plan.inverse_inertia.as<double>()) * transposed(axes);
    const auto draught_over = [&](double seconds) {
        const auto [push, by_velocity, by_spin] =
            pull.response(1 / double(plan.inverse_mass), inertia, air.drag_rate, seconds);
        return Draught{std::uint16_t(body),
                       {Vec3f(push[0]), Vec3f(push[1])},
                       {by_velocity[0].as<float>(), by_velocity[1].as<float>()},
                       {by_spin[0].as<float>(), by_spin[1].as<float>()}};
    };
    Draught& draught = assembly.draughts.emplace_back(draught_over(duration / substeps));
    const auto [gain, turn] = draught_over(duration).change(state.velocity, state.spin);
    draught.stray = (length(gain) + length(turn) * blueprint_->shapes[plan.shape].arm) * float(duration);
}

}  // namespace welter
