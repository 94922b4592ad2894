#pragma once

#include "bake/ellipsoids/target.h"

namespace welter::baking::fitting {

/// An ellipsoid that is followed from frame to frame.
struct Member {
    static constexpr std::uint64_t unnamed = UINT64_MAX;

    Ellipsoid shape;
    std::uint64_t id = unnamed;
    /// Of the liquid at its centre, per second.
    Vec3f velocity;
    Mat3f gradient = Mat3f{} * 0.0F;
    float channel = 0;
};

/// Refits members that lie about right, retires those that the rest can do without, and appends unnamed ones where the
/// surface is left bare. The order is kept. `frame` only spreads work over time. The same on any number of threads.
[[nodiscard]] std::vector<Member> cover(const Target& target, const std::vector<Member>& members, std::size_t frame);

}  // namespace welter::baking::fitting
