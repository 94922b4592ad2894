#include "project.h"
#include "shot/fitted_asset.h"

namespace welter::testing {
namespace {

using Assets = Project;

TEST_F(Assets, BodiesKeepTheirOrderAndValues) {
    folder.write("cab.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const Asset cart = asset(R"(
[bodies.wheel]
shape = [{ kind = "Sphere", radius = 0.5 }, { kind = "capsule", radius = 0.1, length = 1, rotation = [0, 0, 90] }]
mass = 3
inertia = [1, 2, 3]
group = "wheels"
[bodies.cab]
position = [0, 0.9, 0]
shape = { kind = "box", size = [1, 0.5, 2] }
mesh = { file = "cab.obj", scale = 2 }
center_of_mass = [0, -0.2, 0]
restitution = 0.3
ignore = ["wheels"]
)");
    EXPECT_EQ(cart.name, "thing");
    ASSERT_EQ(cart.bodies.size(), 2);
    const AssetBody &wheel = cart.bodies[0], &cab = cart.bodies[1];
    EXPECT_EQ(wheel.name, "wheel");
    EXPECT_CLOSE(wheel.shapes[1].pose.rotation * Vec3d(0, 1, 0), Vec3d(-1, 0, 0), 1e-12);
    EXPECT_EQ(wheel.inertia, Vec3d(1, 2, 3));
    EXPECT_NEAR(cab.mass, 1000, 1e-9);
    EXPECT_EQ(cab.center_of_mass, Vec3d(0, -0.2, 0));
    EXPECT_EQ(cab.restitution, 0.3);
    EXPECT_EQ(cab.ignored_groups, wheel.groups);
    EXPECT_EQ(bounds_of(cab.mesh->positions).high, Vec3d(2, 2, 0));
}

TEST_F(Assets, ConstraintsDefaultToTheSecondBody) {
    const Asset pendulum = asset(R"(
[bodies.bob]
position = [0, 3, 0]
shape = { kind = "sphere", radius = 0.1, position = [0, 0, -2] }
[constraints.pivot]
kind = "ball"
bodies = ["world", "bob"]
swing = 30
twist = 10
)");
    const AssetConstraint& pivot = pendulum.constraints[0];
    EXPECT_EQ(pivot.bodies, (std::array{world_body, 0}));
    EXPECT_EQ(pivot.anchor, Vec3d(0, 3, 0));
    EXPECT_CLOSE(pivot.axis, Vec3d(0, 0, -1), 1e-12);
    EXPECT_EQ(pivot.swing, to_radians(30));
    EXPECT_EQ(pivot.limits->low, to_radians(-10));
    const auto walker = agents("agents.a.asset = 'walker.toml'")[0].settings.asset;
    EXPECT_CLOSE(walker->constraints[0].anchor, Vec3d(0.09, 0.45, 0), 1e-6);
}

TEST_F(Assets, FaultsNameTheirLine) {
    const std::string ball = "[bodies.a]\nshape = { kind = 'sphere', radius = 1 }\n";
    const std::string joined = ball + "[constraints.c]\nkind = 'hinge'\n";
    const std::pair<std::string, const char*> cases[] = {
        {ball + "mass = 0", "thing.toml:3: mass is 0; use a number above 0"},
        {ball + "mass = 1\ndensity = 1", "thing.toml:4: a has both a mass and a density"},
        {ball + "ignore = ['b']", "thing.toml:3: there is no body or group 'b'"},
        {ball + "joint = 'Hips'", "thing.toml:3: joint is \"Hips\"; the asset has no model"},
        {ball + "joint = 'Hip'\n[asset]\nmodel = 'walk.bvh'",
         "thing.toml:3: there is no joint 'Hip'; did you mean 'Hips'?"},
        {"[bodies.a]\nshape = { kind = 'box', size = [1, 0, 1] }", "thing.toml:2: size is 0"},
        {"[bodies.a]\nshape = { kind = 'box', radius = 1 }", "thing.toml:2: unknown key 'radius' in a box"},
        {"[bodies.a]\nshape = { kind = 'hull' }", "thing.toml:2: shape has no mesh"},
        {"[bodies.a]\nmass = 1", "thing.toml:1: a has no shape"},
        {"[asset]\nname = 'a'", "the asset has no bodies"},
        {joined + "bodies = ['a', 'wrld']", "thing.toml:5: there is no body 'wrld'; did you mean 'world'?"},
        {joined + "bodies = ['a', 'a']", "name two different bodies"},
        {joined + "bodies = ['a', 'world']\nswing = 3", "thing.toml:6: a hinge constraint has no swing"},
        {joined + "bodies = ['a', 'world']\naxis = [0, 0, 0]", "thing.toml:6: axis is [0, 0, 0]"},
        {joined + "bodies = ['a', 'world']\nbreak.forse = 1", "thing.toml:6: unknown key 'forse' in a break"},
    };
    for (const auto& [text, message] : cases) EXPECT_CONTAINS(asset_error(text), message);
}

void expect_same_body(const AssetBody& a, const AssetBody& b) {
    EXPECT_EQ(std::tie(a.name, a.joint, a.carried_joints, a.ignored_bodies, a.friction),
              std::tie(b.name, b.joint, b.carried_joints, b.ignored_bodies, b.friction));
    EXPECT_NEAR(a.mass, b.mass, 1e-9);
    ASSERT_EQ(a.shapes.size(), b.shapes.size());
    for (std::size_t i = 0; i < a.shapes.size(); ++i) {
        const Shape &x = a.shapes[i], &y = b.shapes[i];
        EXPECT_EQ(x.kind, y.kind);
        EXPECT_CLOSE(Vec3d(x.radius, x.length, 0), Vec3d(y.radius, y.length, 0), 1e-9);
        EXPECT_CLOSE(x.size, y.size, 1e-9);
        EXPECT_CLOSE(x.pose.position, y.pose.position, 1e-9);
        EXPECT_NEAR(std::abs(dot(x.pose.rotation, y.pose.rotation)), 1, 1e-12);
    }
}

void expect_same_constraint(const AssetConstraint& a, const AssetConstraint& b) {
    EXPECT_EQ(std::tie(a.name, a.kind, a.bodies), std::tie(b.name, b.kind, b.bodies));
    EXPECT_CLOSE(a.anchor, b.anchor, 1e-5);
    EXPECT_CLOSE(a.axis, b.axis, 1e-9);
    EXPECT_CLOSE(a.swing_center.value_or(Vec3d{}), b.swing_center.value_or(Vec3d{}), 1e-9);
    EXPECT_NEAR(a.swing.value_or(-1), b.swing.value_or(-1), 1e-9);
    EXPECT_NEAR(a.limits.value_or(AngleRange{9, 9}).low, b.limits.value_or(AngleRange{9, 9}).low, 1e-9);
    EXPECT_NEAR(a.limits.value_or(AngleRange{9, 9}).high, b.limits.value_or(AngleRange{9, 9}).high, 1e-9);
    EXPECT_NEAR(a.friction, b.friction, 1e-9);
}

class FittedAssets : public Project {
protected:
    /// Fits a rig, and writes it as assets/fitted.toml.
    FittedAsset fit(const std::filesystem::path& rig) {
        FittedAsset fitted = fit_asset(read_model(rig, {}, *this), {"a \"fit\"", 1.8}, *this);
        write_fitted_asset(fitted, rig, {}, folder.path() / "assets/fitted.toml");
        return fitted;
    }

    void expect_reads_back(const std::filesystem::path& rig) {
        SCOPED_TRACE(rig);
        const Asset fitted = fit(rig).asset;
        const Asset read = *agents("agents.a.asset = 'assets/fitted.toml'")[0].settings.asset;
        EXPECT_EQ(read.name, fitted.name);
        ASSERT_EQ(read.bodies.size(), fitted.bodies.size());
        ASSERT_EQ(read.constraints.size(), fitted.constraints.size());
        for (std::size_t i = 0; i < read.bodies.size(); ++i) expect_same_body(read.bodies[i], fitted.bodies[i]);
        for (std::size_t i = 0; i < read.constraints.size(); ++i) {
            expect_same_constraint(read.constraints[i], fitted.constraints[i]);
        }
        const std::vector<Rigidf> a = read.model->skeleton.rest_pose(), b = fitted.model->skeleton.rest_pose();
        for (std::size_t i = 0; i < a.size(); ++i) EXPECT_CLOSE(a[i] * Vec3f(1, 1, 1), b[i] * Vec3f(1, 1, 1), 1e-5);
    }

    std::string playing_error(const std::string& clip) {
        return agents_error(
            fmt::format("agents.a = {{ asset = 'assets/fitted.toml', clip = '{}' }}", (sample_data() / clip).string()));
    }
};

TEST_F(FittedAssets, ReadBackAsTheyWereFitted) {
    expect_reads_back(folder.path() / "walk.bvh");
    EXPECT_CONTAINS(read_text(folder.path() / "assets/fitted.toml"), "model = \"../walk.bvh\"");
}

TEST_F(FittedAssets, OfRealRigsReadBackAsTheyWereFitted) {
    SKIP_WITHOUT_SAMPLE_DATA();
    for (const char* rig : {"rigs/knight.glb", "rigs/horse.glb", "motion/accad_Male1_B3_Walk.bvh"}) {
        expect_reads_back(sample_data() / rig);
    }
}

TEST_F(FittedAssets, PlayCapturesOfTheirOwnBuildOnly) {
    SKIP_WITHOUT_SAMPLE_DATA();
    fit(sample_data() / "motion/cmu_02_01_walk.bvh");
    for (const char* clip : {"cmu_09_01_run", "cmu_16_01_jump", "cmu_01_01_forward_jumps"}) {
        EXPECT_EQ(playing_error(fmt::format("motion/{}.bvh", clip)), "no error");
    }
    for (const char* clip : {"motion/accad_Male1_B3_Walk.bvh", "motion/fair_jumping.bvh", "rigs/knight.glb"}) {
        EXPECT_EQ(playing_error(clip), "no error");
    }
    EXPECT_CONTAINS(playing_error("rigs/horse.glb"), "does not fit the skeleton");
}

}  // namespace
}  // namespace welter::testing
