#include "solvers/crowd/puppet_maker.h"
#include "studio.h"

namespace welter::testing {
namespace {

/// A project with a cart, which a walker tows and another rides.
class Carts : public Studio {
protected:
    Carts() {
        folder.write("wheel.toml",
                     "[bodies.wheel]\nshape = { kind = 'cylinder', radius = 0.3, length = 0.1, rotation = [0, 0, 90] "
                     "}\nmass = 4");
        folder.write("cart.toml", R"([bodies.bed]
shape = { kind = "box", size = [0.6, 0.1, 0.8] }
position = [0, 0.35, 0]
mass = 10
[parts]
left = { asset = "wheel.toml", position = [0.4, 0.3, 0] }
right = { asset = "wheel.toml", position = [-0.4, 0.3, 0] }
runner = { asset = "walker.toml", clip = "walk", clip_offset = 0.1, position = [0, 0, 1.2] }
rider = { asset = "walker.toml", position = [0, 0.4, 0], scale = 0.5, attach = "bed", simulate = false }
[constraints]
left = { kind = "hinge", bodies = ["bed", "left"], break = { force = 9000 } }
right = { kind = "hinge", bodies = ["bed", "right/wheel"] }
pole = { kind = "ball", bodies = ["bed", "runner/Hips"] }
)");
    }

    AgentSettings cart(const std::string& keys = "") {
        return agents("[agents.a]\nasset = 'cart.toml'\n" + keys)[0].settings;
    }
    std::string cart_error(const std::string& keys) { return agents_error("[agents.a]\nasset = 'cart.toml'\n" + keys); }

