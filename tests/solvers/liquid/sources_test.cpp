#include <tbb/task_arena.h>

#include "basins.h"
#include "core/hash.h"

namespace welter::testing {
namespace {

liquid::Settings with_emitter(const liquid::Source& source) {
    return {.name = "jet", .first_frame = 0, .cell_size = 0.05, .gravity = {}, .emitters = {source}};
}

TEST(LiquidSources, AnEmitterGivesItsAreaTimesItsSpeedDuringItsFrames) {
    for (const double speed : {0.3, 2.0, 9.0}) {
        Water water(with_emitter({.shape = Region::Sphere{{}, 0.15},
                                  .velocity = steady({speed * 0.8, speed * 0.6, 0}),
                                  .first_frame = 2,
                                  .last_frame = 14}));
        EXPECT_EQ(water.run(2).volume(), 0);
        const double early = water.run(4).volume();
        EXPECT_NEAR((water.run(8).volume() - early) / (pi * 0.0225 * speed / 3), 1, 0.06) << speed;
        const double all = water.volume();
        EXPECT_NEAR(water.run(3).volume(), all, 1e-9);
    }
}

TEST(LiquidSources, AnEmitterRidesAndTurnsWithItsObject) {
    const auto pose = [](double time) {
        return Affine::from(Rigidd{{0, 2 * time, 0}, Quatd::about({0, 1, 0}, std::min(time * 6, 1.0) * pi / 2)});
    };
    const ScenePtr carrier = ground({{Mesh{}}, {}}, sampled(1, 24, pose)).scene;
    Water water(with_emitter({.shape = Region::Sphere{{1, 0, 0}, 0.12},
                              .ride = {carrier, 0, 0},
                              .velocity = steady({1, 0, 0}),
                              .first_frame = 6}));
    water.run(18);
    EXPECT_NEAR(water.mean_velocity(2), -1, 0.02);
    EXPECT_NEAR(water.mean_velocity(1), 2, 0.02);
    EXPECT_NEAR(water.mean(1), 1.5, 0.02);
    EXPECT_NEAR(water.bounds().high.z, -0.88, 0.06);
}

TEST(LiquidSources, AnEmitterWithNoStrengthOrAnEmptyMeshGivesNothing) {
    EXPECT_EQ(
        Water(with_emitter(
                  {.shape = Region::Sphere{{}, 0.15}, .velocity = steady({1, 0, 0}), .strength = Keyed::constant(0)}))
            .run(3)
            .volume(),
        0);
    EXPECT_EQ(Water(with_emitter({still_ground({}).scene})).run(3).volume(), 0);
}

TEST(LiquidSources, AnEmitterWithNoVelocityPours) {
    liquid::Settings settings = with_emitter({Region::Sphere{{}, 0.15}});
    const double own = Water(settings).run(6).volume();
    EXPECT_NEAR(own / (4 * pi / 3 * 0.003375), 1, 0.1);
    settings.gravity = {0, -9.81, 0};
    EXPECT_GT(Water(settings).run(12).volume(), 2 * own);
}

TEST(LiquidSources, FillsThatOverlapCountOnceAndARockIsLeftDry) {
    liquid::Settings settings = tank({1, 1, 1}, {{}, {0.63, 0.4, 1}}, 0.05);
    settings.fills.push_back({Boundsd{{0.4, 0, 0}, {1, 0.4, 1}}});
    EXPECT_NEAR(Water(settings).volume(), 0.4, 1e-3);
    settings.colliders = {still_ground(block_of({0.11F, -1, 0.2F}, {0.33F, 0.9F, 0.72F}))};
    EXPECT_NEAR(Water(settings).volume(), 0.4 * (1 - 0.22 * 0.52), 3e-3);
}

TEST(LiquidSources, ItStopsBeforeItOutgrowsTheMemory) {
    liquid::Settings settings = with_emitter({.shape = Region::Sphere{{}, 0.15}, .velocity = steady({3, 0, 0})});
    settings.most_particles = 3000;
    EXPECT_THROW(Water(settings).run(24), liquid::SolveError);
}

/// A bit of everything.
liquid::Settings busy() {
    liquid::Settings settings = tank({1, 1, 0.5}, {{}, {0.3, 0.6, 0.5}}, 0.05);
    settings.emitters = {{.shape = Region::Sphere{{0.8, 0.7, 0.25}, 0.08},
                          .velocity = steady({-2, -2, 0}),
                          .spread = 0.2,
                          .noise = 0.3}};
    settings.colliders = {ground({{block_of({0.5F, -1, 0.1F}, {0.6F, 0.2F, 0.3F})}, {}},
                                 sampled(1, 24, [](double time) { return Affine::translation({-0.4 * time, 0, 0}); }))};
    settings.viscosity = Keyed::constant(1);
    settings.surface_tension = Keyed::constant(2);
    settings.spray.amount = Keyed::constant(5);
    return settings;
}

Hash print_of(liquid::World& world) {
    ByteWriter all;
    world.save([&](std::span<const std::byte> part, std::size_t) { all.append(part); });
    const Mesh mesh = world.surface();
    all.put_list(mesh.positions);
    all.put_list(mesh.velocities);
    all.put_list(mesh.corners);
    return hash_of(all.bytes());
}

TEST(LiquidBits, AreTheSameOnAnyThreadsAfterAResumeAndBesideADistantObject) {
    Water whole(busy()), half(busy());
    tbb::task_arena(1).execute([&] { whole.run(10); });
    // Raise World::version if this changes.
    EXPECT_EQ(print_of(whole.world).text(), "5d6d71d641648b5c48223d1403b3b501");

    std::vector<Bytes> parts;
    half.run(5).world.save(
        [&](std::span<const std::byte> part, std::size_t) { parts.emplace_back(part.begin(), part.end()); });
    liquid::Settings settings = busy();
    settings.colliders.push_back(ground(
        {{flat(2, 1)}, {}}, sampled(1, 24, [](double time) { return Affine::translation({50, 90 * time, 0}); })));
    liquid::World resumed(settings);
    std::size_t next = 0;
    resumed.resume([&] { return parts.at(next++); });
    while (resumed.frame_number() < 10) resumed.advance();
    EXPECT_EQ(print_of(resumed), print_of(whole.world));
}

TEST(LiquidSpray, KeepsItsIdsAgesAndDiesAndChangesNoLiquid) {
    liquid::Settings settings = busy();
    settings.spray.life = 0.2;
    Water water(settings);
    const Points before = water.run(8).world.spray(), after = water.run(1).world.spray();
    int survivors = 0;
    for (std::size_t i = 0; i < after.ids.size(); ++i) {
        const double age = find_attribute(after.attributes, "age")->number(i);
        EXPECT_LT(age, find_attribute(after.attributes, "life")->number(i));
        const auto* old = std::ranges::find(before.ids, after.ids[i]);
        if (old == before.ids.end()) continue;
        ++survivors;
        EXPECT_NEAR(age - find_attribute(before.attributes, "age")->number(old - before.ids.begin()), 1.0 / 24, 1e-5);
        const Vec3f mean = (after.velocities[i] + before.velocities[old - before.ids.begin()]) / 2;
        EXPECT_LT(length(after.positions[i] - before.positions[old - before.ids.begin()] - mean / 24), 0.02);
    }
    EXPECT_GT(survivors, 20);
    settings.spray.amount = Keyed::constant(0);
    EXPECT_EQ(Water(settings).run(9).world.surface().positions, water.world.surface().positions);
    liquid::Settings calm = tank({0.4, 1, 0.4}, {{}, {0.4, 0.2, 0.4}}, 0.05);
    calm.spray.amount = Keyed::constant(5);
    EXPECT_TRUE(Water(calm).run(6).world.spray().ids.empty());
}

}  // namespace
}  // namespace welter::testing
