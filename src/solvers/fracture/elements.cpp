#include "solvers/fracture/elements.h"

#include <tbb/parallel_for.h>

#include <numeric>

namespace welter::fracture {
namespace {

/// Tetrahedra of one grain, each next to an earlier one.
std::vector<Indices> patches_of(const Bulk& bulk, const Sowing& sowing) {
    std::vector<Indices> patches;
    std::vector<bool> is_taken(bulk.corners.size());
    for (std::uint32_t first = 0; first < bulk.corners.size(); first += bulk.atom_size) {
        if (is_taken[first]) continue;
        Indices& patch = patches.emplace_back(bulk.atom_size);
        std::iota(patch.begin(), patch.end(), first);
        is_taken[first] = true;
        // Each adds a corner at most, to the four of the first.
        constexpr std::size_t most = Element::most_corners - 3;
        for (std::size_t face = 0; face < 4 * patch.size() && patch.size() < most; ++face) {
            const std::uint32_t twin = bulk.twins[4 * patch[face / 4] + face % 4], next = twin / 4;
            if (twin == no_twin || is_taken[next] || sowing.grains[next] != sowing.grains[first]) continue;
            is_taken[next] = true;
            patch.push_back(next);
        }
    }
    return patches;
}

Element element_of(const Indices& patch, std::uint32_t grain, const Bulk& bulk, const Junctions& nodes) {
    Element element{.grain = grain};
    std::vector<std::array<Vec3d, Element::most_corners>> slopes(patch.size());
    for (std::size_t i = 0; i < patch.size(); ++i) {
        const Tetrahedron& corners = bulk.corners[patch[i]];
        const auto side = [&](int k) { return bulk.nodes[corners[k]] - bulk.nodes[corners[0]]; };
        const Mat3d rows = transposed(inverse(Mat3d{side(1), side(2), side(3)}));
        const double volume = bulk.volumes[patch[i]];
        for (int k = 0; k < 4; ++k) {
            const std::uint32_t member = nodes.find(corners[k], grain);
            const auto slot =
                std::size_t(std::find(element.corners.begin(), element.corners.begin() + element.count, member) -
                            element.corners.begin());
            if (slot == element.count) element.corners.at(element.count++) = member;
            slopes[i][slot] = k > 0 ? rows[k - 1] : -(rows.x + rows.y + rows.z);
            element.slopes[slot] += slopes[i][slot] * volume;
            element.shares[slot] += volume / 4;
            element.center += bulk.nodes[corners[k]] * (volume / 4);
        }
        element.volume += volume;
    }
    element.center = element.center / element.volume;
    for (Vec3d& slope : element.slopes) slope = slope / element.volume;
    for (std::size_t i = 0; i < patch.size(); ++i) {
        for (std::size_t a = 0; a < element.count; ++a) {
            for (std::size_t b = 0; b < element.count; ++b)
                element.departure[a][b] +=
                    bulk.volumes[patch[i]] * dot(slopes[i][a] - element.slopes[a], slopes[i][b] - element.slopes[b]);
        }
    }
    return element;
}

}  // namespace

Element::Weights Element::weights_at(const Vec3d& place) const {
    Weights weights{};
    for (std::size_t k = 0; k < count; ++k) weights[k] = shares[k] / volume + dot(slopes[k], place - center);
    return weights;
}

Element::Weights Element::shares_at(const Vec3d& place) const {
    Weights weights = weights_at(place);
    double total = 0;
    for (double& weight : weights) total += weight = std::max(weight, 0.0);
    for (double& weight : weights) weight /= total;
    return weights;
}

void make_elements(Rock& rock, const Bulk& bulk, const Sowing& sowing) {
    const std::vector<Indices> patches = patches_of(bulk, sowing);
    const auto atom_of = [&](std::size_t element) { return patches[element][0] / bulk.atom_size; };
    rock.elements.resize(patches.size());
    tbb::parallel_for(std::size_t(0), patches.size(), [&](std::size_t i) {
        rock.elements[i] = element_of(patches[i], sowing.grains[atom_of(i)], bulk, rock.nodes);
    });
    for (std::uint32_t i = 0; i < patches.size(); ++i) rock.grains[rock.elements[i].grain].elements.push_back(i);
    for (const Grain& grain : rock.grains) {
        double fullest = 0;
        for (const std::uint32_t i : grain.elements) fullest = std::max(fullest, bulk.atoms[atom_of(i)].fill);
        for (const std::uint32_t i : grain.elements)
            rock.elements[i].is_telling = bulk.atoms[atom_of(i)].fill > std::max(0.4 * fullest, 0.05);
    }
}

}  // namespace welter::fracture
