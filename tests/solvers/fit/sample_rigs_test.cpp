#include "formats/formats.h"
#include "inspect.h"
#include "support/files.h"

namespace welter::testing {
namespace {

FittedAsset fitted_file(const std::filesystem::path& file, std::optional<double> height) {
    Reporter quiet;
    return fitted(read_model(sample_data() / file, {}, quiet), height);
}

void expect_a_person(const Asset& asset) {
    expect_sound(asset);
    EXPECT_GE(asset.bodies.size(), 11);
    EXPECT_LE(asset.bodies.size(), 17);
    EXPECT_NEAR(mass_of(asset), 80, 15);
    EXPECT_EQ(hinge_count(asset), 4);
    for (const AssetConstraint& constraint : asset.constraints) {
        if (constraint.kind != ConstraintKind::hinge) continue;
        EXPECT_GE(constraint.limits->high - constraint.limits->low, to_radians(139)) << constraint.name;
        const bool is_knee = constraint.anchor.y < 0.7;
        EXPECT_TRUE(!is_knee || constraint.axis.x > 0.6) << constraint.name;
    }
}

/// The skin tears if one of its points follows two bodies that lie far apart in the tree.
void expect_no_tears(const Asset& asset) {
    const std::vector<int> owners = owners_of(asset);
    const auto joints_between = [&](int a, int b) {
        int count = 0;
        for (; a != b; ++count) {
            int& later = a > b ? a : b;
            later = asset.constraints[later - 1].bodies[0];
        }
        return count;
    };
    int widest = 0;
    for (const SkinnedMesh& skin : asset.model->meshes) {
        for (std::size_t i = 0; i < skin.influences.size(); i += skin.influence_count) {
            const auto pulls = std::span(skin.influences).subspan(i, skin.influence_count);
            const auto owner = [&](const Influence& pull) { return owners[skin.bindings[pull.binding].joint]; };
            const int strongest = owner(std::ranges::max(pulls, {}, &Influence::weight));
            for (const Influence& pull : pulls) {
                if (pull.weight > 0.25) widest = std::max(widest, joints_between(strongest, owner(pull)));
            }
        }
    }
    EXPECT_LE(widest, 2);
}

void expect_a_close_fit(const FittedAsset& fit, double height) {
    EXPECT_EQ(fit.placement.rotation, Quatd{});
    EXPECT_LT(length(fit.placement.position), 0.005 * height);
    EXPECT_LT(mean_floor_gap(fit.asset), 0.02 * height);
    expect_no_tears(fit.asset);
}

TEST(FitSamples, People) {
    SKIP_WITHOUT_SAMPLE_DATA();
    for (const std::string file : {"rigs/knight.glb", "rigs/knight.fbx", "rigs/swat.glb"}) {
        SCOPED_TRACE(file);
        const FittedAsset fit = fitted_file(file, 1.8);
        expect_a_person(fit.asset);
        expect_a_close_fit(fit, 1.8);
    }
    const Asset knight = fitted_file("rigs/knight.glb", 1.8).asset;
    EXPECT_EQ(body_of(knight, "Foot.L").name, "LowerLeg_L");
    EXPECT_EQ(body_of(knight, "Hips").name, knight.bodies[0].name);
}

TEST(FitSamples, Horses) {
    SKIP_WITHOUT_SAMPLE_DATA();
    // The volumes that the two skins enclose at this height, in litres.
    for (const auto& [file, litres] : {std::pair{"rigs/horse.glb", 495.0}, {"rigs/horse.fbx", 734.0}}) {
        SCOPED_TRACE(file);
        const FittedAsset fit = fitted_file(file, 2.1);
        expect_sound(fit.asset);
        expect_a_close_fit(fit, 2.1);
        EXPECT_LE(fit.asset.bodies.size(), 22);
        EXPECT_GE(hinge_count(fit.asset), 4);
        EXPECT_NEAR(mass_of(fit.asset), 0.95 * litres, 0.1 * litres);
    }
}

TEST(FitSamples, SnakesAndATentacle) {
    SKIP_WITHOUT_SAMPLE_DATA();
    for (const std::string file : {"rigs/snake.glb", "rigs/snake.fbx", "rigs/tentacle.gltf"}) {
        SCOPED_TRACE(file);
        const FittedAsset fit = fitted_file(file, 1);
        expect_sound(fit.asset);
        expect_a_close_fit(fit, 1);
        EXPECT_NEAR(double(fit.asset.bodies.size()), 9, 2);
        EXPECT_EQ(hinge_count(fit.asset), 0);
    }
    const Asset snake = fitted_file("rigs/snake.glb", 1).asset;
    EXPECT_EQ(snake.bodies[constraint_of(snake, "Tongue2").bodies[0]].name, "Head");
}

TEST(FitSamples, Captures) {
    SKIP_WITHOUT_SAMPLE_DATA();
    for (const auto& entry : std::filesystem::directory_iterator(sample_data() / "motion")) {
        if (entry.path().extension() != ".bvh") continue;
        SCOPED_TRACE(entry.path().filename());
        const FittedAsset fit = fitted_file(entry.path(), 1.8);
        expect_a_person(fit.asset);
        EXPECT_EQ(fit.rest_clip.empty(), !entry.path().filename().string().starts_with("accad"));
        const std::vector<Rigidf> rest = fit.asset.model->skeleton.rest_pose();
        EXPECT_NEAR(rest[fit.asset.model->skeleton.find("Head")].position.y, 1.6, 0.15);
    }
}

}  // namespace
}  // namespace welter::testing
