#pragma once

#include "core/bytes.h"
#include "solvers/fracture/rock.h"

namespace welter::fracture {

/// Grains that are still joined. All but the first, which is whatever the pins hold, move as rigid bodies.
struct Piece {
    /// Its centre of mass, at rest and now.
    Vec3d center;
    Vec3d position;
    Quatd rotation;
    Vec3d velocity;
    Vec3d spin;
    /// Kilograms; and about its centre at rest, kg m².
    double mass = 0;
    Mat3d inertia;
    /// How far it reaches from its centre, and about how thick it is. Metres.
    double radius = 0;
    double girth = 0;
    /// Of the loads that it carries. N and N m.
    Vec3d push;
    Vec3d torque;
    /// How long it has hardly moved. Seconds.
    double calm_time = 0;
    /// The sum of forces, for each pascal of strength, under which it is known to hold. Square metres.
    double proven_load = 0;
    /// A factor of its strength. Breaking uses up the worst flaws of a loose piece, and leaves its parts hardier.
    double hardiness = 1;
    std::uint64_t is_asleep = 0;

    /// From where its parts are at rest.
    [[nodiscard]] Rigidd pose() const { return {position - rotation * center, rotation}; }
    [[nodiscard]] Vec3d velocity_at(const Vec3d& place) const { return velocity + cross(spin, place - position); }
};

/// A point at which a grain meets a later one or a collider, or soon may.
struct Meeting {
    std::uint32_t grain = 0;
    /// `none` for a collider.
    std::uint32_t other = none;
    Vec3d place;
    /// The same on each grain at rest.
    std::array<Vec3d, 2> rest_places;
    /// Towards the first.
    Vec3d normal;
    double gap = 0;
    double friction = 0;
    /// How far a collider goes in the step.
    Vec3d move;
    /// What it gave in the last substep, along the normal and across it.
    double impulse = 0;
    Vec3d grip;
    /// The force that stresses the first grain, and the part of that along the normal which lasts. Newtons.
    Vec3d force;
    double steady = 0;
};

/// The crack that last ran by a grain. Its normal is zero if none has.
struct Plane {
    Vec3d normal;
    double height = 0;
    /// How far a grain may be on one side and still go with its neighbours on the other. Metres.
    double leeway = 0;
};

/// A force on the pinned piece, where that is at rest.
struct Push {
    std::uint64_t grain = 0;
    Vec3d place;
    Vec3d force;
};

/// All that a step changes.
struct State {
    /// The peak stress of the settled, empty solid. Pascals.
    double peak = 0;
    /// Stands for the loads under which the pinned piece has come to rest, or is zero.
    std::uint64_t rest_print = 0;
    /// Stands for all those but the pushes, if it held under them in its last step; and the sum of the pushes then.
    std::uint64_t quiet_print = 0;
    double quiet_push = 0;
    Breaks broken;
    std::vector<Piece> pieces{Piece{}};
    /// By grain: its piece; how that has turned it by bending; and how deep in a collider it may stay,
    /// having started so, which is infinite until its middle has come out.
    Indices piece_of;
    std::vector<Quatd> bends;
    std::vector<double> forgiven;
    std::vector<Plane> planes;
    /// Where contacts take each pinned grain to be. It follows only a move that shows: loose pieces take the pinned one
    /// to be rigid, and would rattle against it if it gave a little to each push.
    std::vector<Rigidd> stances;
    /// By member of the rock's nodes, in its piece's space. A loose piece's shifts die away.
    Vectors shifts;
    Vectors speeds;
    /// In order of their grains.
    std::vector<Meeting> meetings;
    /// What loose pieces did to the pinned one during the last step.
    std::vector<Push> pushes;

    [[nodiscard]] Rigidd pose_of(std::uint32_t grain) const {
        return piece_of[grain] == 0 ? stances[grain] : pieces[piece_of[grain]].pose();
    }
    /// Those of each piece.
    [[nodiscard]] std::vector<Indices> grains() const;

    [[nodiscard]] Bytes bytes() const;
    /// Throws InputError, with no place, if they are of another rock.
    [[nodiscard]] static State from(std::span<const std::byte> bytes, const Rock& rock);
};

}  // namespace welter::fracture
