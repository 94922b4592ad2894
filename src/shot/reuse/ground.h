#pragma once

#include "shot/reuse/precedent.h"

namespace welter {

/// Tells where a production's colliders differ from those of earlier runs.
class GroundWatch {
public:
    /// The production must outlive it.
    explicit GroundWatch(const Production& production) : production_(production) {}

    /// Boxes in the world around all that differs during a precedent's frames. None if the ground is not known.
    [[nodiscard]] std::vector<Boundsf> changes_from(const Precedent& precedent);
    /// The chunk for a chapter's `ground`. `precedent` may be null.
    [[nodiscard]] Hash store(const Chapter& chapter, const Precedent* precedent, ChunkSink& sink);

private:
    [[nodiscard]] bool is_as_in(const Precedent& precedent) const;
    /// The bytes of a `ColliderPrint`.
    [[nodiscard]] const Bytes& print(const FrameRange& frames);

    const Production& production_;
    /// The latest print, and what it is of.
    Bytes print_;
    std::optional<FrameRange> frames_;
};

}  // namespace welter
