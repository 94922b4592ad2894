#include "shot/check/crowd_checks.h"

#include <fmt/format.h>

#include <set>

#include "core/disjoint_sets.h"
#include "core/text.h"
#include "scene/summary.h"
#include "shot/check/constraint_checks.h"
#include "solvers/crowd/crowd.h"
#include "solvers/crowd/footing.h"

namespace welter {
namespace {

/// A shallower overlap is pushed out unseen. Metres, at a scale of 1.
constexpr double harmless_depth = 0.02;
/// A joint gives about a millimetre under this many times the mass of its lighter body.
constexpr double greatest_load_ratio = 100;
constexpr double greatest_mass_ratio = 1000;

Boundsd bounds_of(std::span<const Shape> shapes, const Rigidd& space) {
    Boundsd bounds;
    for (const Shape& shape : shapes) {
        for (const Vec3d& axis : {Vec3d{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}})
            bounds.add(space * support(shape, inverse(space.rotation) * axis));
    }
    return bounds;
}

void compare_sizes(const std::string& what, const Boundsd& seen, const Boundsd& solid, Findings& findings) {
    const double ratio = longest_side(seen) / longest_side(solid);
    if (seen.empty() || (ratio < 8 && ratio > 1.0 / 8)) return;
    findings.push_back(
        {"units",
         fmt::format(
             "{} is {:.3g} m across and its shapes {:.3g} m, so one of them has the wrong unit; set its unit or scale",
             what, longest_side(seen), longest_side(solid))});
}

void check_asset(const std::string& subject, const Asset& asset, double scale, Findings& findings) {
    if (asset.bodies.empty()) return;
    const std::vector<Rigidd> spaces = rest_spaces(asset);
    Boundsd solid, skin;
    for (std::size_t i = 0; i < asset.bodies.size(); ++i) {
        const AssetBody& body = asset.bodies[i];
        solid.add(bounds_of(body.shapes, spaces[i]));
        if (body.mesh)
            compare_sizes(fmt::format("{}: the mesh of {}", subject, body.name),
                          welter::bounds_of(body.mesh->positions), bounds_of(body.shapes, {}), findings);
    }
    if (asset.model) {
        for (const SkinnedMesh& mesh : asset.model->meshes)
            skin.add(welter::bounds_of(mesh.posed(asset.model->skeleton.rest_pose())));
    }
    compare_sizes(subject + ": the model", skin, solid, findings);
    const bool is_figure = asset.model && asset.constraints.size() > 4;
    check_size(subject, {solid.low * scale, solid.high * scale}, is_figure ? SizeOf::figure : SizeOf::prop,
               is_figure ? "fit it again with --height, or mend its scale"
                         : "give its shapes and meshes in metres, or mend its scale",
               findings);
}

/// A joint stretches under what hangs beyond it, by how much heavier that is than the two bodies it joins.
void check_masses(const std::string& subject, const AgentSettings& agent, const Physique& physique,
                  Findings& findings) {
    const Blueprint& blueprint = *physique.blueprint;
    const std::vector<std::string> names = body_paths(agent);
    std::vector<bool> is_static;
    for (std::size_t part = 0; part <= agent.parts.size(); ++part) {
        for (const AssetBody& body : agent.part(part).asset->bodies) is_static.push_back(body.is_static);
    }
    is_static.resize(blueprint.bodies.size());
    const auto mass_of = [&](std::size_t body) {
        return is_static[body] ? infinity : 1 / double(blueprint.bodies[body].inverse_mass);
    };
    std::set<std::size_t> named;
    for (std::size_t joint = 0; joint < physique.muscles.size(); ++joint) {
        const auto [a, b, kind] = blueprint.joints[joint];
        DisjointSets sides;
        sides.reset(blueprint.bodies.size());
        for (std::size_t other = 0; other < physique.muscles.size(); ++other) {
            const Blueprint::Link& link = blueprint.joints[other];
            if (other != joint) sides.join(link.parent, link.child);
        }
        const std::size_t light = mass_of(a) < mass_of(b) ? a : b, heavy = a + b - light;
        double load = 0;
        for (std::size_t body = 0; body < blueprint.bodies.size() && sides.find(a) != sides.find(b); ++body)
            load += sides.find(body) == sides.find(light) ? mass_of(body) : 0;
        const double other_side = mass_of(heavy) == infinity ? load : std::min(load, mass_of(heavy));
        const bool is_crushed = other_side > greatest_load_ratio * mass_of(light);
        const bool is_dwarfed = mass_of(heavy) < infinity && mass_of(heavy) > greatest_mass_ratio * mass_of(light);
        if ((!is_crushed && !is_dwarfed) || !named.insert(light).second) continue;
        const double against = is_crushed ? other_side : mass_of(heavy);
        findings.push_back({"mass", fmt::format("{}: {} weighs {:.3g} kg and is joined to {:.4g} kg, a mass ratio of "
                                                "1:{:.0f} at which joints stretch; "
                                                "give it at least {:.2g} kg, or raise substeps",
                                                subject, names[light], mass_of(light), against,
                                                against / mass_of(light), against / 50)});
    }
}

void check_colliders(const std::string& subject, const CrowdSettings& crowd, double agent_size, Findings& findings) {
    Boundsd all;
    Reporter quiet;
    for (const ColliderSource& source : crowd.colliders) {
        if (source.floor) return;
        const SceneSummary summary = summarize(*source.scene, quiet);
        all.add(summary.bounds);
        // A few faces may well stand for an endless plain.
        if (summary.faces > 8)
            check_size(subject + ": a collider", summary.bounds, SizeOf::set, "give its unit", findings);
    }
    if (!all.empty() && longest_side(all) < agent_size / 2) {
        findings.push_back(
            {"units",
             fmt::format(
                 "{}: its colliders are {:.3g} m across in all, and an agent {:.3g} m; check their unit and scale",
                 subject, longest_side(all), agent_size)});
    }
}

void check_places(const std::string& subject, const CrowdSettings& settings, bool has_all_colliders,
                  Findings& findings) {
    Crowd crowd(settings);
    std::vector<std::string> stranded, buried, crowded;
    Collider collider(settings.colliders);
    collider.set_step(settings.rate.time_of(settings.first_frame), settings.rate.time_of(settings.first_frame + 1), 1);
    bool is_any_over_ground = settings.colliders.empty();
    for (std::size_t i = 0; i < settings.agents.size(); ++i) {
        if (crowd.footprint(i).is_stranded) stranded.push_back(settings.agents[i].name);
        is_any_over_ground = is_any_over_ground || find_ground(collider, settings.agents[i].position);
    }
    for (std::size_t i = 0; i < settings.agents.size() && !is_any_over_ground; ++i) {
        if (!crowd.footprint(i).is_stranded && settings.agents[i].velocity == Vec3d{})
            stranded.push_back(settings.agents[i].name);
    }
    std::vector<Intrusion> intrusions = crowd.intrusions();
    std::ranges::stable_sort(intrusions, std::greater(), &Intrusion::depth);
    for (const auto& [agent, other, depth] : intrusions) {
        const AgentSettings& first = settings.agents[agent];
        if (depth <= harmless_depth * first.scale) continue;
        (other ? crowded : buried)
            .push_back(fmt::format("{}{} by {:.2f} m", first.name, other ? " and " + settings.agents[*other].name : "",
                                   depth));
    }
    constexpr std::size_t most = 20;
    if (!stranded.empty() && has_all_colliders) {
        findings.push_back({"ground", fmt::format("{}: there is no ground over or under {}; check their positions, and "
                                                  "the unit and up axis of the colliders",
                                                  subject, listed(stranded, most))});
    }
    if (!buried.empty())
        findings.push_back({"ground", fmt::format("{}: agents start inside the ground: {}; raise or move them", subject,
                                                  listed(buried, most))});
    if (!crowded.empty())
        findings.push_back({"overlap", fmt::format("{}: agents start inside each other: {}; move them apart", subject,
                                                   listed(crowded, most))});
}

}  // namespace

void check_size(const std::string& subject, const Boundsd& bounds, SizeOf kind, std::string_view remedy,
                Findings& findings) {
    constexpr std::array<std::array<double, 2>, 3> likely{{{0.1, 30}, {0.005, 90}, {0.005, 2500}}};
    const auto [least, most] = likely[std::size_t(kind)];
    const double size = longest_side(bounds);
    if (bounds.empty() || size == 0 || (size >= least && size <= most)) return;
    findings.push_back(
        {"units",
         fmt::format("{} is {:.4g} m across, as if its unit were wrong{}; {}", subject, size,
                     size > most ? fmt::format(" (in centimetres it would be {:.3g} m)", size / 100) : "", remedy)});
}

Boundsd bounds_at_rest(const AgentSettings& agent) { return rest_bounds(Physique(members_of(agent))).as<double>(); }

double longest_side(const Boundsd& bounds) { return std::max({bounds.size().x, bounds.size().y, bounds.size().z}); }

std::string path_of(const AgentSettings& agent, std::size_t part, const std::string& name) {
    return part == 0 ? name : agent.part(part).name + "/" + name;
}

std::vector<std::string> body_paths(const AgentSettings& agent) {
    std::vector<std::string> paths;
    for (std::size_t i = 0; i <= agent.parts.size(); ++i) {
        for (const AssetBody& body : agent.part(i).asset->bodies) paths.push_back(path_of(agent, i, body.name));
    }
    return paths;
}

void check_agent(const std::string& subject, const AgentSettings& agent, Findings& findings) {
    for (std::size_t i = 0; i <= agent.parts.size(); ++i) {
        const AgentSettings& part = agent.part(i);
        const std::string name = i == 0 ? subject : subject + ", part " + part.name;
        check_asset(name, *part.asset, i == 0 ? agent.scale : agent.scale * part.scale, findings);
        constexpr double fastest = 60;
        if (part.motion && !part.travel && part.motion->speed() > fastest) {
            findings.push_back(
                {"units",
                 fmt::format("{}: its clip travels at {:.0f} m/s, as if its unit were wrong; give the clip's unit",
                             name, part.motion->speed())});
        }
    }
    const Physique physique(members_of(agent));
    check_masses(subject, agent, physique, findings);
    check_constraints(subject, agent, physique, findings);
}

void check_crowd(const std::string& subject, const CrowdSettings& crowd, bool has_all_colliders, Findings& findings) {
    std::set<std::pair<std::vector<const void*>, int>> kinds;
    double largest = 0;
    for (const AgentSettings& agent : crowd.agents) {
        std::vector<const void*> parts;
        for (std::size_t i = 0; i <= agent.parts.size(); ++i)
            parts.insert(parts.end(), {agent.part(i).asset.get(), agent.part(i).motion.get()});
        // Agents of one kind and about one scale would all give the same findings.
        if (!kinds.emplace(std::move(parts), std::ilogb(agent.scale * 1.5)).second) continue;
        check_agent(fmt::format("{}: {} ({})", subject, agent.name, agent.asset->name), agent, findings);
        largest = std::max(largest, longest_side(bounds_at_rest(agent)));
    }
    if (crowd.agents.empty()) return;
    check_colliders(subject, crowd, largest, findings);
    check_places(subject, crowd, has_all_colliders, findings);
}

}  // namespace welter
