#include "solvers/crowd/harness.h"

#include <utility>

#include "core/disjoint_sets.h"

namespace welter {
namespace {

/// The fastest that a harness moves one that walks over the ground. m/s.
constexpr float greatest_speed = 2;
/// The most that it holds it back or on, and up or down. Metres.
constexpr float greatest_sway = 0.25F;
constexpr float greatest_lift = 0.06F;
/// How long what they tow takes to follow when one gets ahead of another. Seconds.
constexpr float turning_time = 0.5F;
/// Metres.
constexpr float torn_gap = 0.05F;
constexpr int passes = 4;

/// A working joint between a driven body of a part that walks, and a simulated one.
struct Tie {
    std::size_t joint = 0;
    std::size_t part = 0;
    bool is_walker_parent = false;
    std::uint16_t driven = 0;
    std::uint16_t towed = 0;
};

std::vector<Tie> find_ties(const Assembly& assembly, std::size_t constraints, std::span<const Part> parts) {
    const Blueprint& blueprint = *assembly.blueprint;
    std::vector<Tie> ties;
    for (std::size_t joint = 0; joint < constraints; ++joint) {
        const auto [parent, child, kind] = blueprint.joints[joint];
        const bool is_parent = assembly.is_driven(parent);
        if (is_parent == assembly.is_driven(child) || !assembly.is_working(joint)) continue;
        const Blueprint::Body& body = blueprint.bodies[is_parent ? parent : child];
        if (body.shape >= 0 && parts[body.part].walks())
            ties.push_back({joint, body.part, is_parent, is_parent ? parent : child, is_parent ? child : parent});
    }
    return ties;
}

Vec3f limited(const Vec3f& v, float most) { return normalized(v) * std::min(length(v), most); }

bool reach_several_parts(std::span<const Tie> ties) {
    return std::ranges::any_of(ties, [&](const Tie& tie) { return tie.part != ties.front().part; });
}

/// Simulated bodies, in sets that the joints which pass `counts` hold together.
template <class Counts>
DisjointSets join_towed(const Assembly& assembly, std::size_t constraints, const Counts& counts) {
    DisjointSets sets;
    sets.reset(assembly.bodies.size());
    for (std::size_t joint = 0; joint < constraints; ++joint) {
        const auto [a, b, kind] = assembly.blueprint->joints[joint];
        if (!assembly.is_driven(a) && !assembly.is_driven(b) && assembly.is_working(joint) && counts(joint))
            sets.join(a, b);
    }
    return sets;
}

/// Both ends of a tie, from the assembly's first body.
struct Ends {
    /// After the step, and now.
    Vec3f driven;
    Vec3f towed;
    float slack = 0;
};

Ends ends_of(const Assembly& assembly, const Tie& tie, float duration) {
    const JointState& joint = assembly.joints[tie.joint];
    const auto at = [&](std::uint16_t index, const Vec3f& anchor, float time) {
        const BodyState& body = assembly.bodies[index];
        const Quatf rotation = normalized(Quatf{body.spin * (time / 2), 1} * body.rotation);
        return Vec3f(body.position - assembly.bodies[0].position) + body.velocity * time + rotation * anchor;
    };
    const JointKind kind = assembly.blueprint->joints[tie.joint].kind;
    const bool slides = kind == JointKind::rope || kind == JointKind::slider;
    const float slide = kind == JointKind::rope ? joint.most_slide : std::max(joint.most_slide, -joint.least_slide);
    return {at(tie.driven, tie.is_walker_parent ? joint.parent_anchor : joint.child_anchor, duration),
            at(tie.towed, tie.is_walker_parent ? joint.child_anchor : joint.parent_anchor, 0), slides ? slide : 0};
}

}  // namespace

bool keep_in_harness(const Assembly& assembly, std::size_t constraints, std::span<Part> parts, double duration) {
    const std::vector<Tie> ties = find_ties(assembly, constraints, parts);
    if (!reach_several_parts(ties)) return false;
    DisjointSets rigid = join_towed(assembly, constraints, [&](std::size_t joint) {
        return assembly.blueprint->joints[joint].kind == JointKind::hinge && assembly.joints[joint].twist_limit == 0;
    });
    std::vector<Ends> ends(ties.size());
    std::ranges::transform(ties, ends.begin(), [&](const Tie& tie) { return ends_of(assembly, tie, float(duration)); });
    std::vector<Vec3f> shifts(parts.size()), sways(parts.size());
    const auto for_pairs = [&](const auto& work) {
        for (std::size_t i = 0; i < ties.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                const std::size_t a = ties[i].part, b = ties[j].part;
                if (a == b || rigid.find(ties[i].towed) != rigid.find(ties[j].towed)) continue;
                const Vec3f span = (ends[j].driven + shifts[b] + sways[b]) - (ends[i].driven + shifts[a] + sways[a]);
                work(a, b, span, ends[j].towed - ends[i].towed, ends[i].slack + ends[j].slack);
            }
        }
    };
    // A centimetre's lead in each stride would lash a long pole from side to side.
    for_pairs([&](std::size_t a, std::size_t b, const Vec3f& span, const Vec3f& held, float slack) {
        if (slack > 0) return;
        const Vec3f ahead = normalized(cross(Vec3f{0, 1, 0}, held));
        const Vec3f lead = ahead * (dot(span, ahead) * turning_time / (turning_time + float(duration)));
        sways[a] = limited(sways[a] + lead / 2.0F, greatest_sway);
        sways[b] = limited(sways[b] - lead / 2.0F, greatest_sway);
    });
    for (int pass = 0; pass < passes; ++pass) {
        for_pairs([&](std::size_t a, std::size_t b, const Vec3f& span, const Vec3f& held, float slack) {
            const float excess = length(span) - std::clamp(length(span), length(held) - slack, length(held) + slack);
            shifts[a] += normalized(span) * (excess / 2);
            shifts[b] -= normalized(span) * (excess / 2);
        });
    }
    bool has_moved = false;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (shifts[i] == Vec3f{} && sways[i] == Vec3f{}) continue;
        sways[i].y = std::clamp(std::exchange(shifts[i].y, 0), -greatest_lift, greatest_lift);
        parts[i].give_way(duration > 0 ? limited(shifts[i], greatest_speed * float(duration)) : shifts[i], sways[i],
                          duration);
        has_moved = true;
    }
    return has_moved;
}

