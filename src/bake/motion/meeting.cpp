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

/// Asks sample `i` of `a` and sample `j` of `b` to meet.
void wish_to_meet(Party& a, std::uint32_t i, Party& b, std::uint32_t j, Start start, float tolerance, float weight,
                  float slack) {
    const Vec3f apart = (b.body.positions[j] - a.body.positions[i]) + (b.move(j) - a.move(i));
    // The mean of the normals is square to the chord between any two points of a sphere.
    const Vec3f normal = normalized(a.body.normals[i] + b.body.normals[j], {});
    const Vec3f across = normal * dot(apart, normal), aside = apart - across;
    const float beyond = length(aside) - (normal == Vec3f{} ? 0 : slack * b.body.radii[j]);
    const Vec3f gap = beyond > 0 ? across + normalized(aside) * beyond : across;
    const Vec3f direction = beyond > 0 ? normalized(gap) : normal;

    // A cubic path's middle lies this far from that of its chord.
    const Vec3f bend = start == Start::velocities ? (a.first_moves[i] + b.first_moves[j]) * 0.25F : Vec3f{};
    const Vec3f half_chord = (gap + a.move(i) - b.move(j)) * 0.5F;
    const float misfit = length_squared(gap) / squared(tolerance);
    weight *= std::pow(1 + misfit, -float(start == Start::velocities ? 1 : 1));
    a.wishes[i].add_along(direction, bend + half_chord - a.first_moves[i], weight);
    b.wishes[j].add_along(direction, bend - half_chord - b.first_moves[j], weight * 1);
    if (start == Start::velocities) {
        a.wishes[i].add(-bend, weight * 0.05);
    } else {
        a.wishes[i].add(half_chord - a.first_moves[i], weight * 0.02);
    }
}

}  // namespace

Both<Vectors> meet(const Both<const Body*>& bodies, const Both<Vectors>& moves, Start start,
                   std::span<const Round> rounds) {
    Both<Party> parties{Party{*bodies[0], moves[0]}, Party{*bodies[1], moves[1]}};
    const float spacing = std::max(bodies[0]->spacing, bodies[1]->spacing);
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
                wish_to_meet(parties[side], mark.index, parties[1 - side], finder.nearest(mark), start,
                             round.tolerance * spacing, float(stride), std::sqrt(float(stride)) * 1);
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
