#pragma once

#include <array>
#include <vector>

#include "bake/coding/writer.h"
#include "runtime/detail/entropy.h"

namespace welter::baking {

using List = std::vector<std::uint32_t>;

/// Writes what `wlt::read_list` reads. The reader must know the count.
void write_list(Writer& out, std::span<const std::uint32_t> values);

/// Gathers what `wlt::Levels` reads.
class LevelWriter {
public:
    void add(std::uint32_t level, std::uint32_t value) {
        levels_.push_back(std::uint8_t(level));
        values_.push_back(value);
    }
    void add_signed(std::uint32_t level, std::int32_t value) { add(level, wlt::folded(value)); }
    [[nodiscard]] std::size_t size() const { return values_.size(); }

    /// Levels get lists of their own only where that saves more than it costs.
    void write(Writer& out) const;

private:
    std::vector<std::uint8_t> levels_;
    List values_;
};

}  // namespace welter::baking
