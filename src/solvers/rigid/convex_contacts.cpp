// Contacts of any two convex things: their distance by the method of Gilbert, Johnson and Keerthi (1988), and a patch
// by clipping one face to the other.
#include <optional>

#include "solvers/rigid/convex.h"

namespace welter {
namespace {

/// Up to four points of the difference of two shapes, and the weights of its point nearest to the origin.
struct Simplex {
    struct Corner {
        Vec3d point;
        Vec3f on_first;
        double weight = 1;
    };
    ShortList<Corner, 4> corners;

    [[nodiscard]] Vec3d nearest() const {
        Vec3d sum;
        for (const Corner& corner : corners) sum += corner.point * corner.weight;
        return sum;
    }
};

/// Weights of the foot of the origin in the line, plane or space of the corners; their sum is 0 if that is too flat.
std::array<double, 4> foot_of_origin(const Simplex& simplex) {
    const auto at = [&](std::size_t i) { return simplex.corners[i].point; };
    if (simplex.corners.size() == 1) return {1};
    if (simplex.corners.size() == 2) return {dot(at(1), at(1) - at(0)), dot(at(0), at(0) - at(1))};
    if (simplex.corners.size() == 3) {
        const Vec3d normal = cross(at(1) - at(0), at(2) - at(0));
        return {dot(cross(at(1), at(2)), normal), dot(cross(at(2), at(0)), normal), dot(cross(at(0), at(1)), normal)};
    }
    return {dot(at(1), cross(at(2), at(3))), -dot(at(0), cross(at(2), at(3))), dot(at(0), cross(at(1), at(3))),
            -dot(at(0), cross(at(1), at(2)))};
}

/// The part of a simplex that is nearest to the origin, among those that have its last corner.
Simplex reduced(Simplex simplex) {
    const std::array<double, 4> weights = foot_of_origin(simplex);
    const double sum = weights[0] + weights[1] + weights[2] + weights[3];
    const bool is_flat = std::abs(sum) < 1e-24;
    const std::size_t size = simplex.corners.size();
    if (!is_flat && std::ranges::all_of(weights, [&](double weight) { return weight * sum >= 0; })) {
        for (std::size_t i = 0; i < size; ++i) simplex.corners[i].weight = weights[i] / sum;
        return simplex;
    }
    Simplex best;
    best.corners.add({simplex.corners[size - 1].point, simplex.corners[size - 1].on_first});
    for (std::size_t dropped = 0; dropped + 1 < size; ++dropped) {
        if (!is_flat && weights[dropped] * sum > 0) continue;
        Simplex side;
        for (std::size_t i = 0; i < size; ++i) {
            if (i != dropped) side.corners.add(simplex.corners[i]);
        }
        side = reduced(side);
        if (length_squared(side.nearest()) < length_squared(best.nearest())) best = side;
    }
    return best;
}

/// Two convex things, without their radii.
struct Pair {
    const Convex& first;
    const Convex& second;
    Vec3d apart = Vec3d(first.center()) - Vec3d(second.center());

    [[nodiscard]] Simplex::Corner lowest(const Vec3f& normal) const {
        const Vec3f on_first = first.farthest(-normal);
        return {apart + Vec3d(on_first) - Vec3d(second.farthest(normal)), on_first};
    }
    [[nodiscard]] float gap_along(const Vec3f& normal) const { return float(dot(lowest(normal).point, Vec3d(normal))); }

    /// With the first moved by `shift`. Nothing if they then touch. `on_first` is measured from its centre.
    [[nodiscard]] std::optional<ContactPoint> nearest(const Vec3f& shift, Vec3f normal) const {
        constexpr double tolerance = 1e-6, touching = 1e-5;
        ContactPoint best{normal, -float_infinity};
        Simplex simplex;
        double distance = infinity;
        for (int i = 0; i < 32; ++i) {
            Simplex::Corner corner = lowest(normal);
            corner.point += Vec3d(shift);
            if (const auto gap = float(dot(corner.point, Vec3d(normal))); gap > best.separation) best = {normal, gap};
            if (distance - best.separation < tolerance) break;
            Simplex grown = simplex;
            grown.corners.add(corner);
            grown = reduced(grown);
            const Vec3d point = grown.nearest();
            if (grown.corners.size() == 4 || length(point) < touching) return std::nullopt;
            if (length(point) >= distance) break;
            simplex = grown;
            distance = length(point);
            normal = Vec3f(point / distance);
        }
        if (best.separation <= 0) return std::nullopt;
        for (const Simplex::Corner& corner : simplex.corners) best.on_first += corner.on_first * float(corner.weight);
        best.separation -= dot(shift, best.normal);
        return best;
    }

