#include "playblast/framing.h"

#include "scenes.h"

namespace welter::testing {
namespace {

Mesh figure(const Color& color = red) { return painted(box({-0.3F, 0, -0.3F}, {0.3F, 1.8F, 0.3F}), color); }

/// Twenty figures in ranks, which each go `travel` in two seconds.
ObjectId add_squad(MemoryScene& scene, const Vec3d& travel) {
    const ObjectId army = scene.add_transform(no_object, "army");
    for (int i = 0; i < 20; ++i) {
        const auto [rank, file] = std::div(i, 5);
        const Vec3d start(file, 0, rank);
        scene.add_mesh(add_mover(scene, army, start, start + travel), "body", {figure()});
    }
    return army;
}

ViewAt camera_for(const Scene& scene) {
    std::vector<double> times;
    for (const int frame : frames_from(0, 48)) times.push_back(frame / 24.0);
    const Cast cast = cast_of(scene, times);
    return frame_action(scene, cast, follow_action(scene, cast, times), 0.5);
}

/// On each of some frames all that is red is inside the picture, and fills at least `share` of its height.
void expect_framed(const Scene& scene, double share) {
    const ScratchFolder folder;
    blast(scene, {.frames = frames_from(0, 48), .width = 64, .height = 32}, folder.path() / "#.png");
    for (const int frame : {0, 13, 31, 48}) {
        const Boundsd extent = extent_of(read_png(folder.path() / (std::to_string(frame) + ".png")), red);
        EXPECT_GE(extent.size().y, share * 32) << frame;
        EXPECT_TRUE(extent.low.x > 0 && extent.low.y > 0 && extent.high.x < 64 && extent.high.y < 32) << frame;
    }
}

TEST(Framing, PrefersTheFiguresToAMovingGround) {
    MemoryScene scene;
    scene.add_mesh(add_mover(scene, no_object, {}, {0, -1, 0}), "ground", {level_floor(500)});
    add_squad(scene, {0, 0, 0.5});
    expect_framed(scene, 0.65);
}

TEST(Framing, IgnoresAFewThatFallForever) {
    MemoryScene scene;
    const ObjectId army = add_squad(scene, {0, 0, 0.5});
    for (const double x : {1, 3})
        scene.add_mesh(add_mover(scene, army, {x, 0, 0}, {x, -9000, 0}), "lost", {figure(blue)});
    expect_framed(scene, 0.65);
}

TEST(Framing, StandsStillUnlessTheActionTravelsFar) {
    MemoryScene short_way, long_way;
    add_squad(short_way, {0, 0, 0.5});
    add_squad(long_way, {0, 0, 200});
    EXPECT_EQ(camera_for(short_way)(0).eye, camera_for(short_way)(2).eye);
    expect_framed(long_way, 0.65);
    const ViewAt view = camera_for(long_way);
    for (int i = 0; i < 96; ++i) {
        EXPECT_LT(length(view((i + 1) / 48.0).eye - view(i / 48.0).eye - Vec3d{0, 0, 100.0 / 48}), 1e-3);
    }
}

TEST(Framing, KeepsAThrownFigureInThePicture) {
    MemoryScene scene;
    std::vector<Affine> places;
    std::vector<double> times;
    for (const int frame : frames_from(0, 48)) {
        const double time = times.emplace_back(frame / 24.0);
        places.push_back(Affine::translation({20 * time, std::abs(10 * time - 9.81 * time * time), 0}));
    }
    scene.add_mesh(scene.add_transform(no_object, "thrown", places, times), "body", {figure()});
    expect_framed(scene, 0.15);
}

TEST(Framing, LooksFromASideThatTheGroundDoesNotHide) {
    for (const float side : {-1.F, 1.F}) {
        MemoryScene scene;
        add_squad(scene, {0.1, 0, 0});
        scene.add_mesh(no_object, "cliff", {box({-99, 0, 1.5F + 2.5F * side}, {99, 99, 1.5F + 3 * side})});
        EXPECT_LT((camera_for(scene)(1).eye.z - 1.5) * side, 0);
    }
}

TEST(Framing, FitsAStillObjectOfAnySize) {
    for (const float size : {0.001F, 1.F, 3000.F}) {
        MemoryScene scene;
        scene.add_mesh(no_object, "thing", {painted(box({}, {size, size, size}), red)});
        EXPECT_GT(extent_of(picture_of(scene), red).size().y, 80) << size;
    }
}

TEST(Framing, ATallThingIsNoGroundForItsSmallParts) {
    MemoryScene scene;
    scene.add_mesh(no_object, "tower", {painted(box({}, {8, 30, 8}), red)});
    scene.add_mesh(no_object, "flag", {box({0, 30, 0}, {1, 31, 1})});
    EXPECT_LT(extent_of(picture_of(scene), red).high.y, 100);
}

TEST(Framing, FiguresStandOutFromTheGround) {
    MemoryScene scene;
    scene.add_mesh(no_object, "ground", {level_floor(500)});
    add_squad(scene, {0, 0, 1});
    const Cast cast = cast_of(scene, std::array{0.0});
    const auto saturation = [](const Color& c) { return 1 - std::min({c.x, c.y, c.z}) / std::max({c.x, c.y, c.z}); };
    ASSERT_EQ(cast.actors().size(), 20U);
    EXPECT_LT(saturation(cast.scenery()[0].color), 0.3);
    for (const Drawable& actor : cast.actors()) EXPECT_GT(saturation(actor.color), 0.7);
}

}  // namespace
}  // namespace welter::testing
