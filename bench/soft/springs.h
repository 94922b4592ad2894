#pragma once

#include "solvers/soft/body.h"

namespace welter::bench {

/// A solid as Jolt models one: masses, and a spring along each edge of its tetrahedra.
struct Springs {
    soft::Vectors rest;
    std::vector<double> masses;
    std::vector<bool> pins;
    std::vector<soft::Edge> edges;
    /// N/m.
    std::vector<double> stiffnesses;
};

/// Where Jolt's soft body has them on each of `frames` at 24 fps, on one thread. `damping` is in 1/s. Only stepping
/// is counted in `seconds`.
[[nodiscard]] std::vector<soft::Vectors> run_in_jolt(const Springs& springs, int iterations, double damping, int frames,
                                                     double& seconds);

}  // namespace welter::bench
