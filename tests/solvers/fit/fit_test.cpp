#include <random>

#include "creatures.h"
#include "inspect.h"
#include "support/files.h"

namespace welter::testing {
namespace {

constexpr Vec3d x_axis{1, 0, 0}, y_axis{0, 1, 0}, z_axis{0, 0, 1};

class Warnings : public Reporter {
public:
    void warn(const std::string& message) override { text += message; }
    std::string text;
};

std::string warnings_of(const Model& model, std::optional<double> height = {}) {
    Warnings reporter;
    EXPECT_FALSE(fit_asset(model, {"creature", height}, reporter).asset.bodies.empty());
    return reporter.text;
}

Vec3d rest_position(const Asset& asset, std::string_view joint) {
    return Vec3d(asset.model->skeleton.rest_pose().at(asset.model->skeleton.find(joint)).position);
}

/// With every joint called by its number, so that names tell nothing.
Model anonymous(Model model) {
    for (std::size_t j = 0; j < model.skeleton.joints.size(); ++j) model.skeleton.joints[j].name = std::to_string(j);
    return model;
}

/// Each test runs with skin and on bare bones.
class Fit : public ::testing::TestWithParam<bool> {
protected:
    static Model model_of(const RigBuilder& rig) { return GetParam() ? rig.skinned() : rig.bare(); }
};
INSTANTIATE_TEST_SUITE_P(Rigs, Fit, ::testing::Bool(), [](const auto& test) { return test.param ? "Skin" : "Bones"; });

TEST_P(Fit, GivesAPersonTheUsualBodies) {
    const Asset asset = fitted(model_of(biped()), 1.8).asset;
    expect_sound(asset);
    EXPECT_EQ(asset.bodies.size(), 16);
    EXPECT_EQ(asset.bodies[0].name, "hips");
    EXPECT_EQ(body_of(asset, "finger1_l").name, "hand_l");
    EXPECT_EQ(body_of(asset, "toe_r").name, "foot_r");
    EXPECT_EQ(body_of(asset, "clavicle_l").name, body_of(asset, "spine3").name);
    EXPECT_NEAR(mass_of(asset), 80, 15);
    EXPECT_NEAR(reach_of(shapes_at_rest(asset), y_axis), 1.8, 0.02);
    EXPECT_GT(body_of(asset, "thigh_l").shapes[0].radius, 1.5 * body_of(asset, "forearm_l").shapes[0].radius);
}

TEST_P(Fit, BendsStraightKneesBackAndElbowsForward) {
    const Asset asset = fitted(model_of(biped())).asset;
    EXPECT_EQ(hinge_count(asset), 4);
    for (const auto& [joint, bend] :
         {std::pair{"shin_l", x_axis}, {"shin_r", x_axis}, {"forearm_l", -y_axis}, {"forearm_r", y_axis}}) {
        const AssetConstraint& hinge = constraint_of(asset, joint);
        EXPECT_EQ(hinge.kind, ConstraintKind::hinge) << joint;
        EXPECT_GT(dot(hinge.axis, bend), 0.99) << joint;
        EXPECT_TRUE(admits(hinge, bend, 135)) << joint;
        EXPECT_FALSE(admits(hinge, bend, -10)) << joint;
    }
}

TEST_P(Fit, LetsAPersonCrumpleButNotFoldOrSpin) {
    const Asset asset = fitted(model_of(biped())).asset;
    EXPECT_TRUE(admits(constraint_of(asset, "thigh_l"), x_axis, -100));
    EXPECT_FALSE(admits(constraint_of(asset, "thigh_l"), x_axis, 45));
    EXPECT_TRUE(admits(constraint_of(asset, "arm_l"), z_axis, -88));
    EXPECT_TRUE(admits(constraint_of(asset, "arm_r"), z_axis, 88));
    EXPECT_TRUE(admits(constraint_of(asset, "spine3"), x_axis, 30));
    EXPECT_FALSE(admits(constraint_of(asset, "spine3"), x_axis, -30));
    EXPECT_TRUE(admits(constraint_of(asset, "head"), y_axis, 45));
    EXPECT_FALSE(admits(constraint_of(asset, "head"), y_axis, 90));
}

TEST_P(Fit, PassesOverTwistBones) {
    const Asset asset = fitted(model_of(biped({.twist_bones = true}))).asset;
    EXPECT_EQ(asset.bodies.size(), 16);
    for (const std::string name : {"arm", "forearm", "thigh", "shin"}) {
        EXPECT_EQ(body_of(asset, name + "_twist_l").name, name + "_l");
    }
}

TEST_P(Fit, HingesTheLegsOfAQuadruped) {
    const Asset asset = fitted(model_of(quadruped())).asset;
    expect_sound(asset);
    EXPECT_EQ(hinge_count(asset), 6);
    EXPECT_GT(constraint_of(asset, "forearm_l").axis.x, 0.99);
    EXPECT_GT(constraint_of(asset, "shin_r").axis.x, 0.99);
    EXPECT_LT(constraint_of(asset, "hock_r").axis.x, -0.99);
    EXPECT_EQ(body_of(asset, "head").name, "head");
    EXPECT_NEAR(mass_of(asset), 65, 25);
}

TEST_P(Fit, FindsTheLegsOfABirdThatFacesAway) {
    RigBuilder rig;
    rig.joint("body", "", {0, 0.9, 0.1})
        .joint("neck", "body", {0, 1, -0.3}, 0.2)
        .joint("head", "neck", {0, 1.5, -0.4}, 0.05);
    rig.joint("beak", "head", {0, 1.5, -0.65}, 0.06);
    for (const double x : {0.12, -0.12}) {
        const std::string side = x > 0 ? "1" : "2";
        rig.joint("leg" + side, "body", {x, 0.85, 0}).joint("heel" + side, "leg" + side, {x, 0.45, 0.12}, 0.06);
        rig.joint("claw" + side, "heel" + side, {x, 0.01, -0.05}, 0.03);
    }
    const Asset asset = fitted(model_of(rig)).asset;
    expect_sound(asset);
    EXPECT_GT(rest_position(asset, "beak").z, 0.5);
    EXPECT_LT(constraint_of(asset, "heel1").axis.x, -0.99);
}

TEST_P(Fit, FindsSixLegs) {
    const Asset asset = fitted(model_of(ant())).asset;
    expect_sound(asset);
    EXPECT_EQ(asset.bodies.size(), 15);
    EXPECT_EQ(asset.bodies[0].name, "thorax");
    EXPECT_EQ(hinge_count(asset), 6);
}

TEST_P(Fit, MakesAboutTenLinksOfAnyLongChain) {
    for (const int bones : {10, 30, 500}) {
        const Asset asset = fitted(model_of(chain(bones))).asset;
        expect_sound(asset);
        EXPECT_NEAR(double(asset.bodies.size()), 10, 1) << bones;
        EXPECT_EQ(hinge_count(asset), 0);
    }
    EXPECT_EQ(fitted(model_of(chain(2))).asset.bodies.size(), 2);
    EXPECT_EQ(fitted(model_of(chain(1))).asset.bodies.size(), 1);
}

TEST_P(Fit, StandsAnyFigureOnItsOriginFacingForwardWhateverItsNames) {
    std::mt19937 random(7);
    std::uniform_real_distribution<float> spread(-1, 1);
    for (const RigBuilder& rig : {biped(), quadruped()}) {
        const Asset expected = fitted(model_of(rig), 1.5).asset;
        for (const double heading : {40, 90, 180, -115}) {
            Model model = anonymous(model_of(rig));
            transform(model, {Vec3f{spread(random), spread(random), spread(random)} * 20,
                              Quatf::about({0, 1, 0}, to_radians(heading))});
            scale(model, 50 + 49 * spread(random));
            const Asset asset = fitted(model, 1.5).asset;
            ASSERT_EQ(asset.bodies.size(), expected.bodies.size());
            EXPECT_LT(length(asset.constraints[0].anchor - expected.constraints[0].anchor), 0.1);
            for (std::size_t i = 0; i < asset.constraints.size(); ++i) {
                EXPECT_GT(dot(asset.constraints[i].axis, expected.constraints[i].axis), 0.99);
            }
        }
    }
}

TEST_P(Fit, TakesAHingeFromTheClipsOverAnatomy) {
    Model model = model_of(biped());
    const int knee = model.skeleton.find("shin_l");
    const Vec3d birdlike = normalized(Vec3d{-1, 0, 0.2});
    add_clip(model,
             [&](std::span<Rigidf> pose, double t) { pose[knee].rotation = Quatf(Quatd::about(birdlike, t * 2.7)); });
    const Asset asset = fitted(model).asset;
    expect_sound(asset);
    EXPECT_GT(dot(constraint_of(asset, "shin_l").axis, birdlike), 0.999);
}

TEST_P(Fit, AdmitsWildClips) {
    std::mt19937 random(3);
    std::uniform_real_distribution<float> angle(-0.6F, 0.6F);
    Model model = model_of(biped());
    add_clip(model, [&](std::span<Rigidf> pose, double t) {
        for (Rigidf& joint : pose)
            joint.rotation = Quatf::from_turn(Vec3f{angle(random), angle(random), angle(random)} * float(t));
    });
    expect_sound(fitted(model).asset);
}

TEST_P(Fit, RightsARigThatRestsOnItsBack) {
    Model model = model_of(biped());
    add_clip(model, [](std::span<Rigidf>, double) {});
    model.skeleton.joints[0].rest.rotation = Quatf::about({1, 0, 0}, -pi / 2);
    const Asset asset = fitted(model).asset;
    EXPECT_GT(rest_position(asset, "head").y, 1.5);
    EXPECT_GT(rest_position(asset, "toe_l").z, 0.1);
}

TEST_P(Fit, GivesAnyTreeOfBonesASoundRagdoll) {
    std::mt19937 random(11);
    std::uniform_real_distribution<double> spread(-0.3, 0.3);
    for (int trial = 0; trial < 25; ++trial) {
        SCOPED_TRACE(trial);
        RigBuilder rig;
        std::vector<Vec3d> positions(1);
        rig.joint("0", "", {});
        for (std::size_t j = 1; j < std::size_t(trial) + 4; ++j) {
            const std::size_t parent = j - 1 - random() % std::min<std::size_t>(j, 3);
            const Vec3d bone{spread(random), spread(random), spread(random)};
            positions.push_back(positions[parent] + bone * (j % 5 == 0 ? 0 : 1));
            rig.joint(std::to_string(j), std::to_string(parent), positions.back(), 0.04);
        }
        const Asset asset = fitted(model_of(rig), 1).asset;
        if (asset.bodies.size() > 1) expect_sound(asset);
    }
}

TEST(FitSkin, HugsItAndLeavesAStandingRigInPlace) {
    const FittedAsset fit = fitted(quadruped().skinned());
    EXPECT_EQ(fit.placement, Rigidd{});
    EXPECT_EQ(fit.scale, 1);
    EXPECT_LT(mean_floor_gap(fit.asset), 0.01);
    EXPECT_NEAR(body_of(fit.asset, "forearm_l").shapes[0].radius, 0.03, 0.004);
}

TEST(FitSkin, JoinsLooseFeetToTheirOwnLegs) {
    const Asset asset = fitted(biped({.loose_feet = true}).skinned()).asset;
    expect_sound(asset);
    EXPECT_EQ(asset.bodies.size(), 16);
    EXPECT_EQ(asset.bodies[constraint_of(asset, "toe_l").bodies[0]].name, "shin_l");
    EXPECT_EQ(asset.bodies[constraint_of(asset, "toe_r").bodies[0]].name, "shin_r");
}

TEST(FitSkin, CarriesAFootThatItsClipsPullOffTheLeg) {
    Model model = biped({.loose_feet = true}).skinned();
    const int foot = model.skeleton.find("foot_l");
    add_clip(model, [&](std::span<Rigidf> pose, double t) { pose[foot].position.z += float(0.2 * t); });
    EXPECT_EQ(body_of(fitted(model).asset, "toe_l").name, "shin_l");
}

TEST(FitSkin, MakesOneBoxOfARigidMesh) {
    const Shape crate{.kind = ShapeKind::box, .size = {1, 0.5, 2}};
    const Model model{.skeleton = {{{"crate"}}}, .meshes = {SkinnedMesh::rigid("crate", mesh_of({&crate, 1}), {})}};
    const FittedAsset fit = fitted(model);
    ASSERT_EQ(fit.asset.bodies.size(), 1);
    EXPECT_EQ(fit.asset.bodies[0].shapes.at(0).size, crate.size);
    EXPECT_EQ(fit.placement.position, Vec3d(0, 0.25, 0));
    EXPECT_EQ(fit.asset.bodies[0].mass, 500);
}

TEST(FitSkin, MakesOneBoxOfAPropInSeveralPieces) {
    const Shape block{.kind = ShapeKind::box, .size = {1, 1, 1}};
    Model model;
    for (int i = 0; i < 3; ++i) {
        model.skeleton.joints.push_back({std::to_string(i), -1, {{float(i), 0.5, 0}, {}}});
        model.meshes.push_back(SkinnedMesh::rigid("block", mesh_of({&block, 1}), {i, {}}));
    }
    const Asset asset = fitted(model).asset;
    ASSERT_EQ(asset.bodies.size(), 1);
    EXPECT_EQ(asset.bodies[0].shapes.at(0).size, Vec3d(3, 1, 1));
}

TEST(FitSkin, MakesOneBoxOfAPropInMorePiecesThanAnAssetHasBodies) {
    const Shape brick{.kind = ShapeKind::box, .size = {0.1, 0.1, 0.1}};
    Model model;
    for (int i = 0; i < 12 * 10 * 10; ++i) {
        const int row = i / 12 % 10, course = i / 120;
        const Vec3f place = Vec3f(float(i % 12), float(course), float(row)) * 0.1F;
        model.skeleton.joints.push_back({std::to_string(i), -1, {place, {}}});
        model.meshes.push_back(SkinnedMesh::rigid("brick", mesh_of({&brick, 1}), {i, {}}));
    }
    const Asset asset = fitted(model).asset;
    ASSERT_EQ(asset.bodies.size(), 1);
    EXPECT_LT(length(asset.bodies[0].shapes.at(0).size - Vec3d(1.2, 1, 1)), 0.01);
}

TEST(FitSkin, KnowsAPersonWithASwordAndACape) {
    RigBuilder rig = biped();
    rig.joint("sword", "hand_r", {-0.8, 1.45, 0}).joint("point", "sword", {-0.8, 1.45, 0.9}, 0.02);
    rig.joint("cape", "spine3", {0, 1.45, -0.15}).joint("hem", "cape", {0, 0.7, -0.2}, 0.04);
    const Asset asset = fitted(rig.skinned()).asset;
    expect_sound(asset);
    EXPECT_EQ(hinge_count(asset), 4);
    EXPECT_EQ(body_of(asset, "sword").name, "hand_r");
    EXPECT_EQ(body_of(asset, "cape").name, "spine3");
}

TEST(FitSkin, HingesAnElbowByItsBoneWhateverIsStrappedToIt) {
    Model model = biped().skinned();
    // No skin follows the hands, so each forearm is the last of its arm.
    const auto is_on_hand = [&](const SkinnedMesh& skin) {
        const std::string& name = model.skeleton.joints[skin.bindings[0].joint].name;
        return name.starts_with("hand") || name.starts_with("finger");
    };
    std::erase_if(model.meshes, is_on_hand);
    const int elbow = model.skeleton.find("forearm_l");
    const Shape shield{.kind = ShapeKind::box, .pose = {{0.13, 0.15, 0}, {}}, .size = {0.3, 0.02, 0.3}};
    model.meshes.push_back(SkinnedMesh::rigid("shield", mesh_of({&shield, 1}), {elbow, {}}));
    EXPECT_LT(constraint_of(fitted(model).asset, "forearm_l").axis.y, -0.999);
    add_clip(model,
             [&](std::span<Rigidf> pose, double t) { pose[elbow].rotation = Quatf::about({0, 1, 0}, -1.5 * t); });
    EXPECT_LT(constraint_of(fitted(model).asset, "forearm_l").axis.y, -0.999);
}

TEST(FitBones, WeighsShortAdultsAsAdults) {
    for (const double height : {1.45, 1.6, 1.8}) {
        EXPECT_NEAR(mass_of(fitted(biped().bare(), height).asset) / squared(height), 25, 3) << height;
    }
    EXPECT_NEAR(mass_of(fitted(biped().bare(), 1).asset), 14, 2);
}

TEST(FitBones, StandsUpACaptureThatOnlyLies) {
    Model model = biped().bare();
    add_clip(model, [](std::span<Rigidf> pose, double) { pose[0].rotation = Quatf::from_euler({1.5, 0.7, 0}); });
    model.skeleton.joints[model.skeleton.find("spine1")].rest.rotation = Quatf::about({0, 0, 1}, pi / 2);
    const Asset asset = fitted(model).asset;
    EXPECT_GT(rest_position(asset, "head").y, 1.5);
    EXPECT_GT(rest_position(asset, "hand_l").x, 0.7);
}

TEST(FitBones, RestsInAClipWhereTheRestPoseIsFolded) {
    Model model = biped().bare();
    const int knee = model.skeleton.find("shin_l");
    add_clip(model, [&](std::span<Rigidf> pose, double t) {
        pose[knee].rotation = Quatf::about({1, 0, 0}, std::abs(t - 0.5));
    });
    EXPECT_EQ(fitted(model).rest_clip, "");
    model.skeleton.joints[model.skeleton.find("spine1")].rest.rotation = Quatf::about({0, 0, 1}, pi / 2);
    const FittedAsset fit = fitted(model);
    EXPECT_EQ(fit.rest_clip, "move");
    EXPECT_NEAR(fit.rest_time, 0.5, 0.06);
    EXPECT_GT(rest_position(fit.asset, "head").y, 1.5);
}

TEST(FitNumbers, AreShortAndTheSameEachTime) {
    const Asset asset = fitted(biped().skinned(), 1.73).asset, again = fitted(biped().skinned(), 1.73).asset;
    const auto is_whole = [](double value) { return std::abs(value - std::round(value)) < 1e-9; };
    for (std::size_t i = 0; i < asset.constraints.size(); ++i) {
        const AssetBody& body = asset.bodies[i + 1];
        EXPECT_EQ(fmt::format("{}", body.mass), fmt::format("{:.3g}", body.mass));
        EXPECT_TRUE(is_whole(body.shapes[0].radius * 1000) && is_whole(body.shapes[0].pose.position.y * 1000));
        EXPECT_TRUE(is_whole(to_degrees(asset.constraints[i].limits->high)));
        EXPECT_EQ(body.shapes[0].pose, again.bodies[i + 1].shapes[0].pose);
    }
}

TEST(FitNames, AreUniqueAndFreeOfNamespaces) {
    Model model = chain(3).bare();
    model.skeleton.joints[0].name = "a:Tail.1";
    model.skeleton.joints[1].name = "b:Tail.1";
    model.skeleton.joints[2].name = "world";
    const Asset asset = fitted(model).asset;
    EXPECT_EQ(asset.bodies.at(0).name, "Tail_1");
    EXPECT_EQ(asset.bodies.at(1).name, "Tail_1_2");
    EXPECT_EQ(asset.bodies.at(2).name, "world_2");
}

TEST(FitInput, WarnsOfAnUnlikelySizeUnlessGivenAHeight) {
    const auto warnings = [](double factor, std::optional<double> height) {
        Model model = biped().bare();
        scale(model, factor);
        return warnings_of(model, height);
    };
    EXPECT_CONTAINS(warnings(100, {}), "--height");
    EXPECT_CONTAINS(warnings(0.01, {}), "--height");
    EXPECT_EQ(warnings(100, 1.8), "");
    EXPECT_EQ(warnings(1, {}), "");
}

TEST(FitInput, WarnsOfASecondCharacter) {
    const Model one = biped({.loose_feet = true}).skinned();
    EXPECT_EQ(warnings_of(one), "");
    for (const float apart : {0.0F, 3.0F}) {
        Model two = one;
        const int count = int(one.skeleton.joints.size());
        for (Joint joint : one.skeleton.joints) {
            if (joint.parent < 0) joint.rest.position.x += apart;
            if (joint.parent >= 0) joint.parent += count;
            two.skeleton.joints.push_back(joint);
        }
        for (const SkinnedMesh& skin : one.meshes) two.meshes.emplace_back(skin).bindings[0].joint += count;
        EXPECT_CONTAINS(warnings_of(two), "second character");
    }
}

TEST(FitInput, WarnsOfAnElbowThatAClipBendsBackwards) {
    Model model = biped().bare();
    const int elbow = model.skeleton.find("forearm_l");
    add_clip(model,
             [&](std::span<Rigidf> pose, double t) { pose[elbow].rotation = Quatf::about({0, 1, 0}, 1.3 - 3.3 * t); });
    EXPECT_CONTAINS(warnings_of(model), "[constraints.forearm_l]");
}

TEST(FitInput, RefusesWhatCannotBeFitted) {
    EXPECT_CONTAINS(input_error_of([] { fitted({}); }), "nothing to fit");
    EXPECT_CONTAINS(input_error_of([] { fitted(RigBuilder().joint("only", "", {}).bare()); }), "nothing to fit");
    for (const double height : {0.0, -1.0, infinity, std::nan("")}) {
        EXPECT_CONTAINS(input_error_of([&] { fitted(biped().bare(), height); }), "the height is");
    }
    Model damaged = biped().bare();
    damaged.skeleton.joints[5].rest.position.x = std::nanf("");
    EXPECT_CONTAINS(input_error_of([&] { fitted(damaged); }), "not a finite number");
}

}  // namespace
}  // namespace welter::testing
