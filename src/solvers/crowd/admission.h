#pragma once

#include "solvers/rigid/assembly.h"

namespace welter {

/// A joint's child's frame in its parent's, with the bodies turned so.
[[nodiscard]] inline Quatf relative_turn(const JointState& joint, const Quatf& parent, const Quatf& child) {
    return inverse(parent * joint.parent_frame) * (child * joint.child_frame);
}

/// The same, as they are now.
[[nodiscard]] Quatf present_turn(const Assembly& assembly, std::size_t joint);

/// Makes a joint fit the pose that its bodies are in, so that its coming to work moves nothing. A clip bends joints
/// that the asset has merged, leans its hinges a little, and may pass its limits.
void admit_pose(Assembly& assembly, std::size_t joint);

}  // namespace welter
