#pragma once

#include "store/chunks.h"
#include "store/manifest.h"

namespace welter {

/// What earlier runs of a shot have left in its store. Making one writes nothing.
class Past {
public:
    /// A take, or the draft of a run that has not ended.
    struct Run {
        /// 0 for a draft.
        int take = 0;
        Manifest manifest;
    };

    /// Without `is_reused` it has no runs and no memos. Warns of damage, and leaves out what that has spoiled.
    /// Throws InputError if the store is of a newer version.
    Past(Store store, bool is_reused, Reporter& reporter);

    [[nodiscard]] const Store& store() const { return store_; }
    [[nodiscard]] const ChunksPtr& chunks() const { return chunks_; }
    /// Newest first.
    [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
    /// The newest memo with this key of which every chunk is whole, or null.
    [[nodiscard]] const Memo* memo(const Hash& key) const;

private:
    Store store_;
    ChunksPtr chunks_;
    std::vector<Run> runs_;
};

}  // namespace welter
