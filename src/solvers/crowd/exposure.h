#pragma once

#include "solvers/crowd/lumps.h"
#include "solvers/rigid/assembly.h"
#include "solvers/surroundings/pull.h"

namespace welter {

/// What liquids and forces do to the bodies of one assembly. It keeps nothing but what follows from the blueprint, and
/// asks about no point outside the bounds of a shape.
class Exposure {
public:
    /// What one medium does to bodies that keep to their clip.
    struct Press {
        /// The sum over their lumps of N s/m, and of those times the medium's velocity and the lump's place.
        double drag = 0;
        Vec3d flow;
        Vec3d place;

        /// The speed that it would give a mass that moves at `velocity` before that could brace itself. m/s.
        [[nodiscard]] double blow(double mass, const Vec3d& velocity) const;
    };
    struct Onslaught {
        Press wind;
        Press liquid;
        /// Of liquid. Kilograms.
        double displaced = 0;
        /// The most that a blast gives any of the bodies in m/s, and where that one is.
        double blast = 0;
        Vec3d blast_place;
    };

    /// Gets ready for a step. Returns false if nothing can reach the assembly in it.
    bool begin(const Assembly& assembly, const Surroundings& surroundings);
    /// Adds what comes at a body that is taken to move at `travel`.
    void add_onslaught(const Assembly& assembly, std::size_t body, const Vec3d& travel, Onslaught& onslaught);
    /// Gives a simulated body what blasts give it, and its draught for the step.
    void expose(Assembly& assembly, std::size_t body, const Vec3d& gravity, double duration, int substeps);

private:
    struct Felt {
        Parcel parcel;
        Wetness wetness;
        /// From the centre of mass.
        Vec3d arm;
    };

    void cut_into_lumps();
    /// Fills `felt_`, and gives the air about the body.
    Air feel(const Assembly& assembly, std::size_t body, const Vec3d& velocity, const Vec3d& spin);
    void feel_shape(std::size_t shape, const BodyState& body, double density, const Air& air, const Vec3d& velocity,
                    const Vec3d& spin);

    /// What `shapes_` are of. They are made when they are first needed.
    std::shared_ptr<const Blueprint> blueprint_;
    std::vector<LumpedShape> shapes_;

    /// Within a step.
    const Surroundings* surroundings_ = nullptr;
    bool is_near_liquid_ = false;
    std::vector<Felt> felt_;
};

}  // namespace welter
