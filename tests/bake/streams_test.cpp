#include "likeness.h"

namespace welter::testing {
namespace {

Vec3d normal_of_triangle(const Played& played, std::size_t triangle) {
    const auto at = [&](std::size_t corner) { return Vec3d(played.positions[played.indices[3 * triangle + corner]]); };
    return normalized(cross(at(1) - at(0), at(2) - at(0)));
}

TEST(Streams, keep_a_flat_cubes_hard_edges_and_its_face_set) {
    for (const NormalChoice choice : {NormalChoice::automatic, NormalChoice::keep, NormalChoice::derive}) {
        EffectScene scene = scene_of(4, [](double time) { return flat_cube(float(1 + time * time)); });
        scene.add_mesh(no_object, "still", {flat_cube(1)});
        const Baked baked(scene, {.normals = choice});
        for (std::size_t object = 0; object < 2; ++object) {
            const Played played = baked.play(0.05, object);
            ASSERT_EQ(played.indices.size(), 36U);
            for (std::size_t i = 0; i < 36; ++i)
                EXPECT_GT(dot(Vec3d(played.normals[played.indices[i]]), normal_of_triangle(played, i / 3)), 0.999);
            ASSERT_STREQ(baked.opened.object(object).part_names[1], "lid");
            EXPECT_EQ(played.parts[1].triangle_count, 2U);
            EXPECT_GT(normal_of_triangle(played, played.parts[1].first_triangle).y, 0.999);
        }
    }
}

TEST(Streams, store_normals_that_the_faces_would_not_give) {
    const auto painted = [](const Vec3f& place) { return normalized(Vec3f(std::sin(3 * place.y), 0.7F, 1)); };
    for (const int growth : {0, 3}) {
        const EffectScene scene = scene_of(4, [&](double time) {
            Mesh mesh = flag_at(time, 12 + growth * frame_at(time));
            std::vector<float> normals;
            for (const Vec3f& position : mesh.positions)
                normals.insert(normals.end(), {painted(position).x, painted(position).y, painted(position).z});
            mesh.attributes.push_back(on_points("N", normals, 3, Meaning::normal));
            return mesh;
        });
        const Played played = Baked(scene, {.error = 1e-3, .normals = NormalChoice::keep}).play(0.1);
        for (std::size_t i = 0; i < played.normals.size(); ++i)
            EXPECT_LT(length(played.normals[i] - painted(played.positions[i])), 0.015);
        EXPECT_TRUE(Baked(scene).report.objects[0].has_stored_normals);
        EXPECT_FALSE(Baked(scene, {.normals = NormalChoice::derive}).report.objects[0].has_stored_normals);
    }
}

TEST(Streams, keep_the_uvs_and_an_animated_channel_of_constant_topology) {
    const EffectScene scene = scene_of(6, [](double time) {
        Mesh mesh = flag_at(time, 12);
        std::vector<float> colors;
        for (const Vec3f& position : mesh.positions) colors.insert(colors.end(), {0, 10 * position.z, 0});
        mesh.attributes.push_back(on_points("Cd", colors, 3, Meaning::color));
        return mesh;
    });
    const Baked baked(scene, {.error = 1e-3, .channel = "Cd.g", .channel_range = std::array{-1.0, 2.0}});
    for (const double time : effect_times(6)) {
        const Played played = baked.play(time);
        const Mesh mesh = scene.mesh(0, time);
        const std::vector<std::uint32_t> sources = sources_of(played, scene, 0, time, 1e-3);
        for (std::size_t i = 0; i < sources.size(); ++i) {
            for (const int axis : {0, 1})
                EXPECT_NEAR(played.uvs[2 * i + axis], mesh.attributes[0].number(sources[i], axis), 1.0 / 8192);
            EXPECT_NEAR(played.channel[i], 85 * std::clamp(mesh.attributes[1].number(sources[i], 1) + 1, 0.0, 3.0),
                        0.501);
        }
    }
}

TEST(Streams, keep_a_liquids_channel_to_the_nearest_byte) {
    const EffectScene scene = scene_of(4, [](double time) { return fountain_at(time, 0.05); });
    const Played played = Baked(scene, {.error = 1e-5, .channel = "mask"}).play(0.1);
    const std::vector<std::uint32_t> sources = sources_of(played, scene, 0, 0.1, 1e-5);
    const Attribute mask = scene.mesh(0, 0.1).attributes[0];
    for (std::size_t i = 0; i < sources.size(); ++i)
        EXPECT_NEAR(played.channel[i], 255 * mask.number(sources[i]), 0.501);
    EXPECT_TRUE(played.uvs.empty());
}

TEST(Streams, keep_all_that_a_particle_has_and_fly_it_between_frames) {
    const Baked baked(scene_of(40, [](double time) { return sparks_at(time, 300); }), {.error = 1e-3});
    for (const double frame : {39.0, 16.0, 17.5, 3.0}) {
        const Played played = baked.play(frame * effect_period);
        const Points truth = sparks_at(frame * effect_period, 300);
        std::size_t matched = 0;
        for (std::size_t i = 0; i < played.ids.size(); ++i) {
            const auto own = std::size_t(std::ranges::find(truth.ids, played.ids[i]) - truth.ids.begin());
            if (own == truth.ids.size()) continue;
            ++matched;
            EXPECT_LT(length(played.positions[i] - truth.positions[own]), 3e-3);
            EXPECT_LT(length(played.velocities[i] - truth.velocities[own]), 0.2);
            EXPECT_NEAR(played.sizes[i], truth.attributes[0].number(own), 1e-3);
            EXPECT_NEAR(played.colors[4 * i + 2], 255 * truth.attributes[1].number(own, 2), 0.501);
            EXPECT_NEAR(played.lifetimes[i], 0.2, 2e-3);
            EXPECT_NEAR(played.ages[i], truth.attributes[3].number(own), 2e-3);
        }
        // Between frames, those born since the last are yet to come.
        EXPECT_GE(matched + (frame == 17.5 ? 5 : 0), truth.ids.size());
    }
}

TEST(Streams, give_velocities_that_agree_with_the_motion_of_every_mesh) {
    // Those of a spinning piece are the mean over the frame, and so 1% off.
    const Baked baked(all_kinds(30), {.error = 1e-4});
    for (const std::size_t object : {0, 1, 3, 4}) {
        const Played before = baked.play(0.074, object), now = baked.play(0.075, object),
                     after = baked.play(0.076, object);
        for (std::size_t i = 0; i < now.positions.size(); ++i) {
            ASSERT_LT(length(now.velocities[i] - (after.positions[i] - before.positions[i]) * 500.0F), 0.06) << object;
        }
    }
}

}  // namespace
}  // namespace welter::testing
