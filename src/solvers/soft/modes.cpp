#include "solvers/soft/modes.h"

#include "solvers/soft/minimize.h"

namespace welter::soft {
namespace {

/// The stiffness matrix at rest, plus the masses times `shift`.
class Stiffness {
public:
    static constexpr double shift = 1;

    explicit Stiffness(const Body& body) : body_(body) {
        std::vector<Mat3d> extra;
        extra.reserve(body.masses.size());
        for (const double mass : body.masses) extra.push_back(Mat3d{} * (shift * mass));
        body.material->factor(body.rest, extra);
    }

    /// By central differences.
    [[nodiscard]] Vectors times(const Vectors& way) const {
        const double nudge = 1e-5 * body_.hull.spacing / std::sqrt(inner(way, way) / double(way.size()));
        Vectors ahead = body_.rest, behind = body_.rest, result(way.size()), other(way.size());
        add_scaled(ahead, way, nudge);
        add_scaled(behind, way, -nudge);
        body_.material->energy(ahead, result);
        body_.material->energy(behind, other);
        for (std::size_t i = 0; i < way.size(); ++i)
            result[i] =
                body_.pins[i] ? Vec3d{} : (result[i] - other[i]) / (2 * nudge) + way[i] * (shift * body_.masses[i]);
        return result;
    }

    /// By conjugate gradients, roughly.
    [[nodiscard]] Vectors solved(Vectors residual) const {
        Vectors result(residual.size()), way(residual.size());
        double last = infinity, first = 0;
        for (int i = 0; i < 100; ++i) {
            Vectors eased = residual;
            body_.material->solve(eased);
            const double size = inner(residual, eased);
            first = i == 0 ? size : first;
            if (!(size > 1e-2 * first)) break;
            add_scaled(eased, way, size / last);
            way = std::move(eased);
            last = size;
            const Vectors force = times(way);
            const double curvature = inner(way, force);
            if (!(curvature > 0)) break;
            add_scaled(result, way, size / curvature);
            add_scaled(residual, force, -size / curvature);
        }
        return result;
    }

private:
    const Body& body_;
};

}  // namespace

Vectors rigid_part(const Vectors& places, const Vectors& values, const std::vector<double>& weights) {
    double total = 0;
    Vec3d center, mean, momentum;
    for (std::size_t i = 0; i < places.size(); ++i) {
        total += weights[i];
        center += places[i] * weights[i];
        mean += values[i] * weights[i];
    }
    center = center / total;
    Mat3d inertia = Mat3d{} * 0.0;
    for (std::size_t i = 0; i < places.size(); ++i) {
        const Vec3d arm = places[i] - center;
        inertia =
            inertia + (Mat3d{} * (1.000001 * length_squared(arm) + 1e-18) - outer(arm, arm)) * (weights[i] / total);
        momentum += cross(arm, values[i] - mean / total) * (weights[i] / total);
    }
    const Vec3d spin = inverse(inertia) * momentum;
    Vectors rigid;
    rigid.reserve(places.size());
    for (const Vec3d& place : places) rigid.push_back(mean / total + cross(spin, place - center));
    return rigid;
}

double lowest_frequency(const Body& body) {
    const Stiffness stiffness(body);
    const bool is_free = std::ranges::count(body.pins, true) == 0;
    const auto weighed = [&](Vectors way) {
        for (std::size_t i = 0; i < way.size(); ++i) way[i] *= body.pins[i] ? 0 : body.masses[i];
        return way;
    };
    // Inverse iteration, from a bow that is square to no mode.
    Vectors mode;
    mode.reserve(body.rest.size());
    for (const Vec3d& place : body.rest) mode.push_back(Vec3d(0.6, 0.7, 0.5) * length_squared(place - body.rest[0]));
    if (!is_free) std::ranges::fill(mode, Vec3d(0.6, 0.7, 0.5));
    for (int round = 0;; ++round) {
        if (is_free) add_scaled(mode, rigid_part(body.rest, mode, body.masses), -1);
        if (round == 3) break;
        mode = stiffness.solved(weighed(mode));
    }
    const double square = inner(mode, stiffness.times(mode)) / inner(mode, weighed(mode)) - Stiffness::shift;
    return square > 1 ? std::sqrt(square) : 1;
}

}  // namespace welter::soft
