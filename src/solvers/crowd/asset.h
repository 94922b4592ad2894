#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scene/model.h"
#include "solvers/rigid/shape.h"

namespace welter {

/// A body of an asset or of a part within it.
struct BodyPlace {
    /// 0 for the asset's own; else its parts count from 1, at any depth, each before those within it.
    int part = 0;
    int body = 0;

    friend bool operator==(const BodyPlace&, const BodyPlace&) = default;
};

struct AssetBody {
    std::string name;
    /// The joint of the model that it drives, or -1. No two bodies drive one joint.
    int joint = -1;
    /// Joints that it carries although they do not lie below `joint`. A joint that no body names goes with its
    /// parent; a root that no body names goes with the first body.
    std::vector<int> carried_joints;
    /// The body's space, in its joint's space, or in the asset's where it has no joint. Metres.
    Rigidd pose;
    /// At least one.
    std::vector<Shape> shapes;
    /// Rigid geometry to render, in the body's space.
    std::optional<Mesh> mesh;
    /// Kilograms, > 0.
    double mass = 1;
    /// In the body's space; by default the centre of the shapes.
    std::optional<Vec3d> center_of_mass;
    /// About the body's axes through its centre of mass; by default that of the shapes. kg m², > 0.
    std::optional<Vec3d> inertia;
    /// >= 0. Two surfaces meet with the geometric mean of theirs.
    double friction = 0.6;
    /// 0 to 1. Two surfaces meet with the larger of theirs.
    double restitution = 0;
    /// Bodies of this asset that it never hits, besides those it is joined to and those it overlaps at rest.
    std::vector<int> ignored_bodies;
    std::vector<BodyPlace> ignored_in_parts;
    /// The force that resists its rolling on a collider, for each newton with which it presses on that. 0 to 1.
    double rolling_friction = 0;
    /// The groups that it is in, and those that it never hits, in any agent.
    std::vector<std::string> groups;
    std::vector<std::string> ignored_groups;
    /// Physics never moves it: it pushes, and is not pushed.
    bool is_static = false;
    /// Its own at the start, if it starts simulated. In the asset's space; m/s, and radians a second.
    Vec3d velocity;
    Vec3d spin;
};

enum class ConstraintKind { fixed, ball, hinge, slider, rope };

/// Right-handed angles about a constraint's axis, of its second body against its first, measured from the rest pose.
/// Radians, with -pi <= low <= high <= pi.
struct AngleRange {
    double low = 0;
    double high = 0;
};

/// A spring and a damper that turn a hinge or a ball about its axis, and draw a ball back from any lean.
struct Drive {
    /// N m for each radian, and for each radian a second. >= 0, and not both 0.
    double stiffness = 0;
    double damping = 0;
    /// What they aim for, from the rest pose. Radians, and radians a second.
    double angle = 0;
    double speed = 0;
};

/// Stands for the world in `AssetConstraint::bodies`.
inline constexpr int world_body = -1;

/// Points and directions are in the asset's space, with the model at rest.
struct AssetConstraint {
    std::string name;
    ConstraintKind kind = ConstraintKind::fixed;
    /// Two different ones: the parent, then the child.
    std::array<int, 2> bodies{};
    Vec3d anchor;
    /// A hinge's axle, a slider's rail, or the direction on the second body that a ball twists about. Unit.
    Vec3d axis{1, 0, 0};
    /// A hinge's limits, or a ball's twist. Free if absent.
    std::optional<AngleRange> limits;
    /// How far a ball's axis may lean from `swing_center`. Radians, 0 to pi. Free if absent.
    std::optional<double> swing;
    /// The middle of the swing, on the first body; by default `axis`. Unit. Twist is 0 where the second body has gone
    /// from rest by the shortest turn that takes `axis` here, and from there by the shortest turn to where it points.
    std::optional<Vec3d> swing_center;
    /// The torque that resists a slow turn. Starting one takes more, and so does a fast one, as in flesh. N m, >= 0.
    /// For a slider, the force that resists. N.
    double friction = 0;
    /// The part that each of `bodies` is in, as in `BodyPlace`.
    std::array<int, 2> parts{};
    /// Where a rope is tied to its second body; `anchor` is then on its first.
    Vec3d far_anchor;
    /// How far a slider may go along its axis from rest; for a rope, 0 and its length. Metres. Free if absent.
    std::optional<std::array<double, 2>> slide;
    /// In place of any muscle.
    std::optional<Drive> drive;

    [[nodiscard]] bool reaches_into_part() const { return parts != std::array{0, 0}; }
    /// Whether it holds two of the asset's own bodies together, as a rope does not.
    [[nodiscard]] bool binds_own_bodies() const {
        return kind != ConstraintKind::rope && !reaches_into_part() && bodies[0] != world_body &&
               bodies[1] != world_body;
    }
};

/// What an agent or one part of it is made of. It stands upright on its origin, facing +Z.
struct Asset {
    std::string name;
    /// At the asset's size and in its space; or null.
    std::shared_ptr<const Model> model;
    /// At least one, unless it has parts.
    std::vector<AssetBody> bodies;
    std::vector<AssetConstraint> constraints;
};

/// The most bodies in one asset, with those of its parts.
inline constexpr std::size_t most_asset_bodies = 1024;

}  // namespace welter