    const std::string one_cart = R"([shot]
frames = [1, 48]
samples = [0, 0.25]
[layers.ground]
kind = "import"
plane = 0
[layers.army]
kind = "crowd"
colliders = ["ground"]
agents.a.asset = "cart.toml"
)";
};

TEST_F(Carts, PartsNestAndConstraintsReachIntoThem) {
    folder.write("train.toml", R"(
parts.front = { asset = "cart.toml", position = [0, 0, 5], heading = 90, scale = 2 }
parts.back = { asset = "cart.toml", parts.runner.remove = true }
constraints.link = { kind = "rope", bodies = ["back/bed", "FRONT/left"], length = 9 }
)");
    const AgentSettings train = agents("agents.a.asset = 'train.toml'")[0].settings;
    std::vector<std::string> names;
    names.reserve(train.parts.size());
    for (const AgentSettings& part : train.parts) names.push_back(part.name);
    EXPECT_EQ(names, (std::vector<std::string>{"front", "front/left", "front/right", "front/runner", "front/rider",
                                               "back", "back/left", "back/right", "back/rider"}));
    EXPECT_CLOSE(train.part(2).position, Vec3d(0, 0.6, 4.2), 1e-9);
    EXPECT_EQ(train.part(5).scale, 1);
    EXPECT_EQ(train.part(9).mount.leader, 6);
    EXPECT_EQ(train.part(6).asset->constraints.size(), 2);
    const AssetConstraint& link = train.asset->constraints.at(0);
    EXPECT_EQ(link.parts, (std::array{6, 2}));
    EXPECT_CLOSE(link.far_anchor, Vec3d(0, 0.6, 4.2), 1e-9);

    const Take take = run(edited(one_cart, "cart.toml", "train.toml"));
    const ScenePtr scene = take.scene(1);
    EXPECT_EQ(scene->path(ObjectId(scene->objects().size()) - 1), "/a/back/rider/shin");
    EXPECT_LT(layer().quality.at("worst_joint_gap"), 0.005);
}

TEST_F(Carts, AnAgentDirectsItsPartsUnlessTheySayOtherwise) {
    const AgentSettings agent =
        cart("simulate.frame = 9\nmuscle = 0.5\nclip_offset = 1\nfriction = 0.1\nparts.'ri*'.friction = 0.9");
    EXPECT_EQ(agent.part(3).triggers.frame, 9);
    EXPECT_FALSE(agent.part(4).triggers.has_any());
    EXPECT_EQ(agent.part(3).clip_offset, 1.1);
    EXPECT_TRUE(agent.part(3).muscle && agent.part(4).muscle);
    EXPECT_FALSE(agent.muscle || agent.part(1).muscle);
    EXPECT_EQ(agent.part(1).asset->bodies[0].friction, 0.1);
    EXPECT_EQ(agent.part(2).asset->bodies[0].friction, 0.9);
}

TEST_F(Carts, CuesMergeAndLeaveTheAssetShared) {
    const std::vector<PlannedAgent> all = agents(R"(asset = "cart.toml"
agents.a.constraints.left.break.frame = 20
agents.b.constraints = { left.break = false, right.enabled.keys = [[1, true], [10, false], [20, 1]] }
agents.c.constraints.left.break = { force = false, torque = 5 }
)");
    const auto cues = [&](int agent) { return all[agent].settings.cues; };
    EXPECT_EQ(all[0].settings.asset, all[1].settings.asset);
    EXPECT_EQ(std::pair(cues(0).at(0).frame, cues(0).at(0).force), std::pair(20.0, 9000.0));
    EXPECT_EQ(cues(1).at(0).constraint, 1);
    for (const auto& [frame, is_on] : {std::pair(9.9, 1), {10.0, 0}, {19.9, 0}, {20.0, 1}})
        EXPECT_EQ(cues(1)[0].enabled.at(frame), is_on) << frame;
    EXPECT_EQ(std::pair(cues(2).at(0).force, cues(2).at(0).torque), std::pair(infinity, 5.0));
}

TEST_F(Carts, AgentsThatDifferOnlyInPhysicsShareOneLook) {
    const std::vector<PlannedAgent> all = agents(R"(asset = "cart.toml"
agents.a.bodies.bed.mass = 11
agents.b.bodies.bed.friction = 0.1
agents.c.bodies.bed.shape.size = [1, 1, 1]
)");
    PuppetCache cache;
    EXPECT_EQ(cache.look_of(all[0].settings).puppet, cache.look_of(all[1].settings).puppet);
    EXPECT_NE(cache.look_of(all[0].settings).puppet, cache.look_of(all[2].settings).puppet);
}

TEST_F(Carts, APartThatIsOnlyAFrameForOthersIsDetachedWhole) {
    folder.write("pair.toml", "parts.p.asset = 'wheel.toml'\nparts.q = { asset = 'wheel.toml', position = [1, 0, 0] }");
    const AgentSettings agent = cart("parts.pair.asset = 'pair.toml'\ndetach = [{ joint = 'pair', frame = 5 }]");
    for (const AgentSettings& part : agent.parts) EXPECT_EQ(part.detachments.size(), part.name == "pair" ? 1 : 0);
}

TEST_F(Carts, FaultsNameTheirLine) {
    const std::pair<const char*, const char*> cases[] = {
        {"parts.ridder.clip = 'walk'", "shot.toml:3: there is no part 'ridder'; did you mean 'rider'?"},
        {"parts.rider.atach = 'bed'", "shot.toml:3: unknown key 'atach' in a part; did you mean 'attach'?"},
        {"parts.rider.attach = 'runner/Hipz'",
         "shot.toml:3: there is no joint or body 'runner/Hipz'; did you mean 'runner/"},
        {"parts.runner.attach = 'rider'\nparts.rider.attach = 'runner'",
         "shot.toml:4: attach is \"runner\"; rider would follow itself"},
        {"constraints.pole.bodies = ['bed', 'runer/hips']",
         "shot.toml:3: there is no body 'runer/hips'; did you mean 'runner/hips'?"},
        {"constraints.pole.length = 2", "shot.toml:3: a ball constraint has no length"},
        {"constraints.left.break = 900", "shot.toml:3: break is 900; use a table"},
        {"constraints.left.break.force = 0", "shot.toml:3: force is 0; use a number above 0"},
        {"detach = { joint = 'rider/Tail', frame = 3 }", "shot.toml:3: there is no joint or body 'rider/Tail'"},
        {"detach = { joint = 'left' }", "shot.toml:3: detach has no frame"},
        {"clip = 'walk'", "shot.toml:3: the asset 'cart' has no model of its own"},
        {"bodies.bed.ignore = 'runers'", "shot.toml:3: there is no body or group 'runers'; did you mean 'runner'?"},
    };
    for (const auto& [keys, message] : cases) EXPECT_CONTAINS(cart_error(keys), message);

    folder.write("wheel.toml", "\n[parts.hub]\nasset = 'sub/../cart.toml'");
    folder.write("sub/any", "");
    EXPECT_CONTAINS(cart_error(""), "wheel.toml:3: the parts form a cycle, as cart.toml has wheel.toml has cart.toml");
}

TEST_F(Carts, NestingPastTheLimitsIsRefusedAtOnce) {
    for (int i = 0; i < 40; ++i) {
        folder.write(fmt::format("deep{}.toml", i), fmt::format("parts.a.asset = 'deep{}.toml'", i + 1));
        folder.write(fmt::format("wide{}.toml", i),
                     i == 12 ? "parts.a.asset = 'crate.toml'"
                             : fmt::format("parts.a.asset = 'wide{0}.toml'\nparts.b.asset = 'wide{0}.toml'", i + 1));
    }
    EXPECT_CONTAINS(agents_error("agents.a.asset = 'deep0.toml'"), "nested more than 16 deep");
    EXPECT_CONTAINS(agents_error("agents.a.asset = 'wide0.toml'"), "more than 256 parts");
}

TEST_F(Carts, ACueSimulatesAgainOnlyFromItsChapter) {
    const Take first = run(one_cart);
    for (const char* note :
         {"constraints.right.break.frame = 36", "detach = { joint = 'runner/RightKnee', frame = 36 }",
          "constraints.right.enabled.keys = [[1, true], [36, false]]",
          "parts.runner.simulate = ['auto', { frame = 36 }]"}) {
        const Take noted = checked_run(one_cart + "agents.a." + note);
        EXPECT_EQ(reuse().simulated_frames.value().first, 32) << note;
        EXPECT_EQ(first_differences(first, noted).at("a"), 36.25) << note;
    }
}

TEST_F(Carts, ALockCoversBreaksAndDetachmentsAndLeavesLaterOnesFree) {
    const std::string cues =
        "agents.a.constraints.left.break.frame = 6\nagents.a.detach = [{ joint = 'runner/RightKnee', frame = 9 }]\n";
    const Take approved = run(one_cart + cues);
    // Ground that is a little lower makes it replay.
    const std::string locked =
        edited(one_cart, "plane = 0", "plane = -0.002") + "lock = { take = 1, frames = [1, 20] }\n";
    const Take take = checked_run(
        locked + "agents.a.detach = [{ joint = 'right', frame = 12 }, { joint = 'rider/RightHip', frame = 30 }]");
    EXPECT_EQ(layer().replayed_agents, 1);
    EXPECT_GT(first_differences(approved, take).at("a"), 20);
    std::vector<std::string> told;
    for (const Event& event : take.events(1)) {
        if (event.kind == "break" || event.kind == "detach")
            told.push_back(fmt::format("{} {:.0f}", event.part, event.time * 24));
    }
    EXPECT_EQ(told, (std::vector<std::string>{"left 6", "runner/RightKnee 9", "rider/RightHip 30"}));
    const PuppetCrowd crowd = take.crowd(1).value();
    const auto place = [&](const PuppetCrowd& of, int part, std::size_t sample) {
        return of.poses->pose(0, sample).part(part).origin;
    };
    // The wheel stays off after the lock, and nothing jumps as that ends.
    for (int part = 0; part < 5; ++part)
        EXPECT_CLOSE(place(crowd, part, 42), place(approved.crowd(1).value(), part, 42), 0.03) << part;
    EXPECT_EQ(crowd.poses->pose(0, crowd.times.size() - 1).part(4).joints.size(), 3);
}

TEST_F(Carts, ARegionCanRideAJointOfAPart) {
    run(one_cart + R"([layers.watchers]
kind = "crowd"
colliders = ["ground"]
agents.b = { asset = "walker.toml", clip = "walk", travel = 0, position = [3, 0, 2.5], simulate = { sphere = [3, 0.9, 1.2], radius = 0.4, attach = "army/a/runner/Hips" } }
)");
    EXPECT_EQ(layer("watchers").triggers, 1);
}

}  // namespace
}  // namespace welter::testing
