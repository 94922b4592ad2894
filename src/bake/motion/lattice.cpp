#include "bake/motion/lattice.h"

#include <stdexcept>
#include <unordered_map>

namespace welter::baking {

Vectors Lattice::at_points(const Vectors& at_nodes) const {
    Vectors values(blends.size());
    for (std::size_t i = 0; i < blends.size(); ++i) {
        for (int k = 0; k < 4; ++k) values[i] += at_nodes[blends[i].nodes[k]] * blends[i].weights[k];
    }
    return values;
}

std::optional<Lattice> lattice_around(std::span<const wlt::Tetrahedron> points, std::uint32_t tiers, std::size_t most) {
    std::vector<std::byte> memory(wlt::NodeNumbers::room(most));
    wlt::Arena arena(memory.data(), memory.size());
    wlt::NodeNumbers numbers(std::uint32_t(most), arena);
    Lattice lattice;
    lattice.blends.resize(points.size());
    for (std::size_t i = 0; i < points.size() && numbers.ok(); ++i) {
        for (int k = 0; k < 4; ++k) {
            lattice.blends[i].nodes[k] = numbers.number(points[i].keys[k]);
            lattice.blends[i].weights[k] = float(points[i].weights[k]) / (1 << wlt::place_bits);
        }
    }
    lattice.nodes.starts.push_back(0);
    for (std::uint32_t tier = 1; tier <= tiers && numbers.ok(); ++tier) {
        lattice.nodes.starts.push_back(numbers.count());
        lattice.parents.resize(numbers.count());
        tier < tiers ? numbers.add_tier(lattice.parents.data()) : numbers.add_root(lattice.parents.data());
    }
    if (!numbers.ok()) return std::nullopt;
    lattice.nodes.keys.resize(numbers.count());
    for (std::uint32_t i = 0; i < numbers.count(); ++i) lattice.nodes.keys[i] = numbers.key(i);
    return lattice;
}

Lattice lattice_around(std::span<const Vec3d> points, std::uint32_t tiers, double cell) {
    const auto whole = [](double x) { return std::abs(x) < 1e18 ? std::int64_t(std::floor(x)) : 0; };
    std::vector<wlt::Tetrahedron> around;
    around.reserve(points.size());
    for (const Vec3d& point : points) {
        const Vec3d place = point * ((1 << wlt::place_bits) / cell);
        around.push_back(wlt::Tetrahedron::around(whole(place.x), whole(place.y), whole(place.z)));
    }
    for (std::size_t most = points.size() + 256; most < 1U << 28; most *= 2) {
        if (std::optional<Lattice> lattice = lattice_around(around, tiers, most)) return std::move(*lattice);
    }
    throw std::length_error("a frame has too many points to fit its motion");
}

Vectors look_up(const Nodes& nodes, const Vectors& values, const Lattice& other) {
    Vectors found(other.nodes.count(), values.back());
    for (std::uint32_t tier = nodes.tiers(); tier-- > 0;) {
        std::unordered_map<std::uint64_t, std::uint32_t> numbers(nodes.starts[tier + 1] - nodes.starts[tier]);
        for (std::uint32_t i = nodes.starts[tier]; i < nodes.starts[tier + 1]; ++i) numbers[nodes.keys[i]] = i;
        for (std::uint32_t i = other.nodes.starts[tier]; i < other.nodes.starts[tier + 1]; ++i) {
            const auto known = numbers.find(other.nodes.keys[i]);
            const auto [low, high] = other.parents[i];
            found[i] = known != numbers.end() ? values[known->second] : (found[low] + found[high]) * 0.5F;
        }
    }
    return other.at_points(found);
}

}  // namespace welter::baking
