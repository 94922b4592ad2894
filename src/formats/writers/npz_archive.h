#pragma once

#include <vector>

#include "core/bytes.h"
#include "core/files.h"

namespace welter::writers {

/// The content of a .npy file.
using NpyFile = std::string;
/// Sizes along each axis; none for a lone value.
using NpyShape = std::vector<std::size_t>;

/// `type` is NumPy's code, such as "<f4".
[[nodiscard]] NpyFile npy_file(std::string_view type, const NpyShape& shape, std::span<const std::byte> values);
/// Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] NpyFile npy_file(std::span<const std::string> texts, const NpyShape& shape);

template <class T>
    requires std::is_arithmetic_v<T>
[[nodiscard]] NpyFile npy_file(std::span<const T> values, const NpyShape& shape) {
    const char kind = std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 'i' : 'u';
    return npy_file(std::string{'<', kind, char('0' + sizeof(T))}, shape, std::as_bytes(values));
}

/// Of one axis.
template <class Range>
[[nodiscard]] NpyFile npy_list(const Range& values) {
    return npy_file(std::span(values), {values.size()});
}

/// A zip file of arrays, of any size, which are written as they come and not compressed.
class NpzArchive {
public:
    explicit NpzArchive(const std::filesystem::path& path) : path_(path), file_(path) {}

    /// `name` is NumPy's key.
    void add(const std::string& name, const NpyFile& array);
    void commit();

private:
    std::filesystem::path path_;
    AtomicFile file_;
    ByteWriter directory_;
    std::uint64_t count_ = 0;
};

}  // namespace welter::writers
