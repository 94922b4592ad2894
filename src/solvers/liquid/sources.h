#pragma once

#include "solvers/liquid/particles.h"
#include "solvers/liquid/scenery.h"
#include "solvers/liquid/zone.h"

namespace welter::liquid {

/// What became of a fill. Cubic metres.
struct Filling {
    double volume = 0;
    /// Left out because it lies behind the faces of colliders.
    double buried = 0;
};

/// Adds the liquid of one of the settings' fills where the earlier ones have none. The part that colliders cut off
/// behind their faces is left out, unless that is nearly all, when they are taken for its vessel.
Filling pour(const Settings& settings, std::size_t fill, const Frame& frame, Scenery& scenery, Parcels& parcels);

/// An emitter during one step.
class Nozzle {
public:
    /// `seconds` are the simulated ones between two frames, which may have fractions.
    Nozzle(const Source& source, const FrameRate& rate, const Frame& frame, double from, double to, double seconds);

    [[nodiscard]] const Zone& zone() const { return zone_; }
    /// Of its liquid. Cells a second.
    [[nodiscard]] const Vec3d& velocity() const { return velocity_; }
    /// The same, as seen from the emitter.
    [[nodiscard]] double outflow() const { return length(velocity_ - own_velocity_); }

    /// With a velocity it replaces the liquid inside by a lattice that lies `travel` cells along, and moves that on.
    /// The lattice goes with the stream, so what leaves is the area times the speed. With none it fills the gaps. Some
    /// of the new particles may lie just outside their blocks.
    void emit(const Scenery& scenery, std::uint64_t seed, Vec3d& travel, Parcels& parcels) const;

private:
    [[nodiscard]] Vec3f velocity_at(const Vec3d& point, const Vec3d& in_stream, std::uint64_t seed) const;
    void renew(Parcel& parcel, const Scenery& scenery, std::uint64_t seed, const Vec3d& travel) const;

    const Source& source_;
    Frame frame_;
    double seconds_;
    Zone zone_;
    /// From where its points are to where they will be.
    Affine onward_;
    Vec3d stream_, own_velocity_, velocity_;
};

}  // namespace welter::liquid
