#include "studio.h"
#include "support/liquid_files.h"

namespace welter::testing {
namespace {

class Surrounded : public Studio {
protected:
    Surrounded() {
        folder.write("cork.toml", "[bodies.box]\nshape = { kind = 'box', size = [1, 1, 1] }\ndensity = 500\n");
        write_ponds(1);
    }
    void write_ponds(double second_level) {
        folder.write("ponds.obj", box_obj({{-3, 0, -3}, {3, 1, 3}}) + box_obj({{17, 0, -3}, {23, second_level, 3}}));
    }
    static Vec3d place(const Take& take, std::size_t agent) {
        const PuppetCrowd crowd = take.crowd(take.find_layer("army")).value();
        return crowd.poses->pose(agent, crowd.times.size() - 1).origin;
    }
    std::string only_chain(const Take& before, const Take& after) {
        const LayerDiff diff = army_diff(before, after);
        EXPECT_EQ(std::ranges::count(diff.agents, Verdict::changed, &AgentDiff::verdict), 1);
        EXPECT_EQ(reuse().simulated_agents, 1);
        return chain_text(
            diff, std::ranges::find(diff.agents, Verdict::changed, &AgentDiff::verdict) - diff.agents.begin(), 9);
    }

    const std::string ponds = R"([shot]
frames = [1, 40]
[layers.floor]
kind = "import"
plane = 0
[layers.ponds]
kind = "import"
file = "ponds.obj"
[layers.army]
kind = "crowd"
colliders = "floor"
asset = "cork.toml"
agents.a.position = [0, 1, 0]
agents.b.position = [20, 1, 0]
agents.c.position = [40, 1, 0]
liquids = "ponds"
)";
};

TEST_F(Surrounded, AChangedLiquidRunsOnlyWhatIsInIt) {
    const Take dry = run(edited(ponds, "liquids = \"ponds\"", "")), first = checked_run(ponds);
    EXPECT_EQ(reuse().simulated_agents, 2);
    EXPECT_FALSE(first_differences(dry, first).contains("c"));
    EXPECT_NEAR(place(first, 0).y, 1, 0.01);
    write_ponds(1.2);
    EXPECT_EQ(only_chain(first, checked_run(ponds)), "b is near a liquid that changed (ponds)");
    EXPECT_GT(place(run(edited(ponds, "liquids = \"ponds\"", "liquids = { file = 'ponds', density = 1500 }")), 0).y,
              1.1);
}

TEST_F(Surrounded, AForceRunsOnlyWhatItReachesFromWhenItDoes) {
    const Take calm = run(ponds);
    const std::string wind =
        "{ kind = 'wind', velocity.keys = [[33, [0, 0, 0]], [34, [30, 0, 0]]], region = { sphere = [0, 1, 0], radius = "
        "4 } }";
    const Take blown = checked_run(ponds + "forces = " + wind);
    EXPECT_EQ(only_chain(calm, blown), "a is in a force that changed");
    const std::string both = "{ kind = 'blast', position = [39, 0, 0], radius = 5, speed = 9, frame = 35 }, " + wind;
    const Take blasted = checked_run(ponds + "forces = [" + both + "]");
    EXPECT_EQ(only_chain(blown, blasted), "c is in a force that changed");
    EXPECT_EQ(reuse().simulated_frames.value().first, 32);
    const Take kicked = checked_run(ponds + "agents.b.kicks = { frame = 20, body = 'box', spin = [0, 90, 0] }");
    EXPECT_EQ(only_chain(calm, kicked), "b has another kick");
    run(ponds);
    checked_run(ponds + "time_scale.keys = [[34, 1], [36, 0]]");
    EXPECT_EQ(reuse().simulated_frames.value().first, 32);
}

TEST_F(Surrounded, WhatComesWhileTimeIsFrozenWaitsForIt) {
    const std::string frozen = ponds + "time_scale.keys = [[5, 1], [6, 0], [38, 0], [39, 1]]\n";
    EXPECT_GT(place(checked_run(frozen + "agents.c.kicks = { frame = 10, velocity = [8, 0, 0] }"), 2).x, 40.4);
    EXPECT_LT(
        place(checked_run(frozen +
                          "forces = { kind = 'blast', position = [41, 1, 0], radius = 9, speed = 9, frame = 10 }"),
              2)
            .x,
        39.6);
}

TEST_F(Surrounded, SoftLayersAndSolidsRunAgainOnlyWhereTheyAreReached) {
    folder.write("lump.obj", box_obj({{0, 0.9, 0}, {0.3, 1.2, 0.3}}));
    const std::string around = R"(liquids = "ponds.obj"
time_scale.keys = [[6, 1], [7, 0], [10, 0], [14, 0.5]]
forces = { kind = "wind", velocity.keys = [[17, [0, 0, 0]], [18, [5, 0, 0]]] }
density = 400
cell_size = 0.15
)";
    const std::string text = "shot.frames = [1, 24]\n[layers.flesh]\nkind = 'flesh'\nenvelope = 'lump.obj'\n" + around +
                             "[layers.ice]\nkind = 'fracture'\nsolid = 'lump.obj'\n" + around;
    const Take first = run(text);
    write_ponds(1.2);
    run(text);
    EXPECT_TRUE(reuse("flesh").is_total);
    const Take windier = checked_run(edited(edited(text, "[5, 0, 0]", "[25, 0, 0]"), "[5, 0, 0]", "[25, 0, 0]"));
    for (const std::string name : {"flesh", "ice"}) {
        EXPECT_EQ(reuse(name).simulated_frames.value().first, 16) << name;
        EXPECT_NE(windier.root(windier.find_layer(name)).chunk, first.root(first.find_layer(name)).chunk) << name;
    }
    // This resumes while time is frozen.
    checked_run(edited(edited(text, "[10, 0]", "[11, 0]"), "[10, 0]", "[11, 0]"));
    EXPECT_EQ(reuse("flesh").simulated_frames.value().first, 8);
}

TEST_F(Surrounded, BadInputSaysHowToMendIt) {
    for (const auto& [line, message] : std::vector<std::pair<std::string, std::string>>{
             {"forces = { kind = 'wnid' }", "did you mean \"wind\"?"},
             {"forces = { kind = 'wind' }", "velocity"},
             {"forces = 3", "use a table such as"},
             {"forces = { kind = 'drag', rate = 1, speed = 2 }", "unknown key 'speed' in a drag"},
             {"forces = { kind = 'drag', rate.after = [[0, 1]] }", "use keys"},
             {"forces = { kind = 'wind', velocity.keys = [[1, 2]] }", "[x, y, z]"},
             {"time_scale = -1", "use a number from 0 to 16"},
             {"time_scale = { random = [0, 1] }", "only for an agent's values"},
             {"kicks = { frame = 3 }", "give a kick a velocity or a spin"},
             {"kicks = { frame = 3, body = 'bx', velocity = [1, 0, 0] }", "did you mean 'box'?"}})
        EXPECT_CONTAINS(shot_error(ponds + line), message);
    EXPECT_CONTAINS(shot_error(edited(ponds, "liquids = \"ponds\"", "liquids = 'floor'")), "only a floor");
    std::ignore = shot(ponds + "kicks = { frame = 0, velocity = [1, 0, 0] }");
    EXPECT_CONTAINS(warnings, "kick at frame 0 has no effect");
}

}  // namespace
}  // namespace welter::testing
