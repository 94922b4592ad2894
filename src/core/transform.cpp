#include "core/transform.h"

namespace welter {

Quatd rotation_of(const Mat3d& linear) {
    Mat3d m{normalized(linear.x, {}), normalized(linear.y, {}), normalized(linear.z, {})};
    if (std::abs(determinant(m)) < 1e-9) return {};
    if (determinant(m) < 0) m = m * -1.0;
    // Averaging with the inverse transpose converges on the polar decomposition's rotation.
    for (int i = 0; i < 40; ++i) {
        const Mat3d change = (transposed(inverse(m)) - m) * 0.5;
        m = m + change;
        if (length_squared(change.x) + length_squared(change.y) + length_squared(change.z) < 1e-18) break;
    }
    return m.rotation();
}

Affine interpolate(const Affine& a, const Affine& b, double t) {
    if (t <= 0) return a;
    if (t >= 1) return b;
    const Vec3d position = lerp(a.position, b.position, t);
    if (a.linear == b.linear) return {a.linear, position};
    // No turn leads to a flat matrix or into a mirror.
    if (determinant(a.linear) * determinant(b.linear) <= 0) return {a.linear + (b.linear - a.linear) * t, position};
    const Quatd turn_a = rotation_of(a.linear);
    const Quatd turn_b = rotation_of(b.linear);
    const Mat3d stretch_a = Mat3d::from(inverse(turn_a)) * a.linear;
    const Mat3d stretch_b = Mat3d::from(inverse(turn_b)) * b.linear;
    return {Mat3d::from(slerp(turn_a, turn_b, t)) * (stretch_a + (stretch_b - stretch_a) * t), position};
}

Boundsd transformed(const Affine& transform, const Boundsd& box) {
    if (box.empty()) return box;
    Boundsd result{transform.position, transform.position};
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3d a = transform.linear[axis] * box.low[axis];
        const Vec3d b = transform.linear[axis] * box.high[axis];
        result.low += min(a, b);
        result.high += max(a, b);
    }
    return result;
}

}  // namespace welter
