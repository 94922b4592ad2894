#include <fmt/ranges.h>

#include "directed.h"

namespace welter::testing {
namespace {

/// Ragdolls of several sizes that each wave their limbs in their own way along a way of their own, under a group that
/// is turned and far from the origin.
class AnimatedCrowds : public Directed {
protected:
    static constexpr int last_frame = 24;

    /// The one numbered `edited_one` waves otherwise.
    void write_crowd(int count, int edited_one = -1) {
        const std::vector<Joint> joints = ragdoll()->model->skeleton.joints;
        std::string nodes, tops, accessors, channels, samplers;
        std::vector<float> numbers;
        int made = 0;
        const auto add_keys = [&](const char* type, const auto& put) {
            accessors +=
                fmt::format(R"({}{{"bufferView":0,"byteOffset":{},"componentType":5126,"count":16,"type":"{}"{}}})",
                            made > 0 ? "," : "", 4 * numbers.size(), type, made == 0 ? R"(,"min":[0],"max":[1])" : "");
            for (int key = 0; key < 16; ++key) put(key / 15.0F);
            return made++;
        };
        const auto animate = [&](int node, const char* path, int keys) {
            samplers += fmt::format(R"({}{{"input":0,"output":{}}})", keys > 1 ? "," : "", keys);
            channels += fmt::format(R"({}{{"sampler":{},"target":{{"node":{},"path":"{}"}}}})", keys > 1 ? "," : "",
                                    keys - 1, node, path);
        };
        add_keys("SCALAR", [&](float time) { numbers.push_back(time); });
        for (int agent = 0; agent < count; ++agent) {
            Dice dice(unsigned(agent == edited_one ? agent + count : agent) + 1);
            const int top = 1 + 13 * agent, row = agent / 20;
            const Vec3f start(3.0F * float(agent % 20), 0.15F, 3.0F * float(row)), way(dice.within(0.4));
            tops += fmt::format("{}{}", agent > 0 ? "," : "", top);
            nodes += fmt::format(R"(,{{"name":"soldier_{0}","scale":[{1},{1},{1}],"children":[{2}]}})", agent,
                                 0.8 + 0.1 * (agent % 4), top + 1);
            animate(top, "translation", add_keys("VEC3", [&](float time) {
                        numbers.insert(numbers.end(),
                                       {start.x + way.x * time, start.y + 0.1F * time, start.z + way.z * time});
                    }));
            for (int joint = 0; joint < 12; ++joint) {
                std::vector<int> children;
                for (int child = 0; child < 12; ++child) {
                    if (joints[child].parent == joint) children.push_back(top + 1 + child);
                }
                const Vec3f &at = joints[joint].rest.position, axis(dice.within(0.3));
                nodes += fmt::format(
                    R"(,{{"name":"{}{}","translation":[{},{},{}]{}}})",
                    agent % 2 == 0 ? "" : fmt::format("rig{}:", agent), joints[joint].name, at.x, at.y, at.z,
                    children.empty() ? "" : fmt::format(R"(,"children":[{}])", fmt::join(children, ",")));
                animate(top + 1 + joint, "rotation", add_keys("VEC4", [&](float time) {
                            const Quatf turn = Quatf::from_turn(axis * std::sin(5 * time + float(agent)));
                            numbers.insert(numbers.end(), {turn.x, turn.y, turn.z, turn.w});
                        }));
            }
        }
        folder.write("crowd.bin", {reinterpret_cast<const char*>(numbers.data()), 4 * numbers.size()});
        folder.write("crowd.gltf", fmt::format(R"({{"asset":{{"version":"2.0"}},"scene":0,"scenes":[{{"nodes":[0]}}],
"nodes":[{{"name":"crowd","translation":[900,0,0],"rotation":[0,1,0,0],"children":[{1}]}}{2}],
"buffers":[{{"uri":"crowd.bin","byteLength":{0}}}],"bufferViews":[{{"buffer":0,"byteLength":{0}}}],"accessors":[{3}],
"animations":[{{"channels":[{4}],"samplers":[{5}]}}]}})",
                                               4 * numbers.size(), tops, nodes, accessors, channels, samplers));
    }

    static std::string shot_with(const std::string& keys) {
        return edited(on_floor(last_frame, keys), "asset = 'man.toml'",
                      "animation = 'crowd.gltf'\nassets = { 'soldier_*' = 'man.toml' }");
    }

    /// For each agent, the farthest that a joint gets from where the file has it.
    std::map<std::string, double> misses(const Take& take) {
        const ScenePtr file = read_scene(folder.path() / "crowd.gltf", {}, *this);
        const PuppetCrowd crowd = take.crowd(take.find_layer("army")).value();
        std::map<std::string, double> farthest;
        for (std::size_t agent = 0; agent < crowd.agents.size(); ++agent) {
            const PuppetAgent& look = crowd.agents[agent];
            const auto top =
                ObjectId(std::ranges::find(file->objects(), look.name, &Object::name) - file->objects().begin());
            for (std::size_t sample = 0; sample < crowd.times.size(); ++sample) {
                const PuppetPose pose = crowd.poses->pose(agent, sample);
                const std::vector<Rigidf> joints = joint_pose(*look.puppet, pose, pose.origin, look.scale);
                for (ObjectId id = top + 1; id <= top + 12; ++id) {
                    const std::string& name = file->objects()[id].name;
                    const Rigidd joint =
                        joints.at(look.puppet->model->skeleton.find(name.substr(name.find(':') + 1))).as<double>();
                    // A point off the joint, as its skin has them.
                    const Vec3d point{0.2, 0.2, 0.2};
                    const double miss =
                        length(pose.origin + joint * point * look.scale - file->world(id, crowd.times[sample]) * point);
                    farthest[look.name] = std::max(farthest[look.name], miss);
                }
            }
        }
        return farthest;
    }
};

