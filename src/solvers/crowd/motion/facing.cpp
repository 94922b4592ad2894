#include "solvers/crowd/motion/figure.h"

namespace welter::motion {
namespace {

using JointPair = std::pair<std::size_t, std::size_t>;

/// Joints that match each other on a left and a right limb: siblings with alike bones below them.
std::vector<JointPair> mirrored_joints(const Figure& figure) {
    constexpr double least_limb = 0.08, likeness = 0.1, least_gap = 0.03;
    const std::vector<Joint>& joints = figure.model().skeleton.joints;
    std::vector<double> limb = figure.weights();
    std::vector<std::size_t> counts(joints.size(), 1), first_child(joints.size());
    for (std::size_t joint = joints.size(); joint-- > 0;) {
        const int parent = joints[joint].parent;
        if (parent < 0) continue;
        limb[parent] += limb[joint];
        counts[parent] += counts[joint];
        first_child[parent] = joint;
    }
    std::vector<JointPair> pairs;
    for (std::size_t a = 0; a < joints.size(); ++a) {
        for (std::size_t b = 0; b < a && limb[a] > least_limb; ++b) {
            const bool alike = counts[a] == counts[b] && std::abs(limb[a] - limb[b]) < likeness * limb[a];
            if (joints[a].parent != joints[b].parent || !alike) continue;
            // Limbs may start in one point, at the spine.
            auto [left, right] = JointPair{a, b};
            while (length(figure.point(0, left) - figure.point(0, right)) < least_gap * figure.size() &&
                   first_child[left] > 0 && first_child[right] > 0) {
                left = first_child[left];
                right = first_child[right];
            }
            pairs.emplace_back(left, right);
        }
    }
    return pairs;
}

/// The sum of the bones that lie along the floor. Nothing if there are too many of them to be feet.
std::optional<Vec3d> toes(const Figure& figure, std::size_t frame) {
    constexpr double ankle_height = 0.09, most_in_feet = 0.2;
    const auto is_low = [&](std::size_t joint) { return figure.point(frame, joint).y < ankle_height * figure.size(); };
    Vec3d sum;
    double weight = 0;
    for (std::size_t joint = 0; joint < figure.joint_count(); ++joint) {
        const int parent = figure.model().skeleton.joints[joint].parent;
        if (parent < 0 || figure.weights()[joint] == 0 || figure.weights()[parent] == 0 || !is_low(joint) ||
            !is_low(parent))
            continue;
        sum += level(figure.point(frame, joint) - figure.point(frame, parent));
        weight += figure.weights()[joint];
    }
    return weight < most_in_feet ? std::optional(sum) : std::nullopt;
}

/// Where +Z of the rest pose has turned to, for a body that shows no front.
Vec3d rest_front(const Figure& figure, std::size_t frame) {
    const Quatf rest = figure.model().skeleton.rest_pose()[figure.anchor()].rotation;
    return level(Vec3d(figure.pose(frame)[figure.anchor()].rotation * inverse(rest) * Vec3f{0, 0, 1}));
}

}  // namespace

double facing(const Figure& figure) {
    constexpr double time_judged = 0.25, shortest_toes = 0.01;
    std::size_t first = 0;
    while (first < figure.frame_count() && !toes(figure, first)) ++first;
    if (first == figure.frame_count()) first = 0;

    const std::vector<JointPair> pairs = mirrored_joints(figure);
    const std::size_t count = std::min(figure.frames_in(time_judged), figure.frame_count() - first);
    Vec3d front, across;
    for (std::size_t frame = first; frame < first + count; ++frame) {
        front += toes(figure, frame).value_or(Vec3d{}) / double(count);
        for (const auto& [left, right] : pairs) {
            const Vec3d gap = level(figure.point(frame, left) - figure.point(frame, right));
            across += dot(gap, across) < 0 ? -gap : gap;
        }
    }
    if (length(front) < shortest_toes * figure.size()) front = rest_front(figure, first);
    const Vec3d square = cross(across, Vec3d{0, 1, 0});
    return heading_of(square == Vec3d{} ? front : dot(square, front) < 0 ? -square : square);
}

}  // namespace welter::motion
