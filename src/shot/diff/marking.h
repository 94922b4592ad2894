#pragma once

#include "shot/diff/diff.h"

namespace welter {

/// A take's scene, with elements under "/<layer>/<element>", painted by what a difference says of each. All is grey
/// until the frame at which it first differs. From then on an agent that was edited or added is orange, one that the
/// change reached is red, and any other object is sandy. An agent that a lock holds is blue.
[[nodiscard]] ScenePtr marked(const ScenePtr& scene, const TakeDiff& diff, const FrameRate& rate);

}  // namespace welter
