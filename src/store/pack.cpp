#include "store/pack.h"

#include <algorithm>

#include "store/compression.h"
#include "store/file_header.h"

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

std::vector<PackEntry> read_index(const std::filesystem::path& path) {
    const auto damaged = [&] {
        return InputError({path}, "is cut short or damaged; delete it and run the shot again");
    };
    const InputFile file(path);
    constexpr std::size_t frame_size = sizeof(FileHeader) + sizeof(PackFooter);
    if (file.size() < frame_size || !is_header(read_value<FileHeader>(file, 0), pack_header, {path})) throw damaged();
    const auto footer = read_value<PackFooter>(file, file.size() - sizeof(PackFooter));
    if (footer.entry_count > (file.size() - frame_size) / sizeof(PackEntry)) throw damaged();
    std::vector<PackEntry> index(footer.entry_count);
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span(index));
    file.read(file.size() - sizeof(PackFooter) - bytes.size(), bytes);
    if (hash_of(bytes) != footer.index_hash) throw damaged();
    return index;
}

std::optional<Bytes> read_chunk(const InputFile& file, const PackEntry& entry) {
    Bytes stored(entry.stored_size);
    file.read(entry.offset, stored);
    std::optional<Bytes> bytes = decompressed(stored, entry.size);
    if (bytes && hash_of(*bytes) != entry.hash) bytes.reset();
    return bytes;
}

}  // namespace

std::exception_ptr Pack::fault() const {
    std::call_once(indexed_, [&] {
        try {
            index_ = read_index(path_);
            found_whole_ = std::vector<std::atomic<bool>>(index_.size());
        } catch (const InputError&) {
            fault_ = std::current_exception();
        }
    });
    return fault_;
}

const PackEntry* Pack::find(const Hash& hash) const {
    if (fault()) return nullptr;
    const auto found = std::ranges::lower_bound(index_, hash, {}, &PackEntry::hash);
    return found != index_.end() && found->hash == hash ? &*found : nullptr;
}

std::optional<Bytes> Pack::read(const PackEntry& entry) const {
    if (const std::scoped_lock lock(opening_); !file_) file_.emplace(path_);
    std::optional<Bytes> bytes = read_chunk(*file_, entry);
    found_whole_[&entry - index_.data()] = bytes.has_value();
    return bytes;
}

bool Pack::is_whole(const PackEntry& entry) const { return found_whole_[&entry - index_.data()] || read(entry); }

PackWriter::PackWriter(const std::filesystem::path& folder)
    : folder_(folder), output_(std::in_place, folder / "new.pack") {
    output_->write(bytes_of(pack_header));
}

bool PackWriter::contains(const Hash& hash) const {
    const std::shared_lock lock(mutex_);
    return index_.contains(hash);
}

std::optional<Bytes> PackWriter::read(const Hash& hash) const {
    std::shared_lock lock(mutex_);
    const auto found = index_.find(hash);
    if (found == index_.end()) return std::nullopt;
    const std::shared_ptr<const InputFile> input = input_;
    lock.unlock();
    return read_chunk(*input, found->second);
}

void PackWriter::add(std::span<const PackedChunk> chunks) {
    if (chunks.empty()) return;
    const std::unique_lock lock(mutex_);
    for (const PackedChunk& chunk : chunks) {
        const PackEntry entry{chunk.hash, output_.value().size(), std::uint32_t(chunk.stored.size()), chunk.size};
        if (index_.emplace(chunk.hash, entry).second) output_->write(chunk.stored);
    }
    output_.value().flush();
    input_ = std::make_shared<InputFile>(output_->path_for_child());
}

void PackWriter::commit() {
    if (!index_.empty()) {
        ByteWriter index;
        for (const auto& [hash, entry] : index_) index.put(entry);
        const PackFooter footer{index_.size(), hash_of(index.bytes())};
        output_.value().write(index.bytes());
        output_->write(bytes_of(footer));
        // Another run that gave up may have removed the folder, which looks empty while this file has no name.
        std::filesystem::create_directories(folder_);
        output_->commit_as(folder_ / footer.index_hash.text().append(pack_extension));
    }
    close();
}

}  // namespace welter
