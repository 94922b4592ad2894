#include "shot_files.h"

#include <fmt/format.h>

#include "shot/fitted_asset.h"

namespace welter::bench {
namespace {

/// The first `count` joints that lie at or under one, in BVH.
std::string hierarchy_of(const Skeleton& skeleton, int count, int joint) {
    const auto& [name, parent, rest] = skeleton.joints[joint];
    std::string children;
    for (int child = joint + 1; child < count; ++child) {
        if (skeleton.joints[child].parent == joint) children += hierarchy_of(skeleton, count, child);
    }
    return fmt::format("{} {}\n{{\nOFFSET {} {} {}\nCHANNELS 3 Zrotation Xrotation Yrotation\n{}}}\n",
                       parent < 0 ? "ROOT" : "JOINT", name, rest.position.x, rest.position.y, rest.position.z,
                       children.empty() ? "End Site\n{\nOFFSET 0 0.1 0\n}\n" : children);
}

void write_asset(const Asset& asset, const testing::ScratchFolder& folder) {
    const int count = int(asset.bodies.size());
    std::string text =
        "HIERARCHY\n" + hierarchy_of(asset.model->skeleton, count, 0) + "MOTION\nFrames: 1\nFrame Time: 0.04\n";
    for (int joint = 0; joint < count; ++joint) text += "0 0 0 ";
    FittedAsset fitted{asset};
    fitted.asset.name = "ragdoll";
    write_fitted_asset(fitted, folder.write("ragdoll.bvh", text + "\n"), {.unit = 1, .up = UpAxis::y},
                       folder.path() / "ragdoll.toml");
}

}  // namespace

std::filesystem::path write_shot(const CrowdSettings& crowd, int last, const testing::ScratchFolder& folder) {
    write_asset(*crowd.agents.at(0).asset, folder);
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
