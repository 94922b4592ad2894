#pragma once

#include "formats/formats.h"
#include "shot/fitted_asset.h"
#include "shot/lone_agent.h"
#include "solvers/crowd/crowd.h"
#include "solvers/crowd/footing.h"
#include "solvers/crowd/venue.h"
#include "support/crowds.h"
#include "support/files.h"

namespace welter::testing {

/// A real rig that walks by a capture of another skeleton.
inline AgentSettings retargeted_walker(const std::string& name) {
    const ScratchFolder folder;
    Reporter quiet;
    const std::filesystem::path rig = sample_data() / "rigs" / (name + ".glb");
    write_fitted_asset(fit_asset(read_model(rig, {}, quiet), {name, 1.8}, quiet), rig, {}, folder.path() / "man.toml");
    LoneAgent lone(folder.path() / "man.toml", Library(), quiet);
    AgentSettings agent = lone.settings();
    const Value capture = Value::of_text(lone.name().label(), sample_data() / "motion/cmu_02_01_walk.bvh");
    agent.motion = lone.assets().playback(lone.assets().asset(lone.name(), {}), capture).motion;
    return agent;
}

/// A column of those, ten abreast, on a winding path that goes round the mountain clear of its cliffs.
inline CrowdSettings winding_column(int count) {
    Reporter quiet;
    AgentSettings agent = retargeted_walker("swat");
    std::vector<Vec3d> points;
    for (int i = 0; i <= 360; ++i) {
        const double angle = to_radians(0.8 * i - 8), radius = 66 + 4 * trig::sin(7 * angle);
        points.push_back({5 + radius * trig::sin(angle), 0, 12 + radius * trig::cos(angle)});
    }
    agent.path = std::make_shared<const Path>(points);
    Dice dice(1);
    std::vector<AgentSettings> agents(count, agent);
    for (int i = 0; i < count; ++i) {
        const int rank = i / 10;
        agents[i].name = fmt::format("soldier_{}", i);
        agents[i].position = agent.path->place({1 + 3060.0 / count * rank, 1.2 * (i % 10 - 4.5)});
        agents[i].clip_offset = dice.between(0, 1);
    }
    const ScenePtr mountain = read_scene(sample_data() / "meshes/terrain_mountain.obj", {}, quiet);
    const auto mesh = ObjectId(mountain->objects().size()) - 1;
    return crowd_of(std::move(agents),
                    {still_ground(mountain->mesh(mesh, 0), Affine::scaling(6) * mountain->world(mesh, 0))});
}

/// How well such a column has kept to its path and to the ground.
struct ColumnRecord {
    /// Looks at those who are on their clips, after each frame. The settings must outlive it.
    ColumnRecord(const CrowdSettings& column, const Crowd& crowd) : settings(column), venue(column) {
        venue.collider.set_step(0, 1, 1);
        add(crowd);
    }

    void add(const Crowd& crowd) {
        fallen = 0;
        for (std::size_t i = 0; i < settings.agents.size(); ++i) {
            const AgentSettings& agent = settings.agents[i];
            fallen += int(crowd.trigger_frame(i) < infinity);
            if (crowd.trigger_frame(i) < infinity) continue;
            const PuppetPose pose = crowd.pose(i);
            const Vec3d hips = pose.origin + Vec3d(pose.joints[0].position);
            stray = std::max(stray, std::abs(agent.path->distance_to(hips) - agent.path->distance_to(agent.position)));
            double lowest = infinity;
            for (const Leg& leg : venue.role(agent).legs) {
                const Rigidf foot = pose.joints[leg.bodies.back()] * venue.physique(agent).in_joint[leg.bodies.back()];
                for (const Leg::Pad& pad : leg.pads) {
                    const Ground ground = find_ground(venue.collider, pose.origin + Vec3d(foot * pad.center)).value();
                    lowest = std::min(lowest, double(-ground.height * ground.normal.y - pad.radius));
                }
            }
            soles.push_back(std::abs(lowest));
        }
    }

    /// That which this share of them are within.
    [[nodiscard]] double sole_gap(double share) {
        std::ranges::sort(soles);
        return soles[std::size_t(share * double(soles.size() - 1))];
    }

    const CrowdSettings& settings;
    Venue venue;
    int fallen = 0;
    /// The most that any agent's hips have been off its distance from the path. Metres.
    double stray = 0;
    /// For each agent and frame, how far the lower sole was from the ground, over it or in it. Metres.
    std::vector<double> soles;
};

}  // namespace welter::testing
