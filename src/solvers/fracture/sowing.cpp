#include "solvers/fracture/sowing.h"

#include <tbb/parallel_for.h>

#include <numeric>

namespace welter::fracture {
namespace {

/// The room around a seed, in cells.
constexpr double least_room = 1.35, most_room = 2.2;

BoxTree tree_of_places(const auto& items, const auto& place_of) {
    std::vector<Boundsf> boxes;
    boxes.reserve(items.size());
    for (const auto& item : items)
        boxes.push_back(enclosing({std::invoke(place_of, item), std::invoke(place_of, item)}));
    BoxTree tree;
    tree.build(boxes);
    return tree;
}

Boundsf box_around(const Vec3d& place, double radius) { return enclosing(Boundsd{place, place}.grown(radius)); }

}  // namespace

Sowing::Sowing(const Bulk& bulk, const soft::Surface& seams, std::uint64_t seed)
    : grains(bulk.atoms.size(), none), bulk_(bulk) {
    sow(seams, seed);
    // Grains that lie together then come together in memory.
    std::ranges::sort(seeds, {}, &Seed::atom);
    tree_ = tree_of_places(seeds, &Seed::place);
    label();
}

void Sowing::sow(const soft::Surface& seams, std::uint64_t seed) {
    const std::vector<Bulk::Atom>& atoms = bulk_.atoms;
    Vectors places(atoms.size()), mirrors(atoms.size());
    std::vector<double> ranks(atoms.size());
    tbb::parallel_for(std::size_t(0), atoms.size(), [&](std::size_t i) {
        const double size = atoms[i].size;
        places[i] = atoms[i].center + chance_vector(seed, i, 0) * (0.38 * size * atoms[i].fill);
        ranks[i] = chance(seed, i, 3) + (atoms[i].fill < 0.3 ? 1 : 0);
        const soft::Hit hit =
            seams.triangles.empty() ? soft::Hit{} : seams.nearest(places[i], 1, 1.4 * size, 1.4 * size);
        if (!hit.is_interior || hit.distance < 0.3 * size) return;
        mirrors[i] = places[i] - hit.away * (2 * hit.distance);
        ranks[i] -= 2;
    });
    Indices order(atoms.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return ranks[i]; });
    const BoxTree tree = tree_of_places(places, std::identity());
    std::vector<bool> is_covered(atoms.size()), has_seed(atoms.size());
    const auto plant = [&](const Vec3d& place, std::uint32_t atom, double room) {
        seeds.push_back({place, atom});
        has_seed[atom] = true;
        tree.query(box_around(place, room), [&](std::uint32_t i) {
            if (atoms[i].island == atoms[atom].island && length(places[i] - place) < room) is_covered[i] = true;
        });
    };
    for (const std::uint32_t atom : order) {
        if (is_covered[atom] || has_seed[atom]) continue;
        const bool is_mirrored = ranks[atom] < 0;
        const double size = atoms[atom].size;
        const double room = size * (is_mirrored ? 1.7 : std::lerp(least_room, most_room, chance(seed, atom, 4)));
        plant(places[atom], atom, room);
        if (!is_mirrored) continue;
        std::pair twin{size, none};
        tree.query(box_around(mirrors[atom], 2 * size), [&](std::uint32_t i) {
            if (!has_seed[i] && atoms[i].island == atoms[atom].island)
                twin = std::min(twin, {length(atoms[i].center - mirrors[atom]), i});
        });
        if (twin.second != none) plant(mirrors[atom], twin.second, room);
    }
}

void Sowing::label() {
    Indices wanted(grains.size()), front;
    tbb::parallel_for(std::size_t(0), grains.size(),
                      [&](std::size_t i) { wanted[i] = nearest(bulk_.atoms[i].center, bulk_.atoms[i].island); });
    for (std::uint32_t grain = 0; grain < seeds.size(); ++grain) {
        grains[seeds[grain].atom] = grain;
        front.push_back(seeds[grain].atom);
    }
    // What cannot be reached from its nearest seed goes with whatever it adjoins.
    for (const bool is_choosy : {true, false}) {
        for (std::size_t i = 0; i < front.size(); ++i) {
            for (const std::uint32_t next : bulk_.atoms[front[i]].neighbours) {
                if (grains[next] != none || (is_choosy && wanted[next] != grains[front[i]])) continue;
                grains[next] = grains[front[i]];
                front.push_back(next);
            }
        }
    }
}

Indices Sowing::near(const Vec3d& place, std::uint32_t island, double radius) const {
    std::vector<std::pair<double, std::uint32_t>> found;
    tree_.query(box_around(place, radius), [&](std::uint32_t i) {
        const double distance = length(seeds[i].place - place);
        if (distance <= radius && bulk_.atoms[seeds[i].atom].island == island) found.emplace_back(distance, i);
    });
    std::ranges::sort(found);
    Indices near_seeds(found.size());
    std::ranges::transform(found, near_seeds.begin(), [](const auto& each) { return each.second; });
    return near_seeds;
}

std::uint32_t Sowing::nearest(const Vec3d& place, std::uint32_t island) const {
    for (double radius = 2 * bulk_.cell_size;; radius *= 2) {
        if (const Indices found = near(place, island, radius); !found.empty()) return found.front();
    }
}

}  // namespace welter::fracture
