#include "solvers/fit/retarget/planting.h"

#include "solvers/crowd/motion/figure.h"
#include "solvers/fit/retarget/turning.h"

namespace welter::retarget {
namespace {

using motion::level;

/// A foot is planted while it moves at less than this many lengths of its leg in a second.
constexpr double planted_speed = 0.3;
/// The times in which a planted foot and a free one drift back to where the turns of the leg put them. Seconds.
constexpr double planted_time = 10;
constexpr double free_time = 0.08;
/// The times over which the heights of the body and of a hand are evened out. Seconds.
constexpr double settling_time = 0.03;
constexpr double bracing_time = 0.05;

/// How far a neck and a wrist bend to keep a larger head or hand out of the floor.
constexpr double most_neck_tip = to_radians(40);
constexpr double most_wrist_tip = to_radians(70);

/// A point that a joint carries, in the stance.
struct Spot {
    int joint = 0;
    Vec3d point;

    [[nodiscard]] Vec3d in(const Poses& poses, std::size_t frame) const { return poses.carried(frame, joint, point); }
};

/// The two points on which a foot turns: its ankle and its ball.
std::array<Spot, 2> pivots_of(const Build& build, const Limb& leg) {
    const Spot end{leg.last(), leg.end};
    if (leg.toe >= 0) return {end, {leg.toe, build.point(leg.toe)}};
    if (leg.extremity < 0 || build.outlines[leg.extremity].empty()) return {end, end};
    const Vec3d ahead = level(build.directions[leg.extremity]);
    const auto along = [&](const Vec3d& point) { return dot(point, ahead) - point.y; };
    return {end, {leg.extremity, lerp(leg.end, std::ranges::max(build.outlines[leg.extremity], {}, along), 0.9)}};
}

std::vector<int> held_by(const Build& build, int holder) {
    std::vector<int> joints;
    std::ranges::copy_if(build.order, std::back_inserter(joints),
                         [&](int joint) { return build.holds(holder, joint); });
    return joints;
}

/// Folds and swings a limb so that its end is at `target`. Its hand or foot keeps its turn. A target that is out of
/// reach is missed in height alone where that can be, since a foot that hovers shows less than one that slides.
void reach_for(Poses& poses, std::size_t frame, const Limb& limb, Vec3d target) {
    const Build& build = poses.build();
    if (limb.bones.size() < 2) return;
    const int upper_joint = limb.bones[0], lower_joint = limb.bones[1];
    const Vec3d root = poses.point(frame, upper_joint), middle = poses.point(frame, lower_joint);
    const Vec3d upper = middle - root, lower = poses.carried(frame, limb.last(), limb.end) - middle;
    const double longest = std::max(length(upper + lower), 0.998 * (length(upper) + length(lower)));
    const double tallest = std::sqrt(std::max(0.0, squared(longest) - length_squared(level(target - root))));
    target.y += std::max(0.0, root.y - tallest - target.y) * std::clamp(2.5 * tallest / longest - 1, 0.0, 1.0);
    const auto fold_for = [&](double span) {
        return trig::acos((squared(span) - length_squared(upper) - length_squared(lower)) /
                          (2 * length(upper) * length(lower)));
    };
    const Vec3d axis = normalized(cross(normalized(upper), normalized(lower)) +
                                  poses.turn(frame, upper_joint) * folding_axis(build, limb) * 0.1);
    const Quatd fold =
        Quatd::about(axis, fold_for(std::min(longest, length(target - root))) - fold_for(length(upper + lower)));
    const Quatd swing = Quatd::between(normalized(upper + fold * lower), normalized(target - root));
    for (const int joint : build.order) {
        if (!build.holds(upper_joint, joint) || (limb.extremity >= 0 && build.holds(limb.extremity, joint))) continue;
        poses.set_turn(frame, joint,
                       (build.holds(lower_joint, joint) ? swing * fold : swing) * poses.turn(frame, joint));
    }
    poses.shift(frame, {});
}

class Planter {
public:
    Planter(Poses& poses, const Poses& source, const JointMap& map, bool is_cyclic)
        : poses_(poses), source_(source), to_(poses.build()), map_(map), is_cyclic_(is_cyclic) {
        double own = 0, theirs = 0;
        for (const Limb& leg : to_.limbs) {
            const auto is_its_source = [&](const Limb& other) {
                return std::ranges::any_of(leg.path,
                                           [&](int joint) { return std::ranges::count(other.path, map[joint]) > 0; });
            };
            const auto other = std::ranges::find_if(source.build().limbs, is_its_source);
            if (!leg.is_leg || other == source.build().limbs.end()) continue;
            feet_.push_back({&leg, &*other, held_by(to_, leg.last())});
            own += leg.length;
            theirs += other->length;
        }
        ratio_ = theirs > 0 ? own / theirs : to_.size / source.build().size;
    }

