#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "core/error.h"

namespace welter {

static_assert(std::endian::native == std::endian::little, "stored data is little-endian");

using Bytes = std::vector<std::byte>;

/// Lays values end to end. A struct must have no padding, or equal values could give different bytes.
class ByteWriter {
public:
    template <class T>
    void put(const T& value) {
        append(std::span(&value, 1));
    }
    /// A count, then the elements of a vector, span or string.
    template <class Range>
    void put_list(const Range& values) {
        put(std::uint64_t(values.size()));
        append(std::span(values));
    }
    template <class T>
    void append(std::span<T> values) {
        static_assert(std::is_trivially_copyable_v<T>);
        const std::size_t end = bytes_.size();
        bytes_.resize(end + values.size_bytes());
        if (!values.empty()) std::memcpy(&bytes_[end], values.data(), values.size_bytes());
    }

    [[nodiscard]] const Bytes& bytes() const { return bytes_; }
    [[nodiscard]] Bytes take() { return std::move(bytes_); }

private:
    Bytes bytes_;
};

/// Reads what a ByteWriter wrote, and throws InputError at `place` where the bytes run out.
class ByteReader {
public:
    ByteReader(std::span<const std::byte> bytes, Place place) : rest_(bytes), place_(std::move(place)) {}

    template <class T>
    [[nodiscard]] T get() {
        static_assert(std::is_trivially_copyable_v<T>);
        // Not every byte is a valid bool.
        std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T> value;
        std::memcpy(static_cast<void*>(&value), take(1, sizeof(value)).data(), sizeof(value));
        return value;
    }
    template <class T>
    [[nodiscard]] std::vector<T> get_list() {
        static_assert(std::is_trivially_copyable_v<T>);
        const std::span<const std::byte> bytes = take(get<std::uint64_t>(), sizeof(T));
        std::vector<T> values(bytes.size() / sizeof(T));
        if (!bytes.empty()) std::memcpy(static_cast<void*>(values.data()), bytes.data(), bytes.size());
        return values;
    }
    [[nodiscard]] std::string get_string() {
        const std::span<const std::byte> bytes = take(get<std::uint64_t>(), 1);
        return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    }
    /// The next `count` elements of `size` bytes each.
    [[nodiscard]] std::span<const std::byte> take(std::uint64_t count, std::size_t size) {
        if (count > rest_.size() / size) throw InputError(place_, "is cut short or damaged; make it again");
        const std::span<const std::byte> taken = rest_.first(count * size);
        rest_ = rest_.subspan(taken.size());
        return taken;
    }
    [[nodiscard]] std::size_t remaining() const { return rest_.size(); }

private:
    std::span<const std::byte> rest_;
    Place place_;
};

}  // namespace welter
