#pragma once

#include "shot/layers/graph.h"
#include "solvers/fracture/snapshot.h"
#include "solvers/fracture/stress.h"

namespace welter::quarry {

/// What a solid did between two checkpoints.
struct Spell {
    /// Those of its snapshots, increasing. The first spell has the initial state too.
    std::vector<double> frames;
    /// The chunk of its events and snapshots; and that of its checkpoint at the end, or zero if a solve failed.
    Hash film;
    Hash state;
    struct Figures {
        std::uint64_t tetrahedra = 0;
        std::uint64_t pieces = 0;
        std::uint64_t cracks = 0;
        /// In the first spell, the greatest ratio of stress to strength at the start.
        double overload = 0;
        fracture::Tally tally;
    } figures;

    [[nodiscard]] int last_frame() const { return int(frames.back()); }
    /// Whether the store has its chunks.
    [[nodiscard]] bool is_whole(const Chunks& chunks) const;
    /// Has a take keep them.
    void keep(TakeWriter& take) const;
    void put(ByteWriter& out) const;
    [[nodiscard]] static Spell get(ByteReader& in);
};

[[nodiscard]] Hash write_film(ChunkSink& sink, const std::vector<Event>& events,
                              std::span<const fracture::Snapshot> snapshots);

/// Some spells in a row as a scene, for as long as the rock lives. Its one mesh is /surface/surface.
[[nodiscard]] ScenePtr scene_of(const fracture::Rock& rock, ChunksPtr chunks, std::vector<Spell> spells,
                                const FrameRate& rate);

/// What a take keeps of a fracture layer, for later ones to lock to.
struct Record {
    FrameRate rate;
    /// As in `Job`.
    Hash shape_print;
    Hash print;
    /// The root of a scene layer with all its spells.
    Hash scene;
    std::vector<Spell> spells;

    /// Stands for the scene.
    [[nodiscard]] Hash key() const;
    /// Has the take keep all its chunks too.
    void put(const std::string& layer, TakeWriter& take) const;
};

/// A layer's lock: its take's record, cut after the last spell that is held. If any is cut its scene is zero.
struct Approval {
    int take = 0;
    Place place;
    Record record;
};

/// Nothing if the table has no lock. Throws InputError if the take is missing or damaged, or lacks the layer.
[[nodiscard]] std::optional<Approval> read_approval(const Value& table, LayerGraph& graph);

}  // namespace welter::quarry
