#include "store/chunks.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <iterator>

#include "store/compression.h"
#include "store/file_header.h"

namespace welter {

namespace fs = std::filesystem;

Chunks::Chunks(const Store& store, std::shared_ptr<const PackWriter> fresh)
    : place_{store.folder()}, fresh_(std::move(fresh)) {
    std::vector<std::pair<fs::file_time_type, fs::path>> found;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(store.pack_folder(), ignored)) {
        if (entry.path().extension() == pack_extension)
            found.emplace_back(entry.last_write_time(ignored), entry.path());
    }
    std::ranges::sort(found, std::greater());
    for (const auto& [time, path] : found) packs_.emplace_back(path);
}

Bytes Chunks::read(const Hash& hash) const {
    if (std::optional<Bytes> bytes = fresh_ ? fresh_->read(hash) : std::nullopt) return std::move(*bytes);
    const Pack* damaged = nullptr;
    for (const Pack& pack : packs_) {
        const PackEntry* entry = pack.find(hash);
        if (entry == nullptr) continue;
        if (std::optional<Bytes> bytes = pack.read(*entry)) return std::move(*bytes);
        damaged = &pack;
    }
    const std::string remedy = "; run the shot again, or restore the store from a copy";
    if (damaged != nullptr) throw InputError({damaged->path()}, "chunk " + hash.text() + " is damaged" + remedy);
    for (const Pack& pack : packs_) {
        if (pack.fault()) std::rethrow_exception(pack.fault());
    }
    throw InputError(place_, "chunk " + hash.text() + " is missing from the store's packs" + remedy);
}

bool Chunks::has_whole(const Hash& hash, Reporter& reporter) const {
    if (fresh_ && fresh_->contains(hash)) return true;
    const Pack* damaged = nullptr;
    for (const Pack& pack : packs_) {
        const PackEntry* entry = pack.find(hash);
        if (entry == nullptr) continue;
        if (pack.is_whole(*entry)) return true;
        damaged = &pack;
    }
    if (damaged != nullptr) {
        reporter.warn(damaged->path().string() + ": holds damaged chunks; those of this take are stored again");
    }
    return false;
}

void Chunks::check_packs(Reporter& reporter) const {
    for (const Pack& pack : packs_) {
        try {
            if (pack.fault()) std::rethrow_exception(pack.fault());
        } catch (const NewerVersionError&) {
            throw;
        } catch (const InputError& error) {
            reporter.warn(error.what());
        }
    }
}

ChunkSink::ChunkSink(const Store& store, Reporter& reporter)
    : reporter_(reporter),
      pack_(std::make_shared<PackWriter>(store.pack_folder())),
      chunks_(std::make_shared<Chunks>(store, pack_)) {
    chunks_->check_packs(reporter);
}

Hash ChunkSink::Batch::put(std::span<const std::byte> bytes, std::size_t stride) {
    if (bytes.size() > largest_chunk) {
        throw InputError(sink_->chunks_->place(), "cannot hold an array of over 3 GB; split the object into several");
    }
    const Hash hash = hash_of(bytes);
    if (!sink_->chunks_->has_whole(hash, sink_->reporter_)) {
        chunks_.push_back({hash, std::uint32_t(bytes.size()), compressed(bytes, stride)});
    }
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
        pack_->add(chunks);
    }
}

Hash ChunkSink::write(const std::function<Hash(Batch&)>& work) {
    Batch batch(*this);
    const Hash hash = work(batch);
    pack_->add(batch.chunks_);
    return hash;
}

}  // namespace welter
