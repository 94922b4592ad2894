#pragma once

#include "bake/motion/lattice.h"
#include "geometry/four.h"

namespace welter::baking {

/// What is asked of a field's value at one point: a sum of weighted squares.
class Wish {
public:
    /// That it be `target`.
    void add(const Vec3f& target, float weight) {
        for (int axis = 0; axis < 3; ++axis) {
            rows_[axis][axis] += weight;
            pull_[axis] += target[axis] * weight;
        }
    }
    /// That it match `target` along a unit vector.
    void add_along(const Vec3f& direction, const Vec3f& target, float weight) {
        const Four weighted = Four{direction.x, direction.y, direction.z, 0} * weight;
        for (int axis = 0; axis < 3; ++axis) rows_[axis] += weighted * direction[axis];
        pull_ += weighted * dot(direction, target);
    }

private:
    friend class SmoothFit;
    Four rows_[3] = {};
    Four pull_ = {};
};

/// A field on a lattice that grants wishes as far as it can while staying smooth. Each node departs from the mean of
/// its parents at a price that falls from tier to tier, so a wish is felt far away where there are no others.
class SmoothFit {
public:
    /// Starts at zero. The lattice must outlive it.
    explicit SmoothFit(const Lattice& lattice) : lattice_(lattice), departures_(lattice.nodes.count()) {}

    /// Takes `steps` towards the best field for one wish at each point. `stiffness` is the price in the finest tier,
    /// against the wishes' weights; > 0.
    void improve(std::span<const Wish> wishes, float stiffness, int steps);

    [[nodiscard]] Vectors at_nodes() const;
    [[nodiscard]] Vectors at_points() const { return lattice_.at_points(at_nodes()); }

private:
    using Fours = std::vector<Four>;

    /// From departures to values, and its transpose.
    void hand_down(Fours& values) const;
    void hand_up(Fours& values) const;

    const Lattice& lattice_;
    Fours departures_;
};

/// The values at the nodes that give about `at_points`.
[[nodiscard]] Vectors fit_to_points(const Lattice& lattice, const Vectors& at_points);

}  // namespace welter::baking
