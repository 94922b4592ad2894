#include "store/garbage.h"

#include <fcntl.h>
#include <unistd.h>

#include <set>
#include <unordered_set>

#include <algorithm>
#include "store/file_header.h"
#include "store/reach.h"

namespace welter {
namespace {

namespace fs = std::filesystem;
using HashSet = std::unordered_set<Hash, HashOfHash>;

std::uint64_t bytes_under(const fs::path& folder) {
    std::uint64_t sum = 0;
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, missing)) {
        if (entry.is_regular_file()) sum += entry.file_size();
    }
    return sum;
}

/// All but the one that a run could still carry on from.
std::vector<fs::path> stale_drafts(const Store& store) {
    std::vector<fs::path> drafts = store.drafts();
    const std::vector<int> takes = store.takes();
    if (drafts.empty()) return drafts;
    if (takes.empty() || fs::last_write_time(drafts.front()) >= fs::last_write_time(store.manifest_path(takes.back())))
        drafts.erase(drafts.begin());
    return drafts;
}

/// The chunks of every take and draft in a store but `doomed`. Nothing if damage hides some that a take needs.
std::optional<HashSet> needed_chunks(const Store& store, const Chunks& chunks, const std::set<fs::path>& doomed,
                                     Reporter& reporter) {
    std::vector<fs::path> manifests;
    // Takes go first, so that a draft's damage cannot hide anything from them.
    for (const std::string_view extension : {manifest_extension, draft_extension}) {
        for (const fs::directory_entry& shot : fs::directory_iterator(store.take_folder().parent_path()))
            std::ranges::move(files_in(shot.path(), extension), std::back_inserter(manifests));
    }
    std::erase_if(manifests, [&](const fs::path& path) { return doomed.contains(path); });
    HashSet needed, read;
    std::int64_t done = 0;
    for (const fs::path& path : manifests) {
        try {
            walk(chunks, read_manifest(path), [&](const Hash& chunk, bool is_leaf) {
                needed.insert(chunk);
                return !is_leaf && read.insert(chunk).second;
            });
        } catch (const NewerVersionError&) {
            throw;
        } catch (const InputError& error) {
            if (path.extension() == draft_extension) continue;
            reporter.warn(error.what());
            reporter.warn(path.string() +
                          ": what this take needs cannot be told, so nothing is removed; mend or delete it");
            return std::nullopt;
        }
        reporter.progress("finding what takes need", ++done, std::ssize(manifests));
    }
    return needed;
}

/// A pack that is to go, and those of its entries that must first move to a new one.
struct Clearance {
    const Pack* pack = nullptr;
    std::vector<std::size_t> kept;
    std::uint64_t kept_bytes = 0;
    std::uint64_t freed_bytes = 0;
};

/// Claims from `needed` what a pack has whole. Nothing if too little would be freed for copying the rest.
std::optional<Clearance> plan_for(const Pack& pack, const Shelf& shelf, HashSet& needed) {
    Clearance plan{&pack};
    bool has_damage = false;
    for (std::size_t i = 0; i < pack.entries().size(); ++i) {
        const PackEntry& entry = pack.entries()[i];
        const bool is_needed = needed.contains(entry.hash);
        // Other copies will go, so this one has to prove itself.
        if (is_needed && shelf.any_copy(entry.hash, [&](const Pack& other, std::size_t) { return &other != &pack; }))
            std::ignore = pack.read(i);
        has_damage = has_damage || pack.is_damaged(i);
        const bool stays = is_needed && !pack.is_damaged(i);
        (stays ? plan.kept_bytes : plan.freed_bytes) += entry.stored_size + sizeof(PackEntry);
        if (!stays) continue;
        needed.erase(entry.hash);
        plan.kept.push_back(i);
    }
    if (plan.kept.empty()) plan.freed_bytes = pack.file_size();
    constexpr std::uint64_t most_copied_for_a_byte = 100;
    if (!has_damage && plan.freed_bytes * most_copied_for_a_byte < plan.kept_bytes) return std::nullopt;
    return plan;
}

