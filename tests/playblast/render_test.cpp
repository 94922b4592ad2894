#include <tbb/global_control.h>

#include <random>

#include "scenes.h"

namespace welter::testing {
namespace {

/// A wall that fills the middle half of the picture, in two faces side by side.
Mesh wall() {
    return {.positions = {{-2, -1, -4}, {0, -1, -4}, {2, -1, -4}, {-2, 1, -4}, {0, 1, -4}, {2, 1, -4}},
            .face_sizes = {4, 4},
            .corners = {0, 1, 4, 3, 1, 2, 5, 4}};
}

Image picture_of_mesh(const Mesh& mesh) {
    MemoryScene scene;
    add_camera(scene, {});
    scene.add_mesh(no_object, "mesh", {mesh});
    return picture_of(scene);
}

/// Balls that tumble over a huge floor, around `origin`.
MemoryScene yard(const Vec3d& origin) {
    MemoryScene scene;
    add_camera(scene, origin + Vec3d{0, 2, 4}, -25);
    const ObjectId top = scene.add_transform(no_object, "yard", {Affine::translation(origin)});
    scene.add_mesh(top, "floor", {level_floor(50000)});
    std::mt19937 random(7);
    const auto somewhere = [&] {
        std::uniform_real_distribution<double> across(-2, 2);
        return Vec3d{across(random), 0.5 + across(random) / 5, across(random)};
    };
    for (int i = 0; i < 30; ++i) {
        const Vec3d from = somewhere();
        scene.add_mesh(add_mover(scene, top, from, somewhere()), "ball", {ball(6, {}, 0.2F)});
    }
    return scene;
}

int largest_step_along_row(const Image& image, int y, int from, int to) {
    int largest = 0;
    for (int x = from; x < to; ++x) largest = std::max(largest, std::abs(image.at(x, y)[0] - image.at(x + 1, y)[0]));
    return largest;
}

TEST(Render, ABoxLiesWhereTheLensProjectsIt) {
    const Boundsd extent = extent_of(picture_of_mesh(painted(box({-1, -0.4F, -9}, {2, 1, -5}), red)), red);
    EXPECT_NEAR(extent.low.x, 80, 1);
    EXPECT_NEAR(extent.high.x, 140, 1);
    EXPECT_NEAR(extent.low.y, 30, 1);
    EXPECT_NEAR(extent.high.y, 58, 1);
}

TEST(Render, HonoursTheFilmShiftAndTheClippingPlanes) {
    const auto extent_through = [](const Camera& lens) {
        MemoryScene scene;
        scene.add_camera(scene.add_transform(no_object, "scaled", {Affine::scaling(0.01)}), "camera", lens);
        scene.add_mesh(no_object, "wall", {painted(wall(), red)});
        return extent_of(picture_of(scene), red);
    };
    const Vec3d center = extent_through({.focal_length = 18, .offset_x = 3.6, .offset_y = 1.8}).center();
    EXPECT_NEAR(center.x, 80, 1);
    EXPECT_NEAR(center.y, 60, 1);
    EXPECT_TRUE(extent_through({.near_clip = 4.1}).empty());
    EXPECT_TRUE(extent_through({.far_clip = 3.9}).empty());
}

TEST(Render, AShadowFallsAwayFromTheSun) {
    MemoryScene scene;
    add_camera(scene, {0, 10, 0}, -90);
    scene.add_mesh(no_object, "floor", {painted(level_floor(100), grey)});
    scene.add_mesh(no_object, "ball", {painted(ball(12, {0, 3, 0}, 0.6F), red)});
    const Image image = picture_of(scene);
    Boundsd shadow;
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            const bool dark = to_color(image.at(x, y)).x < 0.35F * to_color(image.at(5, 5)).x;
            if (dark && std::abs(x - 100) > 10) shadow.add(Vec3d(x + 0.5, y + 0.5, 0));
        }
    }
    // The sun stands 40 degrees high, and 72 to the left of behind the camera. A metre is 10 pixels.
    const double reach = 30 / std::tan(to_radians(40));
    EXPECT_NEAR(shadow.center().x, 100 + reach * std::sin(to_radians(72)), 1);
    EXPECT_NEAR(shadow.center().y, 50 - reach * std::cos(to_radians(72)), 1);
}

TEST(Render, TakesColourFromEveryScope) {
    const std::vector<Attribute> cases{
        colors(Scope::face, {red, green}),
        colors(Scope::point, {red, blue, green, red, blue, green}),
        colors(Scope::corner, {red, red, red, red, green, green, green, green}),
        {"Cd", Scope::face, Meaning::color, 4, Array<double>{0, 1, 0, 1, 1, 0, 0, 1}, {1, 0}},
    };
    for (const Attribute& attribute : cases) {
        Mesh mesh = wall();
        mesh.attributes = {attribute};
        const Image image = picture_of_mesh(mesh);
        EXPECT_TRUE(shows(image.at(52, 50), red) && shows(image.at(147, 50), green)) << &attribute - cases.data();
    }
}

/// Its transforms are green, and its last object shows only from the first second on.
struct Directed : MemoryScene {
    std::vector<Attribute> attributes(ObjectId) const override { return {colors(Scope::object, {green})}; }
    Array<double> sample_times(ObjectId id) const override { return is_last(id) ? Array{0.0, 1.0} : Array<double>{}; }
    bool visible(ObjectId id, double time) const override { return !is_last(id) || time >= 1; }
    bool is_last(ObjectId id) const { return id + 1 == ObjectId(objects().size()); }
};

