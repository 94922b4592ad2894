#include "store/past.h"

#include <ranges>

#include "store/file_header.h"
#include "store/history.h"
#include "store/reach.h"

namespace welter {
namespace {

std::vector<Past::Run> read_runs(const Store& store, Reporter& reporter) {
    std::vector<Past::Run> runs;
    const auto add = [&](int take, const std::filesystem::path& path) {
        try {
            runs.push_back({take, read_manifest(path), path});
        } catch (const NewerVersionError&) {
            throw;
        } catch (const InputError& error) {
            // A draft goes when its run ends, which may be just now.
            if (take != 0) reporter.warn(error.what());
        }
    };
    for (const std::filesystem::path& path : store.drafts()) add(0, path);
    for (const int take : store.takes() | std::views::reverse) add(take, store.manifest_path(take));
    return runs;
}

}  // namespace

Past::Past(Store store, bool is_reused, Reporter& reporter) : store_(std::move(store)), is_reused_(is_reused) {
    std::error_code ignored;
    const bool has_packs = std::filesystem::exists(store_.pack_folder(), ignored);
    const StoreLock lock(store_, has_packs ? StoreLock::Use::write : StoreLock::Use::read);
    if (is_reused) runs_ = read_runs(store_, reporter);
    // Listed after the manifests are read, so that their packs are among them.
    chunks_ = std::make_shared<Chunks>(store_);
    chunks_->shelf().verify(reporter);
    for (const Run& run : runs_) {
        for (const Memo& memo : run.manifest.memos) memos_.try_emplace(memo.key, memo, run.take);
    }
}

std::optional<Past::Recalled> Past::recall(const Hash& key) const {
    const auto found = memos_.find(key);
    if (found == memos_.end() || !is_whole(*chunks_, found->second.memo)) return std::nullopt;
    return found->second;
}

std::vector<std::size_t> Past::layers_with_cast(const Run& run, std::span<const Hash> cast) const {
    const auto print_of = [](std::span<const Hash> buckets) { return hash_of(std::as_bytes(buckets)); };
    const std::scoped_lock lock(indexing_);
    if (!casts_.contains(&run)) {
        std::map<Hash, std::vector<std::size_t>> layers;
        for (std::size_t i = 0; i < run.manifest.roots.size(); ++i) {
            const std::optional<Hash>& root = run.manifest.roots[i].history;
            if (root && chunks_->still_has(*root)) layers[print_of(History(chunks_, *root).cast_hashes())].push_back(i);
        }
        casts_.emplace(&run, std::move(layers));
    }
    return casts_[&run][print_of(cast)];
}

}  // namespace welter
