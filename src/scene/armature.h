#pragma once

#include "scene/puppet.h"
#include "scene/scene.h"

/// What a writer of skeletons needs to know of a scene.
namespace welter {

/// The joints that a scene's skins follow. For each binding of a `Skinning`, `matrices[i]` is
/// `joints[binding.joint] * binding.to_joint`, so those joints hold any scale of an agent or of a unit.
struct Armature {
    struct Bone {
        /// Not empty, without "/", and unlike any other's.
        std::string name;
        /// Earlier in the list, or -1. There may be several roots.
        int parent = -1;
        /// From its own space to the model's, at rest.
        Affine rest;
        /// If it is a `StandIn`, the joint that it stands in for; else -1. These come last, each under its carrier.
        int original = -1;
    };

    std::vector<Bone> joints;
    /// Whether many agents have it, so that only meshes with one parent move as one.
    bool is_instanced = false;
    /// For a part of an agent, how many transforms below the agent's own it is; else 0.
    int part_depth = 0;
};

/// That of a puppet's skeleton and stand-ins.
[[nodiscard]] Armature armature_of(const Puppet& puppet);

/// A scale, then a rotation, then a translation.
struct Trs {
    Vec3d translation;
    Quatd rotation;
    Vec3d scale{1, 1, 1};

    /// The nearest to a matrix: it loses any shear. A mirror makes all three scales negative.
    static Trs from(const Affine& matrix);
    [[nodiscard]] Affine matrix() const { return {Mat3d::from(rotation) * Mat3d::diagonal(scale), translation}; }
};

/// Whether two matrices are the same but for the rounding of files.
[[nodiscard]] bool nearly_equal(const Affine& a, const Affine& b);

/// Skins that are bound to one armature in one pose. A point `p` of skin `s` that follows joint `j` lies at
/// `joint(j) * inverse(bind_pose[j]) * skin_spaces[s] * p`, where `joint` is the product of local transforms.
struct Outfit {
    const Armature* armature = nullptr;
    std::vector<const SkinnedMesh*> skins;
    /// For each skin, from its mesh's space to the model's. It may be a mirror.
    std::vector<Affine> skin_spaces;
    /// For each joint, from its own space to the model's, as it was bound.
    std::vector<Affine> bind_pose;
};

/// Meshes of a scene that move with one skeleton: an agent, a part of one, or a character in a file.
struct Figure {
    /// The nearest transform that is above all its meshes, or `no_object`.
    ObjectId root = no_object;
    /// In order of id: one for each skin of the outfit.
    std::vector<ObjectId> meshes;
    /// One for all figures that look alike.
    std::shared_ptr<const Outfit> outfit;
    /// The size of the model's space in the root's: the agent's scale, over any change of unit. > 0.
    double scale = 1;

    /// Each joint at one time, from its own space to the model's. Times `scale`, that is the root's.
    [[nodiscard]] std::vector<Affine> pose(const Scene& scene, double time) const;
};

/// All meshes that joints alone move, in order of id. Those of one skeleton that were bound in different poses make
/// figures of their own, and one that binds a joint in two ways is left out. Sizes are measured at `time`.
[[nodiscard]] std::vector<Figure> figures_of(const Scene& scene, double time);

/// Each joint of a pose in the model's space, such as `Figure::pose` or `Outfit::bind_pose`, in its parent's.
[[nodiscard]] std::vector<Trs> local_pose(const Armature& armature, std::span<const Affine> pose);

/// Each joint at rest, in the model's space.
[[nodiscard]] std::vector<Affine> rest_pose(const Armature& armature);

}  // namespace welter
