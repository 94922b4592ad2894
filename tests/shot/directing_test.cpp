#include "directed.h"
#include "shot/check/check.h"

namespace welter::testing {
namespace {

using Story = std::vector<std::string>;

Vec3d on_level(const Vec3d& point) { return {point.x, 0, point.z}; }

/// A left turn about the origin from +X, as points for a shot or as lines of an OBJ.
std::string circle_text(double radius, const char* pattern) {
    std::string text;
    for (int i = 0; i <= 90; ++i)
        text += fmt::format(fmt::runtime(pattern), radius * std::cos(i * pi / 45), -radius * std::sin(i * pi / 45));
    return text;
}

TEST_F(Directed, RanksStayAbreastInTheirLanesRoundALoop) {
    std::string army = fmt::format("clip = 'run'\npath = [{}]\n", circle_text(4, "[{}, 7, {}], "));
    for (const int lane : {3, 4, 6}) army += fmt::format("agents.r{0}.position = [{0}, 0, 0]\n", lane);
    const Take take = run(on_floor(240, army));
    for (const int lane : {3, 4, 6}) {
        const Trail trail = trail_of(take, fmt::format("r{}", lane));
        for (int frame = 0; frame <= 240; ++frame) {
            const double angle = 3.0 * frame / 24 / 4;
            const Vec3d outward{std::cos(angle), 0, -std::sin(angle)};
            ASSERT_LT(length(on_level(trail[frame][0]) - outward * lane), 0.03) << lane << " at " << frame;
        }
    }
    // Steps are as long in every lane, so the outermost takes twice as many as the innermost.
    const auto paces = [&](const char* name) {
        const Trail trail = trail_of(take, name);
        int count = 0;
        for (std::size_t i = 1; i + 1 < trail.size(); ++i)
            count +=
                int(trail[i][0].y < trail[i - 1][0].y && trail[i][0].y <= trail[i + 1][0].y && trail[i][0].y < 0.9);
        return count;
    };
    EXPECT_NEAR(paces("r3"), 15, 1);
    EXPECT_NEAR(paces("r6"), 30, 1);
    EXPECT_EQ(warnings, "");
}

TEST_F(Directed, APathGoesOnBeyondItsEndsAndIsTheSameFromAFile) {
    folder.write("road.obj", "v 0 0 0\nv 0 0 4\nv 4 0 4\nl 1 2\nl 2 3\n");
    const std::string text =
        on_floor(96, "clip = 'walk'\ntravel = 3\nagents.a.position = [-1, 0, -2]\npath = 'road.obj'");
    const Take take = run(text);
    const Trail trail = trail_of(take, "a");
    EXPECT_CLOSE(on_level(trail[8][0]), Vec3d(-1, 0, -1), 0.01);
    EXPECT_CLOSE(on_level(trail[96][0]), Vec3d(6, 0, 5), 0.01);
    EXPECT_TRUE(first_differences(take, run(edited(text, "'road.obj'", "[[0, 0, 0], [0, 0, 4], [4, 0, 4]]"))).empty());
    EXPECT_CLOSE(on_level(trail_of(run(edited(text, "[shot]", "[shot]\npreroll = 9")), "a")[96][0]), Vec3d(6, 0, 5),
                 0.01);
}

TEST_F(Directed, LanesKeepTheirDistanceRoundAHairpin) {
    const Vec3d tip{0, 0, 6};
    for (const Vec3d& end : {Vec3d{-2, 0, 0}, Vec3d{}}) {
        const Take take =
            run(on_floor(144, fmt::format("clip = 'walk'\ntravel = 2\npath = [[0, 0, 0], [0, 0, 6], [{}, 0, 0]]\n"
                                          "agents.a.position = [1, 0, 0]\nagents.b.position = [0, 0, -2]\n"
                                          "agents.c.position = [0, 0, 8.5]\nsimulate = false",
                                          end.x)));
        const Trail outer = trail_of(take, "a");
        const auto distance = [&](const Vec3d& point, const Vec3d& far) {
            const Vec3d way = normalized(far - tip), offset = on_level(point) - tip;
            return length(offset - way * std::max(0.0, dot(offset, way)));
        };
        for (const std::vector<Vec3d>& pose : outer)
            ASSERT_NEAR(std::min(distance(pose[0], {}), distance(pose[0], end)), 1, 0.05) << end.x;
        EXPECT_LT(outer.back()[0].z, 3);
        EXPECT_CLOSE(on_level(trail_of(take, "c")[0][0]), Vec3d(0, 0, 8.5), 0.01);
        for (const char* name : {"a", "b"}) EXPECT_LT(worst_jerk(trail_of(take, name), 2, 144), 0.1) << name;
    }
    EXPECT_EQ(warnings, "");
}

TEST_F(Directed, RearRanksMakeForTheStartOfAPathThatComesBackPastThem) {
    const Take take = run(on_floor(
        24, "clip = 'walk'\npath = [[0, 0, 0], [0, 0, 20], [8, 0, 20], [8, 0, -30]]\nagents.a.position = [1, 0, -12]"));
    EXPECT_CLOSE(on_level(trail_of(take, "a")[24][0]), Vec3d(1, 0, -11), 0.02);
}

TEST_F(Directed, ATeamAndItsRiderFollowAPath) {
    folder.write("team.toml", R"(
bodies.sled = { shape = { kind = "box", size = [1, 0.2, 1] }, position = [0, 0.1, 0], mass = 10, friction = 0.05 }
parts.left = { asset = "man.toml", clip = "walk", position = [0.5, 0, 2] }
parts.right = { asset = "man.toml", clip = "walk", position = [-0.5, 0, 2] }
parts.rider = { asset = "man.toml", clip = "stand", position = [0, 0.2, 0], scale = 0.4, attach = "sled" }
constraints.left = { kind = "rope", bodies = ["sled", "left/pelvis"], anchors = [[0.5, 0.1, 0.5], [0.5, 0.98, 2]], length = 1.8 }
constraints.right = { kind = "rope", bodies = ["sled", "right/pelvis"], anchors = [[-0.5, 0.1, 0.5], [-0.5, 0.98, 2]], length = 1.8 }
)");
    const Take take =
        run(on_floor(240, fmt::format("agents.t = {{ asset = 'team.toml', position = [8, 0, 0], path = [{}] }}",
                                      circle_text(8, "[{}, 0, {}], "))));
    const Trail left = trail_of(take, "t", 1), right = trail_of(take, "t", 2), rider = trail_of(take, "t", 3);
    for (const Trail* walker : {&left, &right})
        EXPECT_NEAR(length(on_level(walker->back()[0])), length(on_level(walker->front()[0])), 0.1);
    EXPECT_NEAR(length(left.back()[0] - right.back()[0]), 1, 0.1);
    EXPECT_LT(left.back()[0].z, -7);
    EXPECT_NEAR(length(on_level(rider.back()[0])), 8, 0.5);
    EXPECT_EQ(story_of(take, "t"), Story{});
}

TEST_F(Directed, BadPathsAreRefusedOrWarnedOf) {
    folder.write("flat.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n");
    const auto error = [&](const std::string& keys) {
        return shot_error(on_floor(96, "agents.a.position = [3, 0, 0]\n" + keys));
    };
    EXPECT_CONTAINS(error("path = 'flat.obj'"), "name a file that holds a curve");
    EXPECT_CONTAINS(error("path = [[0, 0, 0], [0, 5, 0]]"), "the path goes nowhere");
    EXPECT_CONTAINS(error("path = [0, 0, 5]"), "list points");
    EXPECT_EQ(error("clip = 'stand'\npath = [[0, 0, 0], [0, 0, 5]]"), "no error");
    EXPECT_CONTAINS(warnings, "nothing takes a along its path");
    EXPECT_EQ(error("clip = 'run'\npath = [[0, 0, -5], [0, 0, 5], [0.5, 0, 5.5], [30, 0, 5.5]]"), "no error");
    EXPECT_CONTAINS(warnings, "walks backwards");
}

TEST_F(Directed, ClipsFollowOneAnotherWithoutAJump) {
    const std::string text = on_floor(120,
                                      "agents.a.heading = 90\nclip = ['walk', { name = 'run', frame = 30, blend = 0.5 "
                                      "}, { name = 'stand', frame = 77, blend = 0.5 }]");
    const Trail trail = trail_of(run(text), "a");
    const auto speed = [&](int frame) { return (trail[frame + 1][0].x - trail[frame][0].x) * 24; };
    for (int frame = 1; frame < 119; ++frame) {
        ASSERT_LT(std::abs(speed(frame) - speed(frame - 1)), 0.5) << frame;
        ASSERT_NEAR(trail[frame][0].z, 0, 0.01);
    }
    EXPECT_NEAR(speed(20), 1, 0.02);
    EXPECT_NEAR(speed(60), 3, 0.02);
    EXPECT_NEAR(speed(110), 0, 0.02);
    // No joint, with a body or without, jerks much more than it does in the run; with no blend it would.
    const double own = worst_jerk(trail, 45, 75);
    EXPECT_LT(worst_jerk(trail, 2, 120), 1.5 * own);
    EXPECT_GT(worst_jerk(trail_of(run(edited(text, "77, blend = 0.5", "77, blend = 0")), "a"), 77, 80), 3 * own);
    const int head = ragdoll()->model->skeleton.find("head");
    const auto crown = [&](int frame) { return trail[frame][head + 1] - trail[frame][head]; };
    EXPECT_GT(length(crown(110) - crown(77)), 0.3);
    for (int frame = 2; frame <= 120; ++frame) ASSERT_LT(length(crown(frame) - crown(frame - 1)), 0.07) << frame;
}

const std::string faller = R"(clip = 'walk'
agents.a = { simulate = [{ frame = 5 }, { frame = 140 }], kicks = { frame = 5, velocity = [1.5, 0, 0] } }
agents.b.position = [8, 0, 0]
recover = { frame = 70, clip = ['stand', { name = 'walk', frame = 105 }] })";

TEST_F(Directed, AFallenAgentGetsUpWhereItLiesAndFallsAgain) {
    const Take take = run(on_floor(190, faller));
    EXPECT_EQ(story_of(take, "a"), (Story{"trigger 5", "recover 70", "trigger 140"}));
    EXPECT_EQ(story_of(take, "b"), Story{});
    EXPECT_NEAR(trail_of(take, "b")[168][0].z, 7, 0.02);
    const Trail trail = trail_of(take, "a");
    EXPECT_LT(trail[70][0].y, 0.3);
    EXPECT_LT(worst_jerk(trail, 70, 72), 0.03);
    EXPECT_LT(worst_jerk(trail, 70, 104), 0.04);
    EXPECT_CLOSE(trail[100][0], on_level(trail[70][0]) + Vec3d(0, 0.98, 0), 0.08);
    EXPECT_NEAR(length(on_level(trail[139][0] - trail[115][0])), 1, 0.02);
    EXPECT_LT(trail[190][0].y, 0.3);
    for (int frame = 70; frame < 100; ++frame) {
        // Joints stay closed and out of the floor.
        EXPECT_NEAR(length(trail[frame][1] - trail[frame][0]), 0.09, 0.005) << frame;
        EXPECT_GT(std::ranges::min(trail[frame], {}, &Vec3d::y).y, -0.05) << frame;
    }
}

TEST_F(Directed, OneWithNoClipRecoversOnceItHasLanded) {
    const Take take = run(on_floor(
        110, "agents.a = { position = [0, 4, 0], velocity = [1, 0, 0], recover = { frame = 2, clip = 'stand' } }"));
    const Story story = story_of(take, "a");
    ASSERT_EQ(story.size(), 1);
    EXPECT_GT(std::stoi(story[0].substr(std::string("recover ").size())), 20);
    EXPECT_NEAR(trail_of(take, "a").back()[0].y, 0.98, 0.08);
}

TEST_F(Directed, OneThatIsThrownUpDoesNotRecoverInTheAir) {
    const Take take = run(on_floor(60,
                                   "clip = 'walk'\nrecover = { frame = 8, clip = 'stand' }\n"
                                   "agents.a.kicks = { frame = 2, velocity = [0, 4, 0] }"));
    const Story story = story_of(take, "a");
    ASSERT_EQ(story.size(), 2);
    // It is in the air for 2 v / g.
    EXPECT_GE(std::stoi(story[1].substr(std::string("recover ").size())), 2 + 19);
}

TEST_F(Directed, AnApprovedFallCanBeGivenARecovery) {
    const std::string text = on_floor(120, faller);
    const Take fall = run(text.substr(0, text.find("recover")));
    const Take free = checked_run(text);
    EXPECT_EQ(first_differences(fall, free), (std::map<std::string, double>{{"a", 71}}));
    EXPECT_LT(reuse().simulated_agent_frames, reuse().agent_frames / 2);
    EXPECT_TRUE(first_differences(free, checked_run(text + "lock = { take = 1, frames = [0, 60] }")).empty());
    EXPECT_EQ(warnings, "");
    // Replayed up to the middle of its recovery, it finishes that by itself.
    const Take replayed =
        checked_run(edited(text, "asset =", "gravity = [0, -7, 0]\nlock = { take = 2, frames = [0, 80] }\nasset ="));
    EXPECT_GT(layer().replayed_agents, 0);
    const Trail own = trail_of(replayed, "a"), approved = trail_of(free, "a");
    EXPECT_LT(worst_jerk(own, 80, 104), 0.06);
    EXPECT_CLOSE(own[120][0], approved[120][0], 0.05);
}

TEST_F(Directed, BadSequencesAreRefused) {
    const auto error = [&](const std::string& keys) { return shot_error(on_floor(9, "agents.a = {}\n" + keys)); };
    EXPECT_CONTAINS(error("clip = ['walk', 'run']"), "say when each clip but the first begins");
    EXPECT_CONTAINS(error("clip = ['walk', { name = 'run', frame = 5 }, { name = 'walk', frame = 5 }]"),
                    "give a frame after");
    EXPECT_CONTAINS(error("clip = [{ name = 'run', frame = 5 }]"), "the first clip plays from the start");
    EXPECT_CONTAINS(error("recover = { frame = 5 }"), "clip");
    EXPECT_CONTAINS(error("recover = { frame = 5, clip = 'stnad' }"), "did you mean 'stand'?");
    EXPECT_EQ(error("clip = 'walk'\nrecover = { frame = -5, clip = 'stand' }"), "no error");
    EXPECT_CONTAINS(warnings, "a's recovery at frame -5 has no effect");
}

TEST_F(Directed, JointMapsAreShownEditedAndRefused) {
    std::string other = read_text(folder.path() / "man_walk.bvh");
    for (const auto& [own, theirs] :
         {std::pair{"left_thigh", "LeftUpLeg"}, {"left_shin", "LeftLeg"}, {"belly", "Spine"}})
        other = edited(other, own, theirs);
    folder.write("other.bvh", other);
    const auto followers = [&](const std::string& keys, const std::string& joint) {
        const auto file = folder.write(
            "shot.toml", on_floor(9, "agents.a.clip = { file = 'other.bvh', unit = 'm', up = 'y' }\n" + keys));
        const std::vector<JointPairs::Pair> pairs = check_input(file, {}, {}, *this).joint_pairs.at(0).pairs;
        const auto found = std::ranges::find(pairs, joint, &JointPairs::Pair::joint);
        return found != pairs.end() ? found->followers : Story{};
    };
    EXPECT_EQ(followers("", "LeftLeg"), Story{"left_shin"});
    EXPECT_EQ(followers("joint_map.Spine = ['belly', 'head']", "Spine"), (Story{"belly", "head"}));
    EXPECT_EQ(followers("joint_map.Spine = false", "Spine"), Story{});
    const auto error = [&](const std::string& keys) { return input_error_of([&] { followers(keys, ""); }); };
    EXPECT_CONTAINS(error("joint_map.Spine = 'bely'"), "did you mean 'belly'?");
    EXPECT_CONTAINS(error("clip.joint_map.Spin = 'belly'"), "did you mean 'Spine'?");
    EXPECT_CONTAINS(error("joint_map.LeftLeg = false"),
                    "no match for the model's joints left_shin, nor for the clip's LeftLeg");
    EXPECT_CONTAINS(shot_error(on_floor(9, "agents.a.clip = 'walk.bvh'")), "no match for the model's joints left_arm");
}

}  // namespace
}  // namespace welter::testing
