#include "bake/motion/tracking.h"

#include "bake/motion/mark_finder.h"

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
                     std::uint32_t(0.5 + mix(float(first.stride), float(last.stride)))};
    }
    return rounds;
}

/// The moves of the second frame that mirror those of the first.
Vectors mirrored_moves(const Both<const Body*>& bodies, const Vectors& moves) {
    const float spacing = bodies[0]->spacing;
    std::vector<Mark> marks(moves.size());
    for (std::uint32_t i = 0; i < marks.size(); ++i)
        marks[i] = {bodies[0]->positions[i] + moves[i] * 2, bodies[0]->normals[i] * spacing, i};
    const MarkFinder finder(std::move(marks));
    Vectors mirrored(bodies[1]->size());
    for (std::size_t i = 0; i < mirrored.size(); ++i)
        mirrored[i] = -moves[finder.nearest({bodies[1]->positions[i], bodies[1]->normals[i] * spacing})];
    return mirrored;
}

}  // namespace

Both<Vectors> track(const Both<const Body*>& bodies, const Vectors& hint) {
    const auto half = float((bodies[1]->time - bodies[0]->time) / 2);
    Both<Vectors> moves{Vectors(bodies[0]->size()), Vectors(bodies[1]->size())};
    if (!hint.empty() && 0) {
        for (std::size_t i = 0; i < hint.size(); ++i) moves[0][i] = hint[i] * half;
        moves[1] = mirrored_moves(bodies, moves[0]);
    }
    bring_together(bodies, moves,
                   rounds_between({float(1e5), float(8), float(4), 8}, {float(10), float(1), float(1.5), 2}, 12));
    for (const int side : {0, 1}) {
        for (Vec3f& move : moves[side]) move = move / (side == 0 ? half : -half);
    }
    return moves;
}

}  // namespace welter::baking
