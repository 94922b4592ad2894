#include "solvers/fit/shapes.h"

namespace welter::fit {
namespace {

/// A capsule whose caps reach `overhang` past two points.
Capsule capsule_between(const Vec3d& from, const Vec3d& to, double radius, double overhang) {
    const Vec3d inset = normalized(to - from) * std::min(radius - overhang, length(to - from) / 2);
    return {{from + inset, to - inset}, radius};
}

/// Puts flesh on bones, in the proportions of an adult for an upright figure and of a horse or a dog for others.
class Sculptor {
public:
    Sculptor(const Figure& figure, const Anatomy& anatomy, const std::vector<Segment>& segments)
        : figure_(figure),
          anatomy_(anatomy),
          segments_(segments),
          size_(anatomy.is_humanoid() ? anatomy.stature() : anatomy.size) {}

    [[nodiscard]] Capsules shapes(int index) const {
        const Segment& segment = segments_[index];
        switch (segment.role) {
            case Role::trunk:
                return anatomy_.is_upright ? upright_trunk(index) : Capsules{level_trunk(index)};
            case Role::neck:
                return {along(index, (anatomy_.is_upright ? 0.032 : 0.045) * size_)};
            case Role::head:
                return {head(segment)};
            case Role::link:
                return {along(index, link_radius(segment))};
            default:
                return {limb(index)};
        }
    }

private:
    [[nodiscard]] double at_least_thin(double radius) const {
        return std::max(radius, least_radius * std::max(figure_.bounds.size().y, 0.5 * size_));
    }

    /// From joint to joint, or to the tip where no segment follows.
    [[nodiscard]] Capsule along(int index, double radius) const {
        const bool is_last = std::ranges::find(segments_, index, &Segment::parent) == segments_.end();
        radius = at_least_thin(radius);
        const Segment& segment = segments_[index];
        if (!is_last) return capsule_between(segment.anchor, segment.end, radius, 0.5 * radius);
        const double to_tip = dot(anatomy_.parts[segment.parts[0]].tip - segment.anchor, segment.direction());
        return capsule_between(segment.anchor, segment.anchor + segment.direction() * to_tip, radius, 0);
    }

    /// The two ends of a trunk segment: the joints with its neighbours along the trunk, or the ends of the trunk.
    [[nodiscard]] std::array<Vec3d, 2> trunk_ends(int index) const {
        std::array ends{anatomy_.rear, anatomy_.front};
        const Vec3d axis = anatomy_.front - anatomy_.rear;
        for (int s = 1; s < int(segments_.size()); ++s) {
            const Segment& other = segments_[s];
            if (other.role != Role::trunk || (s != index && other.parent != index)) continue;
            const bool leads_forward = dot(other.direction(), axis) > 0;
            ends[leads_forward == (s == index) ? 0 : 1] = other.anchor;
        }
        return ends;
    }

    /// From the right hip or shoulder to the left one.
    [[nodiscard]] Vec3d girdle(bool is_front) const {
        for (const Limb& limb : anatomy_.limbs) {
            if (limb.is_front == is_front && dot(limb.across, anatomy_.left()) >= 0) return limb.across;
        }
        return anatomy_.left();
    }

    /// Capsules lying across, one above the other where one would leave a gap, and a neck if the head is clear of them.
    [[nodiscard]] Capsules upright_trunk(int index) const {
        const auto [low, high] = trunk_ends(index);
        const double radius = 0.058 * size_;
        const int count = std::clamp(int(std::ceil(length(high - low) / (1.8 * radius))), 1, 3);
        // The pelvis reaches below the hips, and the chest above the shoulders.
        const double lift = 0.5 - (low == anatomy_.rear ? 0.25 : 0) + (high == anatomy_.front ? 0.2 : 0);
        Capsules capsules;
        for (int k = 0; k < count; ++k) {
            const Vec3d center = lerp(low, high, (k + lift) / count);
            const double rise = std::min(length(center - anatomy_.rear) / length(anatomy_.front - anatomy_.rear), 1.0);
            const Vec3d side = normalized(lerp(normalized(girdle(false)), normalized(girdle(true)), rise));
            const double waist = 1 - std::abs(2 * rise - 1);
            const double to_shoulder = rise * (length(girdle(true)) / 2 - 1.3 * radius);
            const Vec3d half = side * std::max(size_ * (0.042 - 0.016 * waist), to_shoulder);
            capsules.push_back({{center - half, center + half}, radius});
        }
        for (const Segment& above : segments_) {
            const bool needs_neck =
                above.parent == index && above.role == Role::head && capsules.back().distance(above.anchor) > 0;
            if (needs_neck) capsules.push_back({{capsules.back().at(0.5), above.anchor}, 0.03 * size_});
        }
        return capsules;
    }

