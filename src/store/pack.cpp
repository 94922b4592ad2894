#include "store/pack.h"

#include <sys/resource.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <utility>

#include "store/compression.h"
#include "store/file_header.h"
#include "store/seal.h"

namespace welter {
namespace {

/// Ends a pack, right after its index.
struct PackFooter {
    std::uint64_t entry_count = 0;
    Hash index_hash;
};

template <class T>
std::span<const std::byte> bytes_of(const T& value) {
    return std::as_bytes(std::span(&value, 1));
}

template <class T>
T read_value(const InputFile& file, std::uint64_t offset) {
    T value;
    file.read(offset, std::as_writable_bytes(std::span(&value, 1)));
    return value;
}

std::optional<Bytes> read_chunk(const InputFile& file, const PackEntry& entry) {
    Bytes stored(entry.stored_size);
    file.read(entry.offset, stored);
    std::optional<Bytes> bytes = decompressed(stored, entry.size);
    if (bytes && hash_of(*bytes) != entry.hash) bytes.reset();
    return bytes;
}

/// A pack that stays open. A farm leaves more packs than a program may have open files, so they are counted.
class KeptFile : public InputFile {
public:
    explicit KeptFile(const std::filesystem::path& path) : InputFile(path) { ++count(); }
    ~KeptFile() { --count(); }

    static bool are_too_many() {
        rlimit limit{};
        return getrlimit(RLIMIT_NOFILE, &limit) == 0 && count() >= limit.rlim_cur / 4;
    }

private:
    static std::atomic<rlim_t>& count() {
        static std::atomic<rlim_t> kept = 0;
        return kept;
    }
};

}  // namespace

Pack::Pack(std::filesystem::path path) : path_(std::move(path)) {
    const auto damaged = [&] {
        return InputError(
            {path_},
            "is cut short or damaged; restore it from a copy, or run the shot again, which makes what that needs");
    };
    const InputFile file(path_);
    file_size_ = file.size();
    constexpr std::size_t frame_size = sizeof(FileHeader) + sizeof(PackFooter);
    if (file_size_ < frame_size) throw damaged();
    // The index and each chunk have their own checksums, so damage to the header loses nothing.
    std::ignore = is_header(read_value<FileHeader>(file, 0), pack_header, {path_});
    const auto footer = read_value<PackFooter>(file, file_size_ - sizeof(PackFooter));
    if (footer.entry_count > (file_size_ - frame_size) / sizeof(PackEntry)) throw damaged();
    index_.resize(footer.entry_count);
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span(index_));
    file.read(file_size_ - sizeof(PackFooter) - bytes.size(), bytes);
    index_hash_ = hash_of(bytes);
    if (index_hash_ != footer.index_hash) throw damaged();
    for (const PackEntry& entry : index_) {
        if (entry.offset > file_size_ || entry.stored_size > file_size_ - entry.offset) throw damaged();
    }
    is_damaged_ = std::vector<std::atomic<bool>>(index_.size());
}

/// Only a large one stays open: a take may draw on more small packs than a program may have open files.
std::shared_ptr<const InputFile> Pack::file() const {
    constexpr std::uint64_t large = 1 << 20;
    if (file_size_ < large) return std::make_shared<InputFile>(path_);
    const std::scoped_lock lock(opening_);
    if (!file_ && !KeptFile::are_too_many()) file_ = std::make_shared<KeptFile>(path_);
    return file_ ? file_ : std::make_shared<InputFile>(path_);
}

std::optional<Bytes> Pack::read(std::size_t entry) const {
    std::optional<Bytes> bytes = read_chunk(*file(), index_[entry]);
    if (!bytes && !is_damaged_[entry].exchange(true)) break_seal(path_, index_hash_);
    return bytes;
}

PackedChunk Pack::packed(std::size_t entry) const {
    PackedChunk chunk{index_[entry].hash, index_[entry].size, Bytes(index_[entry].stored_size)};
    file()->read(index_[entry].offset, chunk.stored);
    return chunk;
}

