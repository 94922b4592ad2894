#include "formats/alembic/ogawa_writer.h"

#include <bit>
#include <cstring>

namespace welter::alembic {
namespace {

constexpr std::uint64_t finished_offset = 5, root_offset = 8;

std::uint64_t avalanche(std::uint64_t k) {
    k = (k ^ k >> 33) * 0xff51afd7ed558ccdULL;
    k = (k ^ k >> 33) * 0xc4ceb9fe1a85ec53ULL;
    return k ^ k >> 33;
}

}  // namespace

Hash sample_key(std::span<const std::byte> bytes) {
    constexpr std::uint64_t c1 = 0x87c37b91114253d5ULL, c2 = 0x4cf5ad432745937fULL;
    std::uint64_t h1 = 0, h2 = 0;
    std::array<std::uint64_t, 2> block{};
    std::size_t at = 0;
    for (; bytes.size() - at >= sizeof(block); at += sizeof(block)) {
        std::memcpy(block.data(), &bytes[at], sizeof(block));
        h1 = (std::rotl(h1 ^ std::rotl(block[0] * c1, 31) * c2, 27) + h2) * 5 + 0x52dce729;
        h2 = (std::rotl(h2 ^ std::rotl(block[1] * c2, 33) * c1, 31) + h1) * 5 + 0x38495ab5;
    }
    block = {};
    if (at < bytes.size()) std::memcpy(block.data(), &bytes[at], bytes.size() - at);
    h1 ^= std::rotl(block[0] * c1, 31) * c2 ^ bytes.size();
    h2 ^= std::rotl(block[1] * c2, 33) * c1 ^ bytes.size();
    h1 += h2;
    h2 = avalanche(h2 + h1);
    h1 = avalanche(h1) + h2;
    return {h1, h2 + h1};
}

Sample Sample::of(const Array<std::string>& strings) {
    std::vector<char> characters;
    for (const std::string& text : strings) {
        characters.insert(characters.end(), text.begin(), std::ranges::find(text, '\0'));
        characters.push_back('\0');
    }
    return of(Array<char>(std::move(characters)));
}

OgawaWriter::OgawaWriter(const std::filesystem::path& path) : file_(path) {
    file_.write(std::string_view("Ogawa\0\0\1", root_offset));
    put(empty_group);
}

Ref OgawaWriter::add_blob(std::span<const std::byte> bytes) {
    if (bytes.empty()) return empty_blob;
    const Ref ref = file_.size() | blob_bit;
    put(std::uint64_t(bytes.size()));
    file_.write(bytes);
    return ref;
}

Ref OgawaWriter::add_sample(const Sample& sample) {
    constexpr std::size_t remembered = 250'000;
    if (sample.bytes.empty()) return empty_blob;
    if (recent_.size() >= remembered) {
        older_.swap(recent_);
        recent_.clear();
    }
    const auto [entry, is_new] = recent_.try_emplace(sample.key, file_.size() | blob_bit);
    if (!is_new) return entry->second;
    if (const auto old = older_.find(sample.key); old != older_.end()) return entry->second = old->second;
    put(std::uint64_t(key_size + sample.bytes.size()));
    put(sample.key);
    file_.write(sample.bytes);
    return entry->second;
}

Ref OgawaWriter::add_group(std::span<const Ref> children) {
    if (children.empty()) return empty_group;
    const Ref ref = file_.size();
    put(std::uint64_t(children.size()));
    file_.write(std::as_bytes(children));
    return ref;
}

void OgawaWriter::commit(Ref root) {
    file_.overwrite(root_offset, std::as_bytes(std::span(&root, 1)));
    file_.overwrite(finished_offset, std::array{std::byte{0xFF}});
    file_.commit();
}

}  // namespace welter::alembic
