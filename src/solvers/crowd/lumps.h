#pragma once

#include "solvers/rigid/blueprint.h"

namespace welter {

/// A shape as wind and liquid feel it: the area that it shows, and its volume cut into a few lumps.
class LumpedShape {
public:
    /// In the shape's own space.
    struct Lump {
        Vec3d center;
        /// Of the box whose volume is spread as the lump's is.
        Vec3d half_size;
        /// Of the shape's volume.
        double share = 0;
    };

    /// A fine one has up to 4 lumps along each axis, which are enough to right it as it floats; another has 1 or 2.
    LumpedShape(const Blueprint::Solid& solid, bool is_fine);

    [[nodiscard]] const std::vector<Lump>& lumps() const { return lumps_; }
    /// Seen along a unit direction in its own space. That of a mesh is its hull's. m².
    [[nodiscard]] double area(const Vec3d& direction) const;

private:
    std::vector<Lump> lumps_;
    /// What shows from any side, and from across its Y axis.
    double round_area_ = 0;
    double side_area_ = 0;
    /// Flat faces, along their normals.
    std::vector<Vec3d> faces_;
};

/// Cubic metres.
[[nodiscard]] double volume_of(const Blueprint::Solid& solid);

}  // namespace welter
