#include "shot/check/trials.h"

#include <fmt/format.h>

#include "scene/memory_scene.h"
#include "scene/views.h"
#include "shot/check/crowd_checks.h"
#include "shot/lone_agent.h"
#include "solvers/crowd/physique.h"
#include "solvers/crowd/puppet_maker.h"
#include "solvers/rigid/shape_contacts.h"

namespace welter {
namespace {

constexpr int trial_frames = 120;
/// Of a push and a roll. m/s.
constexpr double trial_speed = 5;

/// A trial before it is run. The asset is its first agent.
struct Setup {
    const char* name = nullptr;
    std::vector<AgentSettings> agents;
    /// The height of the ground, with lengths in sizes of the asset; none for a level floor.
    double (*height)(double x, double z) = nullptr;
    int frames = trial_frames;
};

double bumps(double x, double z) {
    return 0.003 * trig::sin(9 * z) * (1 + trig::sin(7 * x + 2 * z)) * std::clamp(z - 1, 0.0, 1.0);
}
double hillside(double x, double z) {
    return 0.8 * std::clamp(3 - z, 0.0, 5.0) + 0.04 * trig::sin(5 * z + 3 * x) * std::clamp(3 - z, 0.0, 1.0);
}

ColliderSource ground_for(const Setup& setup, double size, double way) {
    constexpr int across = 40, along = 160;
    const double half_width = 5 * size, length = 10 * size + way;
    std::vector<Vec3f> positions;
    std::vector<std::int32_t> corners;
    for (int row = 0; row <= along; ++row) {
        for (int column = 0; column <= across; ++column) {
            const double x = half_width * (2.0 * column / across - 1), z = length * row / along - 3 * size;
            positions.emplace_back(Vec3d{x, setup.height != nullptr ? size * setup.height(x / size, z / size) : 0, z});
            const int corner = row * (across + 1) + column;
            if (row < along && column < across)
                corners.insert(corners.end(), {corner, corner + across + 1, corner + across + 2, corner + 1});
        }
    }
    const auto scene = std::make_shared<MemoryScene>();
    std::vector<std::int32_t> sizes(corners.size() / 4, 4);
    scene->add_mesh(
        no_object, "ground",
        {Mesh{.positions = std::move(positions), .face_sizes = std::move(sizes), .corners = std::move(corners)}});
    return {scene};
}

/// With nothing on a clip, and all of it moving at `velocity`.
AgentSettings limp(AgentSettings agent, const Vec3d& position, const Vec3d& velocity) {
    agent.position = position;
    for (std::size_t i = 0; i <= agent.parts.size(); ++i) {
        AgentSettings& part = agent.part(i);
        if (part.motion || part.mount.leader >= 0) part.muscle.reset();
        part.motion = nullptr;
        part.mount.leader = -1;
        part.velocity = velocity;
    }
    return agent;
}

/// The speed at which its clips carry it; nothing if no part walks.
std::optional<double> pace_of(const AgentSettings& agent) {
    for (const AgentSettings& part : agent.parts) {
        if (part.motion && part.mount.leader < 0)
            return part.travel ? part.travel->at(1) : part.motion->speed() * part.scale * part.clip_speed.at(1);
    }
    return std::nullopt;
}

std::vector<Setup> setups_for(const AgentSettings& agent, const Boundsd& bounds, double mass) {
    const double size = longest_side(bounds), pace = pace_of(agent).value_or(0);
    AgentSettings standing = agent, rolling = agent;
    if (!pace_of(agent)) {
        standing.position.y = rolling.position.y = std::max(0.0, -bounds.low.y);
        for (std::size_t i = 0; i <= agent.parts.size(); ++i) rolling.part(i).velocity = {0, 0, trial_speed};
    }
    // A ball of half its mass, thrown so as to strike its middle from the side after half a second.
    constexpr double flight = 0.5, gravity = 9.81;
    const double radius = 0.15 * size;
    auto ball = std::make_shared<Asset>(
        Asset{.name = "ball", .bodies = {{.name = "ball", .shapes = {{.radius = radius}}, .mass = mass / 2}}});
    const Vec3d target = standing.position + bounds.center();
    const AgentSettings striker{
        .name = "~ball",
        .asset = std::move(ball),
        .position = {bounds.low.x - radius - trial_speed * flight, std::max(target.y, radius), target.z},
        .velocity = {trial_speed, gravity * flight / 2, pace}};
    const double slope = std::max(hillside(0, bounds.low.z / size), hillside(0, -bounds.high.x / size));
    AgentSettings tumbling = limp(agent, {0, size * (slope + 0.1) - bounds.low.y, 0}, {0, 0, 2});
    tumbling.heading = pi / 2;
    return {{"drop", {limp(agent, {0, std::min(1.0, size) - bounds.low.y, 0}, {})}},
            {"push", {standing, striker}},
            {"roll", {rolling}, bumps},
            {"tumble", {tumbling}, hillside, 3 * trial_frames / 2}};
}

class Recording : public PoseSource {
public:
    [[nodiscard]] PuppetPose pose(std::size_t agent, std::size_t sample) const override {
        return frames[sample][agent];
    }

