#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <shared_mutex>
#include <unordered_map>

#include "core/bytes.h"
#include "core/files.h"
#include "core/hash.h"
#include "core/reporter.h"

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

struct HashOfHash {
    std::size_t operator()(const Hash& hash) const { return hash.low; }
};

/// A finished file of chunks. Safe on any thread.
class Pack {
public:
    /// Reads the index. Throws InputError if that is damaged or of a newer version.
    explicit Pack(std::filesystem::path path);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::uint64_t file_size() const { return file_size_; }
    /// In order of hash.
    [[nodiscard]] const std::vector<PackEntry>& entries() const { return index_; }
    /// The content of one of its entries, or nothing if that is damaged, which breaks the pack's seal.
    [[nodiscard]] std::optional<Bytes> read(std::size_t entry) const;
    /// An entry as it is stored, unchecked.
    [[nodiscard]] PackedChunk packed(std::size_t entry) const;
    /// Lets go of its file until the next read, so that removing it frees its space.
    void close() const;
    /// Whether a read has found it so.
    [[nodiscard]] bool is_damaged(std::size_t entry) const { return is_damaged_[entry]; }
    /// Unless the pack is sealed, reads every entry on the threads of the current arena, and seals it if all are whole.
    void verify(Reporter& reporter) const;

private:
    [[nodiscard]] std::shared_ptr<const InputFile> file() const;

    std::filesystem::path path_;
    std::uint64_t file_size_ = 0;
    std::vector<PackEntry> index_;
    Hash index_hash_;
    mutable std::vector<std::atomic<bool>> is_damaged_;
    mutable std::mutex opening_;
    mutable std::shared_ptr<const InputFile> file_;
};

/// Makes packs, one after another, whose chunks can be read at once, from any thread, and for as long as it lives.
/// What is not committed leaves no file.
class PackWriter {
public:
    explicit PackWriter(std::filesystem::path folder) : folder_(std::move(folder)) {}

    [[nodiscard]] bool contains(const Hash& hash) const;
    /// Nothing if it lacks the chunk, or that is damaged.
    [[nodiscard]] std::optional<Bytes> read(const Hash& hash) const;
    /// Appends those that it lacks.
    void add(std::span<const PackedChunk> chunks);
    /// Makes a sealed pack of all that was added since the last, and gives its path; empty if nothing was added.
    std::filesystem::path commit();
    /// Takes the chunks of another's pack as if they had been added here, unless it has done so or made that pack.
    void adopt(const std::filesystem::path& path);

private:
    struct Written {
        PackEntry entry;
        /// Its place in `inputs_`, or in `adopted_`.
        std::uint32_t pack = 0;
        /// For an adopted one, its place in that pack.
        std::optional<std::uint32_t> place;
    };

    std::filesystem::path folder_;
    std::optional<AtomicFile> output_;
    std::vector<PackEntry> index_;
    bool is_spoiled_ = false;
    mutable std::shared_mutex mutex_;
    std::vector<std::shared_ptr<const InputFile>> inputs_;
    std::deque<Pack> adopted_;
    /// Of the packs that it has made or adopted.
    std::set<std::filesystem::path> names_;
    std::unordered_map<Hash, Written, HashOfHash> written_;
};

inline constexpr std::string_view pack_extension = ".pack";

}  // namespace welter
