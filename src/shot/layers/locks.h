#pragma once

#include "shot/reuse/locking.h"
#include "shot/values/value.h"

namespace welter {

/// The number of the take that one lock names, once its keys are checked.
[[nodiscard]] int read_locked_take(const Value& lock, const Store& store);

/// The key `lock` of the layer called `layer`. Throws InputError if a take is missing or damaged, lacks the layer or
/// has another rate. Warns of a lock that holds nothing.
[[nodiscard]] std::vector<Lock> read_locks(const Value& list, const std::string& layer, const FrameRate& rate,
                                           const Past& past, Reporter& reporter);

/// The takes in `store` to which its shot file now locks anything. Reads none of the shot's inputs, and gives none if
/// the file is gone. Throws InputError if the file cannot be parsed.
[[nodiscard]] std::vector<int> locked_takes(const Store& store);

}  // namespace welter
