#include "shot_files.h"

#include <fmt/format.h>

#include "support/asset_files.h"

namespace welter::bench {

std::filesystem::path write_shot(const CrowdSettings& crowd, int last, const testing::ScratchFolder& folder) {
    testing::write_asset(*crowd.agents.at(0).asset, folder);
    Reporter quiet;
    write_scene(*crowd.colliders.at(0).scene, folder.path() / "ground.obj", {}, quiet);
    std::string table = "name,x,y,z,heading,velocity\n";
    for (const AgentSettings& agent : crowd.agents) {
        const Vec3d &at = agent.position, &velocity = agent.velocity;
        table += fmt::format("{},{},{},{},{},\"[{}, {}, {}]\"\n", agent.name, at.x, at.y, at.z,
                             to_degrees(agent.heading), velocity.x, velocity.y, velocity.z);
    }
    folder.write("army.csv", table);
    return folder.write("shot.toml", fmt::format(R"([shot]
frames = [0, {}]

[layers.ground]
kind = "import"
file = "ground.obj"

[layers.army]
kind = "crowd"
colliders = ["ground"]
placements = "army.csv"
asset = "ragdoll.toml"
)",
                                                 last));
}

}  // namespace welter::bench
