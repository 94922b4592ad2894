#include "path_shot.h"

namespace welter::testing {
namespace {

TEST(Column, FollowsAWindingPathOverTheMountainWithItsFeetOnTheGround) {
    SKIP_WITHOUT_SAMPLE_DATA();
    const CrowdSettings settings = winding_column(120);
    Crowd crowd(settings);
    ColumnRecord record(settings, crowd);
    while (crowd.frame() < 96) {
        crowd.advance();
        record.add(crowd);
    }
    fmt::print("{} fell; hips strayed by {:.1f} cm; soles were within {:.1f} cm, and {:.1f} cm in 99% of poses\n",
               record.fallen, 100 * record.stray, 100 * record.sole_gap(1), 100 * record.sole_gap(0.99));
    EXPECT_EQ(record.fallen, 0);
    EXPECT_LT(record.stray, 0.1);
    EXPECT_LT(record.sole_gap(0.99), 0.05);
    EXPECT_GT(length(crowd.pose(0).origin - settings.agents[0].position), 4);
}

/// Its left ankle at 60 frames a second, on ground that rises so much for each metre along X and Z.
std::vector<Vec3d> ankle_trail(const AgentSettings& agent, double across, double ahead) {
    CrowdSettings settings =
        crowd_of({agent}, {still_ground(terrain(20, 1, [&](double x, double z) { return across * x + ahead * z; }))});
    settings.rate = {60, 1};
    PuppetCache puppets;
    const Puppet& puppet = *puppets.get(*agent.asset, agent.acts());
    std::vector<Vec3d> trail;
    for (Crowd crowd(settings); crowd.frame() < 150; crowd.advance())
        trail.emplace_back(joint_pose(puppet, crowd.pose(0), {}, 1)[puppet.model->skeleton.find("Foot.L")].position);
    return trail;
}

TEST(Column, PlantedFeetStayPlantedOnSlopes) {
    SKIP_WITHOUT_SAMPLE_DATA();
    for (const char* rig : {"swat", "knight"}) {
        const AgentSettings agent = retargeted_walker(rig);
        const std::vector<Vec3d> level = ankle_trail(agent, 0, 0);
        for (const auto& [across, ahead] : {std::pair{0.0, 0.36}, {0.0, -0.36}, {0.36, 0.0}}) {
            const std::vector<Vec3d> sloped = ankle_trail(agent, across, ahead);
            double worst = 0;
            int planted = 0;
            for (std::size_t frame = 1, first = 0; frame < level.size(); ++frame) {
                if (length(level[frame] - level[frame - 1]) * 60 > 0.2) first = frame;
                planted += int(frame > first);
                const auto slide = [&](const std::vector<Vec3d>& trail) {
                    return std::hypot(trail[frame].x - trail[first].x, trail[frame].z - trail[first].z);
                };
                worst = std::max(worst, slide(sloped) - slide(level));
            }
            fmt::print("{} slides {:.1f} mm more on a slope of {}, {}\n", rig, 1000 * worst, across, ahead);
            EXPECT_GT(planted, 30);
            EXPECT_LT(worst, 0.02);
        }
    }
}

}  // namespace
}  // namespace welter::testing
