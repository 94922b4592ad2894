#include "solvers/crowd/motion/split.h"

namespace welter::motion {
namespace {

/// A difference and its change in a frame, which both fade to nothing.
struct Fade {
    Vec3d offset;
    Vec3d velocity;

    /// The velocity fades sooner, so that it cannot carry a foot far.
    [[nodiscard]] Vec3d at(double frame, double frames) const {
        const double t = frame / frames, left = std::max(0.0, 1 - 2.5 * t);
        return offset * (1 - t * t * (3 - 2 * t)) + velocity * (frame * left * left);
    }
};

/// The frames on the two sides of a seam by which their velocities are compared.
class Sides {
public:
    /// Both velocities are taken over the `reach` frames that lead up to the seam, which evens out noise and is fair to
    /// a joint that is speeding up. Where nothing leads up to the restart, one frame on each side must do.
    Sides(const Seam& seam, std::size_t frame_count, std::size_t reach) : seam_(seam) {
        const bool has_lead = (seam.end > seam.restart ? seam.restart : frame_count - 1 - seam.restart) >= reach;
        reach_ = has_lead ? std::ptrdiff_t(reach) : 1;
        lead_ = has_lead ? -reach_ : 0;
    }

    [[nodiscard]] const Seam& seam() const { return seam_; }
    /// `count` frames past the restart, away from time 0.
    [[nodiscard]] std::size_t past_restart(std::ptrdiff_t count) const { return past(seam_.restart, count); }

    /// `ending` gives the values at the end, `restarting` those at the restart, and `change` the way between two.
    template <class Ending, class Restarting, class Change>
    [[nodiscard]] Fade fade(const Ending& ending, const Restarting& restarting, const Change& change) const {
        const Vec3d before = change(ending(past(seam_.end, -reach_)), ending(seam_.end));
        const Vec3d after = change(restarting(past_restart(lead_)), restarting(past_restart(lead_ + reach_)));
        return {change(restarting(seam_.restart), ending(seam_.end)), (before - after) / double(reach_)};
    }

private:
    [[nodiscard]] std::size_t past(std::size_t frame, std::ptrdiff_t count) const {
        return std::size_t(std::ptrdiff_t(frame) + (seam_.end > seam_.restart ? count : -count));
    }

    const Seam& seam_;
    std::ptrdiff_t reach_ = 1;
    std::ptrdiff_t lead_ = 0;
};

std::vector<Stance> track_past(const std::vector<Stance>& track, const Seam& seam, std::size_t frames) {
    const Stance step = step_of(seam, track);
    const Rigidd move = frame_of(step);
    // The heading rides along as Y.
    const auto ending = [&](std::size_t frame) { return track[frame].position + Vec3d{0, track[frame].heading, 0}; };
    const auto restarting = [&](std::size_t frame) { return move * ending(frame) + Vec3d{0, step.heading, 0}; };
    const Sides sides(seam, track.size(), 1);
    const Fade fade = sides.fade(ending, restarting, [](const Vec3d& from, const Vec3d& to) { return to - from; });
    std::vector<Stance> past;
    for (std::size_t i = 1; i <= frames; ++i) {
        const Vec3d value = restarting(sides.past_restart(std::ptrdiff_t(i))) + fade.at(double(i), double(frames));
        past.push_back({level(value), value.y});
    }
    return past;
}

/// The joints that the track carries directly: those of the body with no parent in it.
bool is_top(const Figure& figure, std::size_t joint) {
    const int parent = figure.model().skeleton.joints[joint].parent;
    return !figure.is_scenery(joint) && (parent < 0 || figure.is_scenery(parent));
}

/// From the space of a top joint's parent to the stance's.
Rigidd mount_of(const Skeleton& skeleton, const Clip& clip, std::size_t joint) {
    Rigidd mount;
    for (int above = skeleton.joints[joint].parent; above >= 0; above = skeleton.joints[above].parent) {
        mount = clip.frame(0)[above].as<double>() * mount;
    }
    return mount;
}

/// Fills in one joint of `past`, whose track is known. A top joint is blended in model space, where feet are planted.
void blend_joint(const Figure& figure, const Split& source, const Sides& sides, std::size_t joint, Split& past) {
    const Seam& seam = sides.seam();
    const bool top = is_top(figure, joint);
    const Rigidd move = top ? frame_of(seam.step) : Rigidd{};
    const auto ending = [&](std::size_t frame) {
        return (top ? figure.pose(frame) : source.poses.frame(frame))[joint].as<double>();
    };
    const auto restarting = [&](std::size_t frame) { return move * ending(frame); };

    Fade shift = sides.fade(ending, restarting,
                            [](const Rigidd& from, const Rigidd& to) { return to.position - from.position; });
    Fade spin = sides.fade(ending, restarting, [](const Rigidd& from, const Rigidd& to) {
        return (to.rotation * inverse(from.rotation)).turn();
    });
    // A loop that was made by hand keeps its own velocities.
    if (seam.is_exact) shift.velocity = spin.velocity = {};

    const Rigidd from_mount = inverse(top ? mount_of(figure.model().skeleton, source.poses, joint) : Rigidd{});
    const std::size_t frames = past.track.size();
    for (std::size_t i = 1; i <= frames; ++i) {
        Rigidd pose = restarting(sides.past_restart(std::ptrdiff_t(i)));
        pose.position += shift.at(double(i), double(frames));
        pose.rotation = Quatd::from_turn(spin.at(double(i), double(frames))) * pose.rotation;
        if (top) pose = from_mount * inverse(frame_of(past.track[i - 1])) * pose;
        past.poses.poses[(i - 1) * figure.joint_count() + joint] = pose.as<float>();
    }
}

}  // namespace

Split split(const Figure& figure, const Clip& clip, std::vector<Stance> track) {
    Split result{clip, std::move(track)};
    for (std::size_t joint = 0; joint < figure.joint_count(); ++joint) {
        if (!is_top(figure, joint)) continue;
        const Rigidd from_mount = inverse(mount_of(figure.model().skeleton, clip, joint));
        for (std::size_t frame = 0; frame < figure.frame_count(); ++frame) {
            const Rigidd pose = inverse(frame_of(result.track[frame])) * figure.pose(frame)[joint].as<double>();
            result.poses.poses[frame * figure.joint_count() + joint] = (from_mount * pose).as<float>();
        }
    }
    return result;
}

Split blend_past(const Figure& figure, const Split& source, const Seam& seam) {
    constexpr double velocity_time = 0.05;
    // A greater difference takes longer to fade.
    const double blend_time = std::clamp(5 * std::sqrt(seam.mismatch), 0.3, 0.6);
    const std::size_t frames = std::min(figure.frames_in(blend_time), seam.cycle_frames());
    Split past{{.joint_count = figure.joint_count(), .poses = std::vector<Rigidf>(frames * figure.joint_count())}};
    if (frames == 0) return past;
    past.track = track_past(source.track, seam, frames);
    const Sides sides(seam, figure.frame_count(), std::min(figure.frames_in(velocity_time), frames));
    for (std::size_t joint = 0; joint < figure.joint_count(); ++joint) blend_joint(figure, source, sides, joint, past);
    return past;
}

Stance step_of(const Seam& seam, const std::vector<Stance>& track) {
    const double turned = track[seam.end].heading - track[seam.restart].heading;
    return {seam.step.position, seam.step.heading + 2 * pi * std::round((turned - seam.step.heading) / (2 * pi))};
}

}  // namespace welter::motion
