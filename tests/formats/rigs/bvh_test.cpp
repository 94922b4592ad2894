#include <fmt/format.h>

#include <regex>

#include "support.h"

namespace welter::testing {
namespace {

const std::string arm = R"(HIERARCHY
ROOT Base
{
  OFFSET 5 5 5
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Upper Arm
  {
    OFFSET 0 1 0
    CHANNELS 3 Xrotation Zposition Zrotation
    End Site
    {
      OFFSET 0 0.5 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.0333333
0 0 0 0 0 0 0 0 0
1.5 2 3 90 90 0 0 0.25 0
)";

/// A person 1.75 m tall who walks along X, in some unit and with Y or Z up.
std::string walker(double unit, UpAxis up, double floor) {
    const auto vector = [&](double x, double y, double z) {
        return up == UpAxis::y ? fmt::format("{} {} {}", x / unit, y / unit, z / unit)
                               : fmt::format("{} {} {}", x / unit, -z / unit, y / unit);
    };
    const auto joint = [&](const char* name, const std::string& offset, const std::string& children) {
        return fmt::format("JOINT {} {{ OFFSET {} CHANNELS 0\n{} }}\n", name, offset, children);
    };
    const auto end = [](const std::string& offset) { return "End Site { OFFSET " + offset + " }"; };
    std::string legs, arms;
    for (const double side : {-1.0, 1.0}) {
        legs += joint("Thigh", vector(0.1 * side, -0.05, 0),
                      joint("Foot", vector(0, -0.85, 0), end(vector(0, -0.05, 0.18))));
        arms += joint("Arm", vector(0.18 * side, 0, 0), end(vector(0, -0.7, 0)));
    }
    std::string text = "HIERARCHY\nROOT Hips { OFFSET 0 0 0 CHANNELS 3 Xposition Yposition Zposition\n" + legs +
                       joint("Chest", vector(0, 0.5, 0), arms + end(vector(0, 0.28, 0))) +
                       "}\nMOTION\nFrames: 30\nFrame Time: 0.1\n";
    for (int frame = 0; frame < 30; ++frame) text += vector(0.1 * frame, floor + 0.97, 0) + "\n";
    return text;
}

class Bvh : public ::testing::Test {
protected:
    Model read(const std::string& text, const ReadOptions& options = {1.0, UpAxis::y}) {
        return read_bvh_model(folder_.write("take.bvh", text), options, messages_);
    }
    std::string error_of(const std::string& text) {
        return input_error_of([&] { read(text); });
    }

    ScratchFolder folder_;
    Messages messages_;
};

TEST_F(Bvh, AppliesChannelsInTheirOwnOrder) {
    const Model model = read(arm);
    ASSERT_EQ(model.skeleton.joints.size(), 3U);
    EXPECT_EQ(model.clips[0].name, "take");
    EXPECT_EQ(model.clips[0].rate, 30);
    EXPECT_TRUE(is_near(Vec3d(model.skeleton.rest_pose()[2].position), {5, 6.5, 5}));
    EXPECT_TRUE(is_near(joint_at(model, "Upper Arm_end", 0), {0, 1.5, 0}));
    // About X first takes Y to Z and Z to -Y, and about Z then takes -Y to X.
    EXPECT_TRUE(is_near(joint_at(model, "Upper Arm_end", 1), {1.75, 2, 4.5}));
    EXPECT_EQ(messages_.notes + messages_.warnings, "");
}

TEST_F(Bvh, ReadsTheSameHoweverItWasSaved) {
    const auto with = [](const char* pattern, const char* to) {
        return std::regex_replace(arm, std::regex(pattern), to);
    };
    const std::string rows = arm.substr(0, arm.find("0 0 0 0"));
    const std::vector<Rigidf> clean = read(arm).clips[0].poses;
    for (const std::string& text :
         {with("\n", "\r\n"), with("\n", "\n\n"), with("\\.", ","), with(" +", "\t"), with(" 0", "\u00A00"),
          with("\n *\\{", " {"), with("OFFSET", "offset"), with("Frames:", "FRAMES :"),
          "\xEF\xBB\xBFTake 12, walking\n\n" + arm, rows + "0,0,0,0,0,0,0,0,0\n1.5,2,3,90,90,0,0,0.25,0",
          rows + "0, 0, 0, 0, 0, 0, 0, 0, 0\n1,5;2;3;90;90;0;0;0,25;0\n;;;\n"}) {
        EXPECT_EQ(read(text).clips[0].poses, clean) << text;
    }
}

TEST_F(Bvh, GivesTheLineOfAFault) {
    EXPECT_CONTAINS(error_of(replaced(arm, "90 90", "90 nan")),
                    "take.bvh:20: found \"nan\" where a number for Base (column 5)");
    EXPECT_CONTAINS(error_of(replaced(arm, "90 90", "90")), "take.bvh:20: has 8 numbers where the hierarchy has 9");
    EXPECT_CONTAINS(error_of(replaced(arm, "Frames: 2", "Frames: 2000000000")),
                    "take.bvh:20: ends after 2 of its 2000000000 frames");
    EXPECT_CONTAINS(error_of(replaced(arm, "0.0333333", "0")), "take.bvh:18: Frame Time is 0");
    EXPECT_CONTAINS(error_of(replaced(arm, "Xrotation Z", "Wrotation Z")), "take.bvh:9: found \"Wrotation\"");
    EXPECT_CONTAINS(error_of(replaced(arm, "0 1 0", "0 1e39 0")), "take.bvh:8: found \"1e39\"");
    EXPECT_CONTAINS(error_of("v 0 0 0\n"), "not BVH");
}

TEST_F(Bvh, RefusesEveryCut) {
    for (std::size_t size = 0; size + 1 < arm.size(); ++size)
        EXPECT_CONTAINS(error_of(arm.substr(0, size)), "take.bvh") << size;
}

TEST_F(Bvh, RefusesEndlessNesting) {
    std::string text = "HIERARCHY\nROOT a { OFFSET 0 0 0\n";
    for (int i = 0; i < 100000; ++i) text += "JOINT a { OFFSET 0 1 0\n";
    EXPECT_CONTAINS(error_of(text), "nest more than 1000 deep");
}

TEST_F(Bvh, ReadsFramesBeyondItsCountWithAWarning) {
    EXPECT_EQ(read(replaced(arm, "Frames: 2", "Frames: 1")).clips[0].frame_count(), 2U);
    EXPECT_CONTAINS(messages_.warnings, "says 1 frames and has 2");
}

TEST_F(Bvh, InfersEveryUsualUnitAndUpAxis) {
    for (const double unit : {1.0, 0.3048, 0.1, 0.0254 / 0.45, 0.0254, 0.01, 0.001}) {
        for (const UpAxis up : {UpAxis::y, UpAxis::z}) {
            for (const double floor : {0.0, -0.97, 2.0}) {
                const Model model = read(walker(unit, up, floor), {});
                EXPECT_TRUE(is_near(joint_at(model, "Chest_end", 1), {1, floor + 1.75, 0}, 1e-4))
                    << unit << " " << int(up) << " " << floor;
            }
        }
    }
    EXPECT_CONTAINS(messages_.notes, "taken as Z up");
    EXPECT_CONTAINS(messages_.notes, "taken as inches");
    EXPECT_EQ(messages_.warnings, "");
}

TEST_F(Bvh, MakesAFigureInNoUsualUnitAPersonsSizeAndWarns) {
    EXPECT_NEAR(joint_at(read(walker(0.04, UpAxis::y, 0), {}), "Chest_end", 0).y, 1.75, 0.15);
    EXPECT_CONTAINS(messages_.warnings, "fits no usual unit");
}

TEST_F(Bvh, OptionsOverrideWhatIsInferred) {
    EXPECT_TRUE(is_near(joint_at(read(walker(1, UpAxis::y, 0), {2.0, UpAxis::z}), "Chest_end", 0), {0, 0, -3.5}));
}

TEST_F(Bvh, ShowsBonesAsAScene) {
    const ScenePtr scene = read_bvh_scene(folder_.write("take.bvh", arm), {1.0, UpAxis::y}, messages_);
    EXPECT_EQ(scene->all_sample_times().size(), 2U);
    EXPECT_TRUE(is_near(world_point(*scene, "/Base/Upper Arm/Upper ArmShape", 5, 1), {1.75, 2, 4.5}));
}

TEST_F(Bvh, RealCapturesAreUprightPeopleOnAFloor) {
    SKIP_WITHOUT_SAMPLE_DATA();
    for (const auto& file : std::filesystem::directory_iterator(sample_data() / "motion")) {
        const Model model = read_bvh_model(file.path(), {}, messages_);
        const Clip& clip = model.clips[0];
        Boundsd all;
        double longest = 0;
        for (std::size_t frame = 0; frame < clip.frame_count(); frame += 5) {
            Boundsd box;
            for (const Rigidf& joint : model_pose(model, clip, double(frame) / clip.rate))
                box.add(Vec3d(joint.position));
            longest = std::max({longest, box.size().y, box.size().x, box.size().z});
            all.add(box);
        }
        EXPECT_NEAR(all.low.y, 0, 0.15) << file;
        EXPECT_NEAR(longest, 1.8, 0.45) << file;
        EXPECT_NEAR(all.high.y, 1.7, 0.7) << file;
    }
}

}  // namespace
}  // namespace welter::testing
