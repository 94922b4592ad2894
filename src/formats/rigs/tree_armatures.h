#pragma once

#include "formats/rigs/node_tree.h"
#include "scene/armature.h"

namespace welter::rigs {

/// The skeletons of a file, one for each character, so that a file of many costs no more for each.
class TreeArmatures {
public:
    /// The joints under some topmost bound ones, and the node of each.
    struct Character {
        Armature armature;
        std::vector<int> nodes;
    };
    /// A shape's skin, with bindings that number its character's joints.
    struct Skin {
        SkinnedMesh skin;
        const Character* character = nullptr;
    };

    explicit TreeArmatures(const NodeTree& tree);

    /// For a shape that has bindings.
    [[nodiscard]] const Skin& skin_of(const Shape& shape) const { return skins_.at(&shape); }

private:
    std::map<int, Character> characters_;
    std::map<const Shape*, Skin> skins_;
};

}  // namespace welter::rigs
