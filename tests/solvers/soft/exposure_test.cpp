#include <gtest/gtest.h>

#include "support/soft.h"
#include "support/waters.h"

namespace welter::testing {
namespace {

soft::Element slab_of_flesh(double density) {
    return soft::make_flesh("slab", shape_of({soft_box({{0, 0.05, 0}, {0.6, 0.25, 0.6}})}), {}, {},
                            {.density = density, .self_collide = false, .young = 1e6, .cell_size = 0.1}, 0);
}

soft::Element level_sheet() {
    return soft::make_strip("sheet", shape_of({sheet(4, 4, [](double u, double v) { return Vec3d(u, 0.1, v); })}), {},
                            {.follow = 0, .density = 0.2}, 0);
}

TEST(SoftExposure, flesh_floats_as_deep_as_its_density_says) {
    for (const double ratio : {0.25, 0.5, 0.7}) {
        SoftRun run({slab_of_flesh(1000 * ratio)}, {}, 3, {{pool()}});
        EXPECT_NEAR(0.5 - mean_of(run.advance(96)).y / 0.2, ratio, 0.025);
    }
}

TEST(SoftExposure, a_sheet_and_a_solid_fall_at_the_terminal_speed_of_theory) {
    for (const auto& [element, mass_on_area] : {std::pair(level_sheet(), 0.2), std::pair(slab_of_flesh(5), 1.0)}) {
        SoftRun run({element}, {}, 5, {.forces = {wind_of({0, 1, 0})}});
        run.advance(36);
        const double terminal = std::sqrt(2 * mass_on_area * 9.81 / 1.2);
        EXPECT_NEAR(1 - mean_of(run.poses[0].back().velocities).y, terminal, 0.03 * terminal);
    }
}

TEST(SoftExposure, a_flag_flies_in_a_wind_and_hangs_without) {
    const Mesh flag = sheet(9, 6, [](double u, double v) { return Vec3d(1.2 * u, 0.8 * v, 0.02 * u * u * v); });
    const auto tip_in = [&](double speed) {
        Force wind = wind_of({speed, 0, 0});
        wind.turbulence = Keyed::constant(0.3);
        SoftRun run({soft::make_strip("flag", shape_of({flag}), {},
                                      {.follow = 0,
                                       .damping = 0.05,
                                       .density = 0.15,
                                       .self_collide = false,
                                       .pin = left_of(0),
                                       .bend_stiffness = 1e-4},
                                      0)},
                    {}, 5, {.forces = {wind}});
        run.advance(48);
        Boundsd tip;
        for (int frame = 0; frame < 24; ++frame) tip.add(run.advance(1).back());
        return tip;
    };
    const Boundsd flying = tip_in(15);
    EXPECT_GT(flying.low.x, 0.9);
    EXPECT_GT(flying.low.y, 0.3);
    EXPECT_GT(flying.size().z, 0.1);
    EXPECT_LT(tip_in(0).high.y, flying.low.y);
}

TEST(SoftExposure, a_blast_and_a_current_carry_a_sheet) {
    const Force blast{
        .kind = Force::Kind::blast, .position = {0.5, -99.9, 0.5}, .radius = 200, .speed = 10, .frame = 1};
    SoftRun thrown({level_sheet()}, {}, 5, {.forces = {blast}}), washed({level_sheet()}, {}, 5, {{pool(0, {3, 0, 0})}});
    thrown.advance(6);
    EXPECT_NEAR(mean_of(thrown.poses[0].back().velocities).y, 5 - 9.81 / 4, 0.1);
    EXPECT_NEAR(mean_of(washed.advance(72)).y, 0, 0.01);
    EXPECT_NEAR(mean_of(washed.poses[0].back().velocities).x, 3, 0.25);
}

TEST(SoftExposure, slow_motion_keeps_the_fall_and_leaves_what_rests_at_rest) {
    const Keyed rate{{4, 5, 10, 11, 20, 21}, {1, 0, 0, 0.1, 0.1, 1}};
    SoftRun falling({level_sheet()}, {}, 5, {.time_scale = TimeScale(rate)});
    falling.advance(30);
    const double seconds = TimeScale(rate).frames_between(0, 30) / 24;
    EXPECT_NEAR(0.1 - mean_of(falling.poses[0][30].points).y, 9.81 / 2 * seconds * seconds, 0.03);
    EXPECT_EQ(falling.poses[0][6].points, falling.poses[0][10].points);
    EXPECT_EQ(falling.poses[0][8].velocities[0], Vec3d{});
    EXPECT_NEAR(falling.poses[0][15].velocities[0].y,
                24 * (falling.poses[0][15].points[0] - falling.poses[0][14].points[0]).y, 0.01);

    for (const soft::Element& element : {level_sheet(), slab_of_flesh(1000)}) {
        SoftRun resting({element}, {{.name = "floor", .floor = 0.04}}, 5,
                        {.time_scale = TimeScale({{24, 25, 35, 36}, {1, 0.01, 0.01, 1}})});
        const double height = mean_of(resting.advance(24)).y;
        for (int frame = 0; frame < 24; ++frame) ASSERT_NEAR(mean_of(resting.advance(1)).y, height, 0.002) << frame;
    }
}

}  // namespace
}  // namespace welter::testing
