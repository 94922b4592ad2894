#pragma once

#include "solvers/fracture/state.h"

namespace welter::fracture {

/// What can be seen of a solid at one time.
struct Snapshot {
    struct Motion {
        /// From where its parts are at rest.
        Rigidd pose;
        /// That of the point at the origin of the rock's space.
        Vec3d velocity;
        Vec3d spin;
    };

    Breaks broken;
    /// By piece.
    std::vector<Motion> motions;
    /// By grain.
    Indices piece_of;
    std::vector<Quatf> bends;
    /// By member of the rock's skin, in its piece's space. Those that are joined have the same.
    Array<Vec3f> shifts;

    /// What is the same as in the one that was written or read before takes no room.
    void put(ByteWriter& out, const Snapshot& before) const;
    [[nodiscard]] static Snapshot get(ByteReader& in, const Snapshot& before);
};

[[nodiscard]] Snapshot snapshot_of(const Rock& rock, const State& state);

}  // namespace welter::fracture
