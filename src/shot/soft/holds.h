#pragma once

#include "shot/soft/reel.h"
#include "shot/soft/roles.h"

namespace welter::passes {

/// What a take keeps of a soft layer, for later ones to lock to.
struct Ledger {
    FrameRate rate;
    /// Frames. The first is where simulation began.
    std::vector<double> samples;
    std::vector<Reel> reels;

    /// Its passages must be kept too.
    void put(const std::string& layer, TakeWriter& take) const;
};

/// Has a take keep the chunks of a passage.
void keep_passage(const Passage& passage, TakeWriter& take);
/// Whether the store still has them all.
[[nodiscard]] bool is_whole(const Passage& passage, const Chunks& chunks);

/// A lock on one element.
struct Hold {
    int take = 0;
    Place place;
    Reel reel;
    /// Of that element alone, as the take has it.
    ScenePtr scene;
    /// The last is one at which the take has a checkpoint, or its own last.
    FrameRange frames;
};

/// By element, which may be gone from the layer. Where locks overlap the later wins, and an element's own come last.
using Holds = std::map<std::string, std::vector<Hold>>;

/// Throws InputError if a take is missing or damaged, lacks the layer, or has other samples than `samples`.
[[nodiscard]] Holds read_holds(const Value& layer, const std::vector<Role>& roles, std::span<const double> samples,
                               LayerGraph& graph);

}  // namespace welter::passes