void Pack::close() const {
    const std::scoped_lock lock(opening_);
    file_.reset();
}

void Pack::verify(Reporter& reporter) const {
    if (is_sealed(path_, index_hash_)) return;
    const InputFile file(path_);
    constexpr std::size_t group_size = 4096;
    for (std::size_t first = 0; first < index_.size(); first += group_size) {
        const std::size_t end = std::min(first + group_size, index_.size());
        tbb::parallel_for(first, end, [&](std::size_t i) { is_damaged_[i] = !read_chunk(file, index_[i]); });
        reporter.progress("checking the store", std::int64_t(end), std::ssize(index_));
    }
    if (std::ranges::none_of(is_damaged_, [](bool damaged) { return damaged; })) seal(path_, index_hash_);
}

bool PackWriter::contains(const Hash& hash) const {
    const std::shared_lock lock(mutex_);
    return written_.contains(hash);
}

std::optional<Bytes> PackWriter::read(const Hash& hash) const {
    std::shared_lock lock(mutex_);
    const auto found = written_.find(hash);
    if (found == written_.end()) return std::nullopt;
    if (found->second.place) return adopted_[found->second.pack].read(*found->second.place);
    const PackEntry entry = found->second.entry;
    const std::shared_ptr<const InputFile> input = inputs_[found->second.pack];
    lock.unlock();
    return read_chunk(*input, entry);
}

void PackWriter::add(std::span<const PackedChunk> chunks) {
    if (chunks.empty()) return;
    const std::unique_lock lock(mutex_);
    if (!output_) {
        output_.emplace(folder_ / "new.pack").write(bytes_of(pack_header));
        inputs_.emplace_back();
    }
    for (const PackedChunk& chunk : chunks) {
        const PackEntry entry{chunk.hash, output_->size(), std::uint32_t(chunk.stored.size()), chunk.size};
        if (!written_.try_emplace(chunk.hash, entry, std::uint32_t(inputs_.size() - 1)).second) continue;
        index_.push_back(entry);
        output_->write(chunk.stored);
    }
    output_->flush();
    inputs_.back() = std::make_shared<KeptFile>(output_->path_for_child());
}

std::filesystem::path PackWriter::commit() {
    if (!output_) return {};
    std::ranges::sort(index_, {}, &PackEntry::hash);
    const PackFooter footer{index_.size(), hash_of(std::as_bytes(std::span(index_)))};
    // A disk tells of a failed write only once, so a second try could seal a pack with holes.
    if (std::exchange(is_spoiled_, true)) throw std::runtime_error(folder_.string() + ": could not be written");
    output_->write(std::as_bytes(std::span(index_)));
    output_->write(bytes_of(footer));
    std::filesystem::path path = folder_ / footer.index_hash.text().append(pack_extension);
    output_->commit_as(path);
    is_spoiled_ = false;
    output_.reset();
    index_.clear();
    seal(path, footer.index_hash);
    names_.insert(path.filename());
    if (KeptFile::are_too_many()) {
        const std::unique_lock lock(mutex_);
        const std::vector<PackEntry>& entries = adopted_.emplace_back(path).entries();
        for (std::uint32_t i = 0; i < entries.size(); ++i)
            written_.at(entries[i].hash) = {entries[i], std::uint32_t(adopted_.size() - 1), i};
        inputs_.back().reset();
    }
    return path;
}

void PackWriter::adopt(const std::filesystem::path& path) {
    const std::unique_lock lock(mutex_);
    if (!names_.insert(path.filename()).second) return;
    const std::vector<PackEntry>& entries = adopted_.emplace_back(path).entries();
    for (std::uint32_t i = 0; i < entries.size(); ++i)
        written_.try_emplace(entries[i].hash, entries[i], std::uint32_t(adopted_.size() - 1), i);
}

}  // namespace welter
