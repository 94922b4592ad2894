#pragma once

#include "solvers/fit/figure.h"

namespace welter::retarget {

/// Joints, each held by one before it.
using Chain = std::vector<int>;

/// An arm, a leg or a wing.
struct Limb {
    /// The joints between the trunk and its first, such as a clavicle.
    Chain girdle;
    /// All its joints, from the shoulder or hip to the last that matters.
    Chain path;
    /// Those that begin a long bone. Twist joints are not among them.
    Chain bones;
    /// The ankle or wrist, and the ball of the foot; or -1.
    int extremity = -1;
    int toe = -1;
    /// At the extremity, or else at the tip.
    Vec3d end;
    /// To `end`.
    double length = 0;
    bool is_leg = false;
    bool is_left = false;

    /// The joint that carries `end`.
    [[nodiscard]] int last() const { return extremity >= 0 ? extremity : bones.back(); }
};

/// What the joints of a model are to its body, found from its shape and not from their names. Points and directions
/// are those of its stance, in which it stands upright and faces +Z.
struct Build {
    /// Throws InputError, with no place, if the model has neither skin nor bones.
    explicit Build(const Model& model);

    [[nodiscard]] const std::string& name(int joint) const { return skeleton.joints[joint].name; }
    [[nodiscard]] const Vec3d& point(int joint) const { return stance[joint].position; }
    /// Whether `joint` is `holder`, or goes with it.
    [[nodiscard]] bool holds(int holder, int joint) const;
    [[nodiscard]] std::size_t leg_count() const { return std::ranges::count(limbs, true, &Limb::is_leg); }
    /// Such as "upright on 2 legs".
    [[nodiscard]] std::string description() const;

    /// At rest in its stance.
    Skeleton skeleton;
    std::vector<Rigidd> stance;
    /// False if its own rest is no pose of the creature, so that a frame of its clips has to do.
    bool stands_at_rest = true;
    /// The turn about Y that was a part of standing it so.
    Quatd facing;
    /// For each joint, the one that it goes with: its parent, unless it is a foot that hangs from a root or the like.
    /// -1 for the body's top joint, and for markers that stay where they are.
    std::vector<int> holders;
    /// The top joint and all that go with it, each after its holder.
    std::vector<int> order;
    /// For each joint, the way that its bone points. Unit, or zero.
    std::vector<Vec3d> directions;
    /// For each joint, the outermost points of the flesh that follows it.
    std::vector<std::vector<Vec3d>> outlines;

    /// From the joint that bears the hindmost limbs to the one that bears the foremost.
    Chain spine;
    /// Ends with the head.
    Chain neck;
    /// From the rear to the front.
    std::vector<Limb> limbs;
    /// Tails and tentacles, the longest first.
    std::vector<Chain> chains;
    bool is_upright = false;
    /// As in `fit::Anatomy`.
    double size = 0;
};

}  // namespace welter::retarget