TEST_F(AnimatedCrowds, ComeOutAsTheyWentInButForThoseThatABlastTakes) {
    write_crowd(200);
    const std::string text =
        shot_with("forces = { kind = 'blast', position = [880, 0.5, -10], radius = 7, frame = 8, speed = 9 }");
    const Take take = run(text);
    int fallen = 0;
    double worst = 0;
    const std::map<std::string, double> all = misses(take);
    for (const auto& [name, miss] : all) {
        const bool has_fallen = !story_of(take, name).empty();
        fallen += int(has_fallen);
        worst = std::max(worst, has_fallen ? 0 : miss);
        EXPECT_TRUE(has_fallen ? miss > 0.1 : miss < 1e-4) << name << " by " << miss;
    }
    fmt::print("{} of {} fell, and the rest are within {:.4f} mm of the file\n", fallen, all.size(), 1000 * worst);
    EXPECT_EQ(all.size(), 200);
    EXPECT_GE(fallen, 5);
    EXPECT_LE(fallen, 40);
    EXPECT_EQ(warnings, "");

    write_crowd(201, 199);
    EXPECT_EQ(first_differences(take, run(text)), (std::map<std::string, double>{{"soldier_199", 0}}));
    EXPECT_EQ(reuse().simulated_agents, 2);
}

TEST_F(AnimatedCrowds, NeedNoGroundButFallWithGroundThatDrops) {
    write_crowd(2);
    EXPECT_LT(misses(run(edited(shot_with(""), "colliders = ['ground']", ""))).at("soldier_1"), 1e-4);
    for (const int frame : {0, 8, 16, 24})
        folder.write(
            fmt::format("lift.{}.obj", frame),
            fmt::format("v 880 {0} -20\nv 900 {0} 20\nv 920 {0} -20\nf 1 2 3\n", std::min(0, 8 - frame) / 4.0));
    EXPECT_EQ(story_of(run(edited(shot_with(""), "plane = 0", "file = 'lift.#.obj'")), "soldier_1"),
              std::vector<std::string>{"trigger 8"});
}

