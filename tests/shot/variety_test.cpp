#include "studio.h"

namespace welter::testing {
namespace {

class Varied : public Studio {
protected:
    /// That many agents under a layer's keys.
    std::vector<PlannedAgent> drawn(const std::string& keys, int count = 200) {
        std::string text = keys + "\n";
        for (int i = count - 1; i >= 0; --i) text += fmt::format("agents.a{:03} = {{}}\n", i);
        return agents(text);
    }
};

TEST_F(Varied, DrawsAreEvenAndDependOnlyOnNameKeyAndSeed) {
    const std::string keys = "asset = 'crate.toml'\nscale = { random = [1, 2] }\nclip_offset = { random = [1, 2] }\n";
    const std::vector<PlannedAgent> all = drawn(keys), fewer = drawn("heading.random = [0, 9]\n" + keys, 50),
                                    reseeded = drawn(keys + "seed = 1", 50);
    double sum = 0, together = 0;
    for (const PlannedAgent& agent : all) {
        ASSERT_NEAR(agent.settings.scale, 1.5, 0.5);
        sum += agent.settings.scale;
        together += 12 * (agent.settings.scale - 1.5) * (agent.settings.clip_offset - 1.5);
    }
    EXPECT_NEAR(sum / 200, 1.5, 0.06);
    EXPECT_NEAR(together / 200, 0, 0.2);
    for (std::size_t i = 0; i < fewer.size(); ++i) {
        EXPECT_EQ(fewer[i].settings.scale, all[i].settings.scale);
        EXPECT_NE(reseeded[i].settings.scale, all[i].settings.scale);
    }
}

TEST_F(Varied, AnyValueOfAnAgentMayVary) {
    folder.write("pair.toml", "parts.man = { asset = 'walker.toml', clip = 'walk', clip_offset.random = [0, 1] }");
    int walkers = 0;
    for (const PlannedAgent& agent : drawn(R"(asset = { choose = ["crate.toml", "walker.toml"], weights = [1, 3] }
position = { random = [[-5, 0, 10], [5, 0, 20]] }
velocity = [0, { choose = [1, { random = [2, 3] }] }, 0]
muscle = { random = [0.5, 1], keys = [[1, 1], [9, 0]] }
friction.random = [0.1, 0.2]
attributes.costume.choose = ["red", "blue"])")) {
        const AgentSettings& own = agent.settings;
        walkers += int(own.asset->bodies.size() == 2);
        EXPECT_TRUE((Boundsd{{-5, 0, 10}, {5, 0, 20}}.contains(own.position)));
        EXPECT_TRUE(own.velocity.y == 1 || (own.velocity.y > 2 && own.velocity.y < 3));
        EXPECT_NEAR(own.muscle.value().at(5), 0.375, 0.125);
        EXPECT_NEAR(own.asset->bodies[0].friction, 0.15, 0.05);
        EXPECT_CONTAINS("red blue", agent.attributes.at(0).text(0));
    }
    EXPECT_NEAR(walkers, 150, 20);
    const std::vector<PlannedAgent> pairs = drawn("asset = 'pair.toml'\nparts.man.scale.random = [1, 2]", 2);
    EXPECT_NE(pairs[0].settings.parts[0].clip_offset, pairs[1].settings.parts[0].clip_offset);
    EXPECT_NE(pairs[0].settings.parts[0].scale, pairs[1].settings.parts[0].scale);
    EXPECT_EQ(agents("asset = 'crate.toml'\nscale.random = [1, 2]\nagents.a.scale.choose = [7]")[0].settings.scale, 7);
}

TEST_F(Varied, ScaleAndAttributesReachTheScene) {
    const Take take = run(R"(shot.frames = [1, 2]
[layers.army]
kind = "crowd"
agents.a = { asset = "crate.toml", scale.choose = [3], attributes.costume.choose = [4] })");
    const ScenePtr scene = take.scene(0);
    const ObjectId mesh = objects_of_kind(*scene, ObjectKind::mesh).at(0);
    EXPECT_NEAR(transformed(scene->world(mesh, 0), bounds_of(scene->positions(mesh, 0))).size().x, 3, 1e-5);
    EXPECT_EQ(find_attribute(scene->attributes(0), "costume")->number(0), 4);
}

TEST_F(Varied, BadDrawsAreRefused) {
    for (const auto& [value, message] :
         std::vector<std::pair<std::string, std::string>>{{"{ random = [2, 1] }", "put the lower number first"},
                                                          {"{ random = [1] }", "[lowest, highest]"},
                                                          {"{ random = 1 }", "takes a list"},
                                                          {"{ random = [1, [2]] }", "two lists"},
                                                          {"{ choose = [] }", "list some values"},
                                                          {"{ choose = [1], weights = [1, 2] }", "one for each choice"},
                                                          {"{ choose = [1], random = [1, 2] }", "give either"},
                                                          {"{ choose = [-1] }", "scale is -1"}})
        EXPECT_CONTAINS(agents_error("agents.a.asset = 'crate.toml'\nscale = " + value), message);
}

}  // namespace
}  // namespace welter::testing
