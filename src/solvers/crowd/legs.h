#pragma once

#include "solvers/crowd/physique.h"

namespace welter {

/// A limb that reaches the floor at rest and has a knee. Points are in their bodies' spaces, at the asset's size.
struct Leg {
    /// From the hip outward.
    std::vector<std::uint16_t> bodies;
    /// Indices into `bodies`: the first below the knee, and the foot, or their count if the shin carries the foot.
    std::size_t shin = 0;
    std::size_t foot = 0;
    Vec3f hip;
    Vec3f knee;
    /// On the last body: the ankle, or else the sole.
    Vec3f end;
    /// Spheres on the last body, around which its sole is stretched.
    struct Pad {
        Vec3f center;
        float radius = 0;
    };
    std::vector<Pad> pads;
    /// How far the clip leaves its sole above the floor when it is down, as a capture's made-up feet may be.
    float hover = 0;
    /// The knee bends further by a right-handed turn of the shin about this, in the shin's space.
    Vec3f axis;

    struct Points {
        Vec3f hip, knee, end;
    };
    [[nodiscard]] Points points(std::span<const Rigidf> pose, float scale) const;

    /// How far the sole is above a plane through `point`, measured along Y, with the last body at `last`.
    [[nodiscard]] float clearance(const Rigidf& last, float scale, const Vec3f& point, const Vec3f& normal) const;
    [[nodiscard]] bool has_foot() const { return foot < bodies.size(); }

    /// Bends and swings it so that its end is at `target`, or as near as it reaches, and turns its foot by `tilt`.
    void reach(std::span<Rigidf> pose, float scale, Vec3f target, const Quatf& tilt) const;
};

/// The legs of an asset at scale 1, of which there are none or at least two. `clip` holds a pose of all its bodies for
/// each frame, and shows which way the knees bend.
[[nodiscard]] std::vector<Leg> find_legs(const Physique& physique, std::span<const Rigidf> clip);

/// Where a body hangs from its parent, in its own space.
[[nodiscard]] Vec3f socket(const Physique& physique, std::uint16_t body);

/// The ends of a body's capsules and the corners of its boxes, as far as they reach below `height` at rest.
[[nodiscard]] std::vector<Leg::Pad> pads_of(const Physique& physique, std::size_t body, float height);

/// Around the shapes of an asset at rest.
[[nodiscard]] Boundsf rest_bounds(const Physique& physique);

}  // namespace welter
