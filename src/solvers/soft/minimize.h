#pragma once

#include "solvers/soft/body.h"

namespace welter::soft {

class Objective {
public:
    virtual ~Objective() = default;

    /// The energy. Sets the gradient.
    virtual double evaluate(const Vectors& at, Vectors& gradient) = 0;
    /// Applies something like the inverse of the Hessian.
    virtual void precondition(Vectors& values) = 0;
    /// Is offered the chance to make that anew at the start of each iteration, and returns whether it did.
    virtual bool renew(const Vectors& at, int iteration) = 0;
};

struct Descent {
    int iterations = 0;
    bool has_converged = false;
    double energy = 0;
};

[[nodiscard]] double inner(std::span<const Vec3d> a, std::span<const Vec3d> b);
/// Adds `b` times `factor` to `a`.
void add_scaled(std::span<Vec3d> a, std::span<const Vec3d> b, double factor);

/// L-BFGS with a line search, until the gradient times its preconditioned self is under `enough` joules, and
/// also under a hundredth of what it was or a thousandth of `enough`. It tries at least one step.
Descent minimize(Objective& objective, Vectors& at, double enough, int most_iterations);

}  // namespace welter::soft
