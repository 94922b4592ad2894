#pragma once

#include "formats/formats.h"
#include "store/take.h"
#include "support/asset_files.h"
#include "support/cliffs.h"
#include "support/crowds.h"
#include "support/dice.h"

namespace welter::testing {

/// Writes a shot in which nine soldiers for each metre walk along a ledge, whose load of them grows for half a second.
inline std::filesystem::path write_ledge_shot(const ScratchFolder& folder, int length, int last_frame) {
    Reporter quiet;
    write_asset(*ragdoll(), folder);
    write_scene(*still_scene(ledge(float(length))), folder.path() / "ledge.obj", {}, quiet);
    Dice dice(1);
    std::string table = "name,x,y,z\n";
    for (int i = 0; i < 9 * length; ++i) {
        const int rank = i / 9;
        table += fmt::format("soldier_{},{:.2f},0,{:.2f}\n", i,
                             0.5 + rank * (length - 3.0) / length + dice.between(-0.1, 0.1), 2.2 + 0.8 * (i % 9));
    }
    folder.write("army.csv", table);
    return folder.write("ledge.toml", fmt::format(R"([shot]
frames = [1, {}]

[layers.floor]
kind = "import"
plane = -16

[layers.cliff]
kind = "fracture"
solid = "ledge.obj"
cell_size = 1
strength = {{ margin = 1.3 }}
variation = 0.2
pin = {{ box = [[-1, -20, -5], [1000, 1, -3.9]] }}
loads = {{ crowd = "army", scale = {{ keys = [[1, 0], [12, 40]] }} }}
colliders = ["floor"]

[layers.army]
kind = "crowd"
colliders = ["cliff", "floor"]
placements = "army.csv"
asset = "ragdoll.toml"
clip = {{ file = "ragdoll.bvh", unit = "m", up = "y" }}
heading = 90
travel = 1
)",
                                                  last_frame));
}

/// Where the army of the latest take of that shot is on one of its frames, counting from 0.
struct Aftermath {
    /// Agents over 6 m below the road.
    int fallen = 0;
    /// Agents whose pelvis is inside the rock, and those with any joint over 5 cm inside it.
    int swallowed = 0;
    int caught = 0;
    /// Of any joint in the rock or under the floor. Metres.
    double deepest = 0;

    Aftermath(const std::filesystem::path& shot, std::size_t sample) {
        const Take take{Store(shot)};
        const PuppetCrowd crowd = *take.crowd(take.find_layer("army"));
        const Burial rock(take.scene(take.find_layer("cliff"))->mesh(1, crowd.times[sample]));
        for (std::size_t agent = 0; agent < crowd.agents.size(); ++agent) {
            const PuppetPose pose = crowd.poses->pose(agent, sample);
            double depth = 0;
            for (const Rigidf& joint : pose.joints) {
                const Vec3f place = Vec3f(pose.origin) + joint.position;
                depth = std::max({depth, rock.depth_of(place), -16.0 - place.y});
            }
            const Vec3f pelvis = Vec3f(pose.origin) + pose.joints[0].position;
            fallen += int(pelvis.y < -6);
            swallowed += int(rock.depth_of(pelvis) > 0);
            caught += int(depth > 0.05);
            deepest = std::max(deepest, depth);
        }
    }
};

}  // namespace welter::testing
