#pragma once

#include <fmt/format.h>

#include <functional>

#include "scene/model.h"
#include "solvers/rigid/shape.h"

/// Rigs made from nothing, whose right ragdolls are known.
namespace welter::testing {

/// Builds a model from joints placed in model space.
class RigBuilder {
public:
    /// With a radius, the bone that leads to the new joint gets a capsule of skin, bound to the parent.
    RigBuilder& joint(const std::string& name, const std::string& parent, const Vec3d& position, double radius = 0) {
        const int above = model_.skeleton.find(parent);
        const Vec3d from = above < 0 ? Vec3d{} : positions_[above];
        model_.skeleton.joints.push_back({name, above, {Vec3f(position - from), {}}});
        positions_.push_back(position);
        if (radius > 0) add_skin(above, position - from, radius);
        return *this;
    }

    [[nodiscard]] Model skinned() const { return model_; }
    [[nodiscard]] Model bare() const { return {.skeleton = model_.skeleton}; }

private:
    void add_skin(int joint, const Vec3d& bone, double radius) {
        const Shape capsule{.kind = ShapeKind::capsule,
                            .pose = {bone / 2, Quatd::between({0, 1, 0}, normalized(bone))},
                            .radius = radius,
                            .length = std::max(length(bone) - radius, 0.001)};
        model_.meshes.push_back(SkinnedMesh::rigid("skin", mesh_of({&capsule, 1}), {joint, {}}));
    }

