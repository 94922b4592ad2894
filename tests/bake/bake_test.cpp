#include <tbb/task_arena.h>

#include "likeness.h"
#include "support/files.h"

namespace welter::testing {
namespace {

TEST(Bake, chooses_a_kind_for_each_object_and_holds_any_bound) {
    const EffectScene scene = all_kinds(20);
    std::size_t finer = SIZE_MAX;
    for (const double error : {2e-5, 1e-3, 0.02}) {
        const Baked baked(scene, {.error = error});
        std::vector<wlt_kind> kinds;
        kinds.reserve(baked.report.objects.size());
        for (const ObjectReport& object : baked.report.objects) kinds.push_back(object.kind);
        EXPECT_EQ(kinds, (std::vector{WLT_CHANGING, WLT_DEFORMING, WLT_RIGID, WLT_PIECES, WLT_SKINNED, WLT_POINTS}));
        expect_within(baked, scene, error, error < 1e-4);
        EXPECT_LE(baked.report.fidelity.error.largest, error);
        EXPECT_GT(baked.report.fidelity.error.largest, 0.8 * error);
        EXPECT_EQ(baked.report.streams.total(), baked.file.size());
        EXPECT_LT(baked.file.size(), std::exchange(finer, baked.file.size()));
    }
}

TEST(Bake, gives_the_same_bytes_on_any_number_of_threads) {
    const EffectScene scene = all_kinds(8);
    for (const BakeSettings& settings : {BakeSettings{.channel = "mask"}, BakeSettings{.budget = 6000}}) {
        const auto bytes_on = [&](int threads) {
            return tbb::task_arena(threads).execute([&] { return Baked(scene, settings).file; });
        };
        EXPECT_EQ(bytes_on(1), bytes_on(4));
    }
}

TEST(Bake, holds_its_bound_under_far_stretched_and_mirrored_parents) {
    EffectScene scene;
    const Affine odd{{{-3, 0.5, 0}, {0, 0.1, 0}, {0, 0, 2}}, {10'000, 0, -10'000}};
    const ObjectId still = scene.add_transform(no_object, "still", {odd});
    const ObjectId moving = scene.add_moving(still, "moving", 10, [](double time) {
        return tumble(time, 2) * Affine{{{1 + time, 0, 0}, {0, 1, 0}, {0, 0, 1 - 3 * time}}, {}};
    });
    for (const ObjectId parent : {still, moving}) {
        scene.add_mesh(parent, "cube", {flat_cube(1)});
        scene.add_moving(parent, "flag", 10, [](double time) { return flag_at(time, 9); });
        scene.add_moving(parent, "liquid", 10, [](double time) { return fountain_at(time, 0.09); });
        scene.add_moving(parent, "sparks", 10, [](double time) { return sparks_at(time, 60); });
    }
    expect_within(Baked(scene, {.error = 1e-3}), scene, 1e-3);
}

TEST(Bake, holds_its_bound_over_many_blocks_of_frames) {
    EffectScene scene;
    scene.add_moving(no_object, "flag", 600, [](double time) { return flag_at(time, 6); });
    scene.add_moving(no_object, "shards", 600, [](double time) { return shards_at(std::sin(time), 2); });
    expect_within(Baked(scene, {.error = 1e-3}), scene, 1e-3, true);
}

TEST(Bake, holds_its_bound_on_noise) {
    const EffectScene scene = scene_of(12, [](double time) {
        Dice dice(frame_at(time));
        return sheet(8, 8, [&](double, double) { return dice.within(1); });
    });
    expect_within(Baked(scene, {.error = 1e-4}), scene, 1e-4);
}

TEST(Bake, holds_the_first_and_last_frames_outside_them) {
    const Baked baked(all_kinds(5));
    EXPECT_EQ(baked.opened.info().start, 0);
    EXPECT_NEAR(baked.opened.info().end, 4 * effect_period, 1e-12);
    for (std::size_t object = 0; object < 6; ++object) {
        for (const auto& [outside, end] : {std::pair(-infinity, 0.0), std::pair(99.0, 4 * effect_period)}) {
            EXPECT_EQ(baked.play(outside, object).positions, baked.play(end, object).positions);
            EXPECT_EQ(baked.play(outside, object).transform, baked.play(end, object).transform);
        }
    }
}

TEST(Bake, keeps_empty_frames_wherever_they_are) {
    for (const unsigned empty : {0b00001U, 0b00100U, 0b10000U, 0b11011U}) {
        const auto is_empty = [=](double time) { return (empty >> frame_at(time) & 1) != 0; };
        EffectScene scene = scene_of(5, [&](double time) { return is_empty(time) ? Mesh{} : fountain_at(time, 0.09); });
        scene.add_moving(no_object, "sparks", 5,
                         [&](double time) { return is_empty(time) ? Points{} : sparks_at(time, 60); });
        scene.add_moving(no_object, "never", 5, [](double) { return Mesh{}; });
        scene.add_moving(no_object, "none", 5, [](double) { return Points{}; });
        const Baked baked(scene, {.error = 1e-5, .channel = "mask"});
        expect_within(baked, scene, 1e-5, true);
        for (int tick = 0; tick < 20; ++tick) {
            const double time = 0.007 * tick;
            EXPECT_EQ(baked.play(time).positions.empty(), is_empty(time)) << time;
            EXPECT_TRUE(baked.play(time, 2).positions.empty());
        }
    }
}

TEST(Bake, keeps_loose_points_and_degenerate_doubled_and_non_manifold_faces) {
    const auto tangle = [](std::uint32_t places, std::uint32_t faces) {
        Dice place_dice(places), face_dice(faces);
        std::vector<Vec3f> positions(12);
        for (Vec3f& position : positions) position = Vec3f(place_dice.within(1));
        std::vector<std::int32_t> corners{0, 0, 0, 1, 1, 2, 0, 1, 2, 0, 1, 2, 2, 1, 0, 0, 1, 3};
        while (corners.size() < 90) corners.push_back(std::int32_t(face_dice.between(0, 10)));
        return Mesh{.positions = positions, .face_sizes = std::vector<std::int32_t>(30, 3), .corners = corners};
    };
    EffectScene scene = scene_of(20, [&](double time) { return tangle(frame_at(time), frame_at(time)); });
    scene.add_moving(no_object, "deforming", 20, [&](double time) { return tangle(frame_at(time), 0); });
    scene.add_mesh(no_object, "still", {tangle(1, 1)});
    expect_within(Baked(scene, {.error = 1e-4}), scene, 1e-4, true);
}

TEST(Bake, keeps_more_vertices_than_short_indices_reach) {
    const EffectScene scene = scene_of(2, [](double time) {
        return sheet(300 + frame_at(time), 230, [](double u, double v) { return Vec3d(u, v, 0); });
    });
    const Played played = Baked(scene, {.error = 1e-4}).play(0);
    ASSERT_EQ(played.positions.size(), 301U * 231);
    std::vector<std::uint32_t> sources;
    sources.reserve(played.positions.size());
    for (const Vec3f& position : played.positions)
        sources.push_back(std::uint32_t(std::lround(230 * position.y) * 301 + std::lround(300 * position.x)));
    EXPECT_TRUE(unordered(surface_of(played).triangles, sources) ==
                unordered(baking::triangle_mesh(scene.mesh(0, 0)).triangles));
}

TEST(Bake, fills_a_budget_and_is_better_for_a_larger_one) {
    const EffectScene scene = scene_of(6, [](double time) { return fountain_at(time, 0.025); });
    double worse = infinity;
    for (const std::uint64_t budget : {3000, 12'000, 60'000}) {
        const Baked baked(scene, {.budget = budget});
        EXPECT_LE(baked.file.size(), budget);
        EXPECT_GT(double(baked.file.size()), 0.9 * double(budget));
        EXPECT_EQ(baked.report.fidelity.is_simplified, baked.play(0).positions.size() < scene.positions(0, 0).size());
        const double miss =
            surface_distance(surface_of(baked.play(0.1)), baking::triangle_mesh(scene.mesh(0, 0.1))).rms();
        EXPECT_LT(miss, std::exchange(worse, miss) / 2) << budget;
    }
    EXPECT_CONTAINS(input_error_of([&] { const Baked baked(scene, {.budget = 100}); }), "raise --budget");
}

TEST(Bake, gives_up_normals_for_a_budget_and_never_the_mesh) {
    Mesh mesh = flag_at(0, 30);
    Dice dice(1);
    std::vector<float> normals(3 * mesh.corners.size());
    for (float& value : normals) value = float(dice.between(0.9, 1));
    mesh.attributes = {{"N", Scope::corner, Meaning::normal, 3, Array<float>(normals)}};
    const EffectScene scene = scene_of(1, [&](double) { return mesh; });
    for (const std::uint64_t budget : {900, 3000}) {
        const Baked baked(scene, {.budget = budget});
        EXPECT_FALSE(baked.report.objects[0].has_stored_normals);
        EXPECT_LT(baked.report.fidelity.error.rms(), 30.0 / double(budget));
    }
}

TEST(Bake, takes_no_default_error_from_a_great_floor) {
    EffectScene scene = scene_of(1, [](double) { return flat_cube(1); });
    scene.add_mesh(no_object, "floor",
                   {sheet(1, 1, [](double u, double v) { return Vec3d(2000 * u - 1000, 0, 2000 * v - 1000); })});
    EXPECT_NEAR(Baked(scene).report.error_bound, std::sqrt(3) / 2000, 1e-9);
}

TEST(Bake, keeps_a_fast_door_on_its_hinge_between_frames) {
    const Vec3d hinge(3, 0, 1);
    EffectScene scene = scene_of(8, [&](double time) {
        return Affine::from(Rigidd{{}, Quatd::about({0, 1, 0}, 60 * time)}) * Affine::translation(-hinge);
    });
    scene.add_mesh(0, "door", {flat_cube(1)});
    const Baked baked(scene, {.error = 1e-3});
    for (const double time : {0.01, 0.05, 0.12}) EXPECT_LT(length(baked.play(time).transform * hinge), 2e-3);
}

TEST(Bake, refuses_an_error_that_floats_cannot_keep_and_a_scene_with_nothing_in_it) {
    EXPECT_CONTAINS(input_error_of([] { const Baked baked(all_kinds(3), {.error = 1e-12}); }), "raise --error");
    EXPECT_CONTAINS(input_error_of([] { const Baked baked{EffectScene()}; }), "no meshes or points");
}

TEST(Bake, shares_one_skin_among_agents) {
    EffectScene scene;
    for (int i = 0; i < 20; ++i) scene.add_ribbon("agent", 10);
    const Baked baked(scene, {.error = 1e-3});
    expect_within(baked, scene, 1e-3, true);
    std::set<std::uint32_t> meshes;
    for (std::size_t i = 0; i < 20; ++i) meshes.insert(baked.opened.object(i).mesh_number);
    EXPECT_EQ(meshes.size(), 1U);
}

TEST(Bake, takes_a_waving_flag_in_a_third_of_the_bytes_of_its_frames_one_by_one) {
    const EffectScene scene = scene_of(60, [](double time) { return flag_at(time, 60); });
    const Baked baked(scene);
    const EffectScene without_uvs = scene_of(60, [&](double time) {
        Mesh bare = flag_at(time, 60);
        bare.attributes.clear();
        return bare;
    });
    const std::size_t apart = bytes_one_by_one(without_uvs, baked.report.error_bound);
    RecordProperty("share", std::to_string(double(baked.file.size()) / double(apart)));
    EXPECT_LE(3 * baked.file.size(), apart);
}

}  // namespace
}  // namespace welter::testing
