#pragma once

#include <deque>
#include <functional>

#include "core/reporter.h"
#include "store/pack.h"
#include "store/store.h"

namespace welter {

/// A chunk is damaged or missing.
class DamagedChunk : public InputError {
public:
    using InputError::InputError;
};

/// Every chunk that a store had when this was made, by hash. Safe on any thread.
class Chunks {
public:
    /// `fresh` is the pack that is being written, if any.
    explicit Chunks(const Store& store, std::shared_ptr<const PackWriter> fresh = {});

    /// From any pack that has it undamaged. Throws InputError if none does.
    [[nodiscard]] Bytes read(const Hash& hash) const;
    [[nodiscard]] bool has(const Hash& hash) const;
    /// Whether there is an undamaged copy. Warns if there are only damaged ones.
    [[nodiscard]] bool has_whole(const Hash& hash, Reporter& reporter) const;
    /// Warns of packs that cannot be read. Throws InputError if one is of a newer version.
    void check_packs(Reporter& reporter) const;
    [[nodiscard]] const Place& place() const { return place_; }

private:
    Place place_;
    std::shared_ptr<const PackWriter> fresh_;
    /// Newest first, since a take's chunks are most often in the newest.
    std::deque<Pack> packs_;
};
using ChunksPtr = std::shared_ptr<const Chunks>;

/// Adds chunks to a store, in one new pack.
class ChunkSink {
public:
    ChunkSink(const Store& store, Reporter& reporter);
    ChunkSink(const ChunkSink&) = delete;
    ChunkSink& operator=(const ChunkSink&) = delete;
    ~ChunkSink() { pack_->close(); }

    /// The chunks of one piece of work, compressed and waiting for their turn to be written.
    class Batch {
    public:
        explicit Batch(const ChunkSink& sink) : sink_(&sink) {}
        /// Keeps a chunk unless the store has it whole. `stride` is as for `compressed`.
        Hash put(std::span<const std::byte> bytes, std::size_t stride = 0);

    private:
        friend class ChunkSink;
        const ChunkSink* sink_;
        std::vector<PackedChunk> chunks_;
    };

    /// Does `count` pieces of work on the threads of the current arena, and writes their chunks in order.
    void in_parallel(std::size_t count, const std::function<void(std::size_t, Batch&)>& work);
    /// Writes the chunks of one piece of work, and gives the hash that it returns.
    Hash write(const std::function<Hash(Batch&)>& work);
    /// Makes the pack part of the store.
    void commit() { pack_->commit(); }

    /// The store's chunks, with all that have been written here.
    [[nodiscard]] const ChunksPtr& chunks() const { return chunks_; }

private:
    Reporter& reporter_;
    std::shared_ptr<PackWriter> pack_;
    ChunksPtr chunks_;
};

}  // namespace welter
