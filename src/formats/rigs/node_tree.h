#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "core/error.h"
#include "formats/formats.h"
#include "formats/rigs/curve.h"

namespace welter::rigs {

/// How deep joints and nodes may nest.
inline constexpr int deepest_nesting = 1000;
/// The most joints times frames in the clips of one file.
inline constexpr double most_poses = 1e8;

/// A node's primitives as one mesh.
struct Shape {
    /// The bindings name nodes. There are none if the mesh simply lies in its node's space.
    SkinnedMesh skin;
    /// For each morph target, how far it moves each point, and its weight when it is not animated.
    std::vector<std::vector<Vec3f>> targets;
    std::vector<double> target_weights;

    [[nodiscard]] Array<Vec3f> morphed(std::span<const double> weights) const;
};

struct Node {
    std::string name;
    /// Earlier in the list, or -1.
    int parent = -1;
    Affine rest;
    /// A pivot or pre-rotation: one factor of its children's transforms, and not an object of the user's.
    bool is_pivot = false;
    std::shared_ptr<const Shape> shape;
    std::optional<Camera> camera;
    /// From the camera's space to the node's.
    Affine camera_turn;
};

struct Animation {
    struct Movement {
        Curve position, rotation, scale;
    };

    std::string name;
    /// Seconds.
    double start = 0;
    double end = 0;
    /// By node.
    std::map<int, Movement> movements;
    /// By node, and then by morph target.
    std::map<int, std::map<std::size_t, Curve>> weights;
};

/// What a glTF or FBX file holds, with lengths in metres.
struct NodeTree {
    Place place;
    /// From the file's axes to ours.
    Affine upright;
    std::vector<Node> nodes;
    std::vector<Animation> animations;

    /// The nearest ancestor that is no pivot, or -1.
    [[nodiscard]] int owner(int node) const;
    /// From a node's space to its owner's, or to the world.
    [[nodiscard]] Affine local(int node, const Animation& animation, double time) const;
    /// `local` of each node, taken to the world; the identity for pivots.
    [[nodiscard]] std::vector<Affine> world(const Animation& animation, double time) const;
};

/// Both throw InputError if the file is missing, cut or damaged.
[[nodiscard]] NodeTree read_gltf(const std::filesystem::path& path, const ReadOptions& options, Reporter& reporter);
[[nodiscard]] NodeTree read_fbx(const std::filesystem::path& path, const ReadOptions& options, Reporter& reporter);

/// The error for a file that is not as its format demands.
[[nodiscard]] inline InputError damaged(const Place& place, const std::string& fault) {
    return {place, fault + "; the file is cut short or damaged, so export or copy it again"};
}

/// Throws that unless all `points` of a node's mesh are finite. Numbers that are each in range may multiply past it.
void check_finite(std::span<const Vec3f> points, const std::string& node, const Place& place);

/// Plays the animation that `ReadOptions::clip` describes.
[[nodiscard]] ScenePtr scene_of(NodeTree tree, const std::string& clip, Reporter& reporter);
[[nodiscard]] Model model_of(const NodeTree& tree, Reporter& reporter);

}  // namespace welter::rigs
