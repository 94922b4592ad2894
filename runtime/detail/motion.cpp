#include "motion.h"

#include "motion_lattice.h"

namespace wlt {
namespace {

struct NodeCorners {
    uint32_t nodes[4];
};
static_assert(sizeof(NodeCorners) == sizeof(Float4));

struct MotionNodes {
    uint32_t count = 0;
    uint32_t tiers = 0;
    /// Of each tier, then of the root, and then the count.
    uint32_t starts[most_tiers + 2] = {};
    /// What a stored 1 stands for in each tier.
    uint32_t strides[most_tiers] = {};
    Parents* parents = nullptr;
};

/// Leaves each point's NodeCorners in `corners`.
bool find_nodes(const Int4* grid, uint32_t points, uint32_t scale, MotionNodes& nodes, Float4* corners, Float4* weights,
                Arena scratch) {
    NodeNumbers numbers(nodes.count, scratch);
    for (uint32_t i = 0; i < points && numbers.ok(); ++i) {
        const Tetrahedron around = tetrahedron_of(grid[i], scale);
        const NodeCorners own{{numbers.number(around.keys[0]), numbers.number(around.keys[1]),
                               numbers.number(around.keys[2]), numbers.number(around.keys[3])}};
        WLT_COPY(static_cast<void*>(corners + i), &own, sizeof own);
        weights[i] = Float4::from(around.weights);
    }
    for (uint32_t tier = 1; tier <= nodes.tiers && numbers.ok(); ++tier) {
        nodes.starts[tier] = numbers.count();
        tier < nodes.tiers ? numbers.add_tier(nodes.parents) : numbers.add_root(nodes.parents);
    }
    nodes.starts[nodes.tiers + 1] = nodes.count;
    return numbers.ok() && numbers.count() == nodes.count;
}

/// Fills every second of `values`.
bool read_node_values(Reader& in, const MotionNodes& nodes, Int4* values, Arena scratch) {
    const uint32_t root = nodes.count - 1;
    const int32_t x = in.signed_number(), y = in.signed_number(), z = in.signed_number();
    auto* const lively = scratch.take<uint8_t>(nodes.count);
    Levels levels;
    if (!levels.read(in, 3 * root, scratch)) return false;
    values[2 * root] = Int4::of(x, y, z, 0);
    lively[root] = 0;
    for (uint32_t tier = nodes.tiers; tier-- > 0;) {
        const auto change = [stride = nodes.strides[tier]](uint32_t code) {
            return int32_t(uint32_t(unfolded(code)) * stride);
        };
        for (uint32_t i = nodes.starts[tier]; i < nodes.starts[tier + 1]; ++i) {
            const auto [low, high] = nodes.parents[i];
            const uint32_t* const codes = levels.next(motion_level(tier, lively[low], lively[high]), 3);
            lively[i] = uint8_t(liveliness(codes[0] + codes[1] + codes[2]));
            values[2 * i] = ((values[2 * low] + values[2 * high]) >> 1) +
                            Int4::of(change(codes[0]), change(codes[1]), change(codes[2]), 0);
        }
    }
    return in.require(levels.is_spent());
}

Float4 blend_nodes(const Int4* values, const NodeCorners& corners, Float4 weights) {
    const auto at = [&](int corner) { return Float4::from(values[2 * corners.nodes[corner]]); };
    return (at(0) * spread<0>(weights) + at(1) * spread<1>(weights)) +
           (at(2) * spread<2>(weights) + at(3) * spread<3>(weights));
}

}  // namespace

uint64_t motion_scratch(uint32_t points) {
    const uint64_t nodes = most_nodes(points);
    return Arena::room<Parents>(nodes) +
           greatest(NodeNumbers::room(nodes),
                    Arena::room<Int4>(2 * nodes) + Arena::room<uint8_t>(nodes) + Levels::room(3 * nodes));
}

bool read_motion(Reader& in, const Int4* grid, uint32_t points, Float4* velocities, Float4* accelerations,
                 Arena scratch) {
    MotionNodes nodes;
    nodes.tiers = in.count(most_tiers);
    if (nodes.tiers == 0) {
        for (uint32_t i = 0; i < points; ++i) velocities[i] = accelerations[i] = Float4::all(0);
        return in.ok();
    }
    nodes.count = in.count(most_nodes(points));
    const uint32_t scale = in.count(INT32_MAX);
    const float velocity_unit = in.finite<float>(), acceleration_unit = in.finite<float>();
    for (uint32_t tier = 0; tier < nodes.tiers; ++tier) nodes.strides[tier] = in.plain<uint8_t>();
    nodes.parents = scratch.take<Parents>(nodes.count);
    // So that no result overflows.
    const auto is_unit = [](float unit) { return unit >= 0 && unit <= 1e20F; };
    if (!in.require(is_unit(velocity_unit) && is_unit(acceleration_unit))) return false;
    // Until the end, the results hold each point's nodes and weights.
    if (!in.require(find_nodes(grid, points, scale, nodes, velocities, accelerations, scratch))) return false;
    auto* const values = scratch.take<Int4>(2 * uint64_t(nodes.count));
    if (!in.require(values != nullptr) || !read_node_values(in, nodes, values, scratch) ||
        !read_node_values(in, nodes, values + 1, scratch)) {
        return false;
    }
    const float whole = 1.0F / (1 << place_bits);
    const Float4 to_velocity = Float4::all(velocity_unit * whole),
                 to_acceleration = Float4::all(acceleration_unit * whole);
    for (uint32_t i = 0; i < points; ++i) {
        const auto corners = load_as<NodeCorners>(velocities + i);
        const Float4 weights = accelerations[i];
        velocities[i] = blend_nodes(values, corners, weights) * to_velocity;
        accelerations[i] = blend_nodes(values + 1, corners, weights) * to_acceleration;
    }
    return true;
}

}  // namespace wlt
