#pragma once

#include "store/chunks.h"
#include "store/sampled_scene.h"

namespace welter::passes {

/// One element over a few frames.
struct Passage {
    /// It goes on from the frame at which the one before ends.
    int last_frame = 0;
    /// The root of a scene layer with its samples and events.
    Hash scene;
    /// Its checkpoint at the last frame; zero if there is none.
    Hash state;
};

/// One element from its first frame on.
struct Reel {
    std::string name;
    /// As `Part::print`.
    Hash print;
    std::uint64_t tetrahedra = 0;
    std::vector<Passage> passages;
};

/// Elements side by side as one scene. `samples` are the frames at which they were sampled. Each must have a passage.
[[nodiscard]] ScenePtr reel_scene(ChunksPtr chunks, std::vector<Reel> reels, std::span<const double> samples,
                                  const FrameRate& rate);

}  // namespace welter::passes