std::vector<Vec3f> pulls_on_walkers(const Assembly& assembly, std::size_t constraints, std::span<const Part> parts) {
    const std::vector<Tie> ties = find_ties(assembly, constraints, parts);
    std::vector<Vec3f> pulls(parts.size());
    for (const Tie& tie : ties)
        pulls[tie.part] += assembly.joints[tie.joint].force * (tie.is_walker_parent ? -1.F : 1.F);
    const auto is_torn = [&](const Tie& tie) { return length(assembly.joint_gap(tie.joint)) > torn_gap; };
    if (!reach_several_parts(ties) || std::ranges::any_of(ties, is_torn)) return pulls;

    DisjointSets teams = join_towed(assembly, constraints, [](std::size_t /*joint*/) { return true; });
    std::vector<std::optional<std::uint16_t>> tied_to(parts.size());
    for (const Tie& tie : ties) {
        teams.join(tie.towed, tied_to[tie.part].value_or(tie.towed));
        tied_to[tie.part] = tie.towed;
    }
    std::vector<Vec3f> shares(parts.size());
    for (const Tie& tie : ties) {
        Vec3f pull;
        double mass = 0;
        for (std::size_t i = 0; i < parts.size(); ++i) {
            const std::optional<std::uint16_t> body = tied_to[i];
            if (!body || teams.find(*body) != teams.find(tie.towed)) continue;
            pull += pulls[i];
            mass += parts[i].share().mass;
        }
        shares[tie.part] = pull * float(parts[tie.part].share().mass / mass);
    }
    return shares;
}

}  // namespace welter
