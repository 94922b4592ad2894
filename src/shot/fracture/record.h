#pragma once

#include "shot/layers/chronicle.h"
#include "solvers/fracture/snapshot.h"
#include "solvers/fracture/stress.h"

namespace welter::fracture_layer {

/// What a solid did between two checkpoints.
struct Spell {
    static constexpr const char *kind = "fracture", *noun = "solid";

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

    [[nodiscard]] int first_frame() const { return int(frames.front()); }
    [[nodiscard]] int last_frame() const { return int(frames.back()); }
    [[nodiscard]] bool has_checkpoint() const { return state != Hash{}; }
    /// Stands for what it shows, and for `earlier`.
    [[nodiscard]] Hash print_after(const Hash& earlier) const {
        return key_of(earlier, film, hash_of(std::as_bytes(std::span(frames))));
    }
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

}  // namespace welter::fracture_layer