    std::vector<std::vector<PuppetPose>> frames;
};

void measure_rest(const Recording& recording, double fps, Trial& trial) {
    const std::span last(recording.frames.end() - std::ptrdiff_t(fps / 2) - 1, recording.frames.end());
    const double duration = double(last.size() - 1) / fps;
    double jitter = 0;
    for (std::size_t part = 0; part <= last[0][0].parts.size(); ++part) {
        for (std::size_t body = 0; body < last[0][0].part(part).joints.size(); ++body) {
            const auto place = [&](std::size_t frame) {
                const PuppetPose& pose = last[frame][0].part(part);
                return pose.origin + Vec3d(pose.joints[body].position);
            };
            double way = 0;
            for (std::size_t frame = 1; frame < last.size(); ++frame) way += length(place(frame) - place(frame - 1));
            trial.end_speed = std::max(trial.end_speed, way / duration);
            jitter = std::max(jitter, (way - length(place(last.size() - 1) - place(0))) / duration);
        }
    }
    trial.jitter = jitter;
}

Trial run_trial(const Setup& setup, double size, Reporter& reporter) {
    CrowdSettings settings{.agents = setup.agents};
    const double way =
        std::max(trial_speed, pace_of(setup.agents[0]).value_or(0)) * settings.rate.time_of(setup.frames);
    // The floor under the ground catches whatever leaves it.
    settings.colliders = {ground_for(setup, size, way), {.floor = -1e-3 * size}};
    Crowd crowd(settings);
    Trial trial{setup.name, setup.frames};
    const auto recording = std::make_shared<Recording>();
    std::vector<double> times;
    for (;; crowd.advance()) {
        reporter.progress(setup.name, crowd.frame(), setup.frames);
        times.push_back(settings.rate.time_of(crowd.frame()));
        std::vector<PuppetPose>& poses = recording->frames.emplace_back();
        for (std::size_t i = 0; i < settings.agents.size(); ++i) poses.push_back(crowd.pose(i));
        trial.quality.add(crowd.footprint(0).quality);
        add_loads(trial.loads, crowd.footprint(0).loads);
        std::ranges::copy_if(crowd.events(), std::back_inserter(trial.events),
                             [&](const Event& event) { return event.element == settings.agents[0].name; });
        if (crowd.frame() == setup.frames) break;
    }
    measure_rest(*recording, settings.rate.fps(), trial);
    const AgentSettings& agent = settings.agents[0];
    const auto is_on_clip = [&](const AgentSettings& part) {
        return part.motion && std::ranges::none_of(trial.events, [&](const Event& event) {
                   return event.kind == "trigger" && event.part == part.name;
               });
    };
    if (std::ranges::any_of(agent.parts, is_on_clip)) trial.jitter.reset();

    PuppetCache puppets;
    PuppetCrowd looks{.times = times, .poses = recording};
    for (const AgentSettings& each : settings.agents) looks.agents.push_back(puppets.look_of(each));
    trial.scene = grouped({{"ground", settings.colliders[0].scene}, {"asset", puppet_scene(std::move(looks))}});
    return trial;
}

void describe_bodies(const AgentSettings& agent, AssetReport& report) {
    const std::vector<Physique::Member> members = members_of(agent);
    const Physique physique(members);
    const Blueprint& blueprint = *physique.blueprint;
    const std::vector<std::string> names = body_paths(agent);
    for (const Physique::Member& member : members) {
        for (const AssetBody& body : member.asset->bodies) {
            const std::size_t i = report.bodies.size();
            const Mat3d inertia = inverse(blueprint.bodies[i].inverse_inertia.as<double>());
            const double growth = member.scale * member.scale * member.scale;
            report.bodies.push_back({names[i],
                                     body.mass * growth,
                                     volume_of(body.shapes).size * growth,
                                     Vec3d(physique.rest[i].position),
                                     {inertia.x.x, inertia.y.y, inertia.z.z}});
        }
    }
    std::map<std::pair<int, int>, double> depths;
    for (std::size_t a = 0; a < blueprint.shapes.size(); ++a) {
        for (std::size_t b = a + 1; b < blueprint.shapes.size(); ++b) {
            if (!blueprint.nested_pairs.has(a, b)) continue;
            const Blueprint::Solid &first = blueprint.shapes[a], &second = blueprint.shapes[b];
            double& depth = depths[{first.body, second.body}];
            depth = std::max<double>(
                depth, -separation(place(first, physique.rest[first.body]), place(second, physique.rest[second.body])));
        }
    }
    for (const auto [a, b, kind] : blueprint.joints) {
        if (kind != JointKind::rope) depths.erase(std::minmax<int>({a, b}));
    }
    for (const auto& [pair, depth] : depths)
        report.overlaps.push_back({{names[pair.first], names[pair.second]}, depth});
    std::ranges::stable_sort(report.overlaps, std::greater(), &AssetReport::Overlap::depth);
}

void judge(const Trial& trial, const std::string& subject, Findings& findings) {
    constexpr double widest_gap = 0.01, most_jitter = 0.02, resting_speed = 0.2;
    if (trial.quality.worst_joint_gap > widest_gap) {
        findings.push_back({"mass", fmt::format("{}: a joint opened by {:.0f} mm in the {}; make light bodies between "
                                                "heavy ones heavier, loosen a loop, or raise substeps",
                                                subject, trial.quality.worst_joint_gap * 1000, trial.name)});
    }
    if (trial.jitter > most_jitter && trial.end_speed < resting_speed) {
        findings.push_back({"mass", fmt::format("{}: it still shakes at the end of the {}; give its constraints some "
                                                "friction, and look for bodies that fight a limit",
                                                subject, trial.name)});
    }
}

}  // namespace

AssetReport try_asset(const std::string& asset, const Library& library, Reporter& reporter) {
    LoneAgent lone(asset, library, reporter);
    lone.read_every_clip();
    const AgentSettings& agent = lone.settings();
    AssetReport report{.name = agent.asset->name, .constraints = PuppetCache().look_of(agent).constraint_names()};
    describe_bodies(agent, report);
    check_agent(asset, agent, report.findings);
    double mass = 0;
    for (const AssetReport::Body& body : report.bodies) mass += body.mass;
    const Boundsd bounds = bounds_at_rest(agent);
    for (const Setup& setup : setups_for(agent, bounds, mass)) {
        Trial& trial = report.trials.emplace_back(run_trial(setup, longest_side(bounds), reporter));
        trial.loads.resize(report.constraints.size());
        judge(trial, asset, report.findings);
    }
    return report;
}

}  // namespace welter
