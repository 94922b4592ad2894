#include "formats/rigs/node_tree.h"

#include "core/text.h"
#include "formats/rigs/rigs.h"

namespace welter::rigs {
namespace {

Affine own_transform(const NodeTree& tree, int node, const Animation& animation, double time) {
    const auto found = animation.movements.find(node);
    if (found == animation.movements.end()) return tree.nodes[node].rest;
    const auto& [position, rotation, scale] = found->second;
    return {Mat3d::from(rotation.rotation(time)) * Mat3d::diagonal(scale.vector(time)), position.vector(time)};
}

NodeTree read_tree(const std::filesystem::path& path, const ReadOptions& options, Reporter& reporter) {
    const bool is_fbx = lower_case(path.extension().string()) == ".fbx";
    return is_fbx ? read_fbx(path, options, reporter) : read_gltf(path, options, reporter);
}

}  // namespace

Array<Vec3f> Shape::morphed(std::span<const double> weights) const {
    if (std::ranges::all_of(weights, [](double weight) { return weight == 0; })) return skin.mesh.positions;
    std::vector<Vec3f> positions = skin.mesh.positions.copy();
    for (std::size_t target = 0; target < targets.size(); ++target) {
        if (weights[target] == 0) continue;
        for (std::size_t i = 0; i < positions.size(); ++i) positions[i] += targets[target][i] * float(weights[target]);
    }
    return positions;
}

void check_finite(std::span<const Vec3f> points, const std::string& node, const Place& place) {
    if (std::ranges::all_of(points, [](const Vec3f& point) { return is_finite(point); })) return;
    throw damaged(place, "its skin or its morph targets move \"" + node + "\" beyond any number");
}

int NodeTree::owner(int node) const {
    int above = nodes[node].parent;
    while (above >= 0 && nodes[above].is_pivot) above = nodes[above].parent;
    return above;
}

Affine NodeTree::local(int node, const Animation& animation, double time) const {
    Affine transform = own_transform(*this, node, animation, time);
    const int stop = owner(node);
    for (int pivot = nodes[node].parent; pivot != stop; pivot = nodes[pivot].parent) {
        transform = own_transform(*this, pivot, animation, time) * transform;
    }
    return stop < 0 ? upright * transform : transform;
}

std::vector<Affine> NodeTree::world(const Animation& animation, double time) const {
    std::vector<Affine> transforms(nodes.size());
    for (int node = 0; node < int(nodes.size()); ++node) {
        if (nodes[node].is_pivot) continue;
        const int above = owner(node);
        transforms[node] = (above < 0 ? Affine{} : transforms[above]) * local(node, animation, time);
    }
    return transforms;
}

}  // namespace welter::rigs

namespace welter {

ScenePtr read_gltf_or_fbx_scene(const std::filesystem::path& path, const ReadOptions& options, Reporter& reporter) {
    return rigs::scene_of(rigs::read_tree(path, options, reporter), options.clip, reporter);
}

Model read_gltf_or_fbx_model(const std::filesystem::path& path, const ReadOptions& options, Reporter& reporter) {
    return rigs::model_of(rigs::read_tree(path, options, reporter), reporter);
}

}  // namespace welter
