#pragma once

#include "solvers/liquid/grid.h"

namespace welter::liquid {

/// Sets the grid's `push`, so that no liquid cell gains or loses. With `evens_out` it sets its `shift` too, which moves
/// particles from crowded cells to thin ones and leaves their velocities alone (Kugelstadt and others, 2019).
/// `tension` is the pressure at the surface, near it; or empty.
Multigrid::Outcome project(Grid& grid, const Step& step, const Field<float>& tension, bool evens_out);

/// The pressure that surface tension makes, for the cells on either side of the surface.
[[nodiscard]] Field<float> tension_of(const Grid& grid, const Step& step);

/// Sets the grid's `drag`, by one step of diffusion, in which walls do not slip. If the step is thick, that is implicit
/// and starts from the velocity with the `push`.
Multigrid::Outcome diffuse(Grid& grid, const Step& step);

}  // namespace welter::liquid
