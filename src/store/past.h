#pragma once

#include <map>
#include <mutex>

#include "store/chunks.h"
#include "store/manifest.h"

namespace welter {

/// What earlier runs of a shot have left in its store. Making one adds nothing to that.
class Past {
public:
    /// A take, or the draft of a run that has not ended.
    struct Run {
        /// 0 for a draft.
        int take = 0;
        Manifest manifest;
        std::filesystem::path path;
    };
    struct Recalled {
        const Memo& memo;
        /// The newest that has it; 0 for a draft.
        int take = 0;
    };

    /// Without `is_reused` it has no runs and no memos. Warns of damage, and leaves out what that has spoiled.
    /// Throws InputError if the store is of a newer version.
    Past(Store store, bool is_reused, Reporter& reporter);
    Past(const Past&) = delete;
    Past& operator=(const Past&) = delete;

    [[nodiscard]] const Store& store() const { return store_; }
    [[nodiscard]] bool is_reused() const { return is_reused_; }
    [[nodiscard]] const ChunksPtr& chunks() const { return chunks_; }
    /// Drafts and then takes, each newest first.
    [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
    /// The newest memo with this key, if every chunk of it is whole.
    [[nodiscard]] std::optional<Recalled> recall(const Hash& key) const;
    /// The places of those layers of one of `runs` whose histories have these `cast_hashes`, whatever their names.
    [[nodiscard]] std::vector<std::size_t> layers_with_cast(const Run& run, std::span<const Hash> cast) const;

private:
    Store store_;
    bool is_reused_;
    ChunksPtr chunks_;
    std::vector<Run> runs_;
    std::unordered_map<Hash, Recalled, HashOfHash> memos_;
    mutable std::mutex indexing_;
    /// For each run that has been asked about, its layers by the hash of their `cast_hashes`.
    mutable std::map<const Run*, std::map<Hash, std::vector<std::size_t>>> casts_;
};

}  // namespace welter
