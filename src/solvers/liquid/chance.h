#pragma once

#include <bit>
#include <cstdint>

#include "core/vec.h"

namespace welter::liquid {

/// Random numbers that follow from what they are for, and not from the order in which they are asked for.
class Chance {
public:
    explicit Chance(std::uint64_t seed) : state_(seed) {}

    [[nodiscard]] Chance with(std::uint64_t more) const { return Chance(Chance(state_ ^ more).bits()); }
    [[nodiscard]] Chance at(const Vec3f& place) const {
        const auto word = [](float value) { return std::uint64_t(std::bit_cast<std::uint32_t>(value)); };
        return with(word(place.x) << 32 ^ word(place.y) << 16 ^ word(place.z));
    }

    /// From 0 up to 1.
    [[nodiscard]] float share() { return float(bits() >> 40) * 0x1p-24F; }
    /// In the cube from -1 to 1.
    [[nodiscard]] Vec3f vector() {
        const std::uint64_t all = bits();
        const auto part = [&](int shift) { return float(all >> shift & 0x1FFFFF) * 0x1p-20F - 1; };
        return {part(1), part(22), part(43)};
    }

private:
    /// SplitMix64.
    std::uint64_t bits() {
        std::uint64_t word = state_ += 0x9E3779B97F4A7C15;
        word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9;
        word = (word ^ word >> 27) * 0x94D049BB133111EB;
        return word ^ word >> 31;
    }

    std::uint64_t state_;
};

}  // namespace welter::liquid
