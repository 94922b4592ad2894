#include "solvers/crowd/motion/figure.h"

#include <numeric>

namespace welter::motion {
namespace {

std::vector<bool> joints_with_skin(const Model& model) {
    std::vector<bool> has_skin(model.skeleton.joints.size());
    for (const SkinnedMesh& skin : model.meshes) {
        for (const Influence& influence : skin.influences) {
            if (influence.weight > 0) has_skin[skin.bindings[influence.binding].joint] = true;
        }
    }
    return has_skin;
}

/// The joints that, like all their ancestors, never move in their parent's space.
std::vector<bool> still_joints(const Skeleton& skeleton, const Clip& clip) {
    constexpr float rounding = 1e-5F;
    std::vector<bool> is_still(clip.joint_count);
    for (std::size_t joint = 0; joint < clip.joint_count; ++joint) {
        const int parent = skeleton.joints[joint].parent;
        const Rigidf& first = clip.frame(0)[joint];
        bool still = parent < 0 || is_still[parent];
        for (std::size_t frame = 1; still && frame < clip.frame_count(); ++frame) {
            const Rigidf change = inverse(first) * clip.frame(frame)[joint];
            still = length(change.position) < rounding && length(change.rotation.vector()) < rounding;
        }
        is_still[joint] = still;
    }
    return is_still;
}

/// The distance from a joint to its parent, or 0 if that varies too much for a bone.
double bone_length(const Clip& clip, std::size_t joint) {
    double shortest = infinity, longest = 0;
    for (std::size_t frame = 0; frame < clip.frame_count(); ++frame) {
        const double distance = length(clip.frame(frame)[joint].position);
        shortest = std::min(shortest, distance);
        longest = std::max(longest, distance);
    }
    return longest > 1.1 * shortest ? 0 : shortest;
}

bool slides(const Clip& clip, std::size_t joint) {
    constexpr float rounding = 1e-4F;
    for (std::size_t frame = 1; frame < clip.frame_count(); ++frame) {
        if (length(clip.frame(frame)[joint].position - clip.frame(0)[joint].position) > rounding) return true;
    }
    return false;
}

double longest_side(const Boundsd& box) {
    return box.empty() ? 0 : std::max({box.size().x, box.size().y, box.size().z});
}

}  // namespace

std::optional<double> twist_of(const Quatd& rotation) {
    constexpr double least_upright = 0.1;
    if (squared(rotation.y) + squared(rotation.w) < least_upright) return std::nullopt;
    return wrapped(2 * trig::atan2(rotation.y, rotation.w));
}

Figure::Figure(const Model& model, const Clip& clip) : model_(model), poses_(clip) {
    for (std::size_t frame = 0; frame < clip.frame_count(); ++frame) {
        model.skeleton.to_model_space(std::span(poses_.poses).subspan(frame * clip.joint_count, clip.joint_count));
    }
    const std::vector<bool> has_skin = joints_with_skin(model), is_still = still_joints(model.skeleton, clip);
    weigh(clip, has_skin, is_still);
    find_anchor();
    const double total = std::accumulate(weights_.begin(), weights_.end(), 0.0);
    for (double& weight : weights_) weight = total > 0 ? weight / total : 1.0 / double(weights_.size());
    find_scenery(has_skin, is_still);
    measure();
}

void Figure::weigh(const Clip& clip, const std::vector<bool>& has_skin, const std::vector<bool>& is_still) {
    constexpr double shortest_bone = 1e-3;
    const bool is_bare = model_.meshes.empty();
    const bool mostly_moves = std::size_t(std::ranges::count(is_still, true)) * 2 < clip.joint_count;
    weights_.resize(clip.joint_count);
    for (std::size_t joint = 0; joint < clip.joint_count; ++joint) {
        const int parent = model_.skeleton.joints[joint].parent;
        const bool is_body = is_bare ? !(mostly_moves && is_still[joint]) : has_skin[joint];
        // What slides below a still parent is set loose from it, however steady the distance.
        const bool has_bone =
            parent >= 0 && (is_bare ? is_body : has_skin[parent]) && !(is_still[parent] && slides(clip, joint));
        if (has_bone) weights_[joint] = bone_length(clip, joint);
        if (is_body) weights_[joint] += shortest_bone;
    }
}

void Figure::find_anchor() {
    constexpr double most_of_the_body = 0.75;
    const std::vector<Joint>& joints = model_.skeleton.joints;
    std::vector<double> carried = weights_;
    for (std::size_t joint = joints.size(); joint-- > 0;) {
        if (joints[joint].parent >= 0) carried[joints[joint].parent] += carried[joint];
    }
    anchor_ = std::size_t(std::ranges::max_element(carried) - carried.begin());
    const double enough = most_of_the_body * carried[anchor_];
    for (std::size_t joint = anchor_ + 1; joint < joints.size(); ++joint) {
        if (joints[joint].parent == int(anchor_) && carried[joint] >= enough) anchor_ = joint;
    }
    if (!model_.meshes.empty()) return;
    // With no skin to say otherwise, what lies above the hips is a marker, perhaps one that runs along the ground.
    for (int above = joints[anchor_].parent; above >= 0; above = joints[above].parent) weights_[above] = 0;
}

void Figure::find_scenery(const std::vector<bool>& has_skin, const std::vector<bool>& is_still) {
    const std::vector<Joint>& joints = model_.skeleton.joints;
    is_scenery_.resize(joints.size());
    if (is_still[anchor_]) return;
    for (std::size_t joint = 0; joint < joints.size(); ++joint) {
        const int parent = joints[joint].parent;
        is_scenery_[joint] = is_still[joint] && !has_skin[joint] && (parent < 0 || is_scenery_[parent]);
    }
}

void Figure::measure() {
    for (std::size_t frame = 0; frame < frame_count(); ++frame) {
        Boundsd box;
        for (std::size_t joint = 0; joint < joint_count(); ++joint) {
            if (weights_[joint] > 0) box.add(point(frame, joint));
        }
        size_ = std::max(size_, longest_side(box));
    }
    Boundsd box;
    for (const SkinnedMesh& skin : model_.meshes) box.add(bounds_of(skin.posed(pose(0))));
    size_ = std::max(size_, longest_side(box));
    if (size_ == 0) size_ = 1;
}

Vec3d Figure::center(std::size_t frame) const {
    Vec3d sum;
    for (std::size_t joint = 0; joint < joint_count(); ++joint) sum += point(frame, joint) * weights_[joint];
    return sum;
}

Vec3d Figure::lowest(std::size_t frame) const {
    Vec3d low{0, infinity, 0};
    for (const SkinnedMesh& skin : model_.meshes) {
        for (const Vec3f& point : skin.posed(pose(frame))) {
            if (point.y < low.y) low = Vec3d(point);
        }
    }
    if (low.y < infinity) return low;
    for (std::size_t joint = 0; joint < joint_count(); ++joint) {
        if (weights_[joint] > 0 && point(frame, joint).y < low.y) low = point(frame, joint);
    }
    return low;
}

void Figure::move(const Rigidd& by) {
    if (by == Rigidd{}) return;
    for (Rigidf& pose : poses_.poses) pose = (by * pose.as<double>()).as<float>();
}

}  // namespace welter::motion
