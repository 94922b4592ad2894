#pragma once

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "core/keyed.h"
#include "core/rotation.h"

/// Strips, flesh and suckers as the solver sees them: nodes with an energy, and a surface that collides.
namespace welter::soft {

using Vectors = std::vector<Vec3d>;
using Triple = std::array<std::uint32_t, 3>;
using Edge = std::pair<std::uint32_t, std::uint32_t>;
/// Positions at any time in seconds.
using Motion = std::function<Vectors(double)>;

[[nodiscard]] inline Mat3d outer(const Vec3d& a, const Vec3d& b) { return {a * b.x, a * b.y, a * b.z}; }

/// A number on each node that may change through the shot.
struct Dial {
    Keyed keyed;
    /// A factor for each node, or none.
    std::vector<double> paint;

    [[nodiscard]] std::vector<double> at(double frame, std::size_t nodes) const {
        std::vector<double> values(nodes, keyed.at(frame));
        for (std::size_t i = 0; i < paint.size(); ++i) values[i] *= paint[i];
        return values;
    }
};

/// A point as a blend of nodes.
struct Stencil {
    std::array<std::uint32_t, 4> nodes{};
    std::array<double, 4> weights{1, 0, 0, 0};

    template <class Values>
    [[nodiscard]] auto of(const Values& values) const {
        return values[nodes[0]] * weights[0] + values[nodes[1]] * weights[1] + values[nodes[2]] * weights[2] +
               values[nodes[3]] * weights[3];
    }
};

/// The surface with which a body collides.
struct Hull {
    std::vector<Stencil> points;
    /// Where they are at rest.
    Vectors rest;
    /// Those of a solid are wound outward.
    std::vector<Triple> triangles;
    bool is_solid = false;
    /// The points that are kept out of other surfaces, increasing, and about how far apart they are in metres.
    std::vector<std::uint32_t> probes;
    double spacing = 0;
    /// The first points are the artist's. For each of those, a probe beside it.
    std::vector<std::uint32_t> proxies;
    /// The probes that can stick, increasing, and what events call one.
    std::vector<std::uint32_t> stickers;
    std::string sticker_noun = "point";
    /// For a skin, whose points lie off their stencils: where they are, given the nodes and the time.
    std::function<Vectors(const Vectors&, double)> skin;
};

/// The elastic energy of one body. Used by one thread at a time.
class Material {
public:
    virtual ~Material() = default;

    /// Takes up the stiffness and the rest shape of that moment. What it did before makes no difference.
    virtual void set_time(double time, double frame) = 0;
    /// Joules. Adds the gradient to `gradient`.
    virtual double energy(std::span<const Vec3d> nodes, std::span<Vec3d> gradient) const = 0;
    /// Prepares `solve` with something like the Hessian at `nodes`, plus `extra` on its diagonal.
    virtual void factor(std::span<const Vec3d> nodes, std::span<const Mat3d> extra) = 0;
    /// Turns forces into displacements.
    virtual void solve(std::span<Vec3d> values) const = 0;
    /// Whether what it factors depends on `nodes`, and is cheap enough to renew during a solve.
    [[nodiscard]] virtual bool follows_pose() const = 0;
    /// N/m for one contact, given what inertia and springs put on the mean node.
    [[nodiscard]] virtual double contact_stiffness(double node_stiffness) const = 0;
};

/// When a point grips a collider and lets go.
struct GripRules {
    /// The gap, beyond the thickness, within which a free point grips. Metres, >= 0.
    double attach_distance = 0.001;
    /// The stretch, the stored energy and the frame at which it lets go. Metres and joules, > 0.
    double release_distance = infinity;
    double release_energy = infinity;
    double release_frame = infinity;
    /// The wait before it grips again. Seconds, >= 0.
    double reattach_delay = 0.2;
};

struct Body {
    std::string name;
    /// For each node: where it is at rest, its kilograms, those that its spring to the target is sized for, and
    /// whether it is held on the target.
    Vectors rest;
    std::vector<double> masses;
    std::vector<double> tied_masses;
    std::vector<bool> pins;
    /// The cubic metres of liquid that each node displaces; none for a body that feels no liquid or force.
    std::vector<double> volumes;
    /// Where the animation wants each node. A body starts there.
    Motion targets;
    /// Hz, and the fraction of critical.
    Dial follow;
    Dial damping;
    std::shared_ptr<Material> material;
    Vec3d gravity;
    /// The force that a solve may leave unbalanced, as a fraction of the body's weight on Earth.
    double tolerance = 0;

    Hull hull;
    double thickness = 0;
    double friction = 0;
    bool meets_itself = true;
    bool meets_others = true;
    /// N/m; where it is 0 nothing sticks.
    Dial stickiness;
    GripRules grip;
};

}  // namespace welter::soft
