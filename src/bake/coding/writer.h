#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "core/bytes.h"
#include "runtime/detail/bits.h"

namespace welter::baking {

/// Writes what `wlt::Reader` reads.
class Writer : public ByteWriter {
public:
    void number(std::uint64_t value) {
        for (; value > 127; value >>= 7) put(std::uint8_t(value | 128));
        put(std::uint8_t(value));
    }
    void signed_number(std::int32_t value) { number(wlt::folded(value)); }
    void add(const Bytes& more) { append(std::span(more)); }

    [[nodiscard]] std::size_t size() const { return bytes().size(); }
    /// The bytes written since this was last asked.
    [[nodiscard]] std::size_t lap() { return size() - std::exchange(lap_start_, size()); }

private:
    std::size_t lap_start_ = 0;
};

}  // namespace welter::baking
