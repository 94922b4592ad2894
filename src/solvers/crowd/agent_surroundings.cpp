// What liquids, forces and kicks do to an agent.
#include "solvers/crowd/agent.h"

namespace welter {
namespace {

/// One that stands is swept off its feet when a current and its buoyancy come to this share of its weight.
constexpr double footing_share = 0.9;

bool is_kicked(const Kick& kick, std::size_t body) { return kick.body == Kick::whole || kick.body == int(body); }

/// The velocity that a kick gives to each body that it reaches: as one, about their centre of mass.
std::vector<Vec3d> kicked_velocities(const Kick& kick, const Part& part, const Blueprint& blueprint) {
    const std::span<const BodyState> bodies = part.bodies();
    Vec3d center;
    double mass = 0;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        if (!is_kicked(kick, i)) continue;
        const double own = 1 / double(blueprint.bodies[part.share().first_body + i].inverse_mass);
        center += (bodies[i].position - bodies[0].position) * own;
        mass += own;
    }
    std::vector<Vec3d> velocities;
    for (const BodyState& body : bodies)
        velocities.push_back(kick.velocity + cross(kick.spin, body.position - bodies[0].position - center / mass));
    return velocities;
}

}  // namespace

std::optional<Occasion> Agent::blow_of_kicks(const Part& part, const Moment& moment) const {
    const std::optional<double>& impact = part.settings().triggers.impact;
    for (const Kick& kick : part.settings().kicks) {
        if (!impact || !moment.is_first_from(kick.frame)) continue;
        const std::vector<Vec3d> velocities = kicked_velocities(kick, part, *assembly_->blueprint);
        for (std::size_t i = 0; i < velocities.size(); ++i) {
            const int shape = assembly_->blueprint->bodies[part.share().first_body + i].shape;
            if (!is_kicked(kick, i) || part.pieces()[i] != 0 || shape < 0) continue;
            const Blueprint::Solid& solid = assembly_->blueprint->shapes[shape];
            const double speed = length(velocities[i]) + length(kick.spin) * (solid.arm + solid.radius);
            if (speed >= *impact) return Occasion{"kick", part.bodies()[i].position, speed};
        }
    }
    return std::nullopt;
}

std::optional<Occasion> Agent::blow_of_surroundings(std::size_t index) {
    const Part& part = parts_[index];
    const Triggers& triggers = part.settings().triggers;
    if (!triggers.impact && !triggers.unsupported) return std::nullopt;
    const Vec3d travel(assembly_->travels[index]);
    Exposure::Onslaught onslaught;
    double mass = 0;
    for (std::size_t i = 0; i < part.pieces().size(); ++i) {
        if (part.pieces()[i] != 0) continue;
        exposure_.add_onslaught(*assembly_, part.share().first_body + i, travel, onslaught);
        mass += 1 / double(assembly_->blueprint->bodies[part.share().first_body + i].inverse_mass);
    }
    const auto& [wind, liquid, displaced, blast, blast_place] = onslaught;
    const double least = triggers.impact.value_or(infinity);
    if (blast >= least) return Occasion{"blast", blast_place, blast};
    // What is towed feels wind and liquid already, and drags the rest off their feet if they are too much.
    if (!part.is_on_clip() || mass == 0) return std::nullopt;
    const bool is_swept = triggers.unsupported && part.walks() && displaced > 0 &&
                          length(liquid.flow) > (footing_share * mass - displaced) * std::max(gravity(), 9.81);
    if (const double speed = liquid.blow(mass, travel); speed >= least || is_swept)
        return Occasion{"liquid", liquid.drag > 0 ? liquid.place / liquid.drag : part.bodies()[0].position, speed};
    if (const double speed = wind.blow(mass, travel); speed >= least)
        return Occasion{"wind", wind.place / wind.drag, speed};
    return std::nullopt;
}

void Agent::meet_surroundings(const Moment& moment) {
    const bool is_exposed = exposure_.begin(*assembly_, *surroundings_);
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        if (causes_[i] || !is_armed(parts_[i])) continue;
        causes_[i] = blow_of_kicks(parts_[i], moment);
        if (!causes_[i] && is_exposed) causes_[i] = blow_of_surroundings(i);
    }
    fire(moment);
    for (const Part& part : parts_) {
        for (const Kick& kick : part.settings().kicks) {
            if (!moment.is_first_from(kick.frame)) continue;
            const std::vector<Vec3d> velocities = kicked_velocities(kick, part, *assembly_->blueprint);
            for (std::size_t i = 0; i < velocities.size(); ++i) {
                BodyState& body = part.bodies()[i];
                if (!is_kicked(kick, i) || body.is_driven != 0) continue;
                body.velocity += Vec3f(velocities[i]);
                body.spin += Vec3f(kick.spin);
            }
        }
    }
    for (std::size_t body = 0; body < assembly_->bodies.size() && is_exposed; ++body) {
        if (!assembly_->is_driven(body))
            exposure_.expose(*assembly_, body, rules_->gravity, moment.duration, rules_->substeps);
    }
}

}  // namespace welter
