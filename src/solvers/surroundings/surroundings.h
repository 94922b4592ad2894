#pragma once

#include "solvers/surroundings/force.h"
#include "solvers/surroundings/liquids.h"

namespace welter {

/// All that acts on a simulated layer from around it, besides gravity and colliders.
struct SurroundingSettings {
    std::vector<LiquidSource> liquids;
    std::vector<Force> forces;
    TimeScale time_scale;

    [[nodiscard]] bool is_plain() const { return liquids.empty() && forces.empty() && time_scale.is_plain(); }
};

/// Those settings, one step after another.
class Surroundings {
public:
    /// `settings` must outlive it.
    explicit Surroundings(const SurroundingSettings& settings) : settings_(settings), liquids_(settings.liquids) {}

    void set_step(const Moment& moment) {
        liquids_.set_step(moment);
        forces_ = Forces(settings_.forces, moment);
    }
    /// Whether nothing can act in the step.
    [[nodiscard]] bool is_idle() const { return settings_.liquids.empty() && forces_.empty(); }
    [[nodiscard]] const Liquids& liquids() const { return liquids_; }
    [[nodiscard]] const Forces& forces() const { return forces_; }

private:
    const SurroundingSettings& settings_;
    Liquids liquids_;
    Forces forces_;
};

}  // namespace welter
