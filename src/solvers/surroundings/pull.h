#pragma once

#include "core/rotation.h"
#include "solvers/surroundings/surroundings.h"

/// Drag and buoyancy as laws that are linear in a body's velocity during one step, for solvers to take implicitly.
namespace welter {

/// A small part of a body.
struct Parcel {
    Vec3d velocity;
    /// Kilograms, cubic metres and metres, all > 0.
    double mass = 0;
    double volume = 0;
    double half_height = 0;
    /// Its share of the area that the body shows to the wind, and would show to the liquid if it were all in that. m².
    double dry_area = 0;
    double wet_area = 0;
};

/// The force on a parcel at velocity v is `drag` + `lift` - `resistance` v, and along Y less `heave` times that part of
/// v.
struct Pull {
    /// N. The second is of buoyancy and `heave`.
    Vec3d drag;
    Vec3d lift;
    /// N s/m.
    double resistance = 0;
    double heave = 0;

    /// Adds the drag of `ease` N s/m against a flow, at a parcel's velocity now. Quadratic drag has twice that slope.
    void add_drag(double ease, const Vec3d& flow, const Vec3d& velocity) {
        drag += (flow + velocity) * ease;
        resistance += 2 * ease;
    }
};

/// The drag of a wind and of a liquid for each m/s by which a parcel is behind them. N s/m.
[[nodiscard]] double dry_drag(const Parcel& parcel, const Air& air, const Wetness& wetness, double least_speed = 0);
[[nodiscard]] double wet_drag(const Parcel& parcel, const Wetness& wetness, double least_speed = 0);

/// Of wind and liquid. Blasts and `Air::drag_rate` are left to the caller.
[[nodiscard]] Pull pull_on(const Parcel& parcel, const Air& air, const Wetness& wetness, const Vec3d& gravity,
                           double duration);

/// What pulls do to a rigid body's velocity v and spin w in a short time: they add `push` - `by_velocity` v -
/// `by_spin` w, where the first of each pair is for v and the second for w.
struct PullResponse {
    std::array<Vec3d, 2> push;
    std::array<Mat3d, 2> by_velocity;
    std::array<Mat3d, 2> by_spin;
};

/// The pulls on all parcels of a rigid body.
class RigidPull {
public:
    /// `arm` is from the centre of mass, and `size` about how far the parcel reaches from there.
    void add(const Pull& pull, const Vec3d& arm, double size);
    /// By backward Euler. `inertia` is along world axes, and `drag_rate` as in `Air`.
    [[nodiscard]] PullResponse response(double mass, const Mat3d& inertia, double drag_rate, double duration) const;

private:
    Vec3d force_;
    Vec3d torque_;
    /// The force and the torque that are lost for each unit of velocity and of spin.
    Vec3d sliding_;
    Mat3d coupling_ = Mat3d{} * 0.0;
    Mat3d turning_ = Mat3d{} * 0.0;
};

}  // namespace welter
