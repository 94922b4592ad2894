#include "formats/rigs/tree_armatures.h"

#include "core/disjoint_sets.h"
#include "scene/memory_scene.h"

namespace welter::rigs {

TreeArmatures::TreeArmatures(const NodeTree& tree) {
    const auto count = int(tree.nodes.size());
    // For each node, the topmost bound one that it is or hangs from.
    std::vector<int> tops(count, -1);
    for (const Node& node : tree.nodes) {
        if (!node.shape || node.shape->skin.bindings.empty()) continue;
        skins_.try_emplace(node.shape.get(), Skin{node.shape->skin});
        for (const SkinnedMesh::Binding& binding : node.shape->skin.bindings) tops[binding.joint] = binding.joint;
    }
    if (skins_.empty()) return;
    std::vector<bool> is_joint(count);
    for (int i = 0; i < count; ++i) {
        const Node& node = tree.nodes[i];
        const bool is_bound = tops[i] >= 0;
        if (node.parent >= 0 && tops[node.parent] >= 0) tops[i] = tops[node.parent];
        is_joint[i] = is_bound || (tops[i] >= 0 && !node.is_pivot && !node.shape && !node.camera);
    }
    DisjointSets together;
    together.reset(count);
    for (const auto& [shape, skin] : skins_) {
        const auto& bindings = shape->skin.bindings;
        for (const SkinnedMesh::Binding& binding : bindings)
            together.join(tops[binding.joint], tops[bindings.front().joint]);
    }

    const std::vector<Affine> rest = tree.world({}, 0);
    SiblingNames names;
    // For each node, the joint that it is or hangs from.
    std::vector<int> joints(count, -1);
    std::vector<Character*> owners(count);
    std::map<std::uint32_t, int> firsts;
    for (int i = 0; i < count; ++i) {
        const Node& node = tree.nodes[i];
        const int parent = joints[i] = node.parent < 0 ? -1 : joints[node.parent];
        if (!is_joint[i]) continue;
        const int first = firsts.try_emplace(together.find(tops[i]), i).first->second;
        Character& character = *(owners[i] = &characters_[first]);
        joints[i] = int(character.nodes.size());
        character.nodes.push_back(i);
        character.armature.joints.push_back({names.claim(first, node.name), parent, rest[i]});
    }
    for (auto& [shape, skin] : skins_) {
        skin.character = owners[shape->skin.bindings.front().joint];
        for (SkinnedMesh::Binding& binding : skin.skin.bindings) binding.joint = joints[binding.joint];
    }
}

}  // namespace welter::rigs
