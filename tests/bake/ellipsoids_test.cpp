#include <tbb/task_arena.h>

#include "formats/wlt/skin.h"
#include "likeness.h"
#include "support/files.h"

namespace welter::testing {
namespace {

/// A closed mesh of `shape`, with other faces on each frame.
Mesh mesh_of_ellipsoid(const Ellipsoid& shape, const Vec3f& velocity, int frame) {
    Mesh mesh = sheet(40 + frame, 24, [&](double u, double v) {
        const double ring = v == 0 || v == 1 ? 0 : std::sin(pi * v), turn = u == 1 ? 0 : 2 * pi * u;
        return Vec3d(shape.at(Vec3f(Vec3d(ring * std::cos(turn), ring * std::sin(turn), std::cos(pi * v)))));
    });
    mesh.attributes = {on_points("mask", std::vector(mesh.positions.size(), 0.1F * float(frame)))};
    mesh.velocities = std::vector(mesh.positions.size(), velocity);
    return mesh;
}

Ellipsoid thrown_at(double time, const Vec3f& radii) {
    return {Vec3f(Vec3d(2 * time, 3 * time - 4.9 * time * time, 0)), radii,
            Mat3f::from(Quatf::about({0.6F, 0, 0.8F}, 1 + 2 * time))};
}

Vec3f thrown_velocity(double time) { return Vec3f(Vec3d(2, 3 - 9.8 * time, 0)); }

BakeSettings fitted_to(double error) { return {.error = error, .channel = "mask", .has_ellipsoids = true}; }

EffectScene small_fountain(int frames, bool has_velocities = true) {
    return scene_of(frames, [=](double time) {
        Mesh mesh = fountain_at(time, 0.03);
        if (!has_velocities) mesh.velocities = {};
        return mesh;
    });
}

TEST(Ellipsoids, a_foot_is_the_nearest_point_of_discs_needles_and_balls) {
    Dice dice(1);
    for (const Vec3f& radii : {Vec3f{30, 20, 0.3F}, Vec3f{0.3F, 40, 0.4F}, Vec3f{2, 2, 2}}) {
        const Ellipsoid shape = thrown_at(0.3, radii);
        for (int i = 0; i < 300; ++i) {
            const Vec3f u(normalized(dice.within(1)));
            const auto height = float(dice.between(0, 10));
            EXPECT_NEAR(shape.foot(shape.at(u) + shape.axes * normalized(shape.over_radii(u)) * height).distance,
                        height, 0.02);
        }
        EXPECT_NEAR(shape.foot(shape.centre).distance, -shape.shortest(), 0.01);
    }
}

TEST(Ellipsoids, a_thrown_disc_or_needle_is_found_and_followed_between_frames) {
    for (const Vec3f& radii : {Vec3f{0.02F, 0.15F, 0.2F}, Vec3f{0.03F, 0.04F, 0.25F}}) {
        const EffectScene scene = scene_of(8, [&](double time) {
            return mesh_of_ellipsoid(thrown_at(time, radii), thrown_velocity(time), frame_at(time));
        });
        const Baked baked(scene, fitted_to(0.004));
        EXPECT_EQ(baked.report.fidelity.ellipsoids.ids, 1U);
        EXPECT_LT(baked.report.fidelity.error.largest, 0.004);
        for (const double frame : {0.0, 1.5, 3.25, 7.0}) {
            const double time = frame * effect_period;
            const Played played = baked.play(time);
            ASSERT_EQ(played.radii.size(), 1U);
            const Ellipsoid found = played.ellipsoids({}, 1)[0], truth = thrown_at(time, radii);
            for (const Vec3f& tip : {Vec3f{1, 0, 0}, {0, -1, 0}, {0, 0, 1}})
                EXPECT_NEAR(truth.foot(found.at(tip)).distance, 0, 0.004);
            EXPECT_LT(length(played.velocities[0] - thrown_velocity(time)), 0.15);
            EXPECT_NEAR(played.channel[0], 25.5 * frame, 1.5);
        }
    }
}

TEST(Ellipsoids, the_reported_error_is_that_of_their_skin_which_is_closed) {
    for (const bool has_velocities : {true, false}) {
        const EffectScene scene = small_fountain(8, has_velocities);
        const Baked baked(scene, fitted_to(0.008));
        const Fidelity& fit = baked.report.fidelity;
        EXPECT_GT(fit.ellipsoids.share_within(), 0.98);
        EXPECT_GT(fit.ellipsoids.total, 3 * fit.ellipsoids.ids);
        baking::Errors errors;
        for (const double time : {0.0, 3 * effect_period, 7 * effect_period}) {
            const Played skin = skin_over(baked.play(time), baked.opened.step(0));
            const Mesh source = scene.mesh(0, time);
            errors += surface_distance(surface_of(skin), baking::triangle_mesh(source));
            std::multiset<std::pair<std::uint32_t, std::uint32_t>> forth, back;
            for (std::size_t i = 0; i < skin.indices.size(); ++i) {
                forth.emplace(skin.indices[i], skin.indices[i / 3 * 3 + (i + 1) % 3]);
                back.emplace(skin.indices[i / 3 * 3 + (i + 1) % 3], skin.indices[i]);
            }
            EXPECT_TRUE(forth == back);
            const auto top = std::ranges::max_element(skin.positions, {}, &Vec3f::y) - skin.positions.begin();
            EXPECT_GT(skin.normals[top].y, 0.9);
            const auto own_top = std::ranges::max_element(source.positions, {}, &Vec3f::y) - source.positions.begin();
            EXPECT_LT(length(skin.velocities[top] - fountain_at(time, 0.03).velocities[own_top]),
                      has_velocities ? 0.8 : 1.8);
        }
        EXPECT_NEAR(errors.rms(), fit.error.rms(), 0.3 * fit.error.rms());
        EXPECT_LT(errors.rms(), 0.004);
    }
}

TEST(Ellipsoids, nothing_pops_or_flips_and_velocities_are_those_of_the_centres) {
    const Baked baked(small_fountain(19), fitted_to(0.012));
    constexpr double tick = effect_period / 50;
    Playhead playhead(baked.opened, 0);
    Played before = playhead.play(0);
    std::set<std::uint64_t> gone;
    for (int i = 1; i <= 18 * 50; ++i) {
        const Played now = playhead.play(i * tick);
        ASSERT_TRUE(std::ranges::is_sorted(now.ids));
        for (std::size_t k = 0; k < now.ids.size(); ++k) {
            ASSERT_FALSE(gone.contains(now.ids[k]));
            const auto old = std::size_t(std::ranges::find(before.ids, now.ids[k]) - before.ids.begin());
            if (old == before.ids.size()) {
                ASSERT_LT(length(now.radii[k]), 0.03);
                continue;
            }
            const Vec3f velocity = (now.positions[k] - before.positions[old]) / float(tick);
            ASSERT_LT(length(velocity - (now.velocities[k] + before.velocities[old]) / 2), 0.01);
            ASSERT_NE(now.positions[k], before.positions[old]);
            ASSERT_LT(length(now.radii[k] - before.radii[old]), 0.03);
            ASSERT_GT(dot(now.orientations[k], before.orientations[old]), 0.9998);
        }
        for (std::size_t k = 0; k < before.ids.size(); ++k) {
            if (std::ranges::binary_search(now.ids, before.ids[k])) continue;
            ASSERT_LT(length(before.radii[k]), 0.03);
            gone.insert(before.ids[k]);
        }
        before = now;
    }
    EXPECT_FALSE(gone.empty());
}

TEST(Ellipsoids, a_deep_block_has_no_hollows_and_empty_frames_have_no_ellipsoids) {
    const EffectScene scene = scene_of(3, [](double time) { return frame_at(time) == 1 ? flat_cube(1) : Mesh{}; });
    const Baked baked(scene, fitted_to(0.03));
    EXPECT_GT(baked.report.fidelity.ellipsoids.share_within(), 0.97);
    EXPECT_TRUE(baked.play(0).radii.empty() && baked.play(2 * effect_period).radii.empty());
    const std::vector<Ellipsoid> all = baked.play(effect_period).ellipsoids({}, 1);
    const Boundsd block = bounds_of(flat_cube(1).positions);
    Dice dice(2);
    for (int i = 0; i < 500; ++i) {
        const Vec3f point(block.center() + dice.within(block.size().x / 2 - 0.06));
        ASSERT_TRUE(std::ranges::any_of(all, [&](const Ellipsoid& shape) { return shape.contains(point); }));
    }
}

TEST(Ellipsoids, other_objects_bake_as_without_them_and_any_threads_give_the_same_bytes) {
    const EffectScene scene = all_kinds(4);
    const Baked plain(scene, {.error = 0.02});
    const auto bytes_on = [&](int threads) {
        return tbb::task_arena(threads).execute(
            [&] { return Baked(scene, {.error = 0.02, .has_ellipsoids = true}).file; });
    };
    const Bytes bytes = bytes_on(1);
    EXPECT_EQ(bytes, bytes_on(4));
    const CacheFile file(bytes, {"test.wlt"});
    EXPECT_EQ(plain.opened.info().version, 1U);
    EXPECT_EQ(file.info().version, 2U);
    EXPECT_EQ(file.object(0).kind, WLT_ELLIPSOIDS);
    for (std::size_t i = 1; i < file.info().object_count; ++i) {
        EXPECT_EQ(file.object(i).kind, plain.opened.object(i).kind);
        EXPECT_EQ(Playhead(file, i).play(0.05).positions, plain.play(0.05, i).positions);
    }
}

TEST(Ellipsoids, a_budget_is_kept_and_buys_a_closer_fit) {
    const EffectScene scene = small_fountain(2);
    const Baked poor(scene, {.budget = 500, .has_ellipsoids = true}),
        rich(scene, {.budget = 1100, .has_ellipsoids = true});
    EXPECT_LE(poor.file.size(), 500U);
    EXPECT_LE(rich.file.size(), 1100U);
    EXPECT_GT(rich.file.size(), 800U);
    EXPECT_LT(rich.report.fidelity.error.rms(), 0.8 * poor.report.fidelity.error.rms());
    EXPECT_CONTAINS(input_error_of([&] { (void)Baked(scene, {.budget = 100, .has_ellipsoids = true}); }),
                    "lowest quality");
    EXPECT_CONTAINS(input_error_of([&] { (void)Baked(scene, fitted_to(1e-6)); }), "raise --error");
}

}  // namespace
}  // namespace welter::testing
