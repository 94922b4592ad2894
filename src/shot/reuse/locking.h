#pragma once

#include "shot/reuse/production.h"

namespace welter {

/// Holds some agents of a layer to the motion that they have in a take.
struct Lock {
    std::shared_ptr<const ApprovedLayer> layer;
    /// By their place in that layer.
    std::vector<std::size_t> agents;
    /// Those that it holds, all of which the take has.
    FrameRange frames;
    /// Where the shot asks for it.
    Place place;
};

/// Gives each locked agent the asset, clip and placement that it has in its take, and during the locked frames its
/// other settings too. One that the cast lacks is put back. Where locks overlap the later wins. Warns of each edit that
/// this overrules. Throws InputError if an agent is locked to takes in which it has different assets or clips.
void apply_locks(std::span<const Lock> locks, Production& production, Reporter& reporter);

}  // namespace welter
