#pragma once

#include <algorithm>
#include <map>

#include "store/chunks.h"
#include "store/manifest.h"

namespace welter::testing {

/// A copy of a kept store, in which one chunk at a time can be changed with every checksum made right.
class AlteredStore {
public:
    struct Chunk {
        Hash hash;
        Bytes bytes;
        /// Where it names others, and which.
        std::vector<std::pair<std::size_t, std::size_t>> names;
    };
    /// A take with only the roots that lead to the changed chunk. The others are zero or missing.
    struct Altered {
        ChunksPtr chunks;
        Manifest manifest;
    };

    AlteredStore(const std::filesystem::path& kept, const std::filesystem::path& copy) : store_("shot.toml", copy) {
        std::filesystem::copy(kept, copy, std::filesystem::copy_options::recursive);
        for (const auto& entry : std::filesystem::recursive_directory_iterator(copy)) {
            if (entry.path().extension() == manifest_extension) manifest_ = read_manifest(entry.path());
        }
        old_ = std::make_shared<Chunks>(store_);
        for (const Pack& pack : old_->shelf().packs()) {
            for (const PackEntry& entry : pack.entries()) {
                numbers_[entry.hash] = chunks_.size();
                chunks_.push_back({entry.hash, old_->read(entry.hash)});
            }
        }
        for (Chunk& chunk : chunks_) {
            for (std::size_t at = 0; at + sizeof(Hash) <= chunk.bytes.size(); ++at) {
                Hash hash;
                std::memcpy(static_cast<void*>(&hash), &chunk.bytes[at], sizeof hash);
                if (numbers_.contains(hash)) chunk.names.emplace_back(at, numbers_[hash]);
            }
        }
    }

    [[nodiscard]] const Store& store() const { return store_; }
    [[nodiscard]] const std::vector<Chunk>& chunks() const { return chunks_; }

    [[nodiscard]] Altered with(std::size_t chunk, std::span<const std::byte> content) const {
        ChunkSink sink(store_, *old_, false);
        Manifest manifest = manifest_;
        sink.write([&](ChunkSink::Batch& batch) {
            std::vector<std::optional<Hash>> made(chunks_.size());
            made[chunk] = batch.put(content);
            const auto renew = [&](Hash& root) {
                root = numbers_.contains(root) ? renewed(numbers_.at(root), made, batch) : Hash{};
                return root != Hash{};
            };
            for (LayerRoot& root : manifest.roots) {
                renew(root.chunk);
                if (root.history && !renew(*root.history)) root.history.reset();
            }
            if (manifest.camera && !renew(*manifest.camera)) manifest.camera.reset();
            for (Memo& memo : manifest.memos) renew(memo.chunk);
            return Hash{};
        });
        return {sink.chunks(), manifest};
    }

private:
    /// Zero unless it leads to the changed chunk.
    Hash renewed(std::size_t number, std::vector<std::optional<Hash>>& made, ChunkSink::Batch& batch) const {
        if (made[number]) return *made[number];
        Bytes bytes;
        for (const auto& [at, other] : chunks_[number].names) {
            const Hash hash = renewed(other, made, batch);
            if (hash == Hash{}) continue;
            if (bytes.empty()) bytes = chunks_[number].bytes;
            std::memcpy(&bytes[at], &hash, sizeof hash);
        }
        return made[number].emplace(bytes.empty() ? Hash{} : batch.put(bytes));
    }

    Store store_;
    Manifest manifest_;
    ChunksPtr old_;
    std::vector<Chunk> chunks_;
    std::map<Hash, std::size_t> numbers_;
};

}  // namespace welter::testing
