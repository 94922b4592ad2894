#include "bake/motion/field.h"
#include "bake/motion/motion.h"
#include "bake/motion/node_coding.h"

namespace welter::baking {
namespace {

/// What a tiny frame may spend whatever its size, so that it moves at all.
constexpr double least_motion_bytes = 48;

/// What is to be stored for each point: how far its velocity and its acceleration take it in `reach` seconds.
struct Travel {
    double reach = 1;
    std::array<Vectors, 2> moves;
    double rms = 0;
    double largest = 0;
};

Travel travel_of(const MotionField& field, std::span<const wlt::Int4> grid, double step) {
    std::vector<Vec3d> places(grid.size());
    std::ranges::transform(grid, places.begin(),
                           [&](wlt::Int4 point) { return Vec3d(point[0], point[1], point[2]) * step; });
    const Lattice lattice = lattice_around(places, field.nodes.tiers(), field.cell);
    Travel travel{
        field.reach,
        {look_up(field.nodes, field.velocities, lattice), look_up(field.nodes, field.accelerations, lattice)}};
    Errors sizes;
    for (const int order : {0, 1}) {
        for (Vec3f& move : travel.moves[order]) {
            move *= float(order == 0 ? field.reach : squared(field.reach) / 2);
            if (!is_finite(move)) move = {};
            sizes.add(length(Vec3d(move)));
        }
    }
    travel.rms = sizes.rms();
    travel.largest = sizes.largest;
    return travel;
}

/// With as many tiers as help and fit; none if the points need too many nodes.
std::optional<Lattice> stored_lattice(std::span<const wlt::Int4> grid, std::uint32_t scale) {
    std::vector<wlt::Tetrahedron> around(grid.size());
    std::ranges::transform(grid, around.begin(), [&](wlt::Int4 point) { return wlt::tetrahedron_of(point, scale); });
    const std::uint32_t most = wlt::most_nodes(std::uint32_t(grid.size()));
    for (std::uint32_t tiers = 7; tiers > 0; --tiers) {
        std::optional<Lattice> lattice = lattice_around(around, tiers, most);
        if (!lattice) continue;
        const std::vector<std::uint32_t>& starts = lattice->nodes.starts;
        std::uint32_t useful = 1;
        while (useful < tiers && starts[useful] - starts[useful - 1] > 24) ++useful;
        // The player sizes its table by the count, so that size too must be seen to work.
        return lattice_around(around, useful, starts[useful] + 1);
    }
    return std::nullopt;
}

struct Attempt {
    Bytes bytes;
    /// Squared, and summed over the points.
    double error = infinity;
};

/// The finest coding within `budget` bytes, if there is one.
Attempt best_within(double budget, const Travel& travel, const Lattice& lattice, std::uint32_t scale, double finest) {
    const NodeCoder coder(lattice);
    const std::array targets{coder.target(travel.moves[0]), coder.target(travel.moves[1])};
    const auto attempt = [&](double quantum) {
        const double unit = quantum / NodeCoder::finest_stride;
        Writer out;
        out.number(lattice.nodes.tiers());
        out.number(lattice.nodes.count());
        out.number(scale);
        out.put(float(std::min(unit / travel.reach, 1e19)));
        out.put(float(std::min(2 * unit / squared(travel.reach), 1e19)));
        for (std::uint32_t tier = 0; tier < lattice.nodes.tiers(); ++tier)
            out.put(std::uint8_t(NodeCoder::stride(tier)));
        double error = coder.write(out, targets[0], unit);
        error += coder.write(out, targets[1], unit);
        return Attempt{out.take(), error};
    };
    Attempt best;
    double too_fine = 0, coarse = infinity, quantum = finest;
    for (int tries = 0; tries < 16 && coarse > 1.1 * too_fine; ++tries) {
        Attempt made = attempt(quantum);
        const double share = double(made.bytes.size()) / budget;
        if (share <= 1) {
            best = std::move(made);
            if (tries == 0 || share > 0.93) break;
        }
        (share <= 1 ? coarse : too_fine) = quantum;
        quantum = coarse < infinity ? std::sqrt(too_fine * coarse)
                                    : quantum * std::max(share * 1.05, 1 + 0.1 * tries * tries);
    }
    return best;
}

}  // namespace

void write_motion(Writer& out, const MotionField& field, std::span<const wlt::Int4> grid, double step,
                  std::size_t mesh_bytes) {
    const Travel travel = travel_of(field, grid, step);
    const double budget = std::max(double(mesh_bytes) / 5, least_motion_bytes);
    // Finer than the positions would be waste, but for the motion vectors of a slow liquid.
    const double finest = std::max(std::clamp(travel.rms / 16, step / 16, step), travel.largest / (1 << 17));
    // Standing still.
    Attempt best{{std::byte(0)}, 2 * squared(travel.rms) * double(grid.size())};
    double last = infinity;
    const double finest_scale = std::min(step / field.cell, 0.49) * 0x1p32;
    for (int halvings = 0; travel.largest > step / 64 && std::ldexp(finest_scale, -halvings) >= 0.25; ++halvings) {
        const auto stored = std::uint32_t(std::lround(std::ldexp(finest_scale, -halvings)));
        const std::optional<Lattice> lattice = stored_lattice(grid, stored);
        if (!lattice) continue;
        Attempt made = best_within(budget, travel, *lattice, stored, finest);
        if (made.error == infinity) continue;
        if (made.error >= last) break;
        last = made.error;
        if (made.error < best.error) best = std::move(made);
    }
    out.add(best.bytes);
}

}  // namespace welter::baking
