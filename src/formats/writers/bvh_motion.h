#pragma once

#include "core/error.h"
#include "formats/formats.h"

namespace welter::writers {

/// A joint as BVH has it: with no scale, in the file's unit.
struct MovingJoint {
    /// One word, unlike any other's.
    std::string name;
    /// Earlier in the list. Only the first has none.
    int parent = -1;
    /// From its parent, at rest.
    Vec3d offset;
    /// For each time, in its parent's space.
    std::vector<Rigidd> poses;
};

/// The joints of a scene's one agent and its parts, or with no skins its transforms, under one root. Throws InputError
/// at `place` if it has several agents or no joints, or if there would be too many poses.
[[nodiscard]] std::vector<MovingJoint> moving_joints(const Scene& scene, std::span<const double> times,
                                                     const Place& place, Reporter& reporter);

}  // namespace welter::writers
