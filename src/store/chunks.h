#pragma once

#include <atomic>
#include <functional>

#include "store/shelf.h"

namespace welter {

/// A chunk is damaged or missing.
class DamagedChunk : public InputError {
public:
    using InputError::InputError;
};

/// Every chunk that a store had when this was made, by hash. None is freed while it lives. Safe on any thread.
class Chunks {
public:
    explicit Chunks(const Store& store);
    /// For a caller that has locked the store.
    Chunks(const Store& store, const StoreLock& held);
    /// With those that are being written.
    Chunks(const Chunks& old, std::shared_ptr<const PackWriter> fresh);

    /// From any pack that has it undamaged. Throws DamagedChunk if none does.
    [[nodiscard]] Bytes read(const Hash& hash) const;
    /// Whether there is a copy in which no damage has been found. Reads nothing.
    [[nodiscard]] bool has(const Hash& hash) const;
    /// The same, but it reads the chunk.
    [[nodiscard]] bool has_whole(const Hash& hash) const;
    /// As `has`, for a chunk that a take names, and that must therefore be in some pack.
    [[nodiscard]] bool still_has(const Hash& hash) const;
    /// Warns if `still_has` has found that a pack is gone, here or among the chunks that a sink made of these.
    void warn_of_losses(Reporter& reporter) const;
    [[nodiscard]] const Shelf& shelf() const { return *shelf_; }
    [[nodiscard]] const Place& place() const { return place_; }

private:
    Place place_;
    std::shared_ptr<const Shelf> shelf_;
    std::shared_ptr<const PackWriter> fresh_;
    std::shared_ptr<std::atomic<bool>> has_lost_ = std::make_shared<std::atomic<bool>>(false);
};
using ChunksPtr = std::shared_ptr<const Chunks>;

/// Is told of a chunk, perhaps more than once. If that names others, they are visited only if it returns true.
/// `is_leaf` is false for a chunk that is about to be read for the names in it.
using ChunkVisitor = std::function<bool(const Hash& chunk, bool is_leaf)>;

/// Adds chunks to a store, in new packs.
class ChunkSink {
public:
    /// One that keeps nothing, and only tells hashes.
    ChunkSink() = default;
    /// `old` are the store's chunks, and have been verified. With `is_wary`, one of them is read before it is
    /// relied on.
    ChunkSink(const Store& store, const Chunks& old, bool is_wary);
    ChunkSink(const ChunkSink&) = delete;
    ChunkSink& operator=(const ChunkSink&) = delete;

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
    /// Makes all that was written so far part of the store.
    void commit() { packs_->commit(); }
    /// Takes in the packs that other programs have committed since it was made, until it has all of `wanted`. A network
    /// may be slow to show them, so it waits for up to two minutes, calling `while_waiting`. Then throws DamagedChunk.
    void await(std::span<const Hash> wanted, const std::function<void()>& while_waiting);

    /// The store's chunks, with all that have been written here.
    [[nodiscard]] const ChunksPtr& chunks() const { return chunks_; }

private:
    std::filesystem::path folder_;
    std::shared_ptr<PackWriter> packs_;
    ChunksPtr chunks_;
    bool is_wary_ = false;
};

}  // namespace welter
