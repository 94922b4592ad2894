#include "solvers/fracture/direction.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include "core/error.h"

namespace welter::fracture {
namespace {

/// A foot this near to the surface stands on it. Metres.
constexpr double treading_distance = 0.2;

}  // namespace

Direction::Direction(const Rock& rock, const Settings& settings, Reporter& reporter)
    : rock_(rock), settings_(settings) {
    pin();
    paint_strength(reporter);
    for (std::size_t i = 0; i < settings.loads.size(); ++i) spread_load(i, reporter);
    std::vector<Boundsf> boxes(rock.elements.size());
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        for (std::size_t k = 0; k < rock.elements[i].count; ++k)
            boxes[i].add(Vec3f(rock.place_of(rock.elements[i].corners[k])));
    }
    elements_.build(boxes);
}

std::vector<double> Direction::weights(const soft::Area& area, const Vectors& places, double slack) const {
    if (!area.region) {
        std::vector<double> painted = rock_.rind.painted(area.attribute, places);
        for (double& value : painted) value = std::clamp(value, 0.0, 1.0);
        return painted;
    }
    std::vector<double> found(places.size());
    const double time = settings_.rate.time_of(settings_.first_frame), reach = slack * rock_.cell_size;
    tbb::parallel_for(std::size_t(0), places.size(), [&](std::size_t i) {
        // The middle of a cube, its faces and its corners.
        for (int probe = 0; probe < (slack > 0 ? 15 : 1) && found[i] < 1; ++probe) {
            Vec3d offset;
            if (probe > 0 && probe < 7) offset[probe % 3] = probe < 4 ? reach : -reach;
            for (int axis = 0; axis < 3 && probe >= 7; ++axis) offset[axis] = (probe >> axis & 1) != 0 ? reach : -reach;
            found[i] = std::max(found[i], area.region->weight(rock_.rind.center + places[i] + offset, time));
        }
    });
    return found;
}

void Direction::pin() {
    pins.resize(rock_.nodes.members.size());
    pinned_grains.resize(rock_.grains.size());
    for (const soft::Area& area : settings_.pin) {
        // The edge of a pin goes to the nearest nodes of our own lattice.
        const std::vector<double> held = weights(area, rock_.places, rock_.is_meshed ? 1e-3 : 0.49);
        for (std::size_t i = 0; i < pins.size(); ++i) {
            const auto [place, grain] = rock_.nodes.members[i];
            if (held[place] >= 0.5) pinned_grains[grain] = pins[i] = true;
        }
    }
    if (!settings_.pin.empty() && std::ranges::count(pins, true) == 0)
        throw InputError(
            {}, fmt::format(
                    "the pin holds nothing of {}; move it into the solid, and make it at least a cell ({:.2g} m) thick",
                    rock_.rind.name, rock_.cell_size));
}

void Direction::paint_strength(Reporter& reporter) {
    for (std::size_t i = 0; i < rock_.grains.size(); ++i) {
        // Half of it is shared with the grains about, so that there are weak patches as well as weak spots.
        const Vec3d patch = rock_.grains[i].seed / (6 * rock_.cell_size);
        const auto number =
            std::int64_t(dot(Vec3d{std::floor(patch.x), std::floor(patch.y), std::floor(patch.z)}, Vec3d{1, 1e4, 1e8}));
        luck.push_back(1 + settings_.variation *
                               (chance(rock_.seed, i, 10) + chance(rock_.seed, std::uint64_t(number), 11) - 1));
    }
    const soft::Amount& amount = settings_.strength;
    Vectors centers;
    for (const Element& element : rock_.elements) {
        centers.push_back(element.center);
        strengths.push_back(luck[element.grain]);
    }
    if (!amount.attribute.empty())
        std::ranges::transform(strengths, rock_.rind.painted(amount.attribute, centers), strengths.begin(),
                               std::multiplies());
    if (!amount.area) return;
    const std::vector<double> within = weights(*amount.area, centers, 0);
    for (std::size_t i = 0; i < within.size(); ++i)
        strengths[i] *= amount.outside + (amount.inside - amount.outside) * within[i];
    if (std::ranges::max(within) == 0)
        reporter.warn(
            fmt::format("the region of its strength holds no cell of {}; move it into the solid, and make it at least "
                        "{:.2g} m thick",
                        rock_.rind.name, rock_.cell_size));
}

void Direction::spread_load(std::size_t index, Reporter& reporter) {
    std::vector<double> shares(rock_.nodes.members.size());
    double total = 0;
    // A region that passes between the nodes gets the nearest.
    for (const double slack : {1e-3, 0.25, 0.5}) {
        const std::vector<double> within = weights(settings_.loads[index].area, rock_.places, slack);
        for (const Element& element : rock_.elements) {
            for (std::size_t k = 0; k < element.count; ++k) {
                // Every corner of a cell takes the same, as they would of a weight on its face.
                const double share =
                    element.volume / element.count * within[rock_.nodes.members[element.corners[k]].place];
                shares[element.corners[k]] += share;
                total += share;
            }
        }
        if (total > 0) break;
    }
    auto& own = shares_.emplace_back();
    for (std::uint32_t member = 0; member < shares.size(); ++member) {
        if (shares[member] > 0) own.emplace_back(member, shares[member] / total);
    }
    if (own.empty())
        reporter.warn(fmt::format(
            "a load's region holds nothing of {}, so it weighs on nothing; move it into the solid", rock_.rind.name));
}

std::uint32_t Direction::element_under(const Vec3d& place) const {
    std::pair best{infinity, none};
    elements_.query(enclosing(Boundsd{place, place}.grown(treading_distance)), [&](std::uint32_t i) {
        const Element& element = rock_.elements[i];
        best = std::min(best, {length_squared(element.center - place) * (element.is_telling ? 1 : 4), i});
    });
    return best.second != none && rock_.rind.nearest(place).distance < treading_distance ? best.second : none;
}

std::vector<double> Direction::burdens(double frame, std::span<const Tread> treads) const {
    if (treads.empty() && shares_.empty()) return {};
    std::vector<double> masses(rock_.nodes.members.size());
    for (std::size_t i = 0; i < shares_.size(); ++i) {
        const double mass = settings_.loads[i].mass.at(frame);
        for (const auto& [member, share] : shares_[i]) masses[member] += mass * share;
    }
    Indices under(treads.size());
    tbb::parallel_for(std::size_t(0), treads.size(),
                      [&](std::size_t i) { under[i] = element_under(treads[i].place - rock_.rind.center); });
    for (std::size_t i = 0; i < treads.size(); ++i) {
        if (under[i] == none) continue;
        const Element& element = rock_.elements[under[i]];
        const Element::Weights shares = element.shares_at(treads[i].place - rock_.rind.center);
        for (std::size_t k = 0; k < element.count; ++k) masses[element.corners[k]] += treads[i].mass * shares[k];
    }
    return masses;
}

}  // namespace welter::fracture
