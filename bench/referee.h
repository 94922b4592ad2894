#pragma once

#include "engine.h"
#include "geometry/box_tree.h"

namespace welter::bench {

/// Lengths that should stay under a bound.
class Tally {
public:
    explicit Tally(float bound) : bound_(bound) {}

    void add(float length);
    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] std::size_t over() const { return over_; }
    [[nodiscard]] bool passes() const { return over_ * 1000 <= count_; }
    /// What 99.9% stay under, to a tenth of a millimetre.
    [[nodiscard]] double nearly_worst() const;

private:
    float bound_;
    std::size_t count_ = 0;
    std::size_t over_ = 0;
    std::vector<std::size_t> histogram_ = std::vector<std::size_t>(10000);
};

/// Measures every engine in one way, from the poses of its bodies alone.
class Referee {
public:
    explicit Referee(const Stage& stage);

    /// Adds the gap of every joint, and the depth of every overlap between two bodies or a body and the ground.
    void measure(std::span<const Rigidd> poses);

    Tally gaps{0.005F};
    Tally depths{0.01F};

private:
    const Stage& stage_;
    BoxTree ground_;
    BoxTree bodies_;
};

}  // namespace welter::bench
