#include "formats/rigs/bvh.h"

namespace welter::rigs {
namespace {

/// The frames that are looked at: a few hundred, spread evenly.
std::size_t frame_stride(const Clip& clip) { return clip.frame_count() / 300 + 1; }

double percentile(std::vector<double> values, double fraction) {
    std::ranges::sort(values);
    return values[std::size_t(fraction * double(values.size() - 1))];
}

/// The distance from a joint to its parent, or 0 if that varies, as it does below a marker at the origin.
double bone_length(const Clip& clip, std::size_t joint) {
    std::vector<double> lengths;
    for (std::size_t i = 0; i < clip.frame_count(); i += frame_stride(clip))
        lengths.push_back(length(clip.frame(i)[joint].position));
    const auto [shortest, longest] = std::ranges::minmax(lengths);
    return longest > 1.2 * shortest ? 0 : percentile(lengths, 0.5);
}

/// How well an axis suits a figure: it stands tall along it, on a floor that stays level and lies near zero.
double uprightness(const std::vector<Boundsd>& boxes, int axis, double height) {
    std::vector<double> lows;
    double tallness = 0;
    for (const Boundsd& box : boxes) {
        lows.push_back(box.low[axis] / height);
        tallness += std::min(box.size()[axis] / height, 1.0) / double(boxes.size());
    }
    const double floor = percentile(lows, 0.1), wander = percentile(lows, 0.7) - floor;
    // The lowest joint is usually a little above the floor: full marks from -2% to 6% of the height, none 6% farther.
    const double near_zero = std::clamp((0.1 - std::abs(floor - 0.02)) / 0.06, 0.0, 1.0);
    return tallness - std::min(3 * wander, 0.6) + 0.75 * near_zero;
}

/// The first joint of the body: markers above it have one child each, and lie anywhere.
std::size_t first_body_joint(const Skeleton& skeleton, const Clip& clip) {
    std::vector<int> child_counts(skeleton.joints.size());
    for (const Joint& joint : skeleton.joints) {
        if (joint.parent >= 0) ++child_counts[joint.parent];
    }
    std::size_t first = 0;
    for (std::size_t i = 1; i < child_counts.size() && child_counts[i - 1] == 1; ++i) {
        if (clip.frame(0)[i].position != clip.frame(clip.frame_count() - 1)[i].position) first = i;
    }
    return first;
}

}  // namespace

double standing_height(const Skeleton& skeleton, const Clip& clip) {
    // The longest way through a person's bones runs from a toe to a finger, whatever the pose.
    constexpr double longest_way_per_height = 1.48;
    std::vector<double> reach(skeleton.joints.size());
    double longest_way = 0;
    const std::size_t first = first_body_joint(skeleton, clip);
    for (std::size_t i = reach.size() - 1; i > first; --i) {
        const int parent = skeleton.joints[i].parent;
        if (parent < 0) continue;
        const double way = reach[i] + bone_length(clip, i);
        longest_way = std::max(longest_way, reach[parent] + way);
        reach[parent] = std::max(reach[parent], way);
    }
    return longest_way / longest_way_per_height;
}

UpAxis infer_up_axis(const Skeleton& skeleton, const Clip& clip, double height) {
    constexpr double custom_favours_y = 0.2;
    if (height == 0) return UpAxis::y;
    const std::size_t first = first_body_joint(skeleton, clip);
    std::vector<Boundsd> boxes;
    for (std::size_t i = 0; i < clip.frame_count(); i += frame_stride(clip)) {
        std::vector<Rigidf> pose(clip.frame(i).begin(), clip.frame(i).end());
        skeleton.to_model_space(pose);
        Boundsd& box = boxes.emplace_back();
        for (const Rigidf& joint : std::span(pose).subspan(first)) box.add(Vec3d(joint.position));
    }
    return uprightness(boxes, 2, height) > uprightness(boxes, 1, height) + custom_favours_y ? UpAxis::z : UpAxis::y;
}

std::optional<KnownUnit> infer_unit(double height) {
    struct Candidate {
        KnownUnit unit;
        /// Metres. Children and animals are believed only in the common units.
        double shortest, tallest;
    };
    constexpr Candidate candidates[] = {{{"metres", 1}, 0.5, 4},
                                        {{"centimetres", 0.01}, 0.85, 4},
                                        {{"millimetres", 0.001}, 0.5, 4},
                                        {{"inches", 0.0254}, 1.3, 2.1},
                                        {{"decimetres", 0.1}, 1.3, 2.1},
                                        {{"feet", 0.3048}, 1.3, 2.1},
                                        {{"CMU's units of 0.056444 m", 0.0254 / 0.45}, 1.3, 2.1}};
    for (const auto& [unit, shortest, tallest] : candidates) {
        if (height * unit.metres >= shortest && height * unit.metres <= tallest) return unit;
    }
    return std::nullopt;
}

}  // namespace welter::rigs
