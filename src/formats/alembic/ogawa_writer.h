#pragma once

#include <unordered_map>

#include "core/files.h"
#include "core/hash.h"
#include "formats/alembic/layout.h"

namespace welter::alembic {

/// MurmurHash3_x64_128 with seed 0, which programs compare to see whether a sample changed. `high` is its first half.
[[nodiscard]] Hash sample_key(std::span<const std::byte> bytes);

/// The bytes of one sample, ready to store. The default is an empty array.
struct Sample {
    Hash key;
    std::span<const std::byte> bytes;
    /// Keeps `bytes` alive.
    std::shared_ptr<const void> owner;

    template <class T>
    static Sample of(Array<T> values) {
        const std::span<const std::byte> bytes = std::as_bytes(std::span(values.data(), values.size()));
        return {sample_key(bytes), bytes, std::make_shared<Array<T>>(std::move(values))};
    }
    static Sample of(const Array<std::string>& strings);
};

/// Writes the container in one pass, on one thread: each group after its children.
class OgawaWriter {
public:
    explicit OgawaWriter(const std::filesystem::path& path);

    [[nodiscard]] Ref add_blob(std::span<const std::byte> bytes);
    /// Refers to an equal sample instead, if one is among the last quarter of a million that were added.
    [[nodiscard]] Ref add_sample(const Sample& sample);
    [[nodiscard]] Ref add_group(std::span<const Ref> children);
    /// Marks the file as finished and gives it its name.
    void commit(Ref root);

private:
    struct KeyHasher {
        std::size_t operator()(const Hash& key) const noexcept { return key.low; }
    };
    using Known = std::unordered_map<Hash, Ref, KeyHasher>;

    template <class T>
    void put(const T& value) {
        file_.write(std::as_bytes(std::span(&value, 1)));
    }

    AtomicFile file_;
    Known recent_;
    Known older_;
};

}  // namespace welter::alembic
