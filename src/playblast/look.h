#pragma once

#include "playblast/stage.h"
#include "playblast/view.h"

namespace welter {

/// The light and the air. They stay the same through a playblast, and are scaled to what it shows.
struct Look {
    /// A unit vector.
    Vec3f to_sun;
    /// Nothing farther off than this takes away sky light. Metres.
    float occlusion_reach = 1;
    /// The distance at which haze hides half of a surface. Metres.
    float haze_distance = float_infinity;
    /// Of the grid on bare ground. Metres.
    double grid_spacing = 1;

    /// Lights `view` from over its left shoulder, for figures of that size at that distance.
    static Look suited_to(const View& view, double figure_size, double distance);

    [[nodiscard]] Color sky(const Vec3f& direction) const;
    /// What a white surface gives back in the open.
    [[nodiscard]] Color sun_light(const Vec3f& normal) const;
    [[nodiscard]] Color sky_light(const Vec3f& normal) const;
    /// What a wet surface mirrors of the sky and, if `is_sunny`, of the sun, to an eye that looks along a unit vector.
    [[nodiscard]] Color shine(const Vec3f& sight, const Vec3f& normal, bool is_sunny) const;
    /// How much of a surface shows through the haze, from 1 down to 0.
    [[nodiscard]] float clearness(float distance) const;
};

/// A surface where a ray meets it.
struct Spot {
    /// Lifted clear of the surface, so that rays can start there.
    Vec3f position;
    /// Both face the ray.
    Vec3f normal, flat_normal;
    Color color;
};

/// Turns hits into spots, remembering the triangles that it met last. For one thread, and one setting of the stage.
class SpotFinder {
public:
    /// `spread` is the angle between neighbouring pixels, in radians.
    SpotFinder(double grid_spacing, double spread) : grid_spacing_(grid_spacing), spread_(spread) {}

    [[nodiscard]] Spot at(const Ray& ray, const Hit& hit);

private:
    struct Remembered {
        const Piece* piece = nullptr;
        std::uint32_t triangle = 0;
        Facet facet;
        /// How far rounding may have moved it along its normal. Metres.
        double slack = 0;
        std::optional<Affine> to_grid;
    };
    const Remembered& recall(const Hit& hit);
    [[nodiscard]] float grid_shade(const Affine& to_grid, const Vec3d& point, const Vec3d& sight,
                                   const Vec3d& normal) const;

    double grid_spacing_;
    double spread_;
    std::array<Remembered, 64> remembered_;
};

}  // namespace welter
