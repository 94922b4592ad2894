#include "solvers/rigid/triangle_contacts.h"

#include "solvers/rigid/approach.h"
#include "solvers/rigid/polytope.h"

namespace welter {
namespace {

/// Points this near a plane lie in it. Metres.
constexpr float flatness = 3e-4F;
constexpr std::size_t most_for_a_tip = 4;
constexpr std::size_t most_for_sides = 8;

/// A sphere against the plane of a triangle.
TriangleContact on_face(const Triangle& triangle, float side, const Vec3f& center, float radius) {
    const float height = triangle.height_of(center);
    const Vec3f foot = center - triangle.normal() * height;
    return {
        {triangle.normal() * side, height * side - radius, center, foot}, &triangle, triangle.move_at(foot), radius};
}

/// A sphere against one point of a triangle.
TriangleContact on_point(const Triangle& triangle, const Vec3f& point, const Vec3f& center, float radius) {
    const Vec3f normal = normalized(center - point, triangle.normal());
    return {{normal, dot(center - point, normal) - radius, center, point}, &triangle, triangle.move_at(point), radius};
}

float side_of(const Triangle& triangle, const Vec3f& point) {
    return triangle.is_floor || triangle.height_of(point) >= 0 ? 1 : -1;
}

float height_over(const TriangleContact& plane, const Vec3f& point) {
    return dot(point - plane.point.on_second, plane.point.normal);
}

/// How far a triangle gets in front of a contact's plane during the step.
float rise_over(const TriangleContact& plane, const Triangle& triangle) {
    if (&triangle == plane.triangle) return 0;
    const bool moving = triangle.wander > 0 || plane.triangle->wander > 0;
    float highest = -float_infinity;
    for (int i = 0; i < 3; ++i) {
        const float gain = moving ? dot(triangle.moves[i] - plane.move, plane.point.normal) : 0;
        highest = std::max(highest, height_over(plane, triangle.corners[i]) + std::max(gain, 0.0F));
    }
    return highest;
}

bool is_hidden(std::span<const TriangleContact> planes, const Triangle& triangle) {
    return std::ranges::any_of(planes, [&](const auto& plane) { return rise_over(plane, triangle) <= flatness; });
}

}  // namespace

Crossing find_crossing(std::span<const Triangle* const> triangles, const Vec3f& from, const Vec3f& to) {
    Crossing first;
    float earliest = float_infinity, latest = 0;
    for (const Triangle* triangle : triangles) {
        const float a = triangle->height_of(from), b = triangle->height_of(to);
        if ((a >= 0) == (b >= 0) || triangle->is_floor) continue;
        const float t = a / (a - b);
        if (!triangle->bearing_of(lerp(from, to, t)).is_over()) continue;
        if (t < earliest) first = {triangle, a >= 0 ? 1.0F : -1.0F};
        earliest = std::min(earliest, t);
        latest = std::max(latest, t);
    }
    // In and out again, past a corner or through something thin, leaves it in the open.
    return latest - earliest > 0.01F ? Crossing{} : first;
}

void TriangleContactFinder::use(std::span<const Triangle> triangles, bool is_hollow) {
    is_hollow_ = is_hollow;
    all_triangles_ = triangles;
    all_bounds_.clear();
    for (const Triangle& triangle : triangles) all_bounds_.add(triangle.bounds);
}

const TriangleContacts& TriangleContactFinder::find(const PlacedShape& shape, const Boundsf& bounds,
                                                    const Crossing& buried) {
    inside_ = shape.center;
    if (shape.is_concave()) {
        touch_with_concave(shape, bounds);
    } else {
        touch(shape, bounds, buried);
    }
    return contacts_;
}

void TriangleContactFinder::touch(const PlacedShape& shape, const Boundsf& bounds, const Crossing& buried) {
    shape_ = &shape;
    contacts_.clear();
    tips_.clear();
    keep_near(bounds);
    if (triangles_.empty() && buried.triangle == nullptr) return;
    place_tips(buried);
    for (Tip& tip : tips_) {
        if (buried.triangle == nullptr) {
            touch_with_tip(tip);
        } else {
            contacts_.add(on_face(*buried.triangle, buried.side, tip.center, tip.radius));
        }
    }
    if (buried.triangle == nullptr && (tips_.size() > 1 || shape.is_general())) touch_with_sides();
}

void TriangleContactFinder::keep_near(const Boundsf& bounds) {
    travel_length_ = length(shape_->travel);
    const float extent = shape_->is_capsule() ? shape_->radius : length(shape_->solid->half_size);
    const Vec3f start = shape_->center - shape_->half_axis, end = shape_->center + shape_->half_axis;
    triangles_.clear();
    all_bounds_.query(bounds, [&](std::uint32_t index) {
        const Triangle& triangle = all_triangles_[index];
        const Four a = triangle.bearing_of(start).distances, b = triangle.bearing_of(end).distances;
        const Bearing least{a < b ? a : b};
        const float over = std::max({least.height(), triangle.is_floor ? 0 : -std::max(a[3], b[3]), 0.0F});
        const float farthest = extent + shape_->slack + triangle.wander + travel_length_;
        if (squared(over) + squared(std::max(least.aside(), 0.0F)) < squared(farthest)) triangles_.push_back(&triangle);
    });
}

void TriangleContactFinder::place_tips(const Crossing& buried) {
    if (shape_->is_general()) {
        place_general_tips(buried.triangle != nullptr ? buried.triangle->normal() * buried.side
                                                      : normal_of_nearest_triangle());
        return;
    }
    if (shape_->is_capsule()) {
        tips_.add({shape_->center - shape_->half_axis, shape_->radius});
        if (shape_->half_axis != Vec3f{}) tips_.add({shape_->center + shape_->half_axis, shape_->radius});
        return;
    }
    Blueprint::Solid inner = *shape_->solid;
    const float radius = std::min({corner_radius, inner.half_size.x, inner.half_size.y, inner.half_size.z});
    inner.half_size -= {radius, radius, radius};
    PlacedShape shrunk = *shape_;
    shrunk.solid = &inner;
    const Polytope box = Polytope::box(shrunk);
    for (const Vec3f& corner : box.corners) tips_.add({corner, radius});
}

float TriangleContactFinder::reach(const Triangle& triangle, const Vec3f& normal) const {
    return shape_->slack + triangle.wander + std::max(0.0F, -dot(shape_->travel, normal));
}

void TriangleContactFinder::sort_candidates() {
    order_.clear();
    for (const Candidate& candidate : candidates_) {
        // A face wins a near tie with an edge of the triangle beside it.
        order_.emplace_back(candidate.contact.point.separation - (candidate.is_face ? flatness : 0), order_.size());
    }
    if (order_.size() > 1) std::ranges::sort(order_);
}

/// In a hollow of many triangles the nearest all push the same way, and the far wall must be counted too.
bool TriangleContactFinder::has_room_for(const Tip& tip, const Vec3f& normal) const {
    const auto own = contacts_from(tip.first);
    if (!is_hollow_ || tips_.size() > 2) return own.size() < most_for_a_tip;
    const auto is_alike = [&](const TriangleContact& other) { return dot(other.point.normal, normal) > 0.8F; };
    return own.size() < most_for_a_tip - 1 || (own.size() < 2 * most_for_a_tip && std::ranges::none_of(own, is_alike));
}

void TriangleContactFinder::touch_with_tip(Tip& tip) {
    tip.first = contacts_.size();
    const Crossing through = find_crossing(triangles_, inside_, tip.center);
    if (through.triangle != nullptr) {
        contacts_.add(on_face(*through.triangle, through.side, tip.center, tip.radius));
    }
    candidates_.clear();
    for (const Triangle* triangle : triangles_) {
        const Bearing bearing = triangle->bearing_of(tip.center);
        const float farthest = tip.radius + shape_->slack + triangle->wander + travel_length_;
        if (bearing.aside() > 0 && squared(bearing.aside()) + squared(bearing.height()) >= squared(farthest)) continue;
        const float side = side_of(*triangle, through.triangle != nullptr ? inside_ : tip.center);
        const float gap = bearing.height() * side - tip.radius;
        if (gap >= reach(*triangle, triangle->normal() * side)) continue;
        if (bearing.is_over()) {
            candidates_.push_back({on_face(*triangle, side, tip.center, tip.radius), true});
        } else if (through.triangle == nullptr) {
            const Vec3f nearest = nearest_on_rim(triangle->corners, tip.center);
            if (length_squared(nearest - tip.center) >= squared(farthest)) continue;
            candidates_.push_back({on_point(*triangle, nearest, tip.center, tip.radius), false});
        }
    }
    sort_candidates();
    for (const auto& [gap, index] : order_) {
        const auto& [contact, is_face] = candidates_[index];
        if (!has_room_for(tip, contact.point.normal) || is_hidden(contacts_from(tip.first), *contact.triangle))
            continue;
        if (is_face) {
            contacts_.add(contact);
        } else {
            consider_rim(tip, contact);
        }
    }
    tip.last = contacts_.size();
}

void TriangleContactFinder::consider_rim(const Tip& tip, const TriangleContact& contact) {
    const Triangle& triangle = *contact.triangle;
    const Vec3f travel = shape_->travel - contact.move;
    const auto planes = contacts_from(tip.first);
    const auto seam = std::ranges::find_if(
        planes, [&](const TriangleContact& plane) { return height_over(plane, contact.point.on_second) <= flatness; });
    if (seam != planes.end() || !shape_->is_capsule()) {
        // This edge cannot be hit, but the face behind it can, if the tip is about to come over that.
        const TriangleContact face = on_face(triangle, side_of(triangle, tip.center), tip.center, tip.radius);
        const float closing = -dot(travel, face.point.normal);
        const float until_touch = closing > std::max(face.point.separation, 0.0F) ? face.point.separation / closing : 1;
        const Vec3f ahead = tip.center + travel * clamp01(until_touch);
        const Vec3f foot = ahead - triangle.normal() * triangle.height_of(ahead);
        const float leeway = seam != planes.end() ? shape_->slack : tip.radius;
        const float deepest = planes.empty() ? 0 : std::min(0.0F, planes.front().point.separation);
        if (length_squared(nearest_on_triangle(triangle.corners, ahead) - foot) <= squared(leeway) &&
            face.point.separation >= deepest - 10 * flatness) {
            contacts_.add(face);
            return;
        }
        // Unless it is rising out of the surface, as the edge of a piston does.
        if (!shape_->is_capsule() || dot(contact.move - seam->move, seam->point.normal) < 0.01F) return;
    }
    if (contact.point.separation >= reach(triangle, contact.point.normal)) return;
    const auto after = [&](const Vec3f& shift) {
        return on_point(triangle, nearest_on_triangle(triangle.corners, tip.center + shift), tip.center + shift,
                        tip.radius);
    };
    const Vec3f shift = judging_shift(travel, contact.point, [&](const Vec3f& tried) { return after(tried).point; });
    TriangleContact result = shift == Vec3f{} ? contact : after(shift);
    result.point = moved_back(result.point, shift);
    contacts_.add(result);
}

/// Whether every tip is held in front of the plane, or too far from it to matter.
bool TriangleContactFinder::shields_whole_shape(const TriangleContact& plane) const {
    // Its tips were chosen for another plane, perhaps.
    if (shape_->is_general() &&
        std::ranges::none_of(contacts_, [&, gap = clearance_over(plane.point)](const auto& own) {
            return own.point.separation <= gap + flatness && dot(own.point.normal, plane.point.normal) > 0.99F;
        }))
        return false;
    return std::ranges::all_of(tips_, [&](const Tip& tip) {
        const float gap = height_over(plane, tip.center) - tip.radius;
        return gap >= reach(*plane.triangle, plane.point.normal) ||
               std::any_of(contacts_.begin() + tip.first, contacts_.begin() + tip.last, [&](const auto& own) {
                   return own.point.separation <= gap + flatness && dot(own.point.normal, plane.point.normal) > 0.99F;
               });
    });
}

void TriangleContactFinder::list_box_candidates(const Triangle& triangle) {
    const Polytope face = Polytope::triangle(triangle.corners, triangle.normal());
    const auto axis_after = [&](const Vec3f& shift) {
        return separating_axis(Polytope::box(shape_->moved(shift)), face);
    };
    Axis axis = axis_after({});
    if (axis.separation >= reach(triangle, axis.normal)) return;
    const Vec3f shift = judging_shift(
        shape_->travel - triangle.move_at(nearest_on_triangle(triangle.corners, shape_->center)), axis, axis_after);
    if (shift != Vec3f{}) axis = axis_after(shift);
    const Manifold points =
        facing_points(Polytope::box(shape_->moved(shift)), face, axis, reach(triangle, axis.normal));
    for (const ContactPoint& point : points) {
        candidates_.push_back({{moved_back(point, shift), &triangle, triangle.move_at(point.on_second), 0},
                               std::abs(dot(axis.normal, triangle.normal())) > 0.9999F});
    }
}

void TriangleContactFinder::list_capsule_candidates(const Triangle& triangle) {
    const Vec3f start = tips_[0].center, along = shape_->half_axis * 2;
    const Four a = triangle.bearing_of(start).distances, b = triangle.bearing_of(start + along).distances;
    for (int i = 0; i < 3; ++i) {
        // Where both ends are over the face, one of them is nearer to it than any point is to this edge.
        if (std::max(a[i], b[i]) < 0) continue;
        const Vec3f &from = triangle.corners[i], edge = triangle.corners[(i + 1) % 3] - from;
        bool is_at_tip = false;
        const auto after = [&](const Vec3f& shift) {
            const auto [s, t] = nearest_between_segments(start + shift, along, from, edge);
            const Vec3f on_axis = start + shift + along * s, on_edge = from + edge * t;
            const Vec3f normal = normalized(on_axis - on_edge, triangle.normal());
            is_at_tip = s <= 0 || s >= 1;
            return ContactPoint{normal, dot(on_axis - on_edge, normal) - shape_->radius, on_axis, on_edge};
        };
        ContactPoint point = after({});
        if (point.separation >= reach(triangle, point.normal) ||
            (is_at_tip && travel_length_ + triangle.wander < shape_->radius))
            continue;
        const Vec3f shift = judging_shift(shape_->travel - triangle.move_at(point.on_second), point, after);
        point = moved_back(after(shift), shift);
        // If the triangle leans towards the capsule from here, another part of it is nearer.
        const Vec3f inward = triangle.corners[(i + 2) % 3] - point.on_second;
        if (is_at_tip || dot(inward, point.normal) > 0.02F * length(inward)) continue;
        candidates_.push_back({{point, &triangle, triangle.move_at(point.on_second), shape_->radius}, false});
    }
}

void TriangleContactFinder::touch_with_sides() {
    TriangleContacts shields;
    for (const TriangleContact& plane : contacts_) {
        if (shields_whole_shape(plane)) shields.add(plane);
    }
    candidates_.clear();
    for (const Triangle* triangle : triangles_) {
        if ((triangle->is_floor && !shape_->is_general()) || is_hidden(shields, *triangle)) continue;
        if (shape_->is_general()) {
            list_general_candidates(*triangle);
        } else if (shape_->is_box()) {
            list_box_candidates(*triangle);
        } else {
            list_capsule_candidates(*triangle);
        }
    }
    if (candidates_.empty()) return;
    flatten_seams();
    take_spread_out();
}

/// An edge in a plane that the shape already lies in front of is a seam, and pushes only as that plane does.
void TriangleContactFinder::flatten_seams() {
    TriangleContacts planes;
    for (const TriangleContact& contact : contacts_) planes.add(contact);
    sort_candidates();
    for (const auto& [gap, index] : order_) {
        TriangleContact& contact = candidates_[index].contact;
        const auto seam = std::ranges::find_if(planes, [&](const TriangleContact& plane) {
            const float least = std::min(0.0F, plane.point.separation) - 10 * flatness;
            return height_over(plane, contact.point.on_second) <= flatness &&
                   (!shape_->is_general() || clearance_over(plane.point) >= least) &&
                   std::ranges::all_of(
                       tips_, [&](const Tip& tip) { return height_over(plane, tip.center) - tip.radius >= least; });
        });
        if (seam == planes.end()) {
            planes.add(contact);
        } else {
            contact.point.normal = seam->point.normal;
            contact.point.separation = height_over(contact, contact.point.on_first) - contact.radius;
        }
    }
}

/// Takes the candidates that add most to the contacts there are: those that are deep, and far from any that pushes the
/// same way. On a flat patch of many triangles that gives its corners, the same ones in every step.
void TriangleContactFinder::take_spread_out() {
    // A millimetre of depth counts for as much as this many of distance.
    constexpr float depth_weight = 20;
    const float size = length(shape_->solid->half_size) + shape_->radius;
    const auto room_around = [&](const ContactPoint& point) {
        float room = squared(4 * size);
        for (const TriangleContact& other : contacts_) {
            if (dot(other.point.normal, point.normal) < 0.98F ||
                other.point.separation > point.separation + 5 * flatness)
                continue;
            room = std::min(room, length_squared(other.point.on_first - point.on_first));
        }
        return std::sqrt(room);
    };
    for (std::size_t taken = 0; taken < most_for_sides; ++taken) {
        const TriangleContact* best = nullptr;
        float most = -float_infinity;
        for (const auto& [contact, is_face] : candidates_) {
            const float room = room_around(contact.point), worth = room - depth_weight * contact.point.separation;
            if (room < 0.2F * size || worth <= most) continue;
            most = worth;
            best = &contact;
        }
        if (best == nullptr) return;
        contacts_.add(*best);
    }
}

}  // namespace welter
