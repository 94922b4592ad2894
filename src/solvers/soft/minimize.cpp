#include "solvers/soft/minimize.h"

#include <deque>
#include <utility>

namespace welter::soft {
namespace {

/// One earlier step, how the gradient changed over it, and that change preconditioned.
struct Lesson {
    Vectors step, change, eased;
    double curvature = 0;
};

/// The two-loop recursion. `eased` is the preconditioned gradient; as preconditioning is linear, it need not be done
/// again.
Vectors direction_from(const std::deque<Lesson>& lessons, Vectors gradient, Vectors eased) {
    std::vector<double> shares(lessons.size());
    for (std::size_t i = lessons.size(); i-- > 0;) {
        shares[i] = inner(lessons[i].step, gradient) / lessons[i].curvature;
        if (i > 0) add_scaled(gradient, lessons[i].change, -shares[i]);
        add_scaled(eased, lessons[i].eased, -shares[i]);
    }
    for (std::size_t i = 0; i < lessons.size(); ++i)
        add_scaled(eased, lessons[i].step, shares[i] - inner(lessons[i].change, eased) / lessons[i].curvature);
    return eased;
}

}  // namespace

double inner(std::span<const Vec3d> a, std::span<const Vec3d> b) {
    Vec3d sum;
    for (std::size_t i = 0; i < a.size(); ++i) sum += Vec3d(a[i].x * b[i].x, a[i].y * b[i].y, a[i].z * b[i].z);
    return sum.x + sum.y + sum.z;
}

void add_scaled(std::span<Vec3d> a, std::span<const Vec3d> b, double factor) {
    for (std::size_t i = 0; i < a.size(); ++i) a[i] += b[i] * factor;
}

Descent minimize(Objective& objective, Vectors& at, double enough, int most_iterations) {
    constexpr std::size_t memory = 6;
    std::deque<Lesson> lessons;
    Lesson last;
    Vectors gradient(at.size()), next, next_gradient(at.size());
    Descent result{.energy = objective.evaluate(at, gradient)};
    for (; result.iterations < most_iterations && std::isfinite(result.energy); ++result.iterations) {
        const bool is_renewed = objective.renew(at, result.iterations);
        Vectors eased = gradient;
        objective.precondition(eased);
        if (is_renewed) {
            lessons.clear();
        } else if (last.curvature > 0) {
            for (std::size_t i = 0; i < at.size(); ++i) last.eased[i] = eased[i] - last.eased[i];
            lessons.push_back(std::move(last));
            if (lessons.size() > memory) lessons.pop_front();
        }
        const double residual = inner(gradient, eased);
        // What is nearly at rest starts near its answer. Unless it gets nearer still, it will wander about there.
        if (result.iterations == 0) enough = std::clamp(0.01 * residual, 1e-3 * enough, enough);
        result.has_converged = residual <= enough;
        if (result.has_converged && result.iterations > 0) break;

        Vectors way = direction_from(lessons, gradient, eased);
        const double slope = inner(gradient, way);
        double share = 1, energy = 0;
        for (int tries = 0;; ++tries) {
            if (tries == 20 || !(slope > 0)) return result;
            next = at;
            add_scaled(next, way, -share);
            energy = objective.evaluate(next, next_gradient);
            if (energy <= result.energy - 1e-4 * share * slope) break;
            if (result.has_converged) return result;
            const double best = slope * share / (2 * (energy - result.energy + slope * share));
            share *= best > 0.1 ? std::min(best, 0.5) : 0.1;
        }
        for (std::size_t i = 0; i < at.size(); ++i) {
            way[i] *= -share;
            gradient[i] = next_gradient[i] - gradient[i];
        }
        const double curvature = inner(way, gradient);
        last = {std::move(way), std::exchange(gradient, next_gradient), std::move(eased), curvature};
        at.swap(next);
        result.energy = energy;
    }
    return result;
}

}  // namespace welter::soft
