#pragma once

#include <cstdint>
#include <memory>

#include "solvers/rigid/shape.h"

namespace welter {

using ShapePair = std::array<std::uint16_t, 2>;

/// A set of pairs of shapes: for each shape, a bit for each later one, in words of 32.
struct ShapePairs {
    std::vector<std::vector<std::uint32_t>> rows;

    explicit ShapePairs(std::size_t shapes = 0) : rows(shapes, std::vector<std::uint32_t>((shapes + 31) / 32)) {}
    void add(std::size_t shape, std::size_t later) { rows[shape][later / 32] |= 1U << later % 32; }
    [[nodiscard]] bool has(std::size_t shape, std::size_t later) const {
        return (rows[shape][later / 32] >> later % 32 & 1) != 0;
    }
};

/// A fixed joint is a hinge with no room to turn. A slider does not turn either, and a rope only pulls.
enum class JointKind : std::uint8_t { ball, hinge, slider, rope };

struct Linkage;

/// What never changes about an assembly, shared by all of its kind. A body's space lies on its centre of mass.
struct Blueprint {
    struct Body {
        /// 0, with a zero `inverse_inertia`, for a body that nothing can move.
        float inverse_mass = 0;
        Mat3f inverse_inertia = Mat3f{} * 0.0F;
        float friction = 0.6F;
        float restitution = 0;
        /// The force that resists its rolling on a collider, for each newton with which it presses on that.
        float rolling_friction = 0;
        /// Its first shape, or -1.
        int shape = -1;
        /// Bodies of one part move as one on a clip.
        std::uint16_t part = 0;
        /// The hashes of the groups that it is in, and of those that it passes through in any assembly.
        std::vector<std::uint64_t> groups;
        std::vector<std::uint64_t> ignored_groups;

        [[nodiscard]] bool passes_through(const Body& other) const {
            const auto ignores = [](const Body& a, const Body& b) {
                return std::ranges::find_first_of(a.ignored_groups, b.groups) != a.ignored_groups.end();
            };
            return ignores(*this, other) || ignores(other, *this);
        }
    };
    struct Solid {
        std::uint16_t body = 0;
        /// A sphere is a capsule with no length.
        ShapeKind kind = ShapeKind::capsule;
        /// For a mesh, of the centre of its hull.
        Rigidf pose;
        /// Of the box around it; for a capsule, around its axis, which is Y like a cylinder's.
        Vec3f half_size;
        /// Of a capsule; 0 for all else.
        float radius = 0;
        /// How far from the centre of mass a corner or the end of a capsule's axis can be.
        float arm = 0;
        /// For a mesh, with the hull that stands for it.
        float scale = 1;
        const Hull* hull = nullptr;
        const Polyhedron* mesh = nullptr;
    };
    struct Link {
        std::uint16_t parent = 0;
        std::uint16_t child = 0;
        JointKind kind = JointKind::ball;
    };

    std::vector<Body> bodies;
    std::vector<Solid> shapes;
    std::vector<Link> joints;
    /// Those that are on different bodies which do not ignore each other.
    ShapePairs solid_pairs;
    /// Those of them that are inside each other at rest.
    ShapePairs nested_pairs;
    /// With every joint holding.
    std::shared_ptr<const Linkage> linkage;
    bool has_groups = false;

    /// Adds a body whose shapes are given about its centre of mass.
    void add_body(double mass, const Mat3d& inertia, std::span<const Shape> body_shapes);
    /// Fills in what follows from the bodies and joints. `ignored` lists pairs of bodies that never hit each other.
    void finish(std::span<const Rigidf> rest, std::span<const std::array<int, 2>> ignored);
    /// Whether two shapes are too deep in each other, with the bodies at `poses`, to be pushed apart.
    [[nodiscard]] bool are_nested(ShapePair pair, std::span<const Rigidf> poses) const;

private:
    std::vector<std::shared_ptr<const Polyhedron>> meshes_;
};

}  // namespace welter
