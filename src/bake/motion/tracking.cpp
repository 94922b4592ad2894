#include "bake/motion/tracking.h"

namespace welter::baking {
namespace {

void bring_together(const Both<const Body*>& bodies, Both<Vectors>& moves, std::span<const Round> rounds) {
    const Both<Vectors> corrections = meet(bodies, moves, Start::guess, rounds);
    for (const int side : {0, 1}) {
        const Vectors more = bodies[side]->lattice.at_points(corrections[side]);
        for (std::size_t i = 0; i < more.size(); ++i) moves[side][i] += more[i];
    }
}

std::vector<Round> rounds_between(const Round& first, const Round& last, int count) {
    std::vector<Round> rounds(count);
    for (int i = 0; i < count; ++i) {
        const auto mix = [t = float(i) / float(count - 1)](float a, float b) { return a * std::pow(b / a, t); };
        rounds[i] = {mix(first.stiffness, last.stiffness), mix(first.tolerance, last.tolerance),
                     mix(first.choosiness, last.choosiness),
                     std::uint32_t(std::lround(mix(float(first.stride), float(last.stride))))};
    }
    return rounds;
}

/// Gives linked parts the moves of their links, where their own are far from those.
void follow_links(const Both<const Body*>& bodies, std::span<const PartLink> links, float half, Both<Vectors>& moves) {
    for (const int side : {0, 1}) {
        const Body& body = *bodies[side];
        std::vector<Vec3d> sums(body.parts.size());
        std::vector<double> counts(body.parts.size());
        for (std::size_t i = 0; i < body.size(); ++i) {
            sums[body.part_numbers[i]] += Vec3d(moves[side][i]);
            ++counts[body.part_numbers[i]];
        }
        std::vector<std::optional<Vec3f>> linked(body.parts.size());
        for (const PartLink& link : links) {
            const std::uint32_t part = side == 0 ? link.from : link.to;
            const Vec3f move = link.velocity * (side == 0 ? half : -half);
            const float radius = body.parts[part].radius;
            if (length(move - Vec3f(sums[part] / counts[part])) > 0.25 * radius) linked[part] = move;
        }
        for (std::size_t i = 0; i < body.size(); ++i)
            moves[side][i] = linked[body.part_numbers[i]].value_or(moves[side][i]);
    }
}

}  // namespace

Both<Vectors> track(const Both<const Body*>& bodies, std::span<const PartLink> links) {
    const auto half = float((bodies[1]->time - bodies[0]->time) / 2);
    Both<Vectors> moves{Vectors(bodies[0]->size()), Vectors(bodies[1]->size())};
    // From nearly rigid to supple, and again once the droplets have been put on their paths.
    const Round supple{10, 1, 1.5F, 2};
    bring_together(bodies, moves, rounds_between({1e5F, 8, 4, 8}, supple, 12));
    follow_links(bodies, links, half, moves);
    bring_together(bodies, moves, rounds_between({100, 2, 1.5F, 2}, supple, 4));
    for (const int side : {0, 1}) {
        for (Vec3f& move : moves[side]) move = move / (side == 0 ? half : -half);
    }
    return moves;
}

}  // namespace welter::baking
