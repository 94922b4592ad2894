#include "solvers/crowd/ballast.h"

namespace welter {
namespace {

/// At this ratio a joint gives under half a degree to the weight of a limb. People and horses stay far below it.
constexpr double greatest_inertia_ratio = 250;

/// The far end of a joint that carries torque, and that body's inertia about the joint.
struct Tie {
    std::uint16_t body = 0;
    double inertia = 0;
};

std::vector<std::vector<Tie>> torque_ties(const Blueprint& plan, std::span<const JointState> joints) {
    std::vector<std::vector<Tie>> ties(plan.bodies.size());
    for (std::size_t i = 0; i < joints.size(); ++i) {
        const auto [parent, child, kind] = plan.joints[i];
        const bool turns_freely = joints[i].swing_limit == no_limit && joints[i].twist_limit == no_limit;
        if (kind == JointKind::rope || (kind == JointKind::ball && turns_freely)) continue;
        ties[parent].push_back({child, inertia_about(plan.bodies[child], joints[i].child_anchor)});
        ties[child].push_back({parent, inertia_about(plan.bodies[parent], joints[i].parent_anchor)});
    }
    return ties;
}

/// Each joint of a body leads to a side, which counts as its greatest inertia. Gives that of the second greatest side.
double inertia_passed_through(std::size_t body, const std::vector<std::vector<Tie>>& ties) {
    std::vector<double> sides(ties[body].size());
    std::vector<bool> is_seen(ties.size());
    is_seen[body] = true;
    std::vector<std::pair<Tie, std::size_t>> queue;
    for (const Tie& tie : ties[body]) queue.emplace_back(tie, queue.size());
    for (std::size_t next = 0; next < queue.size(); ++next) {
        const auto [tie, side] = queue[next];
        if (is_seen[tie.body]) continue;
        is_seen[tie.body] = true;
        sides[side] = std::max(sides[side], tie.inertia);
        if (tie.inertia == infinity) continue;
        for (const Tie& onward : ties[tie.body]) queue.emplace_back(onward, side);
    }
    std::ranges::sort(sides, std::greater());
    return sides[1];
}

}  // namespace

double inertia_about(const Blueprint::Body& body, const Vec3f& offset) {
    if (body.inverse_mass == 0) return infinity;
    const Mat3d own = inverse(body.inverse_inertia.as<double>());
    return (own.x.x + own.y.y + own.z.z) / 3 + length_squared(offset) / body.inverse_mass;
}

void ballast_light_links(Blueprint& plan, std::span<const JointState> joints) {
    const std::vector<std::vector<Tie>> ties = torque_ties(plan, joints);
    double greatest = 0;
    for (const std::vector<Tie>& some : ties) {
        for (const Tie& tie : some) greatest = std::max(greatest, tie.inertia < infinity ? tie.inertia : 0);
    }
    for (std::size_t i = 0; i < ties.size(); ++i) {
        Blueprint::Body& body = plan.bodies[i];
        const double own = inertia_about(body, {});
        if (ties[i].size() < 2 || own * greatest_inertia_ratio >= greatest) continue;
        const double lack = inertia_passed_through(i, ties) / greatest_inertia_ratio - own;
        if (lack > 0)
            body.inverse_inertia = inverse(inverse(body.inverse_inertia.as<double>()) + Mat3d{} * lack).as<float>();
    }
}

}  // namespace welter