    void plant() {
        follow_hips();
        for (Foot& foot : feet_) find_goals(foot);
        stand_on_feet();
        if (to_.is_upright && !to_.neck.empty()) tip_off_floor(to_.neck.front(), most_neck_tip);
        lie_on_floor();
        for (const Foot& foot : feet_) put_down(foot);
        for (const Limb& limb : to_.limbs) {
            if (limb.is_leg) continue;
            if (limb.extremity >= 0) tip_off_floor(limb.extremity, most_wrist_tip);
            keep_above_floor(limb);
        }
    }

private:
    struct Foot {
        const Limb* leg = nullptr;
        const Limb* source = nullptr;
        /// Those whose flesh is its sole.
        std::vector<int> joints;
        /// In each frame: where its leg is to end, and how high over the floor that leaves its sole.
        std::vector<Vec3d> goals;
        std::vector<double> clearances;

        /// 1 on the floor, and towards 0 as it rises by that share of its leg.
        [[nodiscard]] double nearness(std::size_t frame, double share) const {
            return 1 / (1 + squared(squared(clearances[frame] / (share * leg->length))));
        }
    };

    [[nodiscard]] std::size_t frames() const { return poses_.frame_count(); }
    [[nodiscard]] double stiffness(double seconds) const { return squared(seconds * poses_.rate()); }

    void follow_hips() {
        const int top = to_.order.front();
        for (std::size_t frame = 0; frame < frames(); ++frame) {
            Vec3d way = feet_.empty() ? source_.point(frame, map_[top]) * ratio_ : Vec3d{};
            for (const Foot& foot : feet_) {
                way +=
                    (source_.point(frame, foot.source->bones[0]) * ratio_ - poses_.point(frame, foot.leg->bones[0])) /
                    double(feet_.size());
            }
            poses_.shift(frame, way);
        }
    }

    void find_goals(Foot& foot) const {
        // How high an ankle and a ball may be on a foot that is down, as shares of the leg.
        constexpr std::array highest_down{0.14, 0.08};
        const std::array own = pivots_of(to_, *foot.leg), theirs = pivots_of(source_.build(), *foot.source);
        const double leg = foot.source->length;
        foot.clearances.assign(frames(), infinity);
        std::vector<Pull> pulls(frames(), {.stiffness = stiffness(free_time)});
        for (std::size_t i = 0; i < 2; ++i) {
            std::vector<double> heights(frames());
            for (std::size_t frame = 0; frame < frames(); ++frame) heights[frame] = theirs[i].in(source_, frame).y;
            const double down = std::min(low_among(heights), highest_down[i] * leg);
            const std::vector<double> still = stillness(source_, theirs[i].joint, theirs[i].point, planted_speed * leg);
            const auto miss = [&](std::size_t frame) {
                return level(theirs[i].in(source_, frame) * ratio_ - own[i].in(poses_, frame));
            };
            for (std::size_t frame = 0; frame < frames(); ++frame) {
                const double clearance = std::max(0.0, heights[frame] - down);
                foot.clearances[frame] = std::min(foot.clearances[frame], clearance * ratio_);
                if (frame + 1 == frames() || clearance > 0.15 * leg) continue;
                Pull& pull = pulls[frame];
                const double grip = stiffness(planted_time) * still[frame];
                pull.stiffness += grip;
                pull.change = lerp(pull.change, miss(frame + 1) - miss(frame), grip / pull.stiffness);
            }
        }
        foot.goals = relaxed(std::move(pulls), is_cyclic_);
        for (std::size_t frame = 0; frame < frames(); ++frame) {
            foot.goals[frame] += own[0].in(poses_, frame);
            foot.goals[frame].y += foot.clearances[frame] - poses_.lowest(frame, foot.joints);
        }
    }

    /// Raises or lowers the body to where the leg that bears it is as straight as the source's, and no other is short.
    void stand_on_feet() {
        constexpr double slack = 0.08, least_weight = 0.01;
        std::vector<Pull> pulls(frames(), {.weight = 0, .stiffness = stiffness(settling_time)});
        double sum = 0, total = least_weight;
        for (std::size_t frame = 0; frame < frames() && !feet_.empty(); ++frame) {
            Pull& pull = pulls[frame];
            pull.value.y = infinity;
            for (const Foot& foot : feet_) {
                const Vec3d hip = poses_.point(frame, foot.leg->bones[0]);
                const Vec3d span = hip - poses_.carried(frame, foot.leg->last(), foot.leg->end);
                const double height =
                    std::sqrt(std::max(0.0, length_squared(span) - length_squared(level(hip - foot.goals[frame]))));
                const double bearing =
                    foot.nearness(frame, 0.04) * std::clamp(3 * span.y / foot.leg->length - 0.75, 0.0, 1.0);
                pull.value.y = std::min(
                    pull.value.y, foot.goals[frame].y + height - hip.y + (1 - bearing) * slack * foot.leg->length);
                pull.weight = std::max(pull.weight, squared(bearing));
            }
            sum += pull.value.y * pull.weight;
            total += pull.weight;
        }
        for (Pull& pull : pulls) {
            pull.value.y = (pull.value.y * pull.weight + sum / total * least_weight) / (pull.weight + least_weight);
            pull.weight += least_weight;
        }
        raise(relaxed(std::move(pulls), is_cyclic_));
    }

