#pragma once

#include <fmt/format.h>

#include "shot/fitted_asset.h"
#include "support/files.h"

namespace welter::testing {

/// The first `count` joints that lie at or under one, in BVH.
inline std::string hierarchy_of(const Skeleton& skeleton, int count, int joint) {
    const auto& [name, parent, rest] = skeleton.joints[joint];
    std::string children;
    // An end goes on as its bone does, unless a later joint marks it.
    Vec3f end = rest.position;
    for (int child = joint + 1; child < std::ssize(skeleton.joints); ++child) {
        if (skeleton.joints[child].parent != joint) continue;
        end = skeleton.joints[child].rest.position;
        if (child < count) children += hierarchy_of(skeleton, count, child);
    }
    return fmt::format(
        "{} {}\n{{\nOFFSET {} {} {}\nCHANNELS 3 Zrotation Xrotation Yrotation\n{}}}\n", parent < 0 ? "ROOT" : "JOINT",
        name, rest.position.x, rest.position.y, rest.position.z,
        children.empty() ? fmt::format("End Site\n{{\nOFFSET {} {} {}\n}}\n", end.x, end.y, end.z) : children);
}

/// As ragdoll.toml, on a skeleton that stands still in ragdoll.bvh. Each of its bodies must drive a joint.
inline void write_asset(const Asset& asset, const ScratchFolder& folder) {
    const int count = int(asset.bodies.size());
    std::string text =
        "HIERARCHY\n" + hierarchy_of(asset.model->skeleton, count, 0) + "MOTION\nFrames: 1\nFrame Time: 0.04\n";
    for (int joint = 0; joint < count; ++joint) text += "0 0 0 ";
    FittedAsset fitted{asset};
    fitted.asset.name = "ragdoll";
    write_fitted_asset(fitted, folder.write("ragdoll.bvh", text + "\n"), {.unit = 1, .up = UpAxis::y},
                       folder.path() / "ragdoll.toml");
}

}  // namespace welter::testing
