#pragma once

#include "bits.h"

namespace wlt {

/// Bytes that may be read after the end of whatever a Reader is given, so that bits can be fetched by the word.
inline constexpr size_t padding = 48;

/// Reads a chunk. Once anything is amiss it gives zeros and is no longer `ok`.
class Reader {
public:
    Reader(const uint8_t* bytes, size_t size) : next_(bytes), left_(size) {}

    [[nodiscard]] bool ok() const { return ok_; }
    [[nodiscard]] const uint8_t* next() const { return next_; }
    [[nodiscard]] size_t left() const { return left_; }

    /// Returns `ok`.
    bool require(bool condition) {
        ok_ = ok_ && condition;
        if (!ok_) left_ = 0;
        return ok_;
    }
    bool skip(uint64_t bytes) {
        if (!require(bytes <= left_)) return false;
        next_ += bytes;
        left_ -= size_t(bytes);
        return true;
    }
    template <class T>
    T plain() {
        return skip(sizeof(T)) ? load_as<T>(next_ - sizeof(T)) : T();
    }
    /// A float or a double that must be finite.
    template <class T>
    T finite() {
        const T value = plain<T>();
        return require(value >= T(-1e37) && value <= T(1e37)) ? value : T();
    }
    /// Seven bits to a byte, lowest first; the high bit says that more follow.
    uint64_t number() {
        uint64_t value = 0;
        for (int shift = 0; require(shift < 64); shift += 7) {
            const auto byte = plain<uint8_t>();
            value |= uint64_t(byte & 127) << shift;
            if (byte < 128) return value;
        }
        return 0;
    }
    /// A number that must not be over `most`.
    uint32_t count(uint32_t most) {
        const uint64_t value = number();
        return require(value <= most) ? uint32_t(value) : 0;
    }
    int32_t signed_number() { return unfolded(count(UINT32_MAX)); }

private:
    const uint8_t* next_;
    size_t left_;
    bool ok_ = true;
};

}  // namespace wlt
