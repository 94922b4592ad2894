#include "solvers/fracture/body.h"

#include <tbb/parallel_for.h>

#include <numeric>
#include <utility>

#include "solvers/soft/shape.h"

namespace welter::fracture {
namespace {

constexpr std::size_t slots = Element::most_corners;

/// The share of the shear modulus at which a bent cube of five tetrahedra holds the energy of theory.
double departure_share(double poisson) {
    return (2 * (1 + poisson) / (12 * (1 + poisson * poisson)) - 1.0 / 36) * 18 / 7;
}

template <class Stored>
void add_block(std::vector<Stored>& values, std::size_t entry, const Mat3d& block) {
    Stored* value = &values[9 * entry];
    for (const Vec3d& own : {block.x, block.y, block.z}) {
        *value++ += Stored(own.x);
        *value++ += Stored(own.y);
        *value++ += Stored(own.z);
    }
}

}  // namespace

Body::Body(const Rock& rock, const Settings& settings, const Indices& grains, const Indices& leaders,
           const std::vector<bool>& pins, Indices& numbers)
    : rock_(rock),
      numbers_(numbers),
      density_(settings.density),
      shear_(settings.young / (2 * (1 + settings.poisson))),
      bulk_(2 * shear_ * settings.poisson / (1 - 2 * settings.poisson)),
      departure_(shear_ * departure_share(settings.poisson)) {
    for (const std::uint32_t grain : grains) {
        for (const std::uint32_t member : rock.grains[grain].members) numbers[member] = none;
    }
    for (const std::uint32_t grain : grains) {
        for (const std::uint32_t member : rock.grains[grain].members) {
            std::uint32_t& number = numbers[leaders[member]];
            if (number == none && !pins[member]) {
                number = std::uint32_t(members.size());
                members.push_back(member);
                places.push_back(rock.place_of(member));
            }
            numbers[member] = number;
        }
        elements.insert(elements.end(), rock.grains[grain].elements.begin(), rock.grains[grain].elements.end());
    }
    sort_into_slabs(grains, numbers);
    masses.resize(members.size());
    first_uses_.resize(members.size() + 1);
    const auto for_corners = [&](const auto& visit) {
        for (std::size_t i = 0; i < elements.size(); ++i) {
            const Element& element = rock.elements[elements[i]];
            for (std::size_t k = 0; k < element.count; ++k) {
                if (const std::uint32_t node = numbers[element.corners[k]]; node != none)
                    visit(node, i * slots + k, element.shares[k]);
            }
        }
    };
    for_corners([&](std::uint32_t node, std::size_t /*use*/, double share) {
        masses[node] += settings.density * share;
        ++first_uses_[node];
    });
    std::partial_sum(first_uses_.begin(), first_uses_.end(), first_uses_.begin());
    uses_.resize(first_uses_.back());
    for_corners([&](std::uint32_t node, std::size_t use, double /*share*/) {
        uses_[--first_uses_[node]] = std::uint32_t(use);
    });
}

void Body::sort_into_slabs(const Indices& grains, Indices& numbers) {
    constexpr std::size_t slab_nodes = 3000;
    const auto count = std::uint32_t(2 * (members.size() / (2 * slab_nodes)));
    if (count == 0) return;
    const Vec3d size = soft::bounds_of(places).size();
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    Indices order(members.size()), slabs(members.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t node) { return places[node][axis]; });
    for (std::size_t rank = 0; rank < order.size(); ++rank)
        slabs[order[rank]] = std::uint32_t(rank * count / order.size());
    for (const std::uint32_t index : elements) {
        const auto corners = std::span(rock_.elements[index].corners).first(rock_.elements[index].count);
        std::uint32_t lowest = count;
        for (const std::uint32_t member : corners)
            lowest = numbers[member] == none ? lowest : std::min(lowest, slabs[numbers[member]]);
        for (const std::uint32_t member : corners) {
            if (numbers[member] != none && slabs[numbers[member]] > lowest) slabs[numbers[member]] = count;
        }
    }
    Indices next(count + 2);
    for (const std::uint32_t slab : slabs) ++next[slab + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    runs_.assign(next.begin(), next.end() - 1);
    const Indices unsorted = members;
    for (std::size_t node = 0; node < slabs.size(); ++node) {
        order[node] = next[slabs[node]]++;
        members[order[node]] = unsorted[node];
        places[order[node]] = rock_.place_of(unsorted[node]);
    }
    for (const std::uint32_t grain : grains) {
        for (const std::uint32_t member : rock_.grains[grain].members)
            numbers[member] = numbers[member] == none ? none : order[numbers[member]];
    }
}

Body::Strain Body::strain(const Vectors& shifts, bool may_turn) const {
    Strain strain{std::vector<Mat3d>(elements.size()), std::vector<Mat3d>(elements.size()), Vectors(members.size())};
    Vectors pulls(slots * elements.size());
    std::vector<double> energies(elements.size());
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, elements.size(), 256), [&](const auto& range) {
        for (std::size_t i = range.begin(); i < range.end(); ++i) {
            const Element& element = rock_.elements[elements[i]];
            std::array<Vec3d, slots> own;
            Mat3d gradient;
            for (std::size_t k = 0; k < element.count; ++k) {
                if (const std::uint32_t node = numbers_[element.corners[k]]; node != none) own[k] = shifts[node];
                gradient = gradient + outer(own[k], element.slopes[k]);
            }
            if (may_turn) gradient = transposed(strain.turns[i] = nearest_rotation(gradient)) * gradient;
            const Mat3d stretch = (gradient + transposed(gradient)) * 0.5 - Mat3d{};
            const Mat3d& stress = strain.stresses[i] = stretch * (2 * shear_) + Mat3d{} * (bulk_ * trace(stretch));
            const Mat3d pull = strain.turns[i] * stress * element.volume;
            energies[i] = trace(stress * stretch) * element.volume / 2;
            for (std::size_t a = 0; a < element.count; ++a) {
                Vec3d departure;
                for (std::size_t b = 0; b < element.count; ++b) departure += own[b] * element.departure[a][b];
                pulls[slots * i + a] = pull * element.slopes[a] + departure * departure_;
            }
        }
    });
    for (std::size_t node = 0; node < members.size(); ++node) {
        for (std::uint32_t use = first_uses_[node]; use < first_uses_[node + 1]; ++use)
            strain.forces[node] -= pulls[uses_[use]];
    }
    strain.energy = std::accumulate(energies.begin(), energies.end(), 0.0);
    return strain;
}