    /// Starts from the best of their faces. Drawn apart along that, they show a better way, and so on.
    [[nodiscard]] ContactPoint way_out() const {
        thread_local std::vector<Vec3f> normals;
        normals.clear();
        first.list_normals(Vec3f(-apart), normals);
        for (Vec3f& normal : normals) normal = -normal;
        second.list_normals(Vec3f(apart), normals);
        ContactPoint best{{}, -float_infinity};
        for (const Vec3f& normal : normals) {
            if (const float gap = gap_along(normal); gap > best.separation) best = {normal, gap};
        }
        best.on_first = first.farthest(-best.normal);
        for (int i = 0; i < 4; ++i) {
            constexpr float clearance = 0.002F, worthwhile = 2e-5F;
            const std::optional<ContactPoint> next = nearest(best.normal * (clearance - best.separation), best.normal);
            if (next) best.on_first = next->on_first;
            if (!next || next->separation < best.separation + worthwhile) break;
            best = *next;
        }
        return best;
    }
};

/// The part of a polygon or an edge on the side of a plane that `inward` points to.
Convex::Polygon clipped(const Convex::Polygon& polygon, const Vec3f& on_plane, const Vec3f& inward) {
    Convex::Polygon kept;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Vec3f &from = polygon[i], &to = polygon[(i + 1) % polygon.size()];
        const float a = dot(from - on_plane, inward), b = dot(to - on_plane, inward);
        if (a >= 0) kept.add(from);
        if ((a >= 0) != (b >= 0) && (polygon.size() > 2 || i == 0)) kept.add(lerp(from, to, a / (a - b)));
    }
    return kept;
}

/// Pairs the ends of the stretch over which two edges lie side by side.
void add_along_edges(const Convex::Polygon& first, const Convex::Polygon& second, const Vec3f& normal,
                     FacingPoints& points) {
    const Vec3f along_a = first[1] - first[0], along_b = second[1] - second[0];
    if (squared(dot(along_a, along_b)) < 0.999F * length_squared(along_a) * length_squared(along_b)) return;
    for (const Vec3f& end : second) {
        const Vec3f on_a = first[0] + along_a * nearest_on_segment(first[0], along_a, end);
        const Vec3f on_b = second[0] + along_b * nearest_on_segment(second[0], along_b, on_a);
        points.add({normal, dot(on_a - on_b, normal), on_a, on_b});
    }
}

}  // namespace

FacingPoints points_across(const Convex::Face& first, const Convex::Face& second, const Vec3f& normal,
                           float least_squareness) {
    const auto squareness = [&](const Convex::Face& face) {
        return face.corners.size() < 3 ? 0 : std::abs(dot(face.normal, normal));
    };
    const bool second_is_window = squareness(second) + 1e-4F >= squareness(first);
    const Convex::Face& window = second_is_window ? second : first;
    FacingPoints points;
    if (squareness(window) < least_squareness) return points;
    const Vec3f out = second_is_window ? normal : -normal;
    Convex::Polygon seen = (second_is_window ? first : second).corners;
    for (std::size_t i = 0; i < window.corners.size(); ++i) {
        const Vec3f& from = window.corners[i];
        seen = clipped(seen, from, cross(out, window.corners[(i + 1) % window.corners.size()] - from));
    }
    for (const Vec3f& point : seen) {
        const float gap = dot(point - window.corners[0], window.normal) / dot(out, window.normal);
        const Vec3f on_window = point - out * gap;
        points.add({normal, gap, second_is_window ? point : on_window, second_is_window ? on_window : point});
    }
    return points;
}

ContactPoint gap_between(const Convex& first, const Convex& second) {
    const Pair pair{first, second};
    const std::optional<ContactPoint> nearest = pair.nearest({}, Vec3f(normalized(pair.apart)));
    ContactPoint gap = nearest ? *nearest : pair.way_out();
    gap.on_first += first.center();
    gap.on_second = gap.on_first - gap.normal * gap.separation;
    gap.separation -= first.radius() + second.radius();
    return gap;
}

Manifold facing_points(const Convex& first, const Convex& second, const ContactPoint& gap, float margin) {
    const Convex::Face on_first = first.face_towards(-gap.normal), on_second = second.face_towards(gap.normal);
    // Where a face all but lies across the gap, its normal is the steadier.
    Vec3f normal = gap.normal;
    for (const Convex::Face* face : {&on_first, &on_second}) {
        const Vec3f own = face == &on_first ? -face->normal : face->normal;
        if (face->corners.size() > 2 && length_squared(own - gap.normal) < squared(0.005F)) normal = own;
    }
    FacingPoints found;
    if (on_first.corners.size() == 2 && on_second.corners.size() == 2) {
        add_along_edges(on_first.corners, on_second.corners, normal, found);
    } else {
        found = points_across(on_first, on_second, normal, 0.5F);
    }
    FacingPoints near;
    Boundsf extent;
    bool has_nearest = false;
    for (ContactPoint point : found) {
        point.separation = std::max(point.separation - first.radius() - second.radius(), gap.separation);
        has_nearest = has_nearest || point.separation < gap.separation + 3e-4F;
        extent.add(point.on_first);
        if (point.separation < margin) near.add(point);
    }
    Manifold points;
    if (!has_nearest || near.empty()) points.add(gap);
    const std::span all(near.begin(), near.end());
    for (const ContactPoint& point :
         all.first(choose_spread_out(all, 8 - points.size(), length(extent.size()) + 0.01F, std::identity())))
        points.add(point);
    return points;
}

}  // namespace welter
