#include "solvers/crowd/motion.h"

#include <functional>

#include "formats/rigs/rigs.h"
#include "solvers/crowd/motion/figure.h"
#include "support/files.h"

namespace welter::testing {
namespace {

using motion::frame_of;

enum JointIndex { marker, hips, chest, head, left_thigh, left_foot, left_toe, right_thigh, right_foot, right_toe };

/// Faces +Z, with its toes 2 cm above the floor. The hips hang from a marker that stays at the origin.
Model person() {
    Model model;
    auto& joints = model.skeleton.joints;
    joints = {
        {"marker"}, {"hips", marker, {{0, 1, 0}}}, {"chest", hips, {{0, 0.5F, 0}}}, {"head", chest, {{0, 0.25F, 0}}}};
    for (const float side : {0.1F, -0.1F}) {
        const int thigh = int(joints.size());
        joints.insert(joints.end(), {{"thigh", hips, {{side, -0.05F, 0}}},
                                     {"foot", thigh, {{0, -0.88F, 0}}},
                                     {"toe", thigh + 1, {{0, -0.05F, 0.15F}}}});
    }
    return model;
}

/// A stride a second of the given swing, along `way`, and then moved by `by`.
Clip walk(double duration, const std::function<Stance(double)>& way, double swing = 0.3, const Rigidd& by = {}) {
    const Clip rest = Clip::at_rest(person().skeleton);
    Clip clip{"walk", 60, rest.joint_count};
    for (int frame = 0; frame <= std::lround(duration * clip.rate); ++frame) {
        const double time = frame / clip.rate, angle = swing * std::sin(2 * pi * time);
        std::vector<Rigidf> pose = rest.poses;
        const Rigidd sway{{0.1 * angle, 0.07 + 0.93 * std::cos(angle), 0}, Quatd::about({0, 1, 0}, 0.3 * angle)};
        pose[hips] = (by * frame_of(way(time)) * sway).as<float>();
        pose[left_thigh].rotation = pose[right_foot].rotation = Quatf::about({1, 0, 0}, angle);
        pose[right_thigh].rotation = pose[left_foot].rotation = Quatf::about({1, 0, 0}, -angle);
        clip.poses.insert(clip.poses.end(), pose.begin(), pose.end());
    }
    return clip;
}

Stance straight(double time) { return {{0, 0, 1.2 * time}}; }
Stance still(double /*time*/) { return {}; }
/// Half a radian a second, at 2 m/s.
Stance circling(double time) { return {{4 - 4 * std::cos(time / 2), 0, 4 * std::sin(time / 2)}, time / 2}; }
const Rigidd elsewhere = frame_of({{30, 0, -20}, 2.2});

std::vector<Vec3d> joints_of(const Model& model, std::vector<Rigidf> pose, const Stance& stance = {}) {
    model.skeleton.to_model_space(pose);
    std::vector<Vec3d> points;
    points.reserve(pose.size());
    for (const Rigidf& joint : pose) points.push_back(frame_of(stance) * Vec3d(joint.position));
    return points;
}

std::vector<Vec3d> played(const Model& model, const Motion& motion, double time) {
    return joints_of(model, motion.on_the_spot().sample(motion.clip_time(time)), motion.stance(time));
}

/// The farthest that any joint from `first_joint` on moves in 1/120 s.
double largest_step(const Model& model, const Motion& motion, double from, double to, std::size_t first_joint = hips) {
    double largest = 0;
    std::vector<Vec3d> before = played(model, motion, from);
    for (int i = 1; i <= int((to - from) * 120); ++i) {
        const std::vector<Vec3d> after = played(model, motion, from + i / 120.0);
        for (std::size_t j = first_joint; j < after.size(); ++j)
            largest = std::max(largest, length(after[j] - before[j]));
        before = after;
    }
    return largest;
}

/// How far the first pass strays from being the clip under one rigid move, judged by distances from its first pose.
double distortion(const Model& model, const Clip& clip, const Motion& motion, std::size_t first_joint = hips) {
    const std::vector<Vec3d> wanted_start = joints_of(model, clip.sample(0)), start = played(model, motion, 0);
    double worst = 0;
    for (std::size_t frame = 0; frame < clip.frame_count(); ++frame) {
        const double time = double(frame) / clip.rate;
        const std::vector<Vec3d> wanted = joints_of(model, clip.sample(time)), found = played(model, motion, time);
        for (std::size_t a = first_joint; a < found.size(); ++a) {
            for (std::size_t b = first_joint; b < found.size(); ++b) {
                worst = std::max(worst, std::abs(length(found[a] - start[b]) - length(wanted[a] - wanted_start[b])));
            }
        }
    }
    return worst;
}

TEST(Motion, ADiagonalWalkGoesStraightAlongZForEver) {
    const Model model = person();
    const Clip clip = walk(3.4, straight, 0.3, elsewhere);
    const Motion motion(model, clip, {});
    EXPECT_EQ(motion.stance(0).position, Vec3d{});
    EXPECT_LT(length(motion::level(played(model, motion, 0)[hips])), 0.03);
    EXPECT_LT(distortion(model, clip, motion), 1e-4);
    EXPECT_NEAR(motion.speed(), 1.2, 0.01);
    for (const double time : {-100.0, 1000.0}) {
        EXPECT_NEAR(motion.stance(time).position.z, 1.2 * time, 0.05);
        EXPECT_NEAR(motion.stance(time).position.x, 0, 0.05);
        EXPECT_EQ(motion.stance(time).heading, 0);
    }
    EXPECT_LT(largest_step(model, motion, -8, 12), 1.02 * largest_step(model, motion, 0, 3.4));
    EXPECT_NEAR(motion.clip_time(1.3), motion.clip_time(4.3), 1e-9) << "the longest whole cycle is 3 s";
    EXPECT_LT(length(motion.on_the_spot().sample(2)[marker].position), 1e-6);
}

TEST(Motion, ATurnAccumulates) {
    const Model model = person();
    const Motion motion(model, walk(2.5, circling, 0.3, elsewhere), {});
    for (const double time : {-30.0, 2.0, 50.0}) {
        EXPECT_NEAR(motion.stance(time).heading, time / 2, 0.1);
        EXPECT_LT(length(motion.stance(time).position - circling(time).position), 0.7);
    }
    EXPECT_LT(largest_step(model, motion, -8, 12), 1.05 * largest_step(model, motion, 0, 2.5));
}

TEST(Motion, AClipThatNeverRepeatsStillDoesNotPop) {
    const Model model = person();
    const Motion motion(model, walk(0.7, straight, 0.3, elsewhere), {});
    EXPECT_LT(largest_step(model, motion, -3, 3), 1.7 * largest_step(model, motion, 0, 0.7));
}

TEST(Motion, SeveralRootsMoveAsOne) {
    Model model = person();
    Clip clip = walk(2.4, straight, 0.3, elsewhere);
    for (std::size_t frame = 0; frame < clip.frame_count(); ++frame) {
        std::vector<Rigidf> pose(clip.frame(frame).begin(), clip.frame(frame).end());
        model.skeleton.to_model_space(pose);
        for (const int foot : {left_foot, right_foot}) clip.poses[frame * clip.joint_count + foot] = pose[foot];
    }
    model.skeleton.joints[left_foot].parent = model.skeleton.joints[right_foot].parent = -1;
    const Motion motion(model, clip, {});
    EXPECT_LT(distortion(model, clip, motion), 1e-4);
    EXPECT_NEAR(played(model, motion, 50)[left_foot].z, 60, 0.1);
}

TEST(Motion, ALoopOnTheSpotStaysAsItIs) {
    const Model model = person();
    const Clip clip = walk(1, still, 0.3, frame_of({{0.1, 0, 0}, 0.4}));
    const Motion motion(model, clip, {});
    EXPECT_EQ(motion.speed(), 0);
    EXPECT_DOUBLE_EQ(motion.on_the_spot().rate, 120);
    for (const double time : {-6.75, 0.25, 1000.25}) {
        EXPECT_LT(length(played(model, motion, time)[left_toe] - joints_of(model, clip.sample(0.25))[left_toe]), 1e-6);
    }
}

TEST(Motion, AFigureThatStandsIsTurnedToFaceZ) {
    const Model model = person();
    for (const double heading : {-2.5, 0.7, pi}) {
        const Motion motion(model, walk(1.6, still, 0.02, frame_of({{3, 0, 1}, heading})), {});
        const std::vector<Vec3d> pose = played(model, motion, 0);
        EXPECT_NEAR(motion::heading_of(pose[left_toe] - pose[left_foot]), 0, 0.02);
        EXPECT_LT(length(motion.stance(100).position), 0.02);
    }
}

TEST(Motion, FindsAFloorThatIsOffsetAndTilted) {
    const Model model = person();
    const Motion motion(model, walk(6.3, straight, 0.3, elsewhere * Rigidd{{0, 0.4, 0}, Quatd::about({1, 0, 0}, 0.03)}),
                        {});
    for (const double time : {0.0, 3.0, 6.0, 60.0}) EXPECT_NEAR(played(model, motion, time)[left_toe].y, 0.02, 0.01);
}

TEST(Motion, TheSkinGivesTheFloor) {
    Model model = person();
    model.meshes = {SkinnedMesh::rigid("boot", {.positions = {{0, -0.1F, 0}, {0, 1.7F, 0}}}, {left_toe, {}})};
    const Motion motion(model, walk(2.4, straight, 0.05, elsewhere), {});
    EXPECT_NEAR(played(model, motion, 0)[left_toe].y, 0.1, 0.005);
}

TEST(Motion, AShortStrideAnimatedOnTheRigTravels) {
    Model model = person();
    model.meshes = {SkinnedMesh::rigid("body", {.positions = {{0, -1, 0}, {0, 0.8F, 0}}}, {hips, {}})};
    for (const double duration : {0.95, 1.0}) {
        EXPECT_NEAR(Motion(model, walk(duration, straight), {}).stance(10).position.z, 12, 0.7) << duration;
    }
}

TEST(Motion, TrimsAnOpeningPoseHoweverLongItIsHeld) {
    const Model model = person();
    const Clip clip = walk(2, straight, 0.3, elsewhere);
    std::vector<Rigidf> star = Clip::at_rest(model.skeleton).poses;
    star[left_thigh].rotation = Quatf::about({0, 0, 1}, 0.7);
    for (const int held : {0, 1, 40}) {
        Clip capture = clip;
        for (int i = 0; i < held; ++i) capture.poses.insert(capture.poses.begin(), star.begin(), star.end());
        EXPECT_NEAR(Motion(model, capture, {.loop = false}).on_the_spot().duration(), 2, 1e-9);
    }
}

TEST(Motion, TrimsATPoseThatIsLeftSlowly) {
    Model model = person();
    const std::size_t arm = model.skeleton.joints.size();
    for (const float side : {1.0F, -1.0F}) {
        model.skeleton.joints.push_back({"arm", chest, {{0.2F * side, 0, 0}}});
        model.skeleton.joints.push_back({"hand", int(model.skeleton.joints.size()) - 1, {{0.7F * side, 0, 0}}});
    }
    const auto played_seconds = [&](double held, double drop) {
        Clip clip{"take", 60, model.skeleton.joints.size()};
        for (int frame = 0; frame <= 240; ++frame) {
            std::vector<Rigidf> pose = Clip::at_rest(model.skeleton).poses;
            const double angle = drop * std::clamp(2 * (frame / 60.0 - held), 0.0, 1.0) + 0.01 * std::sin(frame / 9.0);
            pose[arm].rotation = Quatf::about({0, 0, 1}, -angle);
            pose[arm + 2].rotation = Quatf::about({0, 0, 1}, angle);
            clip.poses.insert(clip.poses.end(), pose.begin(), pose.end());
        }
        return Motion(model, clip, {.loop = false}).on_the_spot().duration();
    };
    EXPECT_NEAR(played_seconds(1, 1.5), 2.6, 0.2);
    EXPECT_NEAR(played_seconds(0, 1.5), 4, 1e-6) << "arms that only pass through a T";
    EXPECT_NEAR(played_seconds(1, 0.1), 4, 1e-6) << "arms that stay out";
}

TEST(Motion, DropsAFreezeAfterACycleButNotAPause) {
    const auto played_seconds = [](Clip clip) {
        const std::vector<Rigidf> first(clip.frame(0).begin(), clip.frame(0).end());
        for (int i = 0; i < 60; ++i) clip.poses.insert(clip.poses.end(), first.begin(), first.end());
        return Motion(person(), clip, {.loop = false}).on_the_spot().duration();
    };
    Clip clip = walk(1, still);
    EXPECT_NEAR(played_seconds(clip), 1, 1e-6);
    clip = walk(1, still, 0);
    for (std::size_t frame = 0; frame <= 60; ++frame) {
        const double kick = squared(std::sin(pi * double(frame) / 60));
        clip.poses[frame * clip.joint_count + left_thigh].rotation = Quatf::about({1, 0, 0}, -kick);
    }
    EXPECT_NEAR(played_seconds(clip), 2, 1e-6);
}

TEST(Motion, PlaysARangeOnceAndHolds) {
    const Model model = person();
    const Motion motion(model, walk(4, straight), {{{1.25, 3}}, false});
    EXPECT_NEAR(motion.clip_time(9), 1.75, 1e-9);
    EXPECT_NEAR(motion.stance(9).position.z, 2.1, 0.01);
    EXPECT_EQ(played(model, motion, -1), played(model, motion, 0));
    EXPECT_NEAR(motion.on_the_spot().sample(0)[left_thigh].rotation.turn().x, 0.3, 1e-5);
}

TEST(Motion, RefusesARangeOutsideTheClip) {
    for (const std::array<double, 2> range : {std::array{1.0, 2.5}, {-1, 1}, {1.5, 1}, {std::nan(""), 1}}) {
        EXPECT_CONTAINS(input_error_of([&] { Motion(person(), walk(2, straight), {range}); }),
                        "between 0 and 2.00 seconds");
    }
}

TEST(Motion, PlaysTheShortestClipsAndSmallestSkeletons) {
    const Model one_joint{{{{"crate"}}}};
    for (const Model& model : {person(), one_joint}) {
        const Motion rest(model, Clip::at_rest(model.skeleton), {});
        EXPECT_EQ(played(model, rest, 5), played(model, rest, -5));
    }
    const Motion slide(one_joint, {"slide", 200, 1, {{}, {{0.01F, 0, 0}}}}, {});
    EXPECT_NEAR(slide.stance(3).position.z, 6, 1e-3);
}

TEST(Motion, RealCapturesLoopOnTheFloorWithoutPops) {
    SKIP_WITHOUT_SAMPLE_DATA();
    Reporter reporter;
    for (const auto& file : std::filesystem::directory_iterator(sample_data() / "motion")) {
        SCOPED_TRACE(file.path());
        const Model model = read_bvh_model(file.path(), {}, reporter);
        const Motion motion(model, model.clips[0], {});
        const double duration = Motion(model, model.clips[0], {.loop = false}).on_the_spot().duration();
        const bool lowers_arms = file.path().filename() == "fair_jumping.bvh";
        EXPECT_NEAR(model.clips[0].duration() - duration, lowers_arms ? 1.6 : 0, lowers_arms ? 0.15 : 0.01);
        EXPECT_LT(largest_step(model, motion, -3, duration + 3), 1.2 * largest_step(model, motion, 0, duration));
        std::vector<double> lows(200);
        for (int i = 0; i < 200; ++i)
            lows[i] = std::ranges::min(played(model, motion, duration * i / 200), {}, &Vec3d::y).y;
        std::ranges::sort(lows);
        EXPECT_NEAR(lows[40], 0.02, 0.02);
        EXPECT_GT(lows[0], -0.08);
    }
    for (const char* name :
         {"accad_Male1_B3_Walk.bvh", "accad_Male1_C03_Run.bvh", "cmu_02_01_walk.bvh", "cmu_09_01_run.bvh"}) {
        const Model model = read_bvh_model(sample_data() / "motion" / name, {}, reporter);
        const Motion motion(model, model.clips[0], {});
        const Stance far = motion.stance(20 * model.clips[0].duration());
        EXPECT_EQ(far.heading, 0) << name;
        EXPECT_NEAR(far.position.x, 0, 0.15) << name;
        EXPECT_NEAR(far.position.z / (20 * model.clips[0].duration()), motion.speed(), 0.05 * motion.speed()) << name;
    }
}

TEST(Motion, RealGameClipsPlayUnchangedAndLoopWithoutPops) {
    SKIP_WITHOUT_SAMPLE_DATA();
    Reporter reporter;
    for (const char* name : {"knight.glb", "horse.glb", "horse.fbx"}) {
        const Model model = read_gltf_or_fbx_model(sample_data() / "rigs" / name, {}, reporter);
        for (const Clip& clip : model.clips) {
            SCOPED_TRACE(clip.name);
            const Motion motion(model, clip, {});
            EXPECT_EQ(motion.stance(30).position, Vec3d{});
            const double time = 5 / clip.rate, duration = clip.duration();
            EXPECT_LT(length(played(model, motion, time).back() - joints_of(model, clip.sample(time)).back()), 1e-4);
            EXPECT_LT(largest_step(model, motion, -1, duration + 1), 1.5 * largest_step(model, motion, 0, duration));
        }
    }
}

}  // namespace
}  // namespace welter::testing
