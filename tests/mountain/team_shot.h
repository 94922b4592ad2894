#pragma once

#include "formats/formats.h"
#include "shot/fitted_asset.h"
#include "shot/lone_agent.h"
#include "support/crowds.h"
#include "support/files.h"

namespace welter::testing {

/// Chariots drawn by real rigs of horses, with real rigs for a driver, a passenger and a rider, that charge each other
/// in pairs over hills. Every second pair meets head on, and the others at a glance.
inline CrowdSettings charging_teams(int count) {
    const ScratchFolder folder;
    Reporter quiet;
    for (const auto& [name, height] : {std::pair<std::string, double>{"horse", 2.1}, {"knight", 1.8}}) {
        const std::filesystem::path rig = sample_data() / "rigs" / (name + ".glb");
        write_fitted_asset(fit_asset(read_model(rig, {}, quiet), {name, height}, quiet), rig, {},
                           folder.path() / (name + ".toml"));
    }
    folder.write("cab.obj",
                 "v -0.65 0.1 -0.4\nv 0.65 0.1 -0.4\nv 0.65 0.1 0.55\nv -0.65 0.1 0.55\n"
                 "v -0.65 0.4 -0.4\nv 0.65 0.4 -0.4\nv 0.65 0.85 0.55\nv -0.65 0.85 0.55\n"
                 "f 4 3 2 1\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n");
    folder.write("wheel.toml", R"(
bodies.wheel = { shape = { kind = "cylinder", radius = 0.5, length = 0.07, rotation = [0, 0, 90] }, mass = 14, rolling_friction = 0.05 }
)");
    const std::filesystem::path file = folder.write("chariot.toml", R"(
[bodies]
cab = { position = [0, 0.5, 0], shape = { kind = "concave", mesh = "cab.obj" }, mass = 55 }
pole = { position = [0, 0.55, 0.5], shape = { kind = "capsule", radius = 0.04, length = 2.5, position = [0, 0.42, 1.25], rotation = [71.4, 0, 0] }, mass = 16 }
yoke = { position = [0, 1.4, 3], shape = { kind = "capsule", radius = 0.035, length = 1.4, rotation = [0, 0, 90] }, mass = 10, inertia = [0.2, 1.9, 1.9], ignore = ["left_horse", "right_horse"] }
saddle = { position = [-0.52, 1.4, 3], shape = { kind = "sphere", radius = 0.03 }, mass = 5, inertia = 0.1, ignore = ["left_horse", "right_horse"] }
flag = { position = [-0.6, 0.62, -0.3], shape = { kind = "capsule", radius = 0.02, length = 2.3, position = [0, 1.2, 0] }, mass = 3 }
[parts]
left_wheel = { asset = "wheel.toml", position = [0.8, 0.5, 0] }
right_wheel = { asset = "wheel.toml", position = [-0.8, 0.5, 0] }
left_horse = { asset = "horse.toml", clip = "Gallop", travel = 7, position = [0.52, 0, 2.6] }
right_horse = { asset = "horse.toml", clip = "Gallop", travel = 7, clip_offset = 0.05, position = [-0.52, 0, 2.6] }
driver = { asset = "knight.toml", clip = "Idle", position = [-0.3, 0.6, 0], attach = "cab" }
passenger = { asset = "knight.toml", clip = "Idle_swordRight", position = [0.3, 0.6, 0], attach = "cab" }
rider = { asset = "knight.toml", clip = "Idle", position = [0.52, 0.75, 2.5], attach = "left_horse/Torso" }
[constraints]
left_wheel = { kind = "hinge", bodies = ["cab", "left_wheel"], break = { force = 40000, torque = 5000 } }
right_wheel = { kind = "hinge", bodies = ["cab", "right_wheel"], break = { force = 40000, torque = 5000 } }
flag = { kind = "fixed", bodies = ["cab", "flag"], break = { torque = 2000 } }
pole = { kind = "fixed", bodies = ["cab", "pole"], break = { torque = 40000 } }
yoke = { kind = "ball", bodies = ["pole", "yoke"], axis = [1, 0, 0], twist = 40, friction = 2 }
saddle = { kind = "slider", bodies = ["yoke", "saddle"], limits = 0.2 }
left_collar = { kind = "ball", bodies = ["yoke", "left_horse/Torso2"], anchor = [0.52, 1.4, 3] }
right_collar = { kind = "ball", bodies = ["saddle", "right_horse/Torso2"], anchor = [-0.52, 1.4, 3] }
left_trace = { kind = "rope", bodies = ["cab", "left_horse/Torso2"], anchors = [[0.6, 0.7, 0.55], [0.8, 1.1, 3]], length = 2.9 }
right_trace = { kind = "rope", bodies = ["cab", "right_horse/Torso2"], anchors = [[-0.6, 0.7, 0.55], [-0.8, 1.1, 3]], length = 2.9 }
seat = { kind = "ball", bodies = ["left_horse/Torso", "rider"], swing = 60, break = { force = 9000 } }
)");
    const AgentSettings team = LoneAgent(file, Library(), quiet).settings();
    const int columns = int(std::ceil(std::sqrt(2.0 * count)));
    Dice dice(1);
    std::vector<AgentSettings> agents(count, team);
    for (int i = 0; i < count; ++i) {
        const int pair = i / 2, row = pair / columns;
        const double side = i % 2 == 0 ? -1 : 1, miss = pair % 2 == 0 ? 0.3 : 0.7;
        AgentSettings& agent = agents[i];
        agent.name = fmt::format("team_{}", i);
        agent.position = {7.0 * (pair % columns - columns / 2.0) + side * miss, 0,
                          36 * (row - count / (4.0 * columns)) + side * dice.between(9, 12)};
        agent.heading = (side > 0 ? pi : 0) + dice.between(-0.03, 0.03);
        const double offset = dice.between(0, 1);
        for (AgentSettings& part : agent.parts) part.clip_offset += offset;
    }
    const auto height = [](double x, double z) { return 0.3 * hill_height(x, z); };
    return crowd_of(std::move(agents), {still_ground(terrain(10 * columns + 60, 1, height))});
}

}  // namespace welter::testing
