#pragma once

#include "solvers/rigid/blueprint.h"

namespace welter {

/// For each joint, whether it holds.
using Holds = std::vector<std::uint8_t>;

/// What follows from which joints of an assembly hold. Joints other than ropes make its bodies into trees.
struct Linkage {
    struct Node {
        /// The joint that leads to it from the root of its tree, and the body on its other side; -1 for the root.
        int parent_joint = -1;
        int parent = -1;
        /// Its place in `trees`.
        std::uint16_t tree = 0;
        /// Whether no joint holds it, be it a rope.
        bool is_free = true;
    };
    struct Tree {
        /// Each after its parent. The root is the earliest.
        std::vector<std::uint16_t> bodies;
        /// In order.
        std::vector<std::uint16_t> shapes;
    };

    Linkage(const Blueprint& blueprint, Holds which, std::vector<int> carried_by);

    Holds holds;
    /// Empty, or for each body -1 or the one that it is driven along with. It pushes nothing in that one's tree.
    std::vector<int> carriers;
    std::vector<Node> bodies;
    std::vector<Tree> trees;
    /// Shapes collide unless a joint holds their bodies together, or they are in one tree and nested at rest.
    ShapePairs hits;
};

}  // namespace welter