    Model model_;
    std::vector<Vec3d> positions_;
};

struct BipedOptions {
    /// The feet hang from the root, beside pole targets, and not from the shins.
    bool loose_feet = false;
    /// Each long bone of the limbs is in two halves.
    bool twist_bones = false;
};

/// About 1.8 m tall in a T-pose with straight limbs, facing +Z, with fingers, toes and a root on the floor.
inline RigBuilder biped(const BipedOptions& options = {}) {
    RigBuilder rig;
    rig.joint("root", "", {}).joint("hips", "root", {0, 0.98, 0}).joint("spine1", "hips", {0, 1.08, 0}, 0.13);
    rig.joint("spine2", "spine1", {0, 1.18, 0}, 0.12).joint("spine3", "spine2", {0, 1.3, 0}, 0.13);
    rig.joint("neck", "spine3", {0, 1.5, 0}, 0.13).joint("head", "neck", {0, 1.58, 0}, 0.05);
    rig.joint("crown", "head", {0, 1.755, 0}, 0.09);
    for (const double x : {1.0, -1.0}) {
        const auto named = [&](const std::string& name) { return name + (x > 0 ? "_l" : "_r"); };
        const auto long_bone = [&](const std::string& name, const std::string& parent, Vec3d from, Vec3d to,
                                   double radius) {
            if (options.twist_bones) rig.joint(named(parent + "_twist"), named(parent), lerp(from, to, 0.5), radius);
            rig.joint(named(name), named(options.twist_bones ? parent + "_twist" : parent), to, radius);
        };
        const Vec3d shoulder{0.19 * x, 1.45, 0}, elbow{0.48 * x, 1.45, 0}, wrist{0.74 * x, 1.45, 0};
        rig.joint(named("clavicle"), "spine3", {0.03 * x, 1.45, 0})
            .joint(named("arm"), named("clavicle"), shoulder, 0.06);
        long_bone("forearm", "arm", shoulder, elbow, 0.048);
        long_bone("hand", "forearm", elbow, wrist, 0.038);
        for (int i = 0; i < 3; ++i) {
            const std::string finger = named(fmt::format("finger{}", i));
            rig.joint(finger, named("hand"), {0.83 * x, 1.45, 0.025 * (i - 1)}, 0.02);
            rig.joint(finger + "_tip", finger, {0.92 * x, 1.45, 0.03 * (i - 1)}, 0.009);
        }
        const Vec3d hip{0.1 * x, 0.93, 0}, knee{0.1 * x, 0.5, 0}, ankle{0.1 * x, 0.08, 0};
        rig.joint(named("thigh"), "hips", hip);
        long_bone("shin", "thigh", hip, knee, 0.08);
        long_bone(options.loose_feet ? "shin_end" : "foot", "shin", knee, ankle, 0.055);
        if (options.loose_feet)
            rig.joint(named("foot"), "root", ankle).joint(named("pole"), "root", {0.1 * x, 0.5, 0.6});
        rig.joint(named("toe"), named("foot"), {0.1 * x, 0.03, 0.13}, 0.035)
            .joint(named("toe_tip"), named("toe"), {0.1 * x, 0.02, 0.19}, 0.02);
    }
    return rig;
}

/// A large dog facing +Z, with straight forelegs and bent hind legs.
inline RigBuilder quadruped() {
    RigBuilder rig;
    rig.joint("pelvis", "", {0, 0.62, -0.35}).joint("back", "pelvis", {0, 0.63, -0.1}, 0.12);
    rig.joint("chest", "back", {0, 0.62, 0.12}, 0.13).joint("neck", "chest", {0, 0.65, 0.36}, 0.14);
    rig.joint("head", "neck", {0, 0.82, 0.5}, 0.07).joint("nose", "head", {0, 0.78, 0.74}, 0.07);
    rig.joint("tail1", "pelvis", {0, 0.66, -0.44}).joint("tail2", "tail1", {0, 0.62, -0.6}, 0.03);
    rig.joint("tail3", "tail2", {0, 0.5, -0.75}, 0.025).joint("tail4", "tail3", {0, 0.42, -0.82}, 0.02);
    for (const double x : {0.1, -0.1}) {
        const auto named = [&](const std::string& name) { return name + (x > 0 ? "_l" : "_r"); };
        rig.joint(named("arm"), "chest", {x, 0.56, 0.3}).joint(named("forearm"), named("arm"), {x, 0.3, 0.3}, 0.045);
        rig.joint(named("paw"), named("forearm"), {x, 0.015, 0.3}, 0.03);
        rig.joint(named("thigh"), "pelvis", {x, 0.58, -0.35})
            .joint(named("shin"), named("thigh"), {x, 0.38, -0.26}, 0.06);
        rig.joint(named("hock"), named("shin"), {x, 0.22, -0.42}, 0.04)
            .joint(named("toe"), named("hock"), {x, 0.015, -0.39}, 0.03);
    }
    return rig;
}

/// A giant ant facing +Z, with six sprawled legs on its thorax.
inline RigBuilder ant() {
    RigBuilder rig;
    rig.joint("thorax", "", {0, 0.3, -0.15})
        .joint("head", "thorax", {0, 0.33, 0.2}, 0.09)
        .joint("jaw", "head", {0, 0.33, 0.42}, 0.09);
    rig.joint("belly", "thorax", {0, 0.29, -0.2}).joint("sting", "belly", {0, 0.22, -0.6}, 0.12);
    for (int i = 0; i < 6; ++i) {
        const double x = i % 2 == 0 ? 1 : -1;
        const int row = i / 2 - 1;
        const std::string femur = fmt::format("femur{}", i), tibia = fmt::format("tibia{}", i);
        rig.joint(femur, "thorax", {0.08 * x, 0.28, 0.1 * row}).joint(tibia, femur, {0.33 * x, 0.4, 0.22 * row}, 0.025);
        rig.joint(fmt::format("claw{}", i), tibia, {0.55 * x, 0.01, 0.38 * row}, 0.02);
    }
    return rig;
}

/// A snake 2 m long, lying along Z.
inline RigBuilder chain(int bones) {
    RigBuilder rig;
    rig.joint("link0", "", {0, 0.05, -1});
    for (int i = 1; i <= bones; ++i) {
        rig.joint(fmt::format("link{}", i), fmt::format("link{}", i - 1), {0, 0.05, 2.0 * i / bones - 1}, 0.05);
    }
    return rig;
}

/// Adds a clip of 21 frames. `pose` changes the rest pose, given how far through the clip it is, from 0 to 1.
inline void add_clip(Model& model, const std::function<void(std::span<Rigidf>, double)>& pose) {
    Clip clip{.name = "move", .rate = 20, .joint_count = model.skeleton.joints.size()};
    for (int frame = 0; frame <= 20; ++frame) {
        std::vector<Rigidf> joints = Clip::at_rest(model.skeleton).poses;
        pose(joints, frame / 20.0);
        clip.poses.insert(clip.poses.end(), joints.begin(), joints.end());
    }
    model.clips.push_back(std::move(clip));
}

}  // namespace welter::testing
