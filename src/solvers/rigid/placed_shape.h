#pragma once

#include "solvers/rigid/assembly.h"

namespace welter {

/// A shape at the start of a step, measured from a point near it.
struct PlacedShape {
    Vec3f center;
    /// 0 for a box.
    float radius = 0;
    /// From a capsule's centre to one end of its axis.
    Vec3f half_axis;
    /// How far it may stray from `travel`, by turning or by being struck. Metres.
    float slack = 0;
    /// How far it would go in the step if nothing acted on it.
    Vec3f travel;
    const Blueprint::Solid* solid = nullptr;
    /// Of a box.
    Quatf rotation;

    [[nodiscard]] bool is_box() const { return solid->is_box; }
    [[nodiscard]] PlacedShape moved(const Vec3f& offset) const {
        PlacedShape result = *this;
        result.center += offset;
        return result;
    }
    /// Around all that it may sweep in the step.
    [[nodiscard]] Boundsf swept_bounds() const {
        const auto magnitude = [](const Vec3f& v) { return max(v, -v); };
        Vec3f extent = magnitude(half_axis);
        if (is_box()) {
            const Mat3f axes = Mat3f::from(rotation) * Mat3f::diagonal(solid->half_size);
            extent = magnitude(axes.x) + magnitude(axes.y) + magnitude(axes.z);
        }
        return Boundsf{center - extent + min(travel, {}), center + extent + max(travel, {})}.grown(radius + slack);
    }
};

/// A shape that is not moving, on a body at `pose`.
[[nodiscard]] inline PlacedShape place(const Blueprint::Solid& solid, const Rigidf& pose) {
    const Quatf rotation = pose.rotation * solid.pose.rotation;
    return {.center = pose * solid.pose.position,
            .radius = solid.radius,
            .half_axis = solid.is_box ? Vec3f{} : rotation * solid.half_size,
            .solid = &solid,
            .rotation = rotation};
}

/// Where two things touch, or may before the step ends.
struct ContactPoint {
    /// From the second to the first.
    Vec3f normal;
    /// The gap along the normal; negative where they overlap. Metres.
    float separation = 0;
    /// On the axis of a capsule, which rolling leaves in place, or on the surface of anything else.
    Vec3f on_first;
    Vec3f on_second;
};

/// A short list that needs no allocation. What does not fit is dropped, so add the most important first.
template <class T, std::size_t Capacity>
class ShortList {
public:
    // NOLINTNEXTLINE(modernize-use-equals-default): the elements are to stay uninitialised.
    ShortList() {}

    void add(const T& value) {
        if (size_ < Capacity) values_[size_++] = value;
    }
    void clear() { size_ = 0; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    T& operator[](std::size_t i) { return values_[i]; }
    const T& operator[](std::size_t i) const { return values_[i]; }
    T* begin() { return values_; }
    T* end() { return values_ + size_; }
    [[nodiscard]] const T* begin() const { return values_; }
    [[nodiscard]] const T* end() const { return values_ + size_; }

private:
    union {
        T values_[Capacity];
    };
    std::size_t size_ = 0;
};

using Manifold = ShortList<ContactPoint, 8>;

}  // namespace welter
