#include "solvers/crowd/motion/split.h"

namespace welter::motion {
namespace {

/// A difference and its change in a frame, which both fade to nothing.
struct Fade {
    Vec3d offset;
    Vec3d velocity;

    /// The velocity fades sooner, so that it cannot carry a foot far.
    [[nodiscard]] Vec3d at(double frame, double frames) const {
        const double t = frame / frames, left = std::max(0.0, 1 - 2 * t);
        return offset * (1 - t * t * (3 - 2 * t)) + velocity * (frame * left * left);
    }
};

/// Frames of a clip counted from a seam's two sides, away from time 0.
struct Sides {
    const Seam& seam;
    /// How far velocities are measured.
    std::ptrdiff_t reach;

    [[nodiscard]] std::size_t from(std::size_t frame, std::ptrdiff_t count) const {
        return std::size_t(std::ptrdiff_t(frame) + (seam.end > seam.restart ? count : -count));
    }
    [[nodiscard]] std::size_t before_end() const { return from(seam.end, -reach); }
    [[nodiscard]] std::size_t after_restart() const { return from(seam.restart, reach); }

    /// `ending` gives the values up to the end, and `restarting` those from the restart on.
    template <class Ending, class Restarting>
    [[nodiscard]] Fade fade(const Ending& ending, const Restarting& restarting) const {
        const Vec3d before = ending(seam.end) - ending(before_end());
        const Vec3d after = restarting(after_restart()) - restarting(seam.restart);
        return {ending(seam.end) - restarting(seam.restart), (before - after) / double(reach)};
    }
};

std::vector<Stance> track_past(const std::vector<Stance>& track, const Seam& seam, std::size_t frames) {
    const Stance step = step_of(seam, track);
    const Rigidd move = frame_of(step);
    // The heading rides along as Y.
    const auto ending = [&](std::size_t frame) { return track[frame].position + Vec3d{0, track[frame].heading, 0}; };
    const auto restarting = [&](std::size_t frame) { return move * ending(frame) + Vec3d{0, step.heading, 0}; };
    const Sides sides{seam, 1};
    const Fade fade = sides.fade(ending, restarting);
    std::vector<Stance> past;
    for (std::size_t i = 1; i <= frames; ++i) {
        const Vec3d value =
            restarting(sides.from(seam.restart, std::ptrdiff_t(i))) + fade.at(double(i), double(frames));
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
    const Seam& seam = sides.seam;
    const bool top = is_top(figure, joint);
    const Rigidd move = top ? frame_of(seam.step) : Rigidd{};
    const auto ending = [&](std::size_t frame) {
        return (top ? figure.pose(frame) : source.poses.frame(frame))[joint].as<double>();
    };
    const auto restarting = [&](std::size_t frame) { return move * ending(frame); };

    Fade shift = sides.fade([&](std::size_t frame) { return ending(frame).position; },
                            [&](std::size_t frame) { return restarting(frame).position; });
    const auto turn = [](const Rigidd& from, const Rigidd& to) {
        return (to.rotation * inverse(from.rotation)).turn();
    };
    Fade spin{turn(restarting(seam.restart), ending(seam.end)),
              (turn(ending(sides.before_end()), ending(seam.end)) -
               turn(restarting(seam.restart), restarting(sides.after_restart()))) /
                  double(sides.reach)};
    // A loop that was made by hand keeps its own velocities.
    if (seam.is_exact) shift.velocity = spin.velocity = {};

    const Rigidd from_mount = inverse(top ? mount_of(figure.model().skeleton, source.poses, joint) : Rigidd{});
    const std::size_t frames = past.track.size();
    for (std::size_t i = 1; i <= frames; ++i) {
        Rigidd pose = restarting(sides.from(seam.restart, std::ptrdiff_t(i)));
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
    // A greater difference takes longer to fade.
    const double blend_time = std::clamp(5 * std::sqrt(seam.mismatch), 0.3, 0.6);
    const std::size_t frames = std::min(figure.frames_in(blend_time), seam.cycle_frames());
    Split past{{.joint_count = figure.joint_count(), .poses = std::vector<Rigidf>(frames * figure.joint_count())}};
    if (frames == 0) return past;
    past.track = track_past(source.track, seam, frames);
    const Sides sides{seam, std::ptrdiff_t(std::min(figure.frames_in(1.0 / 60), frames))};
    for (std::size_t joint = 0; joint < figure.joint_count(); ++joint) blend_joint(figure, source, sides, joint, past);
    return past;
}

Stance step_of(const Seam& seam, const std::vector<Stance>& track) {
    const double turned = track[seam.end].heading - track[seam.restart].heading;
    return {seam.step.position, seam.step.heading + 2 * pi * std::round((turned - seam.step.heading) / (2 * pi))};
}

}  // namespace welter::motion
