#include "basins.h"

namespace welter::testing {
namespace {

TEST(Liquid, ADamBreaksAsMartinAndMoyceMeasured) {
    Water water(dam_break(20, 0.4));
    std::vector<double> fronts{front_of(water.world)};
    while (fronts.size() < 22) fronts.push_back(front_of(water.run(1).world));
    for (const auto& [time, front] : dam_break_fronts)
        EXPECT_NEAR(between_frames(fronts, 5 * time) / front, 1, 0.15) << time;
    EXPECT_EQ(water.world.tally.unconverged, 0);
    EXPECT_LT(water.world.tally.iterations / water.world.tally.steps, 8);
}

TEST(Liquid, AStillPoolStaysStillAtAnyScaleAndPlace) {
    for (const auto& [scale, far] : {std::pair(1.0, 0.0), {0.003, 0.0}, {500.0, 0.0}, {1.0, 1e4}}) {
        // Neither its walls nor its surface lie on the grid.
        const Vec3d corner{far, 0, -far}, size = Vec3d{0.5, 0.293, 0.41} * scale;
        liquid::Settings settings = tank({}, {corner, corner + size}, 0.043 * scale);
        settings.bounds = {corner, corner + size + Vec3d{0, scale, 0}};
        settings.rate = {24 / std::sqrt(scale), 1};
        Water water(settings);
        EXPECT_NEAR(water.volume() / (size.x * size.y * size.z), 1, 0.003);
        const Mesh before = water.world.surface(), after = water.run(24).world.surface();
        EXPECT_TRUE(scale < 1 || is_closed(facets_of(after)));
        EXPECT_LT(water.speed() / std::sqrt(scale), 2e-3) << scale;
        EXPECT_NEAR(bounds_of(after.positions).high.y, bounds_of(before.positions).high.y, 0.03 * settings.cell_size);
        EXPECT_NEAR(volume_of(after) / (size.x * size.z), size.y, 0.2 * settings.cell_size);
    }
}

TEST(Liquid, APoolOnASlopeStaysCalmAndNoneStartsUnderground) {
    liquid::Settings settings = tank({1.2, 1, 0.4}, {{}, {1.2, 0.49, 0.4}}, 0.04);
    settings.colliders = {still_ground(terrain(30, 0.1, [](double x, double) { return 0.1 + 0.45 * x; }))};
    Water water(settings);
    EXPECT_NEAR(water.volume() / (0.39 * 0.39 / 0.9 * 0.4), 1, 0.01);
    EXPECT_NEAR(water.fillings[0].volume + water.fillings[0].buried, 1.2 * 0.49 * 0.4, 0.01);
    const double height = water.mean(1);
    EXPECT_LT(water.run(48).speed(), 0.012);
    EXPECT_NEAR(water.mean(1), height, 1e-3);
    EXPECT_EQ(water.total([](const Vec3d& at, const Vec3d&) { return at.y < 0.1 + 0.45 * at.x; }), 0);
}

TEST(Liquid, KeepsItsVolumeAsItSloshes) {
    Water water(tank({0.8, 1.2, 0.4}, {{}, {0.4, 0.8, 0.4}}, 0.04));
    const double before = volume_of(water.world.surface());
    EXPECT_NEAR(before / 0.128, 1, 0.02);
    EXPECT_NEAR(volume_of(water.run(120).world.surface()) / before, 1, 0.03);
}

TEST(Liquid, KeepsItsVolumeThroughAPerforatedPlate) {
    liquid::Settings settings = tank({0.48, 1.3, 0.48}, {{0, 0.75, 0}, {0.48, 1.15, 0.48}}, 0.04);
    Mesh plate = terrain(12, 0.08, [](double, double) { return 0.7; });
    std::vector<std::int32_t> kept;
    for (int square = 0; square < 144; ++square) {
        if (square % 2 == 0 || square / 12 % 2 == 0)
            kept.insert(kept.end(), plate.corners.begin() + 6 * square, plate.corners.begin() + 6 * square + 6);
    }
    plate.face_sizes = std::vector<std::int32_t>(kept.size() / 3, 3);
    plate.corners = kept;
    settings.colliders = {still_ground(plate)};
    Water water(settings);
    const auto above = [&] {
        return water.total([](const Vec3d& at, const Vec3d&) { return at.y > 0.7; }) / water.volume();
    };
    water.run(12);
    EXPECT_GT(above(), 0.3);
    EXPECT_NEAR(volume_of(water.run(84).world.surface()) / (0.48 * 0.48 * 0.4), 1, 0.03);
    EXPECT_LT(above(), 0.03);
}

TEST(Liquid, FallsFreelyAndSlowlyInSlowMotion) {
    for (const double scale : {1.0, 0.25}) {
        liquid::Settings settings = adrift(Region::Sphere{{}, 0.3}, 0.1);
        settings.surroundings.time_scale = TimeScale(Keyed::constant(scale));
        Water water(settings);
        EXPECT_NEAR(water.volume() / (4 * pi / 3 * 0.027), 1, 0.01);
        const double start = water.mean(1);
        EXPECT_NEAR((start - water.run(24).mean(1)) / (9.81 / 2 * squared(scale)), 1, 0.005);
        EXPECT_NEAR(water.world.surface().velocities[0].y / (-9.81 * squared(scale)), 1, 0.03);
    }
}

TEST(Liquid, ADropRingsAtRayleighsPeriod) {
    const Vec3d half{0.0033, 0.0025, 0.0025};
    liquid::Settings settings = adrift(Boundsd{-half, half}, 0.0006);
    settings.gravity = {};
    settings.surface_tension = Keyed::constant(0.072);
    const double period = std::sqrt(3 * pi * 1000 * 8 * half.x * half.y * half.z / (8 * 0.072));
    settings.rate = {20 / period, 1};
    Water water(settings);
    std::vector<double> lengths;
    while (lengths.size() < 46)
        lengths.push_back(water.run(1).total([](const Vec3d& at, const Vec3d&) { return at.x * at.x; }));
    const auto second_peak = std::max_element(lengths.begin() + 30, lengths.end()) - lengths.begin() + 1;
    EXPECT_NEAR(double(second_peak) / 40, 1, 0.12);
    EXPECT_LT(length(water.bounds().size()), 0.015);
}

TEST(Liquid, AViscousFilmRunsAtNusseltsSpeed) {
    constexpr double depth = 0.06, thickness = 0.02;
    liquid::Settings settings = adrift(Boundsd{{-0.35, 0, -0.35}, {0.35, depth, 0.35}}, 0.015);
    settings.colliders = {{.floor = 0}};
    settings.gravity = {1, -1, 0};
    settings.viscosity = Keyed::constant(1000 * thickness);
    settings.steps = 2;
    Water water(settings);
    water.run(8);
    const auto is_in_middle = [](const Vec3d& at, const Vec3d&) {
        return std::max(std::abs(at.x), std::abs(at.z)) < 0.1;
    };
    const double speed = water.total([&](const Vec3d& at, const Vec3d& v) { return is_in_middle(at, v) ? v.x : 0; }) /
                         water.total(is_in_middle);
    EXPECT_NEAR(speed / (depth * depth / (3 * thickness)), 1, 0.15);
}

TEST(Liquid, AViscousPoolIsStillToo) {
    liquid::Settings settings = tank({0.4, 1, 0.4}, {{}, {0.4, 0.24, 0.4}}, 0.04);
    settings.viscosity = Keyed::constant(500);
    Water water(settings);
    EXPECT_LT(water.run(12).speed(), 1e-3);
    EXPECT_EQ(water.world.tally.unconverged, 0);
}

TEST(Liquid, ForcesActOnIt) {
    liquid::Settings settings = adrift(Region::Sphere{{}, 0.3}, 0.1);
    settings.gravity = {};
    settings.steps = 3;
    settings.surroundings.forces = {
        {.kind = Force::Kind::blast, .position = {-100, 0, 0}, .radius = 200, .speed = 8, .frame = 2}};
    EXPECT_EQ(Water(settings).run(2).speed(), 0);
    EXPECT_NEAR(Water(settings).run(6).mean_velocity(0), 4, 0.05);
    settings.surroundings.forces = {{.kind = Force::Kind::drag, .rate = Keyed::constant(2)}};
    settings.fills[0].velocity = steady({1, 0, 0});
    EXPECT_NEAR(Water(settings).run(12).mean_velocity(0), std::exp(-1), 0.02);
}

}  // namespace
}  // namespace welter::testing
