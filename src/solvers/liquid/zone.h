#pragma once

#include "geometry/facets.h"
#include "solvers/liquid/blocks.h"
#include "solvers/liquid/settings.h"

namespace welter::liquid {

/// A source's shape at one time. It answers for millions of points, which a `Region` of a mesh is too slow for.
class Zone {
public:
    Zone(const Source& source, double time);

    /// From where the shape was given to where it has ridden.
    [[nodiscard]] const Affine& carriage() const { return carriage_; }
    /// In the world; empty if its meshes are.
    [[nodiscard]] const Boundsd& bounds() const { return bounds_; }
    /// Cubic metres.
    [[nodiscard]] double volume() const;
    /// Its least extent. Metres.
    [[nodiscard]] double width() const;

    /// Holes and flipped faces of a mesh are forgiven.
    [[nodiscard]] bool contains(const Vec3d& point) const;
    /// Whether its boundary may pass through the cube of that size about a point.
    [[nodiscard]] bool is_boundary_near(const Vec3d& point, double size) const;
    /// The share of a small cube that is inside. It moves `center` to the middle of that.
    [[nodiscard]] double cover(Vec3d& center, double size) const;
    /// The blocks in which it may have anything within `limits`, which are in cells.
    [[nodiscard]] std::vector<BlockKey> keys(const Frame& frame, const Boundsd& limits) const;

private:
    [[nodiscard]] bool seems_inside(const Vec3f& point, int axis) const;

    Region::Shape shape_;
    Affine carriage_, back_;
    /// Before it rides.
    Boundsd own_bounds_;
    Boundsd bounds_;
    /// Of meshes, from the centre of `own_bounds_`.
    Facets facets_;
    BoxTree tree_;
    bool is_wound_alike_ = false;
};

/// Around all fills and emitters, as they are on the first frame.
[[nodiscard]] Boundsd reach_of_sources(const Settings& settings);

}  // namespace welter::liquid
