#pragma once

#include <random>

#include "core/vec.h"

namespace welter::testing {

/// Seeded numbers that are the same with every standard library.
class Dice {
public:
    explicit Dice(std::uint32_t seed) : engine_(seed) {}
    double between(double low, double high) { return low + (high - low) * double(engine_()) / 4294967296.0; }
    Vec3d within(double reach) { return {between(-reach, reach), between(-reach, reach), between(-reach, reach)}; }

private:
    std::mt19937 engine_;
};

}  // namespace welter::testing
