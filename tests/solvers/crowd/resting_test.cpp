#include "support/show.h"

namespace welter::testing {
namespace {

TEST(Resting, FallenBodiesLieStillAndWholeAloneAndInAHeap) {
    for (const CrowdSettings& settings : {scattered_crowd(100), piled_crowd(108)}) {
        Show show(settings);
        show.run_to(192);
        for (std::size_t i = 0; i < settings.agents.size(); ++i) EXPECT_LT(show.unrest(i), 1e-3) << i;
        EXPECT_LT(show.quality().worst_joint_gap, 0.005);
    }
}

TEST(Resting, StackOfCratesStands) {
    std::vector<AgentSettings> crates;
    crates.reserve(8);
    for (int i = 0; i < 8; ++i) {
        crates.push_back({.name = std::to_string(i),
                          .asset = lone_body(box_shape({0.8, 0.5, 0.8})),
                          .position = {0.02 * i, 0.25 + 0.5 * i, 0},
                          .heading = 0.3 * i});
    }
    Show show(crowd_of(crates, {still_ground(flat(10, 0.3))}));
    show.run_to(120);
    EXPECT_LT(length(show.position(7) - crates[7].position), 0.003);
    EXPECT_LT(show.unrest(7), 1e-3);
}

TEST(Resting, EveryShapeLiesOnEveryOther) {
    const Quatd along_x = Quatd::about({0, 0, 1}, pi / 2), along_z = Quatd::about({1, 0, 0}, pi / 2);
    const auto fixed = [](const std::shared_ptr<Asset>& asset) {
        asset->constraints = {{.bodies = {world_body, 0}}};
        return asset;
    };
    const auto rails = lone_body(capsule_shape(0.1, 2), 10, along_z);
    rails->bodies[0].shapes.push_back(rails->bodies[0].shapes[0]);
    rails->bodies[0].shapes[0].pose.position.x = -0.2;
    rails->bodies[0].shapes[1].pose.position.x = 0.2;
    for (const auto& below : {fixed(lone_body(box_shape({0.5, 0.2, 0.5}))), fixed(rails)}) {
        for (const auto& above :
             {lone_body(capsule_shape(0.1, 1.5), 10, along_x), lone_body(box_shape({1.5, 0.2, 1}))}) {
            Show show(crowd_of(
                {{.name = "below", .asset = below}, {.name = "above", .asset = above, .position = {0.05, 0.3, 0}}},
                {}));
            show.run_to(48);
            EXPECT_LT(length(show.position(1) - Vec3d{0.05, 0.2, 0}), 0.002);
            EXPECT_LT(show.unrest(1), 1e-3);
        }
    }
}

TEST(Resting, LongShapesLieAcrossARidgeAndOverhangAnEdge) {
    const Mesh ridges = terrain(8, 0.25, [](double x, double) { return std::abs(x) == 0.25 ? 0 : -0.3; });
    for (const Mesh& mesh : {ridges, flat(1, 0.6), flat(7, 0.1)}) {
        for (const auto& plank : {lone_body(capsule_shape(0.1, 1.5), 10, Quatd::about({0, 0, 1}, pi / 2)),
                                  lone_body(box_shape({1.5, 0.2, 0.9}))}) {
            Show show(
                crowd_of({{.name = "plank", .asset = plank, .position = {0.1, 0.3, 0.03}}}, {still_ground(mesh)}));
            show.run_to(48);
            EXPECT_LT(length(show.position(0) - Vec3d{0.1, 0.1, 0.03}), 0.003)
                << mesh.positions.size() << " " << int(plank->bodies[0].shapes[0].kind);
            EXPECT_LT(show.unrest(0), 1e-3);
        }
    }
}

TEST(Resting, LimbsThatStartUnderTheGroundComeOutGently) {
    Show show(
        crowd_of({{.name = "sunk", .asset = ragdoll(), .position = {0, -0.6, 0}}}, {still_ground(flat(20, 0.5))}));
    double highest = 0;
    for (int frame = 1; frame <= 72; ++frame) {
        show.run_to(frame);
        highest = std::max(highest, show.position(0).y);
    }
    EXPECT_GT(show.clearance(0, level), -0.002);
    EXPECT_LT(highest, 1.1);
}

}  // namespace
}  // namespace welter::testing
