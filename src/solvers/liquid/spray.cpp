#include "solvers/liquid/spray.h"

#include "solvers/liquid/grid.h"

namespace welter::liquid {
namespace {

/// Air slows a drop of the usual size at this rate, and smaller ones faster. 1/s.
constexpr float air_drag = 0.3F;
/// What it shows to a wind, for its volume. 1/cells.
constexpr float drop_area = 8;
constexpr int most_hops = 32;
constexpr float drowning_level = 0.85F;

/// Moves drops of one block as far as they safely can go, and takes the seconds from `unflown`. Those that are gone get
/// no size.
void fly_in_block(std::span<Drop> drops, const Grid& grid, const Scenery& scenery, const Step& step, float life) {
    if (std::ranges::none_of(drops, &Drop::unflown)) return;
    const BlockKey key = drops[0].key;
    const int block = grid.blocks.find(key);
    const Barrier own(block == 0 ? scenery.panels(key) : std::vector<Panel>());
    const Barrier& barrier = grid.walls[block] ? grid.walls[block]->barrier : own;
    const Boundsf limits = scenery.limits(key);
    std::optional<Exposure::Patch> exposure;
    if (step.exposure != nullptr) exposure.emplace(*step.exposure, key);
    for (Drop& drop : drops) {
        if (drop.unflown == 0) continue;
        const bool is_drowned = drop.age > 0 && grid.level.of(block)[index_of(Int3(drop.place))] > drowning_level;
        if (drop.unflown == step.seconds) {
            drop.velocity = (drop.velocity + step.kick) / (1 + air_drag / drop.size * step.seconds);
            if (exposure) drop.velocity += exposure->change(drop.place, drop.velocity, drop_area / drop.size);
            drop.age += step.seconds;
        }
        const float seconds = std::min(drop.unflown, longest_move / most_of(magnitude(four_of(drop.velocity))));
        drop.unflown -= seconds;
        Vec3f to = drop.place + drop.velocity * seconds;
        Barrier::Touches touches;
        const bool has_landed = !barrier.sweep(drop.place, to, wall_gap, touches) || touches.count > 0;
        if (is_drowned || has_landed || drop.age >= drop.life * life || !limits.contains(to)) drop.size = 0;
        drop.key = key_beside(key, cross_border(to));
        drop.place = to;
    }
}

}  // namespace

void fly(std::vector<Drop>& drops, const Grid& grid, const Scenery& scenery, const Step& step, float life) {
    for (Drop& drop : drops) drop.unflown = step.seconds;
    // Steps follow the liquid alone, so a drop that is faster takes several hops.
    for (int hop = 0; hop < most_hops && std::ranges::any_of(drops, &Drop::unflown); ++hop) {
        std::ranges::sort(drops, {}, [](const Drop& drop) { return std::pair(drop.key, drop.id); });
        std::vector<std::span<Drop>> groups;
        for (auto first = drops.begin(); first != drops.end(); first += std::ssize(groups.back()))
            groups.emplace_back(first, std::ranges::upper_bound(first, drops.end(), first->key, {}, &Drop::key));
        tbb::parallel_for(std::size_t(0), groups.size(),
                          [&](std::size_t i) { fly_in_block(groups[i], grid, scenery, step, life); });
        std::erase_if(drops, [](const Drop& drop) { return drop.size == 0; });
    }
}

}  // namespace welter::liquid