    [[nodiscard]] Capsule level_trunk(int index) const {
        const auto [rear, front] = trunk_ends(index);
        const double hips = length(anatomy_.limbs[0].across);
        const double radius =
            std::max({0.22 * length(anatomy_.front - anatomy_.rear) * slenderness(), 0.55 * hips, 0.05 * size_});
        return capsule_between(rear, front, radius, 0.7 * radius);
    }

    /// Creatures with many legs have thin ones.
    [[nodiscard]] double slenderness() const { return std::min(1.0, 4 / double(anatomy_.limbs.size())); }

    [[nodiscard]] Capsule head(const Segment& segment) const {
        const double radius = (anatomy_.is_upright ? 0.052 : 0.045) * size_;
        const double length_to_tip = length(segment.end - segment.anchor);
        const double skull = length_to_tip + 0.2 * radius;
        return capsule_between(segment.end - segment.direction() * std::max(skull, 2 * radius), segment.end, radius, 0);
    }

    /// Tapers towards the tip.
    [[nodiscard]] double link_radius(const Segment& segment) const {
        const double remaining = std::min(anatomy_.parts[segment.parts[0]].reach / size_, 1.0);
        return size_ * (anatomy_.limbs.empty() ? 0.02 + 0.02 * remaining : 0.008 + 0.035 * remaining);
    }

    [[nodiscard]] Capsule limb(int index) const {
        const Segment& segment = segments_[index];
        const Limb& limb = anatomy_.limbs[segment.limb];
        const bool is_upper = segment.role == Role::upper_limb;
        if (anatomy_.is_upright && !limb.is_leg) return along(index, size_ * (is_upper ? 0.027 : 0.021));
        if (anatomy_.is_upright && segment.role == Role::extremity) return foot(segment, 0.021 * size_);
        if (anatomy_.is_upright) return along(index, size_ * (is_upper ? 0.043 : 0.03));
        const double remaining = anatomy_.parts[segment.parts[0]].reach / limb.length;
        return along(index, limb.length * slenderness() * (0.025 + 0.055 * squared(remaining)));
    }

    /// A sole from the heel to the toes. It lies level unless the foot is plainly pointed.
    [[nodiscard]] Capsule foot(const Segment& segment, double radius) const {
        const Vec3d down = segments_[segment.parent].direction(), to_toe = segment.end - segment.anchor;
        const Vec3d level = normalized(Vec3d{to_toe.x, 0, to_toe.z}, anatomy_.forward);
        const bool is_flat = down.y < -0.8 && dot(level, normalized(to_toe)) > 0.8;
        const Vec3d ahead =
            is_flat ? level : normalized(to_toe + cross(to_toe, normalized(cross(to_toe, down), {})) * 0.35);
        const Vec3d up = is_flat ? Vec3d{0, 1, 0} : normalized(cross(ahead, cross(ahead, down)));
        const Vec3d toe = segment.end + up * radius;
        return {{toe - ahead * (dot(to_toe, ahead) + 0.4 * radius), toe - ahead * (0.5 * radius)}, radius};
    }

    const Figure& figure_;
    const Anatomy& anatomy_;
    const std::vector<Segment>& segments_;
    double size_;
};

}  // namespace

std::vector<Capsules> shapes_from_bones(const Figure& figure, const Anatomy& anatomy,
                                        const std::vector<Segment>& segments) {
    const Sculptor sculptor(figure, anatomy, segments);
    std::vector<Capsules> shapes;
    shapes.reserve(segments.size());
    for (int s = 0; s < int(segments.size()); ++s) shapes.push_back(sculptor.shapes(s));
    return shapes;
}

}  // namespace welter::fit
