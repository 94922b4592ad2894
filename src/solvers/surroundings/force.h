#pragma once

#include <array>
#include <functional>
#include <optional>

#include "core/hash.h"
#include "geometry/region.h"
#include "solvers/surroundings/moment.h"

namespace welter {

/// Where a force acts.
struct Zone {
    Region region;
    /// Stands for what the shot says of it.
    Hash key;
    /// Stands for the mesh that it is and the motion that it rides, from one time to another.
    std::function<Hash(double, double)> print;
    /// Around all that has a weight at a time.
    std::function<Boundsd(double)> bounds;
};

/// Each kind uses its own settings. Speeds and rates are in simulated time.
struct Force {
    enum class Kind { wind, drag, blast };

    Kind kind = Kind::wind;
    /// Of a wind: along X, Y and Z in m/s; and its density in kg/m³, >= 0, times the coefficient of drag.
    std::array<Keyed, 3> velocity;
    Keyed density = Keyed::constant(1.2);
    /// Of a wind: its gusts as a share of its speed, >= 0, and their size in metres, > 0.
    Keyed turbulence;
    double gust_size = 2;
    /// Of a drag. 1/s, >= 0.
    Keyed rate;
    /// Of a blast: the m/s that it gives at its centre, which fall evenly to none at its radius.
    Vec3d position;
    double radius = 1;
    double speed = 0;
    /// It acts in the first step from here on. See `TimeScale::thawed`.
    double frame = 0;
    /// By default everywhere.
    std::optional<Zone> zone;
};

/// What all forces come to at one point in one step.
struct Air {
    /// The sum of the winds in m/s, and the greatest of their densities.
    Vec3d wind;
    double density = 0;
    /// 1/s.
    double drag_rate = 0;
    /// The velocity that blasts give at once. m/s.
    Vec3d blast;

    [[nodiscard]] bool is_idle() const { return density == 0 && drag_rate == 0 && blast == Vec3d{}; }
    /// The change in a step of `duration` to a free point that shows the wind so many m² for each kilogram. It is
    /// exact for each force alone, so stable at any speed.
    [[nodiscard]] Vec3d velocity_change(const Vec3d& velocity, double area_per_mass, double duration) const;
};

/// Some forces as they are in one step. Their order in the list changes nothing. Safe on many threads.
class Forces {
public:
    /// One that does something in the step.
    struct Acting {
        const Force* force = nullptr;
        /// A wind's velocity, or a blast's centre.
        Vec3d vector;
        /// A wind's density, a drag's rate, or a blast's speed.
        double strength = 0;
        /// A wind's gusts in m/s, and how far it has carried them since frame 0.
        double gusts = 0;
        Vec3d carried;
        /// Stands for all that bears on what it does, but for `Zone::print`.
        Hash key;
    };

    Forces() = default;
    /// `all` must outlive it.
    Forces(std::span<const Force> all, const Moment& moment);

    [[nodiscard]] bool empty() const { return acting_.empty(); }
    [[nodiscard]] const std::vector<Acting>& acting() const { return acting_; }
    [[nodiscard]] Air at(const Vec3d& point) const;

private:
    std::vector<Acting> acting_;
    double time_ = 0;
};

}  // namespace welter
