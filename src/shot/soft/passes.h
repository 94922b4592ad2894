#pragma once

#include "shot/soft/holds.h"
#include "shot/soft/legs.h"

namespace welter::passes {

/// The names of the elements that are simulated together, pass after pass, from the items of `order`.
[[nodiscard]] std::vector<std::vector<std::string>> read_order(std::span<const Value> items,
                                                               const std::vector<std::string>& names);

struct Production {
    /// In order of name. After a failure they are those that were begun.
    std::vector<Reel> reels;
    soft::World::Tally tally;
    std::exception_ptr failure;
    /// False in a dry run that found something out of date.
    bool is_known = true;
};

/// Runs the passes of a layer in turn, with each element a pure collider for those of later ones, and tells in `result`
/// what was reused. A locked element is simulated with the others of its pass for as long as that gives its take, and
/// from then on replays it as a pure collider; so a lock alone changes nothing.
[[nodiscard]] Production run_passes(const std::vector<std::vector<std::string>>& order, std::span<const Part> parts,
                                    const Holds& holds, const Schedule& schedule, bool meet_each_other, LayerRun& run,
                                    LayerResult& result);

}  // namespace welter::passes
