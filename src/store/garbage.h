#pragma once

#include <chrono>

#include "core/reporter.h"
#include "store/catalogue.h"

namespace welter {

struct GarbageOptions {
    /// Takes to leave besides those that the store protects: those that the shot file locks to.
    std::vector<int> wanted;
    /// Changes nothing, and tells what would go.
    bool dry_run = false;
    /// How long to wait for runs and readers to leave the store.
    std::chrono::milliseconds patience{10000};
};

struct GarbageResult {
    /// Increasing.
    std::vector<int> removed_takes;
    std::vector<TakeEntry> held_takes;
    std::uint64_t freed_bytes = 0;
    /// What the whole store takes afterwards.
    std::uint64_t remaining_bytes = 0;
};

/// Removes the shot's takes that nothing holds, and its stale drafts, and then frees the chunks that no take or draft
/// of any shot in the store needs. It may be killed at any moment. Where damage hides what a take needs, it warns and
/// removes nothing.
/// Throws InputError if the store is of a newer version, and std::runtime_error if it stays in use, as it is while any
/// Past, Take or TakeWriter lives, or anything that was read from one, in this program or another.
GarbageResult collect_garbage(const Store& store, const GarbageOptions& options, Reporter& reporter);

}  // namespace welter
