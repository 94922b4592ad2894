#pragma once

#include "solvers/fracture/state.h"

namespace welter::fracture {

/// Finds where grains touch each other and colliders, or may within a step to which the collider has been set.
class MeetingFinder {
public:
    MeetingFinder(const Rock& rock, const Settings& settings, const Collider& collider)
        : rock_(rock), settings_(settings), collider_(collider) {}

    /// Renews the meetings of loose pieces that are awake, each starting from the impulse that it had. Rouses any piece
    /// under which a collider moves or goes.
    void renew(State& state, double duration) const;
    /// Those of the pinned piece's grains that can move, with colliders within `reach` metres.
    [[nodiscard]] std::vector<Meeting> of_pinned(State& state, const std::vector<bool>& pinned_grains,
                                                 double reach) const;
    /// Lets every grain stay as deep in colliders as it is.
    void forgive(State& state) const;

private:
    /// A grain that can be touched.
    struct Target;

    [[nodiscard]] bool is_exposed(std::uint32_t grain, const State& state) const;
    [[nodiscard]] Target target_of(std::uint32_t grain, const State& state, double duration) const;
    void meet_colliders(const Target& target, State& state, std::vector<Meeting>& found) const;
    void meet_grain(const Target& first, const Target& second, std::vector<Meeting>& found) const;
    void rouse(std::span<const Target> targets, State& state) const;

    const Rock& rock_;
    const Settings& settings_;
    const Collider& collider_;
};

}  // namespace welter::fracture
