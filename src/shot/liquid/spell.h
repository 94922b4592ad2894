#pragma once

#include "shot/layers/chronicle.h"
#include "shot/liquid/brief.h"
#include "solvers/liquid/world.h"

namespace welter::liquid_layer {

/// What a liquid did between two checkpoints.
struct Spell {
    static constexpr const char *kind = "liquid", *noun = "liquid";

    /// For each of its frames, the root of a scene layer with the surface and the spray. The first spell has the
    /// initial state too.
    std::vector<Hash> films;
    /// The parts of its checkpoint at the end; none if a solve failed, or if nothing was simulated.
    std::vector<Hash> state;
    struct Figures {
        std::int32_t last_frame = 0;
        std::int32_t has_failed = 0;
        liquid::Frame frame;
        /// The most in any of its frames.
        std::uint64_t particles = 0;
        std::uint64_t drops = 0;
        liquid::Tally tally;
    } figures;
    /// In the first spell.
    std::vector<liquid::Filling> fillings;

    [[nodiscard]] int first_frame() const { return last_frame() + 1 - int(films.size()); }
    [[nodiscard]] int last_frame() const { return figures.last_frame; }
    [[nodiscard]] bool has_checkpoint() const { return figures.has_failed == 0; }
    /// Stands for what it shows, and for `earlier`.
    [[nodiscard]] Hash print_after(const Hash& earlier) const {
        return key_of(earlier, last_frame(), hash_of(std::as_bytes(std::span(films))));
    }
    /// Whether the store has its chunks.
    [[nodiscard]] bool is_whole(const Chunks& chunks) const;
    /// Has a take keep them.
    void keep(TakeWriter& take) const;
    void put(ByteWriter& out) const;
    [[nodiscard]] static Spell get(ByteReader& in);
};

[[nodiscard]] Hash write_film(ChunkSink& sink, Mesh surface, Points spray);

/// Some spells in a row as a scene: the mesh /surface/surface, and with `has_spray` the points /spray/spray.
/// At each of the `offsets` from a frame it has that frame's points, moved along their velocities.
[[nodiscard]] ScenePtr scene_of(ChunksPtr chunks, std::span<const Spell> spells, const Finish& finish,
                                const FrameRate& rate, const std::vector<double>& offsets, bool has_spray);

}  // namespace welter::liquid_layer
