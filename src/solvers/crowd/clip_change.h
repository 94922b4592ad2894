#pragma once

#include <memory>

#include "core/keyed.h"
#include "solvers/crowd/motion.h"

namespace welter {

/// When and how a part goes over to another clip.
struct ClipCue {
    enum class Kind : std::int32_t {
        /// From the clip that it is on. One that has fallen lets it pass.
        plain,
        /// From physics, as soon as it lies on ground that will bear it. One that is on its clip lets it pass.
        recovery,
        /// From the clip of the change before, which is a recovery or a sequel and has the same `frame`.
        sequel,
    };

    Kind kind = Kind::plain;
    double frame = 0;
    /// For a sequel, the frames from when its recovery was made.
    double wait = 0;
    /// How long the blend takes, and how far into the clip it begins. Seconds, >= 0.
    double blend = 0.25;
    double offset = 0;
    /// For a recovery, in place of `Triggers::frame`.
    double trigger_frame = infinity;
    /// As `AgentSettings::clip_speed`.
    Keyed speed = Keyed::constant(1);
    /// In place of `AgentSettings::travel`, which ends with a recovery.
    std::optional<Keyed> travel;
};

struct ClipChange : ClipCue {
    /// Made for the asset's model.
    std::shared_ptr<const Motion> motion;
};

/// The most changes of one part.
inline constexpr std::size_t most_clip_changes = 64;

/// All that a part may play: its own clip, which may be null, and then that of each change.
using Acts = std::vector<const Motion*>;

/// Acts lie end to end in one clip, which begins as its first act alone would. This gives its rate, the
/// frame with which each act begins, and last the count of all frames.
struct ActLayout {
    explicit ActLayout(const Acts& acts);

    double rate;
    std::vector<std::size_t> starts{0};
};

/// That clip, on the spot. `rest` stands for a first act that is null.
[[nodiscard]] Clip clip_of(const Acts& acts, const Skeleton& rest);

}  // namespace welter
