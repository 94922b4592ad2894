#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>

#include "core/bytes.h"
#include "core/files.h"
#include "core/hash.h"

namespace welter {

/// One line of a pack's index.
struct PackEntry {
    /// Of the chunk before compression: its name and its checksum.
    Hash hash;
    std::uint64_t offset = 0;
    std::uint32_t stored_size = 0;
    std::uint32_t size = 0;
};

/// The most bytes in one chunk.
inline constexpr std::size_t largest_chunk = std::size_t(3) << 30;

/// A chunk that is ready to go into a pack.
struct PackedChunk {
    Hash hash;
    std::uint32_t size = 0;
    Bytes stored;
};

/// A finished file of chunks. Its index is read when it is first needed. Safe on any thread.
class Pack {
public:
    explicit Pack(std::filesystem::path path) : path_(std::move(path)) {}

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// The InputError that kept the index from being read, or null. Such a pack holds nothing.
    [[nodiscard]] std::exception_ptr fault() const;
    [[nodiscard]] const PackEntry* find(const Hash& hash) const;
    /// The content of one of its entries, or nothing if that is damaged.
    [[nodiscard]] std::optional<Bytes> read(const PackEntry& entry) const;
    /// Whether one of its entries is undamaged. Reads it unless it has been read before.
    [[nodiscard]] bool is_whole(const PackEntry& entry) const;

private:
    std::filesystem::path path_;
    mutable std::once_flag indexed_;
    mutable std::exception_ptr fault_;
    /// In order of hash.
    mutable std::vector<PackEntry> index_;
    mutable std::vector<std::atomic<bool>> found_whole_;
    /// Opened only once a chunk is read: a store may have more packs than a program may have open files.
    mutable std::mutex opening_;
    mutable std::optional<InputFile> file_;
};

/// A pack in the making, whose chunks can be read at once, from any thread, and for as long as it lives.
class PackWriter {
public:
    explicit PackWriter(const std::filesystem::path& folder);

    [[nodiscard]] bool contains(const Hash& hash) const;
    /// Nothing if it lacks the chunk, or that is damaged.
    [[nodiscard]] std::optional<Bytes> read(const Hash& hash) const;
    /// Appends those that it lacks.
    void add(std::span<const PackedChunk> chunks);
    /// Gives it its index and its name, unless it is empty, and closes it.
    void commit();
    /// Ends writing. Unless it was committed, it leaves no file.
    void close() { output_.reset(); }

private:
    std::filesystem::path folder_;
    std::optional<AtomicFile> output_;
    mutable std::shared_mutex mutex_;
    /// All that has been written so far.
    std::shared_ptr<const InputFile> input_;
    std::map<Hash, PackEntry> index_;
};

inline constexpr std::string_view pack_extension = ".pack";

}  // namespace welter