TEST_F(AnimatedCrowds, AreOverriddenByNameAndGlob) {
    write_crowd(4);
    const Take take = run(shot_with(R"(clip = 'walk'
agents.soldier_0.remove = true
agents.'soldier_[12]'.simulate = { frame = 3 }
agents.soldier_2.recover = { frame = 4, clip = 'stand', blend = 0.2 })"));
    const std::map<std::string, double> all = misses(take);
    EXPECT_EQ(all.size(), 3);
    EXPECT_LT(all.at("soldier_3"), 1e-4);
    EXPECT_EQ(story_of(take, "soldier_1"), std::vector<std::string>{"trigger 3"});
    ASSERT_EQ(story_of(take, "soldier_2").size(), 2);
    EXPECT_CONTAINS(story_of(take, "soldier_2")[1], "recover");
}

TEST_F(AnimatedCrowds, KeepTheirFacingOnAnotherClip) {
    write_crowd(2);
    // The file's group is turned half round.
    const Take take = run(shot_with("agents.'*'.clip = 'walk'\nagents.soldier_1.heading = 90"));
    for (const auto& [name, ahead] : {std::pair{"soldier_0", Vec3d{0, 0, -1}}, {"soldier_1", Vec3d{-1, 0, 0}}}) {
        const Trail trail = trail_of(take, name);
        EXPECT_GT(dot(normalized(trail.back()[0] - trail.front()[0]), ahead), 0.95) << name;
    }
}

TEST_F(AnimatedCrowds, EachDrawTheirAsset) {
    write_crowd(12);
    folder.write("twin.toml", read_text(folder.path() / "man.toml"));
    const Take take = run(edited(shot_with(""), "'man.toml'", "{ choose = ['man.toml', 'twin.toml'] }"));
    EXPECT_EQ(misses(take).size(), 12);
    EXPECT_CONTAINS(shot_error(edited(shot_with(""), "'man.toml'", "{ choose = ['man.toml', 'nobody.toml'] }")),
                    "nobody.toml");
}

TEST_F(AnimatedCrowds, AreRefusedIfMirroredAndWarnedOfIfScaledUnevenly) {
    write_crowd(2);
    const std::string file = read_text(folder.path() / "crowd.gltf");
    folder.write("crowd.gltf", edited(file, "[0.8,0.8,0.8]", "[-0.8,0.8,0.8]"));
    EXPECT_CONTAINS(shot_error(shot_with("")), "soldier_0 is mirrored");
    EXPECT_EQ(shot_error(shot_with("agents.soldier_0.remove = true")), "no error");
    EXPECT_EQ(warnings, "");
    folder.write("crowd.gltf", edited(file, "[0.8,0.8,0.8]", "[0.8,0.9,0.8]"));
    EXPECT_EQ(shot_error(shot_with("")), "no error");
    EXPECT_CONTAINS(warnings, "the skeletons at /crowd/soldier_0 are scaled unevenly");
}

TEST_F(AnimatedCrowds, ThatDoNotFitTheirAssetsAreRefused) {
    write_crowd(3);
    EXPECT_CONTAINS(shot_error(edited(shot_with(""), "soldier_*", "knight_*")),
                    "no object that fits 'knight_*' holds a skeleton");
    EXPECT_CONTAINS(shot_error(shot_with("agents.soldier_1.asset = 'walker.toml'")),
                    "/crowd/soldier_1 lacks the joints Hips, LeftKnee");
    EXPECT_CONTAINS(shot_error(shot_with("agents.soldier_1.travel = 1")), "goes where its animation takes it");
    EXPECT_EQ(shot_error(edited(shot_with(""), "soldier_*", "soldier_[01]")), "no error");
    EXPECT_CONTAINS(warnings, "no entry of assets fits the skeletons at /crowd/soldier_2/pelvis");
}

}  // namespace
}  // namespace welter::testing
