#pragma once

#include "solvers/rigid/step.h"

/// Closing joints by moving bodies, with no change to their speed.
namespace welter {

/// Turns and shifts simulated bodies, joint by joint and `passes` times over, until no working joint is more than
/// `tolerance` metres open.
void draw_together(Assembly& assembly, float tolerance, int passes);

/// Closes joints that a violent blow has left open. The substeps would close them within milliseconds, but a frame may
/// be recorded first. Bodies stay out of the surfaces that they are pressed against.
void close_joints(Assembly& assembly, std::span<const Contact> surface_contacts);

}  // namespace welter
