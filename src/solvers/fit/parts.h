#pragma once

#include "solvers/fit/figure.h"

namespace welter::fit {

/// A joint that has flesh, in the tree by which the flesh hangs together. That is the skeleton's tree, except that a
/// foot which hangs from the root or from an IK target is a child of the limb that its skin adjoins.
struct Part {
    int joint = 0;
    /// Earlier in the list; -1 for the first part alone.
    int parent = -1;
    std::vector<int> children;
    /// The child on the longest way down, or -1.
    int next = -1;
    /// Where it turns on its parent.
    Vec3d anchor;
    /// Its share of the figure's flesh, and the distance from the anchor to the farthest of that.
    double share = 0;
    double own_reach = 0;

    // The rest is of this part together with all below it.
    double bulk = 0;
    Vec3d center;
    /// The least Y.
    double lowest = 0;
    /// The longest way from anchor to anchor and on to the farthest flesh, which is at `tip`.
    double reach = 0;
    Vec3d tip;
    /// The longest way from anchor to anchor only, which a held sword does not change.
    double span = 0;
};

/// The figure must have some flesh. The first part is at the top of its most central mass.
[[nodiscard]] std::vector<Part> parts_of(const Figure& figure);

/// Whether `joint` is `ancestor` or lies below it.
[[nodiscard]] bool descends_from(const Skeleton& skeleton, int joint, int ancestor);

/// The top joint of a large, limbed branch that neither bones nor skin tie to the rest; -1 if there is none.
[[nodiscard]] int second_figure(const Figure& figure, const std::vector<Part>& parts);

}  // namespace welter::fit
