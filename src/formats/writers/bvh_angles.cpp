#include "formats/writers/bvh_angles.h"

namespace welter::writers {
namespace {

/// The same angles, by whole turns as near as they come to `before`.
Vec3d unwound(Vec3d angles, const Vec3d& before) {
    for (int i = 0; i < 3; ++i) angles[i] += 2 * pi * std::round((before[i] - angles[i]) / (2 * pi));
    return angles;
}

AngleCurves curves_about(const std::array<int, 3>& axes, std::span<const Quatd> rotations) {
    // Renaming the axes as Z, Y and X mirrors space unless they run the same way round.
    const double sense = (axes[1] + 1) % 3 == axes[0] ? 1 : -1;
    AngleCurves curves{axes};
    Vec3d before;
    for (const Quatd& rotation : rotations) {
        const Vec3d v = rotation.vector() * sense;
        const Vec3d inner_first = euler_angles({v[axes[2]], v[axes[1]], v[axes[0]], rotation.w}) * sense;
        const Vec3d one = unwound({inner_first.z, inner_first.y, inner_first.x}, before);
        const Vec3d other = unwound({one.x + pi, pi - one.y, one.z + pi}, before);
        before = length(one - before) <= length(other - before) ? one : other;
        curves.angles.push_back(before);
    }
    return curves;
}

double widest_step(const AngleCurves& curves) {
    double widest = 0;
    for (std::size_t i = 1; i < curves.angles.size(); ++i)
        widest = std::max(widest, length(curves.angles[i] - curves.angles[i - 1]));
    return widest;
}

}  // namespace

AngleCurves angle_curves(std::span<const Quatd> rotations) {
    double fastest = 0;
    for (std::size_t i = 1; i < rotations.size(); ++i)
        fastest = std::max(fastest, length((inverse(rotations[i - 1]) * rotations[i]).turn()));
    AngleCurves best = curves_about(AngleCurves{}.axes, rotations);
    if (widest_step(best) <= 2 * fastest + to_radians(1)) return best;
    std::array axes{0, 1, 2};
    do {
        AngleCurves other = curves_about(axes, rotations);
        if (widest_step(other) < widest_step(best)) best = std::move(other);
    } while (std::ranges::next_permutation(axes).found);
    return best;
}

}  // namespace welter::writers
