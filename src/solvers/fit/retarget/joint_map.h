#pragma once

#include "solvers/fit/retarget/build.h"

namespace welter::retarget {

/// For each joint of a model, the joint of a clip's skeleton that it follows, or -1. Several may follow one.
using JointMap = std::vector<int>;

/// Whether they stand alike and on as many legs.
[[nodiscard]] bool are_alike(const Build& a, const Build& b);

/// Pairs trunk with trunk and limb with limb, and then what has the same name, such as fingers. Nothing is paired
/// unless the builds are alike.
[[nodiscard]] JointMap guess_joint_map(const Build& from, const Build& to);

/// The joints of `to` that must follow something and do not: its top, and the long bones of its legs and arms.
[[nodiscard]] std::vector<int> missing_joints(const Build& to, const JointMap& map);

/// The joints of the trunk and the limbs of `from` that nothing follows.
[[nodiscard]] std::vector<int> unused_joints(const Build& from, const JointMap& map);

/// A joint's name in lower case and without its namespace.
[[nodiscard]] std::string plain_name(const std::string& name);

}  // namespace welter::retarget
