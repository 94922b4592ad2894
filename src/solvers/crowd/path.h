#pragma once

#include <span>
#include <vector>

#include "core/vec.h"

namespace welter {

/// A line over the level, with lanes beside it at any distance. Lanes meet in mitres at its corners, so that those who
/// are equally far along stay abreast. One that ends where it began is a loop, and any other goes straight on beyond
/// both its ends.
class Path {
public:
    /// Metres along the line, and to its left.
    struct Spot {
        double along = 0;
        double aside = 0;
    };

    /// Heights are ignored. Throws InputError, with no place, if the points all lie over one another.
    explicit Path(std::vector<Vec3d> points);

    /// As they were given.
    [[nodiscard]] const std::vector<Vec3d>& points() const { return points_; }
    /// Over the level, to the nearest point between its ends.
    [[nodiscard]] double distance_to(const Vec3d& point) const { return nearest_stretch(point).second; }
    /// Beside the nearest part of it.
    [[nodiscard]] Spot spot_of(const Vec3d& point) const;
    /// With Y = 0. Corners are rounded, a right angle by under 10 cm.
    [[nodiscard]] Vec3d place(const Spot& spot) const;
    /// Radians, as `Stance` has them. It turns over about a metre.
    [[nodiscard]] double heading(double along) const;
    /// The first place within `distance` ahead of a spot at which its lane doubles back, being farther inside a bend
    /// than the bend's centre is; or null.
    [[nodiscard]] const Vec3d* fold_ahead(const Spot& spot, double distance) const;

private:
    struct Corner {
        Vec3d point;
        /// To the lane that lies 1 m to the left.
        Vec3d mitre;
        double along = 0;
    };

    /// The corner that it begins with, and how far off it is.
    [[nodiscard]] std::pair<std::size_t, double> nearest_stretch(const Vec3d& point) const;
    [[nodiscard]] std::size_t stretch_at(double along) const;
    [[nodiscard]] Vec3d direction(std::size_t stretch) const;
    [[nodiscard]] Vec3d sharp_place(Spot spot) const;

    std::vector<Vec3d> points_;
    std::vector<Corner> corners_;
    bool is_loop_ = false;
};

}  // namespace welter
