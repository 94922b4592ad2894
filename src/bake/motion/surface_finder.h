#pragma once

#include <optional>
#include <span>

#include "bake/surface_distance.h"
#include "geometry/box_list.h"

namespace welter::baking {

/// Finds the nearest point on a mesh, at any scale. Safe on many threads.
class SurfaceFinder {
public:
    struct Foot {
        /// From the point that was asked about.
        Vec3f offset;
        /// Of unit length, or zero if the triangle has no area.
        Vec3f normal;
        std::uint32_t triangle = 0;
    };

    /// Leaves out triangles with a corner that is not finite.
    explicit SurfaceFinder(const TriangleMesh& mesh);

    /// None if there is nothing within `reach`. A unit vector `facing` leaves out the triangles that face away from it.
    [[nodiscard]] std::optional<Foot> nearest(const Vec3f& point, float reach = float_infinity,
                                              const Vec3f& facing = {}) const;

private:
    using FourVectors = std::array<Four, 3>;
    /// Four triangles, of which some may be the same.
    struct Leaf {
        std::array<FourVectors, 3> corners{};
        FourVectors normal{};
        std::array<std::uint32_t, 4> triangles{};

        /// From `point` to the nearest place on each.
        [[nodiscard]] FourVectors offsets(const Vec3f& point) const;
    };
    struct Node {
        FourBoxes boxes;
        /// A later node, or the complement of a leaf.
        std::array<std::int32_t, 4> children{};
    };
    struct Item {
        std::array<float, 3> center;
        std::uint32_t triangle;
    };

    /// Both return a child for a node, and add to `box`.
    std::int32_t add_node(const TriangleMesh& mesh, std::span<Item> items, Boundsf& box);
    std::int32_t add_leaf(const TriangleMesh& mesh, std::span<const Item> items, Boundsf& box);

    std::vector<Node> nodes_;
    std::vector<Leaf> leaves_;
};

}  // namespace welter::baking
