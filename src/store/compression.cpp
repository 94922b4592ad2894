#include "store/compression.h"

#include <zstd.h>

#include <algorithm>
#include <memory>

namespace welter {
namespace {

using Word = std::uint32_t;

/// Below level 1 zstd builds no code tables for literals. They nearly halve a long array, but on the many small chunks
/// of a crowd they save a few percent and take most of the time.
int zstd_level(std::size_t size) { return size < 65536 ? -4 : 1; }

Word word_at(const std::byte* bytes, std::size_t index) {
    Word word = 0;
    std::memcpy(&word, bytes + index * sizeof(Word), sizeof(Word));
    return word;
}

/// Each word less the one `lag` before it, with its sign in the lowest bit, as four planes of bytes. Numbers that
/// change slowly leave the upper planes nearly zero. Bytes after the last whole word stay as they are.
Bytes shuffled(std::span<const std::byte> bytes, std::size_t lag) {
    Bytes result(bytes.begin(), bytes.end());
    const std::size_t count = bytes.size() / sizeof(Word);
    const std::byte* words = bytes.data();
    std::byte* planes = result.data();
    for (std::size_t i = 0; i < count; ++i) {
        const Word step = word_at(words, i) - (i < lag ? 0 : word_at(words, i - lag));
        const Word folded = (step << 1) ^ (Word(0) - (step >> 31));
        planes[i] = std::byte(folded);
        planes[count + i] = std::byte(folded >> 8);
        planes[2 * count + i] = std::byte(folded >> 16);
        planes[3 * count + i] = std::byte(folded >> 24);
    }
    return result;
}

Bytes unshuffled(const Bytes& bytes, std::size_t lag) {
    Bytes result = bytes;
    const std::size_t count = bytes.size() / sizeof(Word);
    const std::byte* planes = bytes.data();
    std::byte* words = result.data();
    for (std::size_t i = 0; i < count; ++i) {
        const Word folded = Word(planes[i]) | Word(planes[count + i]) << 8 | Word(planes[2 * count + i]) << 16 |
                            Word(planes[3 * count + i]) << 24;
        const Word word = ((folded >> 1) ^ (Word(0) - (folded & 1))) + (i < lag ? 0 : word_at(words, i - lag));
        std::memcpy(words + i * sizeof(Word), &word, sizeof(Word));
    }
    return result;
}

}  // namespace

Bytes compressed(std::span<const std::byte> bytes, std::size_t stride) {
    thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    const auto lag = Word(stride / sizeof(Word));
    const Bytes planes = lag > 0 ? shuffled(bytes, lag) : Bytes{};
    if (lag > 0) bytes = planes;
    Bytes stored(sizeof(lag) + ZSTD_compressBound(bytes.size()));
    std::memcpy(stored.data(), &lag, sizeof(lag));
    const std::size_t size = ZSTD_compressCCtx(context.get(), &stored[sizeof(lag)], stored.size() - sizeof(lag),
                                               bytes.data(), bytes.size(), zstd_level(bytes.size()));
    if (ZSTD_isError(size) != 0)
        throw std::runtime_error(std::string("could not compress: ") + ZSTD_getErrorName(size));
    stored.resize(sizeof(lag) + size);
    stored.shrink_to_fit();
    return stored;
}

std::optional<Bytes> decompressed(std::span<const std::byte> stored, std::size_t size) {
    thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    if (stored.size() < sizeof(Word)) return std::nullopt;
    const Word lag = word_at(stored.data(), 0);
    stored = stored.subspan(sizeof(lag));
    // A block takes at least 4 bytes.
    if (size / ZSTD_BLOCKSIZE_MAX > stored.size() / 4) return std::nullopt;
    Bytes bytes(size);
    if (ZSTD_decompressDCtx(context.get(), bytes.data(), size, stored.data(), stored.size()) != size) {
        return std::nullopt;
    }
    if (lag > 0) return unshuffled(bytes, lag);
    return bytes;
}

}  // namespace welter
