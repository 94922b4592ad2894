#pragma once

#include "playblast/action.h"
#include "playblast/view.h"

namespace welter {

/// A camera that keeps the action as large as it can in a picture whose height is `proportion` of its width. It looks
/// from a three-quarter direction that the scenery does not hide, and stands still unless the action travels far, in
/// which case it follows smoothly.
[[nodiscard]] ViewAt frame_action(const Scene& scene, const Cast& cast, const std::vector<Glimpse>& action,
                                  double proportion);

}  // namespace welter
