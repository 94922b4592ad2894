#include "bake/motion/meeting.h"

#include "bake/motion/mark_finder.h"
#include "bake/motion/smooth_fit.h"

namespace welter::baking {
namespace {

/// One of the two frames, on its way.
struct Party {
    const Body& body;
    const Vectors& first_moves;
    SmoothFit fit{body.lattice};
    Vectors corrections = Vectors(body.size());
    std::vector<Wish> wishes;

    [[nodiscard]] Vec3f move(std::uint32_t i) const { return first_moves[i] + corrections[i]; }
    [[nodiscard]] std::vector<Mark> marks(float normal_length, std::uint32_t stride) const {
        std::vector<Mark> marks;
        marks.reserve(body.size() / stride + 1);
        for (std::uint32_t i = 0; i < body.size(); i += stride) {
            marks.push_back({body.positions[i] + move(i), body.normals[i] * normal_length, i});
        }
        return marks;
    }
};

/// How one round weighs a match.
struct Terms {
    Start start;
    /// The gap at which a match counts half.
    float tolerance;
    /// How many samples each stands for.
    float stride;
    /// How firmly the samples keep to their velocities, against a weight of 1 for meeting.
    float loyalty;
};

/// Asks sample `i` of `a` and sample `j` of `b` to meet.
void wish_to_meet(Party& a, std::uint32_t i, Party& b, std::uint32_t j, const Terms& terms) {
    const Vec3f apart = (b.body.positions[j] - a.body.positions[i]) + (b.move(j) - a.move(i));
    const auto [gap, direction] =
        gap_to_surface(apart, a.body.normals[i] + b.body.normals[j], b.body.radii[j] * std::sqrt(terms.stride));
    const Vec3f half_chord = (gap + a.move(i) - b.move(j)) * 0.5F;
    Vec3f bend;
    float trust = 1 / (1 + length_squared(gap) / squared(terms.tolerance));
    if (terms.start == Start::velocities) {
        // A cubic path's middle lies this far from that of its chord.
        bend = (a.first_moves[i] + b.first_moves[j]) * 0.25F;
        // Liquid that is new in this interval lies no farther from its source than it has travelled.
        const float reach = terms.tolerance + length(a.first_moves[i]);
        trust = squared(1 / (1 + length_squared(gap) / squared(reach)));
        a.wishes[i].add(bend * -trust, terms.stride * terms.loyalty);
    } else {
        a.wishes[i].add(half_chord - a.first_moves[i], terms.stride * trust * 0.02);
    }
    a.wishes[i].add_along(direction, bend + half_chord - a.first_moves[i], terms.stride * trust);
    b.wishes[j].add_along(direction, bend - half_chord - b.first_moves[j], terms.stride * trust);
}

/// Where the moves are small beside the mesh's edges, gaps tell more of the meshing than of the motion.
float loyalty_to(const Vectors& moves, float spacing) {
    Errors sizes;
    for (const Vec3f& move : moves) sizes.add(length(move));
    return float(0.05 + 1 / (0.1 + squared(sizes.rms() / (0.07 * spacing))));
}

}  // namespace

Both<Vectors> meet(const Both<const Body*>& bodies, const Both<Vectors>& moves, Start start,
                   std::span<const Round> rounds) {
    Both<Party> parties{Party{*bodies[0], moves[0]}, Party{*bodies[1], moves[1]}};
    const float spacing = std::max(bodies[0]->spacing, bodies[1]->spacing);
    const float loyalty = loyalty_to(moves[0], spacing);
    for (const Round& round : rounds) {
        const auto stride = std::uint32_t(
            std::clamp<std::size_t>(std::min(bodies[0]->size(), bodies[1]->size()) / 300, 1, round.stride));
        Both<std::vector<Mark>> marks;
        for (const int side : {0, 1}) {
            marks[side] = parties[side].marks(round.choosiness * spacing, stride);
            parties[side].wishes.assign(bodies[side]->size(), {});
        }
        for (const int side : {0, 1}) {
            const MarkFinder finder(marks[1 - side]);
            for (const Mark& mark : marks[side]) {
                wish_to_meet(parties[side], mark.index, parties[1 - side], finder.nearest(mark),
                             {start, round.tolerance * spacing, float(stride), loyalty});
            }
        }
        for (Party& party : parties) {
            party.fit.improve(party.wishes, round.stiffness, 10);
            party.corrections = party.fit.at_points();
        }
    }
    return {parties[0].fit.at_nodes(), parties[1].fit.at_nodes()};
}

}  // namespace welter::baking
