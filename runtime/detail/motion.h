#pragma once

#include "entropy.h"

/// How the points of one frame of changing topology move before and after it. See "Motion" in docs/wlt.md.
namespace wlt {

/// What `read_motion` borrows from its scratch memory, beside `list_scratch`.
[[nodiscard]] uint64_t motion_scratch(uint32_t points);

/// Gives each point of `grid` a velocity and an acceleration, in the object's units and seconds: after `t` seconds,
/// which may be negative, it has moved by `velocity * t + acceleration * t * t / 2`. Their fourth lanes are zero, and
/// that of `grid` is ignored.
[[nodiscard]] bool read_motion(Reader& in, const Int4* grid, uint32_t points, Float4* velocities, Float4* accelerations,
                               Arena scratch);

}  // namespace wlt
