#include "store/chunks.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <iterator>
#include <thread>

#include "store/compression.h"

namespace welter {

Chunks::Chunks(const Store& store) : place_{store.folder()}, shelf_(std::make_shared<Shelf>(store)) {}

Chunks::Chunks(const Store& store, const StoreLock& held)
    : place_{store.folder()}, shelf_(std::make_shared<Shelf>(store, held)) {}

Chunks::Chunks(const Chunks& old, std::shared_ptr<const PackWriter> fresh)
    : place_(old.place_), shelf_(old.shelf_), fresh_(std::move(fresh)), has_lost_(old.has_lost_) {}

Bytes Chunks::read(const Hash& hash) const {
    std::optional<Bytes> bytes = fresh_ ? fresh_->read(hash) : std::nullopt;
    if (bytes) return std::move(*bytes);
    const Pack* damaged = nullptr;
    const auto try_copy = [&](const Pack& pack, std::size_t entry) {
        damaged = &pack;
        bytes = pack.read(entry);
        return bytes.has_value();
    };
    if (shelf_->any_copy(hash, try_copy)) return std::move(*bytes);
    const std::string remedy = "; run the shot again as it was for that take, or restore the store from a copy";
    if (damaged != nullptr) throw DamagedChunk({damaged->path()}, "chunk " + hash.text() + " is damaged" + remedy);
    shelf_->refuse_if_newer();
    if (!shelf_->faults().empty()) throw DamagedChunk({}, shelf_->faults().begin()->second);
    throw DamagedChunk(place_, "chunk " + hash.text() + " is missing from the store's packs" + remedy);
}

bool Chunks::has(const Hash& hash) const { return shelf_->has(hash) || (fresh_ && fresh_->contains(hash)); }

bool Chunks::has_whole(const Hash& hash) const {
    return (fresh_ && fresh_->contains(hash)) ||
           shelf_->any_copy(hash, [](const Pack& pack, std::size_t entry) { return pack.read(entry).has_value(); });
}

bool Chunks::still_has(const Hash& hash) const {
    if (has(hash)) return true;
    // Of damage within a pack, `Shelf::verify` warns.
    const bool is_damaged = shelf_->any_copy(hash, [](const Pack&, std::size_t) { return true; });
    if (!is_damaged && shelf_->faults().empty()) *has_lost_ = true;
    return false;
}

void Chunks::warn_of_losses(Reporter& reporter) const {
    if (!*has_lost_) return;
    reporter.warn(place_.text() +
                  ": is damaged: a pack that earlier takes need is missing; a run makes again what it needs, and for "
                  "the rest restore the store from a copy, or drop those takes with `welter gc`");
}

ChunkSink::ChunkSink(const Store& store, const Chunks& old, bool is_wary)
    : folder_(store.pack_folder()),
      packs_(std::make_shared<PackWriter>(folder_)),
      chunks_(std::make_shared<Chunks>(old, packs_)),
      is_wary_(is_wary) {}

Hash ChunkSink::Batch::put(std::span<const std::byte> bytes, std::size_t stride) {
    if (bytes.size() > largest_chunk)
        throw InputError({}, "a take cannot hold an array of over 3 GB; split the object into several");
    const Hash hash = hash_of(bytes);
    if (sink_->packs_ && !(sink_->is_wary_ ? sink_->chunks_->has_whole(hash) : sink_->chunks_->has(hash)))
        chunks_.push_back({hash, std::uint32_t(bytes.size()), compressed(bytes, stride)});
    return hash;
}

void ChunkSink::in_parallel(std::size_t count, const std::function<void(std::size_t, Batch&)>& work) {
    // A group at a time bounds what waits in memory.
    constexpr std::size_t group_size = 256;
    for (std::size_t first = 0; first < count; first += group_size) {
        std::vector<Batch> batches(std::min(group_size, count - first), Batch(*this));
        tbb::parallel_for(std::size_t(0), batches.size(), [&](std::size_t i) { work(first + i, batches[i]); });
        std::vector<PackedChunk> chunks;
        for (Batch& batch : batches) std::ranges::move(batch.chunks_, std::back_inserter(chunks));
        if (packs_) packs_->add(chunks);
    }
}

void ChunkSink::await(std::span<const Hash> wanted, const std::function<void()>& while_waiting) {
    using namespace std::chrono_literals;
    std::set<std::filesystem::path> old;
    for (const Pack& pack : chunks_->shelf().packs()) old.insert(pack.path());
    const auto start = std::chrono::steady_clock::now();
    for (bool has_looked = false;; has_looked = true) {
        while (!wanted.empty() && (wanted.front() == Hash{} || chunks_->has(wanted.front())))
            wanted = wanted.subspan(1);
        if (wanted.empty()) return;
        if (std::chrono::steady_clock::now() - start > 2min) {
            throw DamagedChunk(chunks_->place(),
                               "what another machine wrote here has not appeared; all of a farm must "
                               "see one store at one path");
        }
        if (has_looked) std::this_thread::sleep_for(200ms);
        while_waiting();
        for (const std::filesystem::path& path : files_in(folder_, pack_extension)) {
            if (!old.contains(path) && !chunks_->shelf().faults().contains(path)) packs_->adopt(path);
        }
    }
}

Hash ChunkSink::write(const std::function<Hash(Batch&)>& work) {
    Batch batch(*this);
    const Hash hash = work(batch);
    if (packs_) packs_->add(batch.chunks_);
    return hash;
}

}  // namespace welter
