#pragma once

#include "bake/kinds/kinds.h"
#include "bake/quantize.h"

namespace welter::baking {

/// What stays the same in a mesh of constant topology.
class Rest {
public:
    /// Starts the object's rest chunk, for its kind and step, and notes its sizes.
    Rest(const Job& job, const Mesh& mesh, BakedObject& object, double allowance = 0);

    /// What one frame has of its own: its channel if that moves, and for a deforming mesh with stored normals what
    /// corrects those derived from `positions`.
    [[nodiscard]] Block frame(std::size_t index, std::vector<wlt::Float4> positions = {}) const;
    /// Gives the object all those, if its channel moves.
    void add_frames(BakedObject& object) const;

    Layout layout;
    std::vector<wlt::Int4> grid;
    /// Ends where the joints' weights would begin.
    ChunkWriter out;

private:
    [[nodiscard]] std::vector<wlt::Int4> channel_of(const Mesh& mesh) const;

    const Job& job_;
    const BakedObject& object_;
    Rules rules_;
};

}  // namespace welter::baking
