#pragma once

#include "formats/wlt/playback.h"

namespace welter {

/// One closed, smooth mesh over played ellipsoids, with their velocities and channel. `step` is that of their
/// positions, which says how fine they are. Creases are rounded, and the thinnest parts are made a little thicker.
[[nodiscard]] Played skin_over(const Played& ellipsoids, float step);

}  // namespace welter
