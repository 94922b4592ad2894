#pragma once

#include "solvers/liquid/blocks.h"
#include "solvers/liquid/settings.h"

namespace welter::liquid {

/// What forces and other liquids do to a liquid during one step.
class Exposure {
public:
    /// All must outlive it.
    Exposure(const Surroundings& surroundings, const Settings& settings, const Frame& frame, double seconds)
        : surroundings_(surroundings), settings_(settings), frame_(frame), seconds_(seconds) {}

    /// For one block and one thread. It asks once for each cell.
    class Patch {
    public:
        Patch(const Exposure& exposure, BlockKey key) : exposure_(exposure), key_(key), cells_(block_cells) {}

        /// The change in the velocity of liquid that shows that much area for its volume. All are in cells.
        [[nodiscard]] Vec3f change(const Vec3f& place, const Vec3f& velocity, float area);

    private:
        const Exposure& exposure_;
        BlockKey key_;
        std::vector<std::optional<std::pair<Air, Wetness>>> cells_;
    };

private:
    const Surroundings& surroundings_;
    const Settings& settings_;
    Frame frame_;
    double seconds_;
};

}  // namespace welter::liquid
