#include "solvers/rigid/linkage.h"

namespace welter {
namespace {

/// For each body, the joints that bind it to another, and those others.
using Bonds = std::vector<std::vector<std::pair<int, std::uint16_t>>>;

void grow_trees(const Blueprint& blueprint, const Bonds& bonds, Linkage& linkage) {
    std::vector<bool> reached(blueprint.bodies.size());
    for (std::size_t root = 0; root < reached.size(); ++root) {
        if (reached[root]) continue;
        reached[root] = true;
        const auto tree = std::uint16_t(linkage.trees.size());
        std::vector<std::uint16_t>& order = linkage.trees.emplace_back().bodies = {std::uint16_t(root)};
        for (std::size_t next = 0; next < order.size(); ++next) {
            const std::uint16_t body = order[next];
            linkage.bodies[body].tree = tree;
            for (const auto& [joint, other] : bonds[body]) {
                // The world holds trees, and is in none of them.
                if (reached[other] || blueprint.bodies[other].inverse_mass == 0) continue;
                reached[other] = true;
                linkage.bodies[other].parent_joint = joint;
                linkage.bodies[other].parent = body;
                order.push_back(other);
            }
        }
    }
}

}  // namespace

Linkage::Linkage(const Blueprint& blueprint, Holds which, std::vector<int> carried_by)
    : holds(std::move(which)),
      carriers(std::move(carried_by)),
      bodies(blueprint.bodies.size()),
      hits(blueprint.shapes.size()) {
    Bonds bonds(bodies.size());
    for (int joint = 0; joint < std::ssize(holds); ++joint) {
        const auto [parent, child, kind] = blueprint.joints[joint];
        if (holds[joint] == 0) continue;
        bodies[parent].is_free = bodies[child].is_free = false;
        if (kind == JointKind::rope) continue;
        bonds[parent].emplace_back(joint, child);
        bonds[child].emplace_back(joint, parent);
    }
    grow_trees(blueprint, bonds, *this);

    const auto rides_on = [&](std::uint16_t rider, std::uint16_t other) {
        return !carriers.empty() && carriers[rider] >= 0 && bodies[carriers[rider]].tree == bodies[other].tree;
    };
    for (std::size_t a = 0; a < blueprint.shapes.size(); ++a) {
        const std::uint16_t first = blueprint.shapes[a].body;
        trees[bodies[first].tree].shapes.push_back(std::uint16_t(a));
        for (std::size_t b = a + 1; b < blueprint.shapes.size(); ++b) {
            const std::uint16_t second = blueprint.shapes[b].body;
            if (!blueprint.solid_pairs.has(a, b) || rides_on(first, second) || rides_on(second, first)) continue;
            const bool is_bound =
                bodies[first].tree == bodies[second].tree &&
                (blueprint.nested_pairs.has(a, b) ||
                 std::ranges::count(bonds[first], second, &std::pair<int, std::uint16_t>::second) > 0);
            if (!is_bound) hits.add(a, b);
        }
    }
}

}  // namespace welter
