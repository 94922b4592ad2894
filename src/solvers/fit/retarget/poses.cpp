#include "solvers/fit/retarget/poses.h"

namespace welter::retarget {

Poses::Poses(const Build& build, std::size_t frames, double rate) : build_(&build), rate_(rate) {
    poses_.reserve(frames * build.stance.size());
    for (std::size_t frame = 0; frame < frames; ++frame) {
        for (const Rigidd& joint : build.stance) poses_.push_back({Vec3f(joint.position), {}});
    }
}

Poses::Poses(const Build& build, const Clip& clip, const Rigidd& placement)
    : build_(&build), rate_(clip.rate), poses_(clip.poses) {
    for (std::size_t first = 0; first < poses_.size(); first += clip.joint_count) {
        const std::span<Rigidf> pose = std::span(poses_).subspan(first, clip.joint_count);
        build.skeleton.to_model_space(pose);
        for (std::size_t joint = 0; joint < pose.size(); ++joint) {
            const Rigidd placed = placement * pose[joint].as<double>();
            pose[joint] = {Vec3f(placed.position),
                           Quatf(normalized(placed.rotation * inverse(build.stance[joint].rotation)))};
        }
    }
}

double Poses::lowest(std::size_t frame, std::span<const int> joints) const {
    double least = infinity;
    for (const int joint : joints) {
        const Vec3d up = inverse(turn(frame, joint)) * Vec3d{0, 1, 0};
        const double base = point(frame, joint).y - dot(up, build_->point(joint));
        for (const Vec3d& flesh : build_->outlines[joint]) least = std::min(least, base + dot(up, flesh));
    }
    return least;
}

void Poses::assemble(std::size_t frame, const Vec3d& top) {
    for (const int joint : build_->order) {
        const int holder = build_->holders[joint];
        poses_[frame * build_->stance.size() + joint].position =
            Vec3f(holder < 0 ? top : carried(frame, holder, build_->point(joint)));
    }
}

Clip Poses::clip(std::string name) const {
    const std::vector<Joint>& joints = build_->skeleton.joints;
    Clip clip{std::move(name), rate_, joints.size()};
    clip.poses.reserve(poses_.size());
    for (std::size_t frame = 0; frame < frame_count(); ++frame) {
        const auto in_model = [&](int joint) {
            return joint < 0 ? Rigidd{}
                             : Rigidd{point(frame, joint), turn(frame, joint) * build_->stance[joint].rotation};
        };
        for (int joint = 0; joint < std::ssize(joints); ++joint) {
            const auto& [joint_name, parent, rest] = joints[joint];
            const Rigidf local = (inverse(in_model(parent)) * in_model(joint)).as<float>();
            const bool has_bone = parent >= 0 && build_->holders[joint] == parent;
            clip.poses.push_back({has_bone ? rest.position : local.position, normalized(local.rotation)});
        }
    }
    return clip;
}

std::vector<Vec3d> relaxed(std::vector<Pull> pulls, bool is_cyclic) {
    const std::size_t count = pulls.size(), lead = is_cyclic ? count - 1 : 0;
    // A cycle is solved between two copies of itself.
    if (lead > 0) pulls.pop_back();
    for (std::size_t i = 0; lead > 0 && i <= 2 * lead; ++i) pulls.push_back(pulls[i]);
    // Each value in turn is written as a share of the next, plus a rest.
    std::vector<double> shares(pulls.size());
    std::vector<Vec3d> values(pulls.size());
    for (std::size_t i = 0; i < pulls.size(); ++i) {
        const double after = i + 1 < pulls.size() ? pulls[i].stiffness : 0;
        double total = pulls[i].weight + after;
        Vec3d sum = pulls[i].value * pulls[i].weight - pulls[i].change * after;
        if (i > 0) {
            total += pulls[i - 1].stiffness * (1 - shares[i - 1]);
            sum += (values[i - 1] + pulls[i - 1].change) * pulls[i - 1].stiffness;
        }
        shares[i] = after / total;
        values[i] = sum / total;
    }
    for (std::size_t i = values.size() - 1; i-- > 0;) values[i] += values[i + 1] * shares[i];
    values.erase(values.begin(), values.begin() + std::ptrdiff_t(lead));
    values.resize(count);
    const Vec3d gap = values.back() - values.front();
    for (std::size_t i = 1; i <= lead; ++i) values[i] -= gap * (double(i) / double(lead));
    return values;
}

double low_among(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 10];
}

std::vector<double> stillness(const Poses& poses, int joint, const Vec3d& point, double speed) {
    const auto reach = std::size_t(std::ceil(0.02 * poses.rate()));
    std::vector<double> weights(poses.frame_count(), 1);
    for (std::size_t frame = 0; frame < weights.size() && weights.size() > 1; ++frame) {
        const std::size_t before = frame - std::min(frame, reach), after = std::min(frame + reach, weights.size() - 1);
        const double own = length(poses.carried(after, joint, point) - poses.carried(before, joint, point)) *
                           poses.rate() / double(after - before);
        weights[frame] = 1 / (1 + squared(squared(squared(own / speed))));
    }
    return weights;
}

}  // namespace welter::retarget