    /// Turns what a joint holds upward until it is out of the floor, or would get no further out.
    void tip_off_floor(int joint, double most) {
        constexpr int tries = 16;
        const std::vector<int> held = held_by(to_, joint);
        const auto tip = [&](std::size_t frame, const Vec3d& turn) {
            for (const int each : held) poses_.set_turn(frame, each, Quatd::from_turn(turn) * poses_.turn(frame, each));
            poses_.shift(frame, {});
        };
        std::vector<Pull> pulls(frames(), {.stiffness = stiffness(bracing_time)});
        for (std::size_t frame = 0; frame < frames(); ++frame) {
            Vec3d& turn = pulls[frame].value;
            const Vec3d bone = poses_.turn(frame, joint) * to_.directions[joint];
            // One that points straight down has no side to go to.
            const Vec3d step = cross(bone, Vec3d{0, 1, 0}) * (most / tries / std::max(length(level(bone)), 0.3));
            for (int i = 0; i < tries && poses_.lowest(frame, held) < 0; ++i) {
                const double before = poses_.lowest(frame, held);
                tip(frame, step);
                turn += step;
                if (poses_.lowest(frame, held) <= before) break;
            }
            if (turn != Vec3d{}) tip(frame, -turn);
        }
        const std::vector<Vec3d> turns = relaxed(std::move(pulls), is_cyclic_);
        for (std::size_t frame = 0; frame < frames(); ++frame) tip(frame, turns[frame]);
    }

    /// A stouter body lies higher.
    void lie_on_floor() {
        std::vector<int> body = to_.order;
        for (const Limb& limb : to_.limbs) {
            const int lower = limb.bones[limb.bones.size() > 1 ? 1 : 0];
            std::erase_if(body, [&](int joint) { return to_.holds(lower, joint); });
        }
        std::vector<Pull> pulls(frames(), {.stiffness = stiffness(settling_time)});
        for (std::size_t frame = 0; frame < frames(); ++frame)
            pulls[frame].value.y = std::max(0.0, -poses_.lowest(frame, body));
        raise(relaxed(std::move(pulls), is_cyclic_));
    }

    void raise(const std::vector<Vec3d>& shifts) {
        for (std::size_t frame = 0; frame < frames(); ++frame) poses_.shift(frame, shifts[frame]);
    }

    /// A foot that is well off the floor goes with the body.
    void put_down(const Foot& foot) {
        constexpr double least_weight = 0.05;
        const auto end_in = [&](std::size_t frame) { return poses_.carried(frame, foot.leg->last(), foot.leg->end); };
        std::vector<Pull> pulls(frames(), {.stiffness = stiffness(settling_time / 2)});
        for (std::size_t frame = 0; frame < frames(); ++frame) {
            const double rise = foot.goals[frame].y - end_in(frame).y, nearness = foot.nearness(frame, 0.05);
            pulls[frame].value.y = std::max(rise * nearness, rise - foot.clearances[frame]);
            pulls[frame].weight = nearness + least_weight;
        }
        const std::vector<Vec3d> rises = relaxed(std::move(pulls), is_cyclic_);
        for (std::size_t frame = 0; frame < frames(); ++frame)
            reach_for(poses_, frame, *foot.leg, level(foot.goals[frame]) + Vec3d{0, end_in(frame).y, 0} + rises[frame]);
    }

    /// A hand is lifted no higher than to leave its arm half as long, for near the shoulder it would spin the arm.
    void keep_above_floor(const Limb& arm) {
        const std::vector<int> hand = held_by(to_, arm.last());
        const auto end_in = [&](std::size_t frame) { return poses_.carried(frame, arm.last(), arm.end); };
        std::vector<Pull> pulls(frames(), {.stiffness = stiffness(bracing_time)});
        for (std::size_t frame = 0; frame < frames(); ++frame) {
            const double span = length(end_in(frame) - poses_.point(frame, arm.bones[0]));
            pulls[frame].value.y = std::clamp(-poses_.lowest(frame, hand), 0.0, span / 2);
        }
        const std::vector<Vec3d> rises = relaxed(std::move(pulls), is_cyclic_);
        for (std::size_t frame = 0; frame < frames(); ++frame)
            reach_for(poses_, frame, arm, end_in(frame) + rises[frame]);
    }

    Poses& poses_;
    const Poses& source_;
    const Build& to_;
    const JointMap& map_;
    bool is_cyclic_;
    std::vector<Foot> feet_;
    /// The size of the figure over that of the source.
    double ratio_ = 1;
};

}  // namespace

void plant(Poses& poses, const Poses& source, const JointMap& map, bool is_cyclic) {
    Planter(poses, source, map, is_cyclic).plant();
}

}  // namespace welter::retarget
