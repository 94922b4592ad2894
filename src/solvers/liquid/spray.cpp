#include "solvers/liquid/spray.h"

#include "solvers/liquid/grid.h"

namespace welter::liquid {
namespace {

/// Air slows a drop of the usual size at this rate, and smaller ones faster. 1/s.
constexpr float air_drag = 0.3F;
/// What it shows to a wind, for its volume. 1/cells.
constexpr float drop_area = 8;
constexpr float drowning_level = 0.85F;

/// Drops of one block. Those that are gone get no size.
void fly_in_block(std::span<Drop> drops, const Grid& grid, const Scenery& scenery, const Step& step, float life) {
    const BlockKey key = drops[0].key;
    const int block = grid.blocks.find(key);
    const Barrier own(block == 0 ? scenery.panels(key) : std::vector<Panel>());
    const Barrier& barrier = grid.walls[block] ? grid.walls[block]->barrier : own;
    const Boundsf limits = scenery.limits(key);
    std::optional<Exposure::Patch> exposure;
    if (step.exposure != nullptr) exposure.emplace(*step.exposure, key);
    for (Drop& drop : drops) {
        const bool is_drowned = drop.age > 0 && grid.level.of(block)[index_of(Int3(drop.place))] > drowning_level;
        drop.velocity = (drop.velocity + step.kick) / (1 + air_drag / drop.size * step.seconds);
        if (exposure) drop.velocity += exposure->change(drop.place, drop.velocity, drop_area / drop.size);
        drop.age += step.seconds;
        Vec3f move = drop.velocity * step.seconds;
        move *= longest_move / std::max(longest_move, most_of(magnitude(four_of(move))));
        Vec3f to = drop.place + move;
        Barrier::Touches touches;
        const bool has_landed = !barrier.sweep(drop.place, to, wall_gap, touches) || touches.count > 0;
        if (is_drowned || has_landed || drop.age >= drop.life * life || !limits.contains(to)) drop.size = 0;
        drop.key = key_beside(key, cross_border(to));
        drop.place = to;
    }
}

}  // namespace

void fly(std::vector<Drop>& drops, const Grid& grid, const Scenery& scenery, const Step& step, float life) {
    std::ranges::sort(drops, {}, [](const Drop& drop) { return std::pair(drop.key, drop.id); });
    std::vector<std::span<Drop>> groups;
    for (auto first = drops.begin(); first != drops.end(); first += std::ssize(groups.back()))
        groups.emplace_back(first, std::ranges::upper_bound(first, drops.end(), first->key, {}, &Drop::key));
    tbb::parallel_for(std::size_t(0), groups.size(),
                      [&](std::size_t i) { fly_in_block(groups[i], grid, scenery, step, life); });
    std::erase_if(drops, [](const Drop& drop) { return drop.size == 0; });
}

}  // namespace welter::liquid
