#pragma once

#include "core/disjoint_sets.h"
#include "solvers/rigid/neighbourhood.h"

namespace welter {

/// A simulated assembly's place in the order of solving.
struct Member {
    std::uint32_t assembly = 0;
    /// A rough count of the constraints that it brings.
    std::uint32_t cost = 0;
    std::uint64_t key = 0;
};

/// Whole islands, which touch nothing outside and can be solved on their own.
struct Group {
    /// Tile by tile, and in a tile by key.
    std::span<const Member> members;
    std::size_t cost = 0;
};

/// Sorts simulated assemblies into groups. How they are grouped changes the speed of a step, and never its result.
///
/// That is because the order of constraints is fixed without reference to groups: first the contacts between
/// assemblies in different tiles of a grid that is fixed in the world, by key; then all else, by key. Tiles share no
/// body in the second part, so threads can share out one great pile tile by tile.
class Islands {
public:
    /// The cost of a batch whose constraints about fill the cache of one core.
    static constexpr std::size_t batch_cost = 3000;

    /// Call it once all contacts are found.
    const std::vector<Group>& find(const Neighbourhood& world);

    [[nodiscard]] std::uint64_t tile_of(std::uint32_t assembly) const { return tiles_[assembly]; }

private:
    DisjointSets sets_;
    std::vector<std::uint64_t> tiles_;
    std::vector<std::uint32_t> starts_;
    std::vector<Member> members_;
    std::vector<Group> groups_;
};

}  // namespace welter