BlockRows Body::stiffness(std::span<const Mat3d> turns, double inertia, std::span<const Spring> springs) const {
    BlockRows matrix{.runs = runs_};
    Indices last_seen(members.size(), none);
    for (std::uint32_t node = 0; node < members.size(); ++node) {
        for (std::uint32_t use = first_uses_[node]; use < first_uses_[node + 1]; ++use) {
            const Element& element = rock_.elements[elements[uses_[use] / slots]];
            for (std::size_t k = 0; k < element.count; ++k) {
                const std::uint32_t other = numbers_[element.corners[k]];
                if (other != none && std::exchange(last_seen[other], node) != node) matrix.columns.push_back(other);
            }
        }
        matrix.starts.push_back(std::uint32_t(matrix.columns.size()));
    }
    if (inertia * density_ * squared(rock_.cell_size) > 1e-4 * (shear_ + bulk_)) matrix.values = std::vector<float>();
    const auto fill = [&](auto& values) {
        values.resize(9 * matrix.columns.size());
        const auto diagonal_of = [&](std::uint32_t row) {
            return std::size_t(std::find(matrix.columns.begin() + matrix.starts[row], matrix.columns.end(), row) -
                               matrix.columns.begin());
        };
        tbb::parallel_for(
            tbb::blocked_range<std::uint32_t>(0, std::uint32_t(members.size()), 128), [&](const auto& range) {
                std::vector<Mat3d> blocks;
                for (std::uint32_t node = range.begin(); node < range.end(); ++node) {
                    fill_row(std::span(matrix.columns)
                                 .subspan(matrix.starts[node], matrix.starts[node + 1] - matrix.starts[node]),
                             node, turns, blocks);
                    for (std::size_t i = 0; i < blocks.size(); ++i)
                        add_block(values, matrix.starts[node] + i, blocks[i]);
                    add_block(values, diagonal_of(node), Mat3d{} * (masses[node] * inertia));
                }
            });
        for (const auto& [node, direction, stiffness] : springs)
            add_block(values, diagonal_of(node), outer(direction, direction) * stiffness);
    };
    std::visit(fill, matrix.values);
    return matrix;
}

void Body::fill_row(std::span<std::uint32_t> columns, std::uint32_t node, std::span<const Mat3d> turns,
                    std::vector<Mat3d>& blocks) const {
    std::ranges::sort(columns);
    thread_local Indices scratch;
    Indices& entries = scratch;
    entries.resize(std::max(entries.size(), members.size()));
    for (std::uint32_t entry = 0; entry < columns.size(); ++entry) entries[columns[entry]] = entry;
    // The sums of each pair of slopes, of which the stiffness is then a blend.
    blocks.assign(columns.size(), zero_matrix);
    thread_local std::vector<double> departures;
    departures.assign(columns.size(), 0);
    double* const departure = departures.data();
    for (std::uint32_t use = first_uses_[node]; use < first_uses_[node + 1]; ++use) {
        const std::size_t index = uses_[use] / slots, corner = uses_[use] % slots;
        const Element& element = rock_.elements[elements[index]];
        const auto slope = [&](std::size_t k) {
            return turns.empty() ? element.slopes[k] : turns[index] * element.slopes[k];
        };
        const Vec3d own = slope(corner) * element.volume;
        for (std::size_t k = 0; k < element.count; ++k) {
            const std::uint32_t column = numbers_[element.corners[k]];
            if (column == none) continue;
            blocks[entries[column]] = blocks[entries[column]] + outer(own, slope(k));
            departure[entries[column]] += element.departure[corner][k];
        }
    }
    for (std::size_t i = 0; i < blocks.size(); ++i)
        blocks[i] = blocks[i] * bulk_ + transposed(blocks[i]) * shear_ +
                    Mat3d{} * (shear_ * trace(blocks[i]) + departure_ * departure[i]);
}

}  // namespace welter::fracture
