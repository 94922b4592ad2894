#pragma once

#include "geometry/collider.h"
#include "solvers/rigid/placed_shape.h"

namespace welter {

/// A shape against a triangle, which is the second of the two.
struct TriangleContact {
    ContactPoint point;
    const Triangle* triangle = nullptr;
    /// How far the triangle's point goes during the step.
    Vec3f move;
    /// Taken off the shape's surface to reach `point.on_first`.
    float radius = 0;
};

using TriangleContacts = ShortList<TriangleContact, 40>;

/// The side of a triangle on which something that has passed through it belongs.
struct Crossing {
    const Triangle* triangle = nullptr;
    /// 1 for the side that its normal points to, or -1.
    float side = 1;
};

/// The one of `triangles` that the segment passes through, if it is only one, and the side that `from` is on.
[[nodiscard]] Crossing find_crossing(std::span<const Triangle* const> triangles, const Vec3f& from, const Vec3f& to);

/// Finds where a shape touches a surface of triangles, or may within the step.
///
/// It needs no knowledge of which triangles adjoin. Contacts are taken nearest first, and each stands for a plane that
/// the shape stays in front of; a triangle behind such a plane is out of reach and gives none. So a shape slides over
/// the seams of a surface, welded or not, without catching on them.
class TriangleContactFinder {
public:
    /// Sets the triangles for the calls that follow, which they must outlive. Those of a hollow may close in on a
    /// shape from all sides.
    void use(std::span<const Triangle> triangles, bool is_hollow = false);

    /// `bounds` are the shape's swept bounds. `buried` names a triangle if the whole shape is on the wrong side of it.
    /// It is then only pushed back.
    const TriangleContacts& find(const PlacedShape& shape, const Boundsf& bounds, const Crossing& buried);

private:
    /// Corners are rounded by this much, so that resting ones stay on their side of a triangle. Metres.
    static constexpr float corner_radius = 1e-3F;

    /// A corner, a point of a rim or an end of a capsule, and the range of `contacts_` that are its own.
    struct Tip {
        Vec3f center;
        float radius = 0;
        std::size_t first = 0;
        std::size_t last = 0;
    };
    struct Candidate {
        TriangleContact contact;
        bool is_face = false;
    };

    void touch(const PlacedShape& shape, const Boundsf& bounds, const Crossing& buried);
    /// In concave_contacts.cpp.
    void touch_with_concave(const PlacedShape& shape, const Boundsf& bounds);
    void place_tips(const Crossing& buried);
    /// These four are for cylinders and hulls, in general_triangle_contacts.cpp.
    [[nodiscard]] Vec3f normal_of_nearest_triangle() const;
    void place_general_tips(const Vec3f& up);
    void list_general_candidates(const Triangle& triangle);
    /// How far the shape is in front of a contact's plane.
    [[nodiscard]] float clearance_over(const ContactPoint& plane) const;
    [[nodiscard]] bool has_room_for(const Tip& tip, const Vec3f& normal) const;
    void keep_near(const Boundsf& bounds);
    void touch_with_tip(Tip& tip);
    void consider_rim(const Tip& tip, const TriangleContact& contact);
    void list_box_candidates(const Triangle& triangle);
    void list_capsule_candidates(const Triangle& triangle);
    void touch_with_sides();
    void flatten_seams();
    void take_spread_out();
    void sort_candidates();
    [[nodiscard]] float reach(const Triangle& triangle, const Vec3f& normal) const;
    [[nodiscard]] bool shields_whole_shape(const TriangleContact& plane) const;
    [[nodiscard]] std::span<const TriangleContact> contacts_from(std::size_t first) const {
        return {contacts_.begin() + first, contacts_.end()};
    }

    std::span<const Triangle> all_triangles_;
    BoxList all_bounds_;
    bool is_hollow_ = false;
    const PlacedShape* shape_ = nullptr;
    /// A point that is on the same side of the surface as the shape belongs.
    Vec3f inside_;
    std::vector<const Triangle*> triangles_;
    /// Of the shape's travel.
    float travel_length_ = 0;
    ShortList<Tip, 8> tips_;
    std::vector<Candidate> candidates_;
    std::vector<std::pair<float, std::uint32_t>> order_;
    TriangleContacts contacts_;
    std::vector<TriangleContact> gathered_;
};

}  // namespace welter
