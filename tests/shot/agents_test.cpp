#include "project.h"
#include "scene/memory_scene.h"

namespace welter::testing {
namespace {

using Agents = Project;

TEST_F(Agents, TheLaterLevelWins) {
    folder.write("army.csv", "name,x,y,z,heading\nrider_2,2,0,0,20\nrider_1,1,,0,20\nfoot_1,3,0,0,20\nfoot_2,4,0,0,\n");
    const auto all = agents(R"(
asset = "crate.toml"
placements = "army.csv"
heading = 10
position = [0, 7, 0]
agents.rider_2.heading = 50
agents."rider_*".heading = 30
agents."r*".heading = 40
agents.zed = {}
)");
    std::string found;
    for (const PlannedAgent& agent : all) {
        found += fmt::format("{}={:.0f} ", agent.settings.name, to_degrees(agent.settings.heading));
    }
    EXPECT_EQ(found, "foot_1=20 foot_2=10 rider_1=40 rider_2=50 zed=10 ");
    EXPECT_EQ(all[2].settings.position, Vec3d(1, 7, 0));
    EXPECT_EQ(all[0].settings.asset, all[4].settings.asset);
    EXPECT_EQ(warnings, "");
}

TEST_F(Agents, AreRemovedAndNamesThatFitNothingWarn) {
    folder.write("army.csv", "name,remove\na,\nb,TRUE\nc,no\n");
    const auto all = agents(
        "asset = 'crate.toml'\nplacements = 'army.csv'\nagents.c.remove = true\nagents.d.remove = true\n"
        "agents.'e*'.scale = 2");
    ASSERT_EQ(all.size(), 1);
    EXPECT_EQ(all[0].settings.name, "a");
    EXPECT_CONTAINS(warnings, "shot.toml:4: no agent fits 'd'");
    EXPECT_CONTAINS(warnings, "shot.toml:5: no agent fits 'e*'");
}

TEST_F(Agents, CellsHoldAnyAgentKey) {
    folder.write("lists/army.csv",
                 "Name;X;Asset;Clip Offset;velocity;simulate.frame;attributes.Costume;attributes.rank;bodies.box.mass\n"
                 "007;1,5;../crate.toml;0,25;[0, 3, 5];12;2;major;40\n");
    const PlannedAgent agent = agents("placements = 'lists/army.csv'\nattributes.tint = [0.5, 1]")[0];
    EXPECT_EQ(agent.settings.name, "007");
    EXPECT_EQ(agent.settings.position, Vec3d(1.5, 0, 0));
    EXPECT_EQ(agent.settings.clip_offset, 0.25);
    EXPECT_EQ(agent.settings.velocity, Vec3d(0, 3, 5));
    EXPECT_EQ(agent.settings.triggers.frame, 12);
    EXPECT_EQ(agent.settings.asset->bodies[0].mass, 40);
    EXPECT_EQ(find_attribute(agent.attributes, "Costume")->values, Attribute::Values(Array<std::int32_t>{2}));
    EXPECT_EQ(find_attribute(agent.attributes, "rank")->text(0), "major");
    EXPECT_EQ(find_attribute(agent.attributes, "tint")->number(0, 0), 0.5);
}

TEST_F(Agents, AColumnOfCodesKeepsItsZeros) {
    folder.write("army.csv", "name,attributes.code,attributes.rank\nann,120,0\nbob,007,10\ncy,'x',1\n");
    const auto all = agents("asset = 'crate.toml'\nplacements = 'army.csv'");
    EXPECT_EQ(find_attribute(all[0].attributes, "code")->text(0), "120");
    EXPECT_EQ(find_attribute(all[1].attributes, "code")->text(0), "007");
    EXPECT_EQ(find_attribute(all[2].attributes, "code")->text(0), "x");
    EXPECT_EQ(find_attribute(all[0].attributes, "rank")->values, Attribute::Values(Array<std::int32_t>{0}));
}

TEST_F(Agents, AreNamedByIdWhereATableHasNoNames) {
    const auto read = [&](const char* csv) {
        folder.write("army.csv", csv);
        return agents("asset = 'crate.toml'\nplacements = 'army.csv'")[0];
    };
    EXPECT_EQ(read("id,x\n17,1\n").settings.name, "17");
    const PlannedAgent from_pandas = read(",id,name,x\n0,17,ann,2\n");
    EXPECT_EQ(from_pandas.settings.name, "ann");
    EXPECT_EQ(from_pandas.settings.position.x, 2);
    EXPECT_EQ(find_attribute(from_pandas.attributes, "id")->number(0), 17);
}

TEST_F(Agents, FaultsInATableNameItsLine) {
    const auto error = [&](const char* csv) {
        folder.write("army.csv", csv);
        return agents_error("asset = 'crate.toml'\nplacements = 'army.csv'");
    };
    const std::string twice = error("name,x\na,1\nb,2\na,3\n");
    EXPECT_CONTAINS(twice, "army.csv:4: the name 'a' is taken by");
    EXPECT_CONTAINS(twice, "army.csv:2;");
    EXPECT_CONTAINS(error("name,x,haeding\na,1,\n"), "army.csv:1: unknown key 'haeding'");
    EXPECT_CONTAINS(error("name,x\na,NaN\n"), "army.csv:2: x is NaN; use a finite number");
    EXPECT_CONTAINS(error("name,x,y,z\na,1,2\n"), "army.csv:2: the row ends before its z");
    EXPECT_CONTAINS(error("name,x\n,1\n"), "army.csv:2: the row has no name");
    EXPECT_CONTAINS(error("name,x\na,1\nTotal,1\n"), "army.csv:3: the last row looks like a spreadsheet's total");
    EXPECT_CONTAINS(error("name,x\n"), "shot.toml:2: placements is \"army.csv\"; it places no agent");
    EXPECT_CONTAINS(error("name,scale\na,0\n"), "army.csv:2: scale is 0");
}

TEST_F(Agents, ComeFromAPointCache) {
    Points points{.positions = {{1, 0, 0}, {2, 0, 0}}, .velocities = {{0, 1, 0}, {0, 2, 0}}, .ids = {70, 9}};
    points.attributes = {{"heading", Scope::point, Meaning::plain, 1, Array<float>{90, 180}, {}},
                         {"squad", Scope::point, Meaning::plain, 1, Array<std::int32_t>{3, 4}, {}}};
    const auto write = [&] {
        MemoryScene scene;
        scene.add_points(scene.add_transform(no_object, "top", {Affine::translation({0, 0, 5})}), "army", {points});
        write_scene(scene, folder.path() / "army.abc", {}, *this);
    };
    write();
    const auto all = agents("asset = 'crate.toml'\nplacements = { file = 'army.abc', scale = 2 }");
    ASSERT_EQ(all.size(), 2);
    EXPECT_EQ(all[1].settings.name, "9");
    EXPECT_EQ(all[1].settings.position, Vec3d(4, 0, 10));
    EXPECT_EQ(all[1].settings.velocity, Vec3d(0, 4, 0));
    EXPECT_EQ(all[1].settings.heading, to_radians(180));
    EXPECT_EQ(find_attribute(all[1].attributes, "squad")->number(0), 4);

    points.attributes.push_back({"name", Scope::point, Meaning::plain, 1, Array<std::string>{"ann", "bob"}, {}});
    points.attributes.push_back({"path", Scope::point, Meaning::plain, 1, Array<std::string>{"/a", "/b"}, {}});
    write();
    const PlannedAgent named = agents("asset = 'crate.toml'\nplacements = 'army.abc'")[1];
    EXPECT_EQ(named.settings.name, "bob");
    EXPECT_EQ(find_attribute(named.attributes, "path")->text(0), "/b");
}

TEST_F(Agents, TriggersTakeEveryForm) {
    const auto read = [&](const std::string& text) { return agents("agents.a.asset = 'crate.toml'\n" + text)[0]; };
    EXPECT_EQ(read("").settings.triggers.impact, 2);
    const Triggers never = read("simulate = false").settings.triggers;
    EXPECT_FALSE(never.frame || never.impact || never.unsupported);
    const Triggers both = read("simulate = ['auto', { frame = 1010 }]").settings.triggers;
    EXPECT_TRUE(both.frame == 1010 && both.impact == 2 && both.unsupported);
    const Triggers blow = read("simulate = { impact = 5 }").settings.triggers;
    EXPECT_TRUE(blow.impact == 5 && !blow.unsupported);
    EXPECT_EQ(
        read("simulate = [{ box = [[0, 0, 0], [1, 1, 1]] }, { region = { sphere = [0, 0, 0], radius = 1 } }]").regions,
        (std::vector<std::size_t>{0, 1}));
    EXPECT_CONTAINS(input_error_of([&] { read("simulate = { attribute = 'mask' }"); }), "only a region on a mesh");
}

TEST_F(Agents, OverrideTheirAssetsValues) {
    const auto all = agents(R"(
asset = "walker.toml"
friction = 0.2
bodies.hips.friction = 0.9
agents.a = {}
agents.b.bodies.shin = { density = 500, shape = { kind = "box", size = [0.1, 0.2, 0.1] } }
agents.c = { constraints.knee.kind = "fixed", friction = 0.4 }
)");
    const Asset &a = *all[0].settings.asset, &b = *all[1].settings.asset, &c = *all[2].settings.asset;
    EXPECT_EQ(a.bodies[0].friction, 0.9);
    EXPECT_EQ(a.bodies[1].friction, 0.2);
    EXPECT_NEAR(b.bodies[1].mass, 1, 1e-12);
    EXPECT_EQ(c.constraints[0].kind, ConstraintKind::fixed);
    EXPECT_EQ(c.bodies[0].friction, 0.4);
    EXPECT_EQ(a.model, b.model);
    EXPECT_CONTAINS(agents_error("agents.a.asset = 'walker.toml'\nbodies.shim.mass = 1"),
                    "shot.toml:2: there is no body 'shim'; did you mean 'shin'?");
}

TEST_F(Agents, NameAClipInEveryWayAndShareIt) {
    const auto all = agents(R"(
asset = "walker.toml"
clip = "walk"
agents.a = {}
agents.b.clip = "stroll"
agents.c.clip = { name = "stroll", speed = 2 }
agents.d.clip.speed = 3
agents.e.clip = { file = "walk.bvh", unit = "m", up = "y" }
agents.f.clip = { name = "walk", loop = false }
agents.g.clip = false
)");
    const double speeds[] = {1, 0.5, 2, 3, 1};
    for (int i = 0; i < 5; ++i) {
        EXPECT_EQ(all[i].settings.motion, all[0].settings.motion);
        EXPECT_EQ(all[i].settings.clip_speed.at(0), speeds[i]);
    }
    EXPECT_NEAR(all[0].settings.motion->stance(3).position.z, 2.7, 0.05);
    EXPECT_LT(all[5].settings.motion->stance(3).position.z, 1);
    EXPECT_EQ(all[6].settings.motion, nullptr);
}

TEST_F(Agents, ShareAFileWhateverPathNamesIt) {
    std::filesystem::create_directory_symlink(folder.path(), folder.path() / "link");
    folder.write("lists/army.csv", "name,clip.file\na,../walk.bvh\nb,../link/walk.bvh\n");
    const auto all = agents("asset = 'walker.toml'\nplacements = 'lists/army.csv'\nclip = { unit = 'm', up = 'y' }");
    EXPECT_EQ(all[0].settings.motion, all[1].settings.motion);
}

TEST_F(Agents, PlayAnotherSubjectsCaptureAtTheirOwnSize) {
    folder.write("tall.bvh", walk_bvh(1.2));
    const auto all = agents("agents.a = { asset = 'walker.toml', clip = { file = 'tall.bvh', unit = 'm', up = 'y' } }");
    EXPECT_NEAR(all[0].settings.motion->speed(), 0.9, 0.02);
    const int knee = all[0].settings.asset->model->skeleton.find("LeftKnee");
    EXPECT_NEAR(length(all[0].settings.motion->on_the_spot().frame(5)[knee].position), 0.45, 1e-5);
}

TEST_F(Agents, AreRefusedClipsThatDoNotFit) {
    EXPECT_CONTAINS(agents_error("agents.a = { asset = 'walker.toml', clip = 'strol' }"), "did you mean 'stroll'?");
    EXPECT_CONTAINS(agents_error("agents.a = { asset = 'walker.toml', clip = 'gone.bvh' }"),
                    "gone.bvh: there is no such");
    EXPECT_CONTAINS(agents_error("agents.a = { asset = 'crate.toml', clip = 'walk.bvh' }"), "has no model");
}

}  // namespace
}  // namespace welter::testing