TEST(Render, InheritsColourAndHonoursVisibility) {
    Directed scene;
    add_camera(scene, {});
    scene.add_mesh(scene.add_transform(no_object, "agent"), "wall", {wall()});
    const ScratchFolder folder;
    blast(scene, {.frames = {23, 24}, .width = 64}, folder.path() / "f.#.png");
    EXPECT_TRUE(extent_of(read_png(folder.path() / "f.23.png"), green).empty());
    EXPECT_FALSE(extent_of(read_png(folder.path() / "f.24.png"), green).empty());
}

TEST(Render, DrawsPointsAsSpheresOfTheirWidths) {
    MemoryScene scene;
    add_camera(scene, {});
    const Attribute widths{"widths", Scope::point, Meaning::plain, 1, Array{1.F, 0.5F}};
    scene.add_points(
        scene.add_transform(no_object, "twice", {Affine::scaling(2)}), "spray",
        {{.positions = {{0, 0, -5}, {2, 0, -5}}, .attributes = {widths, colors(Scope::point, {red, green})}}});
    const Image image = picture_of(scene);
    EXPECT_NEAR(extent_of(image, red).size().y, 20, 2);
    EXPECT_NEAR(extent_of(image, green).size().y, 10, 2);
    EXPECT_NEAR(extent_of(image, green).center().x, 140, 1);
}

TEST(Render, DrawsCurvesAsTubesOfTheirWidths) {
    MemoryScene scene;
    add_camera(scene, {});
    const Attribute widths{"widths", Scope::face, Meaning::plain, 1, Array{2.F, 1.F}};
    scene.add_curves(no_object, "ropes",
                     {{.positions = {{-4, 2, -10}, {4, 2, -10}, {-4, 0, -10}, {4, 0, -10}},
                       .counts = {2, 2},
                       .attributes = {widths, colors(Scope::face, {red, green})}}});
    const Image image = picture_of(scene);
    EXPECT_NEAR(extent_of(image, red).size().y, 20, 3);
    EXPECT_NEAR(extent_of(image, green).size().y, 10, 2);
    EXPECT_NEAR(extent_of(image, green).size().x, 80, 6);
}

TEST(Render, SmoothsGentleEdgesAndKeepsSharpOnes) {
    const auto step_across = [](float depth) {
        Mesh roof = painted(wall(), grey);
        std::vector<Vec3f> points = roof.positions.copy();
        points[1].z = points[4].z = -4 + depth;
        roof.positions = points;
        return largest_step_along_row(picture_of_mesh(roof), 50, 90, 110);
    };
    EXPECT_LE(step_across(0.6F), 2);
    EXPECT_GE(step_across(0.9F), 30);
}

TEST(Render, BlendsThePixelsOnAnEdge) {
    const Image image = picture_of_mesh(painted(box({-2, -1, -6}, {1.025F, 1, -5}), red));
    const float sky = to_color(image.at(122, 50)).z;
    EXPECT_NEAR(to_color(image.at(120, 50)).z / sky, 0.5, 0.05);
}

TEST(Render, APlainFloorHasAGridAndNoSpeckle) {
    MemoryScene scene;
    add_camera(scene, {0.5, 5, 0.5}, -90);
    scene.add_mesh(no_object, "floor", {level_floor(50000)});
    scene.add_mesh(add_mover(scene, no_object, {0, -3, 0}, {0, -4, 0}), "buried", {box({}, {1, 1, 1})});
    const Image image = picture_of(scene);
    EXPECT_GE(largest_step_along_row(image, 50, 105, 115), 4);
    EXPECT_LE(largest_step_along_row(image, 50, 92, 107), 1);
}

TEST(Render, IsTheSameTenKilometresOut) {
    const Image near = picture_of(yard({})), far = picture_of(yard({10000, 3000, -10000}));
    int different = 0;
    for (std::size_t i = 0; i < near.pixels.size(); ++i)
        different += std::abs(near.pixels[i][0] - far.pixels[i][0]) > 3;
    EXPECT_LE(different, 20);
}

TEST(Render, GivesTheSameBytesOnOneThread) {
    const MemoryScene scene = yard({});
    const PlayblastSettings settings{.frames = {0, 20, 40}, .camera = "auto", .width = 400};
    const Image on_all = picture_of(scene, settings);
    const tbb::global_control one(tbb::global_control::max_allowed_parallelism, 1);
    EXPECT_TRUE(picture_of(scene, settings) == on_all);
}

TEST(Render, FollowsChangingTopologyThroughAnEmptyFrame) {
    MemoryScene scene;
    add_camera(scene, {});
    const Mesh first = painted(wall(), red);
    scene.add_mesh(no_object, "liquid", {first, {}, painted(ball(5, {0, 0, -4}, 1), green), first},
                   {0.0, 1.0, 2.0, 3.0});
    const ScratchFolder folder;
    blast(scene, {.frames = frames_from(0, 3), .rate = {1, 1}, .width = 64}, folder.path() / "$F2.png");
    const auto frame = [&](const char* name) { return read_png(folder.path() / name); };
    EXPECT_TRUE(shows(frame("00.png").at(32, 18), red));
    EXPECT_TRUE(extent_of(frame("01.png"), red).empty());
    EXPECT_TRUE(shows(frame("02.png").at(32, 18), green));
    EXPECT_TRUE(frame("03.png") == frame("00.png"));
}

}  // namespace
}  // namespace welter::testing
