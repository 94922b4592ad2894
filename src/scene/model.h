#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/transform.h"
#include "scene/mesh.h"

namespace welter {

/// A joint is rigid and in metres: whatever scale its file had is folded into positions and into the skin.
struct Joint {
    std::string name;
    /// Earlier in the list, or -1. A skeleton may have several roots.
    int parent = -1;
    /// In its parent's space.
    Rigidf rest;
};

struct Skeleton {
    std::vector<Joint> joints;

    /// The joint of that name, or -1.
    [[nodiscard]] int find(std::string_view name) const;
    /// Every joint at rest, in model space.
    [[nodiscard]] std::vector<Rigidf> rest_pose() const;
    /// Turns one transform for each joint from its parent's space into model space.
    void to_model_space(std::span<Rigidf> pose) const;
};

/// The motion of a skeleton, evenly sampled from time 0.
struct Clip {
    std::string name;
    /// Frames per second.
    double rate = 30;
    std::size_t joint_count = 0;
    /// Frame after frame, each joint in its parent's space. At least one frame.
    std::vector<Rigidf> poses;

    /// One frame of the rest pose.
    static Clip at_rest(const Skeleton& skeleton);

    [[nodiscard]] std::size_t frame_count() const { return joint_count == 0 ? 1 : poses.size() / joint_count; }
    /// Seconds from the first frame to the last.
    [[nodiscard]] double duration() const { return double(frame_count() - 1) / rate; }
    [[nodiscard]] std::span<const Rigidf> frame(std::size_t index) const {
        return std::span(poses).subspan(index * joint_count, joint_count);
    }
    /// Each joint in its parent's space, interpolated, and held outside the clip.
    [[nodiscard]] std::vector<Rigidf> sample(double time) const;
};

/// How much a point follows one joint.
struct Influence {
    /// An index into `SkinnedMesh::bindings`.
    std::uint32_t binding = 0;
    float weight = 0;
};

/// A mesh that follows a skeleton by linear blending.
struct SkinnedMesh {
    struct Binding {
        int joint = 0;
        /// From the mesh's space to the joint's.
        Affine to_joint;
    };

    std::string name;
    Mesh mesh;
    std::vector<Binding> bindings;
    /// Influences on each point, padded with zero weights.
    int influence_count = 1;
    /// Point after point. The weights of each sum to 1.
    std::vector<Influence> influences;

    /// A mesh that follows one joint alone.
    static SkinnedMesh rigid(std::string name, Mesh mesh, const Binding& binding);

    /// The points, given every joint of the skeleton in one space, in that space and then scaled about its origin.
    [[nodiscard]] std::vector<Vec3f> posed(std::span<const Rigidf> joints, float scale = 1) const;
    /// The same, given a matrix for each binding that starts from the mesh's space.
    [[nodiscard]] std::vector<Vec3f> blended(std::span<const Affine> by_binding, float scale = 1) const;
};

/// A character or a prop: a skeleton, with any skin and clips that came with it. Metres, Y up.
struct Model {
    Skeleton skeleton;
    std::vector<SkinnedMesh> meshes;
    std::vector<Clip> clips;
};

/// Multiplies every length.
void scale(Clip& clip, double factor);
void scale(Model& model, double factor);

/// Moves and turns the whole of it.
void transform(Clip& clip, const Skeleton& skeleton, const Rigidf& by);
void transform(Model& model, const Rigidf& by);

}  // namespace welter
