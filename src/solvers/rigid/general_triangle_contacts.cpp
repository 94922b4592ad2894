// Cylinders and hulls against triangles. They have too many corners to try, so their tips are chosen in each step.
#include "solvers/rigid/approach.h"
#include "solvers/rigid/convex.h"
#include "solvers/rigid/triangle_contacts.h"

namespace welter {

float TriangleContactFinder::clearance_over(const ContactPoint& plane) const {
    return dot(shape_->center - plane.on_second + Convex(*shape_).farthest(-plane.normal), plane.normal);
}

Vec3f TriangleContactFinder::normal_of_nearest_triangle() const {
    const Convex convex(*shape_);
    Vec3f best;
    float least = float_infinity;
    for (const Triangle* triangle : triangles_) {
        const Vec3f up = triangle->normal() * (triangle->is_floor || triangle->height_of(inside_) >= 0 ? 1.0F : -1.0F);
        const Bearing lowest = triangle->bearing_of(shape_->center + convex.farthest(-up));
        const float distance = std::abs(lowest.height()) + std::max(lowest.aside(), 0.0F);
        if (distance >= least) continue;
        least = distance;
        best = up;
    }
    return best;
}

void TriangleContactFinder::place_general_tips(const Vec3f& up) {
    const Convex convex(*shape_);
    const Blueprint::Solid& solid = *shape_->solid;
    const auto add = [&](const Vec3f& point) { tips_.add({point + up * corner_radius, corner_radius}); };
    if (solid.hull == nullptr) {
        const Convex::Polygon lowest = convex.face_towards(-up).corners;
        for (const Vec3f& point : lowest) add(point);
        return;
    }
    const float size = length(solid.half_size), bottom = dot(convex.farthest(-up), up);
    const Mat3f axes = Mat3f::from(shape_->rotation) * solid.scale;
    thread_local std::vector<ContactPoint> low;
    low.clear();
    for (const Vec3f& corner : solid.hull->corners) {
        const Vec3f point = axes * corner;
        const float height = dot(point, up) - bottom;
        if (height <= shape_->slack + travel_length_) low.push_back({up, height, shape_->center + point});
    }
    for (const ContactPoint& point : std::span(low).first(choose_spread_out(std::span(low), 8, size, std::identity())))
        add(point.on_first);
}

void TriangleContactFinder::list_general_candidates(const Triangle& triangle) {
    const Vec3f up = triangle.normal() * (triangle.is_floor || triangle.height_of(inside_) >= 0 ? 1.0F : -1.0F);
    if (clearance_over({.normal = up, .on_second = triangle.corners[0]}) >= reach(triangle, up)) return;
    const Convex face(triangle.corners, triangle.normal());
    const auto gap_after = [&](const Vec3f& shift) { return gap_between(Convex(shape_->moved(shift)), face); };
    ContactPoint gap = gap_after({});
    if (gap.separation >= reach(triangle, gap.normal)) return;
    const Vec3f shift = judging_shift(shape_->travel - triangle.move_at(gap.on_second), gap, gap_after);
    if (shift != Vec3f{}) gap = gap_after(shift);
    // Something thin that is pressed into a triangle must not leave by the far side.
    if (gap.separation < 0 && dot(gap.normal, up) < -0.5F) return;
    for (const ContactPoint& point :
         facing_points(Convex(shape_->moved(shift)), face, gap, reach(triangle, gap.normal))) {
        candidates_.push_back({{moved_back(point, shift), &triangle, triangle.move_at(point.on_second), 0},
                               dot(gap.normal, up) > 0.9999F});
    }
}

}  // namespace welter