/// Those that need the least room come first, which matters on a full disk. Leaves in `needed` what no pack has.
std::vector<Clearance> plan_clearances(const Shelf& shelf, HashSet& needed) {
    std::vector<Clearance> plans;
    for (const Pack& pack : shelf.packs()) {
        if (std::optional<Clearance> plan = plan_for(pack, shelf, needed)) plans.push_back(std::move(*plan));
        pack.close();
    }
    std::ranges::stable_sort(plans, {}, &Clearance::kept_bytes);
    return plans;
}

/// Puts a folder's new names on the disk.
void sync_folder(const fs::path& folder) {
    const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return;
    fsync(descriptor);
    close(descriptor);
}

void carry_out(Clearance& plan) {
    const Pack& pack = *plan.pack;
    std::ranges::sort(plan.kept, {}, [&](std::size_t entry) { return pack.entries()[entry].offset; });
    PackWriter writer(pack.path().parent_path());
    constexpr std::size_t group_bytes = 4 << 20;
    for (auto next = plan.kept.begin(); next != plan.kept.end();) {
        std::vector<PackedChunk> group;
        for (std::size_t bytes = 0; next != plan.kept.end() && bytes < group_bytes; ++next) {
            // The new pack will be sealed, so damage must not move into it.
            if (pack.read(*next)) bytes += group.emplace_back(pack.packed(*next)).stored.size();
        }
        writer.add(group);
    }
    pack.close();
    // A new pack with the same index has taken the old one's place.
    if (writer.commit() == pack.path()) return;
    if (!plan.kept.empty()) sync_folder(pack.path().parent_path());
    fs::remove(pack.path());
}

}  // namespace

GarbageResult collect_garbage(const Store& store, const GarbageOptions& options, Reporter& reporter) {
    if (!fs::exists(store.take_folder())) return {.remaining_bytes = bytes_under(store.folder())};
    GarbageResult result;
    const StoreLock lock(store, options.patience);
    const Chunks chunks(store, lock);
    chunks.shelf().verify(reporter);

    std::set<fs::path> doomed;
    for (TakeEntry& take : list_takes(store, options.wanted)) {
        if (take.is_held()) {
            result.held_takes.push_back(std::move(take));
        } else {
            result.removed_takes.push_back(take.number);
            doomed.insert(store.manifest_path(take.number));
        }
    }
    for (const fs::path& draft : stale_drafts(store)) doomed.insert(draft);
    // Killed runs leave these on a network file system.
    for (const fs::path& path : files_in(store.pack_folder(), ".partial")) doomed.insert(path);

    std::optional<HashSet> needed = needed_chunks(store, chunks, doomed, reporter);
    if (!needed) return {.held_takes = std::move(result.held_takes), .remaining_bytes = bytes_under(store.folder())};
    std::vector<Clearance> plans = plan_clearances(chunks.shelf(), *needed);
    // A pack that cannot be opened may be all that is left of something, unless nothing is lacking.
    for (const auto& [path, fault] : chunks.shelf().faults()) {
        if (needed->empty()) doomed.insert(path);
    }
    for (const fs::path& path : doomed) result.freed_bytes += fs::file_size(path);
    for (const Clearance& plan : plans) result.freed_bytes += plan.freed_bytes;
    result.remaining_bytes = bytes_under(store.folder()) - result.freed_bytes;
    if (options.dry_run) return result;

    // Manifests go first: a take that can be seen has all its chunks.
    for (const fs::path& path : doomed) fs::remove(path);
    std::int64_t done = 0;
    for (Clearance& plan : plans) {
        try {
            carry_out(plan);
        } catch (const std::system_error& error) {
            reporter.warn(plan.pack->path().string() + ": stays, as what takes need of it could not be copied (" +
                          error.code().message() + "); run `welter gc` again when there is room");
            result.freed_bytes -= plan.freed_bytes;
            result.remaining_bytes += plan.freed_bytes;
        }
        reporter.progress("freeing chunks", ++done, std::ssize(plans));
    }
    return result;
}

}  // namespace welter
