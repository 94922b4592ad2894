#include "shot/check/constraint_checks.h"

#include <fmt/format.h>

#include <map>

#include "core/text.h"
#include "shot/check/crowd_checks.h"
#include "solvers/crowd/legs.h"

namespace welter {
namespace {

bool walks(const AgentSettings& part) { return part.motion && part.mount.leader < 0; }

void check_joints(const std::string& subject, const AgentSettings& agent, const Physique& physique,
                  Findings& findings) {
    constexpr double harmless_gap = 0.02, farthest_anchor = 5;
    const Assembly assembly = physique.assemble(agent.name, {});
    const Blueprint& blueprint = *physique.blueprint;
    const double size = length(rest_bounds(physique).size());
    const auto add = [&](const std::string& message) { findings.push_back({"constraint", subject + ": " + message}); };
    // For a body, the first part that walks to which it is fixed or hinged.
    std::map<std::size_t, std::size_t> turned_by;
    for (std::size_t part = 0; part <= agent.parts.size(); ++part) {
        const std::vector<AssetConstraint>& constraints = agent.part(part).asset->constraints;
        for (std::size_t i = 0; i < physique.shares[part].joint_count; ++i) {
            const std::size_t index = physique.shares[part].first_joint + i;
            const JointState& joint = assembly.joints[index];
            const auto [a, b, kind] = blueprint.joints[index];
            const std::string name = path_of(agent, part, constraints[i].name);
            const bool starts_off = std::ranges::any_of(agent.part(part).cues, [&](const Cue& cue) {
                return cue.constraint == int(i) && cue.enabled.at(-infinity, infinity) <= 0.5;
            });
            if (kind == JointKind::rope && !starts_off &&
                length(assembly.joint_gap(index)) > harmless_gap * agent.scale) {
                add(
                    fmt::format("the rope {} is {:.3g} m long and its anchors are {:.3g} m apart, so its bodies would "
                                "jump; lengthen it, or move them",
                                name, joint.most_slide, length(assembly.joint_span(index))));
            }
            if (blueprint.bodies[std::max(a, b)].inverse_mass == 0) continue;
            const double arm = std::max(length(joint.parent_anchor), length(joint.child_anchor));
            if (arm > farthest_anchor * size)
                add(fmt::format("{} is anchored {:.3g} m from its bodies; give its anchor in metres", name, arm));
            for (const auto& [own, other] : {std::pair(a, b), std::pair(b, a)}) {
                const AgentSettings& towed = agent.part(blueprint.bodies[own].part);
                const std::size_t walker = blueprint.bodies[other].part;
                if (kind != JointKind::hinge || towed.motion || towed.mount.leader >= 0 || !walks(agent.part(walker)))
                    continue;
                if (turned_by.try_emplace(own, walker).first->second != walker)
                    add(name + " makes a second clip turn the same body, and they would wrench it; use balls or ropes");
            }
        }
    }
}

void check_walkers(const std::string& subject, const AgentSettings& agent, const Physique& physique,
                   Findings& findings) {
    constexpr double lifted = 0.25;
    for (const AgentSettings& part : agent.parts) {
        if (!walks(part) || !part.snap || part.position.y < lifted) continue;
        findings.push_back({"ground", fmt::format("{}: {} is placed {:.2f} m up, but has a clip and so walks on the "
                                                  "ground; give it attach, to ride",
                                                  subject, part.name, part.position.y)});
    }
    for (std::size_t i = 1; i <= agent.parts.size(); ++i) {
        for (std::size_t j = 1; j < i; ++j) {
            if (!walks(agent.part(i)) || !walks(agent.part(j))) continue;
            const Blueprint& blueprint = *physique.blueprint;
            const auto first_shape = [&](std::size_t part) {
                const Physique::Share& share = physique.shares[part];
                return share.body_count == 0 ? -1 : blueprint.bodies[share.first_body].shape;
            };
            if (first_shape(j) < 0 || first_shape(i) < 0 || !blueprint.nested_pairs.has(first_shape(j), first_shape(i)))
                continue;
            findings.push_back({"overlap", fmt::format("{}: {} and {} walk inside each other; move them apart", subject,
                                                       agent.part(j).name, agent.part(i).name)});
        }
    }
}

}  // namespace

void check_constraints(const std::string& subject, const AgentSettings& agent, const Physique& physique,
                       Findings& findings) {
    check_joints(subject, agent, physique, findings);
    check_walkers(subject, agent, physique, findings);
}

void check_keys(const std::string& subject, std::span<const AgentSettings> agents, int last_frame, Findings& findings) {
    std::vector<std::string> late;
    for (const AgentSettings& agent : agents) {
        for (std::size_t i = 0; i <= agent.parts.size(); ++i) {
            const AgentSettings& part = agent.part(i);
            const auto add = [&](const std::string& name, double frame) {
                if (frame > last_frame && frame < infinity)
                    late.push_back(fmt::format("{}/{} at {}", agent.name, path_of(agent, i, name), frame));
            };
            for (const Cue& cue : part.cues) add(part.asset->constraints[cue.constraint].name, cue.frame);
            for (const Detachment& detachment : part.detachments) add(detachment.name, detachment.frame);
        }
    }
    if (late.empty()) return;
    constexpr std::size_t most = 20;
    findings.push_back({"constraint", fmt::format("{}: these come off only after the shot's last frame, {}: {}; "
                                                  "key them sooner",
                                                  subject, last_frame, listed(late, most))});
}

}  // namespace welter
