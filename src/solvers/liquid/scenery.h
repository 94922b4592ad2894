#pragma once

#include <memory>

#include "solvers/liquid/settings.h"
#include "solvers/liquid/walls.h"

namespace welter::liquid {

using WallsPtr = std::shared_ptr<const Walls>;

/// Liquid outside this has left for good. Cells.
[[nodiscard]] Boundsd limits_of(const Settings& settings, const Frame& frame);

/// A liquid's colliders and bounds, block by block.
class Scenery {
public:
    Scenery(const Settings& settings, const Frame& frame);

    /// Makes the queries answer for the time from `start` to `end` seconds.
    void set_step(double start, double end);
    /// With no bounds, lowers the limits for emitters and colliders that have gone down by a time.
    void make_room(const Boundsd& emitters, double time);
    /// All that the liquid of a block could reach. Safe on many threads.
    [[nodiscard]] std::vector<Panel> panels(BlockKey key) const;
    /// For each block, or null if nothing is near. It remembers them until the next call, in case they stay as they
    /// are.
    [[nodiscard]] std::vector<WallsPtr> walls(const Blocks& blocks);
    /// The farthest that anything near some blocks goes. Cells.
    [[nodiscard]] float farthest_move(std::span<const BlockKey> keys) const;
    /// As `limits_of`, and the same in a block's space.
    [[nodiscard]] const Boundsd& limits() const { return limits_; }
    [[nodiscard]] Boundsf limits(BlockKey key) const;

private:
    void gather(BlockKey key, std::vector<Triangle>& found) const;

    const Settings& settings_;
    Frame frame_;
    Collider collider_;
    Boundsd limits_;
    double first_floor_;
    Blocks known_blocks_;
    std::vector<WallsPtr> known_;
};

}  // namespace welter::liquid
