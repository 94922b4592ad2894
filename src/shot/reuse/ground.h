#pragma once

#include "shot/reuse/precedent.h"

namespace welter {

/// Where one aspect of all that is around a crowd differs between two runs of a chapter.
struct GroundChange {
    enum class Kind { time_scale, collider, liquid, force };

    Kind kind = Kind::collider;
    /// In the world.
    std::vector<Boundsf> boxes;

    /// Whether it could have borne on an agent that made that passage.
    [[nodiscard]] bool reaches(const Passage& passage) const;
    /// What follows such an agent's name.
    [[nodiscard]] const char* what() const;
};

/// From the chunks of two chapters' `ground`.
[[nodiscard]] std::vector<GroundChange> ground_changes(const Bytes& before, const Bytes& after);

/// Tells where a production's colliders and surroundings differ from those of earlier runs.
class GroundWatch {
public:
    /// The production must outlive it.
    explicit GroundWatch(const Production& production) : production_(production) {}

    /// All that differs during a precedent's frames. None if the ground is not known.
    [[nodiscard]] std::vector<GroundChange> changes_from(const Precedent& precedent);
    /// The chunk for a chapter's `ground`. `precedent` may be null.
    [[nodiscard]] Hash store(const Chapter& chapter, const Precedent* precedent, ChunkSink& sink);

private:
    [[nodiscard]] bool is_as_in(const Precedent& precedent) const;
    /// The bytes of a `ColliderPrint`, and then of a `SurroundingsPrint`.
    [[nodiscard]] const Bytes& print(const FrameRange& frames);
    [[nodiscard]] const Bytes& print_colliders(const FrameRange& frames);

    const Production& production_;
    /// The latest of each, and what it is of.
    Bytes print_, colliders_;
    std::optional<FrameRange> frames_, collider_frames_;
};

}  // namespace welter
