#include "solvers/fit/retarget/retarget.h"

#include "creatures.h"
#include "formats/formats.h"
#include "solvers/crowd/motion/seam.h"
#include "solvers/fit/fit.h"
#include "support/files.h"

namespace welter::testing {
namespace {

using retarget::Build;
using retarget::JointMap;

/// The shoulder, elbow and wrist of the left and the right arm, and then the hip, knee and ankle of each leg.
using LimbNames = std::array<std::string, 12>;

LimbNames limb_names(const std::array<std::string_view, 6>& patterns, std::string_view left, std::string_view right) {
    LimbNames names;
    for (std::size_t i = 0; i < names.size(); ++i)
        names[i] = fmt::format(fmt::runtime(patterns[i / 6 * 3 + i % 3]), i / 3 % 2 == 0 ? left : right);
    return names;
}

/// The named joints in each frame.
std::vector<std::array<Vec3d, 12>> limb_points(const Skeleton& skeleton, const Clip& clip, const LimbNames& names) {
    std::vector<std::array<Vec3d, 12>> points(clip.frame_count());
    for (std::size_t frame = 0; frame < points.size(); ++frame) {
        std::vector<Rigidf> pose(clip.frame(frame).begin(), clip.frame(frame).end());
        skeleton.to_model_space(pose);
        for (std::size_t i = 0; i < names.size(); ++i)
            points[frame][i] = Vec3d(pose.at(skeleton.find(names[i])).position);
    }
    return points;
}

struct Likeness {
    /// The mean over the eight long bones, in degrees.
    double angle = 0;
    /// The most by which an ankle strays further than the source's while that is planted. Metres.
    double slide = 0;
    int plants = 0;
    /// The most by which a joint's acceleration in a frame passes the greatest of the source's. Metres.
    double jerk = 0;
};

Likeness likeness(const Model& source, const LimbNames& theirs, const Model& target, const LimbNames& own) {
    const Build from(source), to(target);
    const JointMap map = retarget::guess_joint_map(from, to);
    for (std::size_t i = 0; i < own.size(); ++i)
        EXPECT_EQ(map[target.skeleton.find(own[i])], source.skeleton.find(theirs[i])) << own[i];
    Clip played = motion::played_part(source, source.clips[0], {});
    if (from.stands_at_rest) transform(played, source.skeleton, {{}, Quatf(from.facing)});
    const auto a = limb_points(source.skeleton, played, theirs);
    const auto b = limb_points(target.skeleton, retarget::retargeted(source, source.clips[0], {}, from, to, map), own);
    Likeness result;
    std::array<double, 2> sharpest{};
    for (std::size_t frame = 0; frame < a.size(); ++frame) {
        for (std::size_t i = 0; i < 12; ++i) {
            for (std::size_t side = 0; side < 2 && frame >= 2; ++side) {
                const auto& p = side == 0 ? a : b;
                sharpest[side] = std::max(sharpest[side], length(p[frame][i] - p[frame - 1][i] * 2 + p[frame - 2][i]));
            }
            if (i % 3 == 2) continue;
            const double cosine =
                dot(normalized(a[frame][i + 1] - a[frame][i]), normalized(b[frame][i + 1] - b[frame][i]));
            result.angle += to_degrees(trig::acos(cosine)) / double(8 * a.size());
        }
    }
    result.jerk = sharpest[1] - sharpest[0];
    for (const std::size_t ankle : {8, 11}) {
        double floor = infinity;
        for (const auto& points : a) floor = std::min(floor, points[ankle].y);
        const auto is_planted = [&](std::size_t f) {
            return f + 4 < a.size() && a[f][ankle].y < floor + 0.05 &&
                   length(a[f + 4][ankle] - a[f][ankle]) * played.rate / 4 < 0.25;
        };
        for (std::size_t first = 0; first < a.size(); ++first) {
            double theirs_slid = 0, own_slid = 0;
            std::size_t frame = first;
            for (; is_planted(frame); ++frame) {
                theirs_slid = std::max(theirs_slid, length(motion::level(a[frame + 2][ankle] - a[first + 2][ankle])));
                own_slid = std::max(own_slid, length(motion::level(b[frame + 2][ankle] - b[first + 2][ankle])));
            }
            result.plants += frame > first + 5 ? 1 : 0;
            result.slide = std::max(result.slide, own_slid - theirs_slid);
            first = frame;
        }
    }
    return result;
}

const LimbNames& biped_names() {
    static const LimbNames names =
        limb_names({"arm_{}", "forearm_{}", "hand_{}", "thigh_{}", "shin_{}", "foot_{}"}, "l", "r");
    return names;
}

/// Two strides in which the hips sway and turn, and each foot is exactly still while it is down.
Model striding_biped() {
    Model model = biped().bare();
    const Skeleton& skeleton = model.skeleton;
    Clip clip{.name = "stride", .rate = 60, .joint_count = skeleton.joints.size()};
    for (int frame = 0; frame <= 120; ++frame) {
        const double time = frame / 60.0, wave = std::cos(2 * pi * time);
        std::vector<Rigidf> pose = Clip::at_rest(skeleton).poses;
        const Rigidd hips{{0, 0.91, time}, Quatd::from_euler({0, -0.2 * wave, 0.06 * std::sin(2 * pi * time)})};
        pose[skeleton.find("hips")] = hips.as<float>();
        for (const double x : {1.0, -1.0}) {
            const auto set = [&](const std::string& joint, const Quatd& turn) {
                pose[skeleton.find(joint + (x > 0 ? "_l" : "_r"))].rotation = Quatf(turn);
            };
            const double cycle = time + (x > 0 ? 0 : 0.5),
                         swing = std::max(0.0, (cycle - std::floor(cycle) - 0.6) / 0.4);
            const Vec3d ankle{0.1 * x, 0.08 + 0.1 * squared(std::sin(pi * swing)),
                              std::floor(cycle) + swing * swing * (3 - 2 * swing) + (x > 0 ? 0.3 : -0.2)};
            const Vec3d span = inverse(hips) * ankle - Vec3d{0.1 * x, -0.05, 0};
            const Quatd knee = Quatd::about(
                {1, 0, 0}, std::acos((length_squared(span) - 0.43 * 0.43 - 0.42 * 0.42) / (2 * 0.43 * 0.42)));
            const Quatd thigh =
                Quatd::between(normalized(Vec3d{0, -0.43, 0} + knee * Vec3d{0, -0.42, 0}), normalized(span));
            set("thigh", thigh);
            set("shin", knee);
            set("foot", inverse(hips.rotation * thigh * knee));
            set("arm", Quatd::about({1, 0, 0}, 0.5 * x * wave) * Quatd::about({0, 0, 1}, -1.3 * x));
            set("forearm", Quatd::about({0, 1, 0}, -0.6 * x));
        }
        clip.poses.insert(clip.poses.end(), pose.begin(), pose.end());
    }
    model.clips.push_back(std::move(clip));
    return model;
}

/// With broad hips, short shins and lowered arms, and with every joint's axes turned another way.
Model stocky(Model model) {
    std::vector<Joint>& joints = model.skeleton.joints;
    for (Joint& joint : joints) {
        const float side = joint.name.ends_with("_l") ? 1 : -1;
        const bool hangs_from_root = joint.parent == 0 && joint.name.starts_with("foot");
        if (joint.name.starts_with("thigh_") && !joint.name.starts_with("thigh_twist"))
            joint.rest.position.x += 0.08F * side;
        if (hangs_from_root) joint.rest.position.x += 0.08F * side;
        if (joint.name == "hips") joint.rest.position.y -= 0.08F;
        if (joint.parent > 0 && joints[joint.parent].name.starts_with("shin_") &&
            !joints[joint.parent].name.starts_with("shin_twist") && !joints[joint.parent].name.starts_with("shin_end"))
            joint.rest.position.y += 0.08F;
        if (joint.name == "arm_l" || joint.name == "arm_r") joint.rest.rotation = Quatf::about({0, 0, 1}, -0.8 * side);
    }
    const auto axes = [](int joint) {
        return Rigidf{{}, Quatf::from_euler(Vec3f{0.9F, 2.1F, 0.4F} * float(joint + 1))};
    };
    for (int i = 0; i < std::ssize(joints); ++i)
        joints[i].rest = inverse(axes(joints[i].parent)) * joints[i].rest * axes(i);
    for (SkinnedMesh& skin : model.meshes)
        skin.bindings[0].to_joint = Affine::from(inverse(axes(skin.bindings[0].joint)));
    scale(model, 0.7);
    return model;
}

TEST(Retargeting, KeepsLimbsAndPlantedFeetAcrossAxesRestsAndProportions) {
    const Model source = striding_biped();
    for (const BipedOptions options : {BipedOptions{}, {.loose_feet = true}, {.twist_bones = true}}) {
        for (const Model& target : {stocky(biped(options).skinned()), stocky(biped(options).bare())}) {
            SCOPED_TRACE(fmt::format("loose {} twist {} meshes {}", options.loose_feet, options.twist_bones,
                                     target.meshes.size()));
            const Likeness result = likeness(source, biped_names(), target, biped_names());
            EXPECT_LT(result.angle, 3);
            EXPECT_GE(result.plants, 4);
            EXPECT_LT(result.slide, 0.003);
            EXPECT_LT(result.jerk, 0.002);
        }
    }
}

TEST(Retargeting, OntoTheSameSkeletonChangesNextToNothing) {
    const Model source = striding_biped();
    EXPECT_LT(likeness(source, biped_names(), biped().bare(), biped_names()).angle, 0.3);
}

TEST(Retargeting, LeavesAnExactLoopExactAndStridesAsLongAsTheLegs) {
    const Model source = striding_biped(), target = stocky(biped().skinned());
    const Build from(source), to(target);
    const Clip clip = retarget::retargeted(source, source.clips[0], {}, from, to, retarget::guess_joint_map(from, to));
    EXPECT_TRUE(motion::exact_seam(motion::Figure(target, clip)));
    EXPECT_NEAR(Motion(target, clip, {}).speed(), 0.7 * 0.77 / 0.85, 0.01);
}

TEST(Retargeting, TakesOneBeastsClipToAnotherAndOneSnakesToAnother) {
    for (const bool is_beast : {true, false}) {
        Model source = is_beast ? quadruped().bare() : chain(12).bare();
        Model target = is_beast ? quadruped().skinned() : chain(24).skinned();
        scale(target, 2);
        const int bent = source.skeleton.find(is_beast ? "forearm_l" : "link9");
        add_clip(source, [&](std::span<Rigidf> pose, double t) {
            pose[bent].rotation = Quatf::about(is_beast ? Vec3f{1, 0, 0} : Vec3f{0, 1, 0}, t);
        });
        const Build from(source), to(target);
        const JointMap map = retarget::guess_joint_map(from, to);
        ASSERT_TRUE(retarget::missing_joints(to, map).empty());
        const Clip clip = retarget::retargeted(source, source.clips[0], {}, from, to, map);
        const Quatf turn =
            clip.frame(clip.frame_count() - 1)[target.skeleton.find(is_beast ? "forearm_l" : "link18")].rotation;
        EXPECT_NEAR(length(turn.turn()), 1, 0.1) << is_beast;
    }
}

TEST(Retargeting, FindsNoMatchBetweenBuilds) {
    const Build man(biped().skinned());
    for (const Model& other : {quadruped().bare(), ant().bare(), chain(10).bare()}) {
        const JointMap map = retarget::guess_joint_map(Build(other), man);
        EXPECT_EQ(retarget::missing_joints(man, map).size(), 9);
    }
}

TEST(Retargeting, PlaysRealCapturesOnRealRigs) {
    SKIP_WITHOUT_SAMPLE_DATA();
    Reporter quiet;
    const LimbNames usual = limb_names({"{}Arm", "{}ForeArm", "{}Hand", "{}UpLeg", "{}Leg", "{}Foot"}, "Left", "Right");
    const LimbNames of_max =
        limb_names({"{}Shoulder", "{}Elbow", "{}Wrist", "{}Hip", "{}Knee", "{}Ankle"}, "Left", "Right");
    for (const auto& [rig, hand] : {std::pair{"swat", "Hand.{}"}, {"knight", "Palm.{}"}}) {
        const Model model = read_model(sample_data() / "rigs" / (rig + std::string(".glb")), {}, quiet);
        const Asset asset = fit_asset(model, {.height = 1.8}, quiet).asset;
        const LimbNames own =
            limb_names({"UpperArm.{}", "LowerArm.{}", hand, "UpperLeg.{}", "LowerLeg.{}", "Foot.{}"}, "L", "R");
        for (const auto& file : std::filesystem::directory_iterator(sample_data() / "motion")) {
            const std::string name = file.path().stem().string();
            const Likeness result = likeness(read_model(file.path(), {}, quiet),
                                             name.starts_with("cmu_max") ? of_max : usual, *asset.model, own);
            const std::string figures =
                fmt::format("{:.1f} degrees, {:.1f} mm in {} plants, jerk {:.1f} mm", result.angle, result.slide * 1000,
                            result.plants, result.jerk * 1000);
            RecordProperty(fmt::format("{}_{}", rig, name), figures);
            // On the floor, the knight's great head and long arms leave no room to do just as the actor does.
            const bool is_cramped = rig == std::string("knight") && name.find("Lie") != std::string::npos;
            EXPECT_LT(result.angle, is_cramped ? 8 : 5) << rig << " " << name;
            EXPECT_LT(result.slide, 0.02) << rig << " " << name;
        }
    }
}

}  // namespace
}  // namespace welter::testing
