#include "quarry.h"
#include "support/waters.h"

namespace welter::testing {
namespace {

fracture::Settings unbreakable_in(SurroundingSettings surroundings, double density = 2500) {
    return {.first_frame = 0,
            .density = density,
            .strength = 1e12,
            .is_margin = false,
            .surroundings = std::move(surroundings)};
}

Vec3d middle_of_piece(const Quarry& quarry) {
    return quarry.rock.rind.center + quarry.world.state().pieces.at(1).position;
}

TEST(FractureExposure, a_floe_floats_at_its_density_and_drifts_with_the_current) {
    for (const double ratio : {0.5, 0.9}) {
        Quarry floe(block({0, 0, 0}, {4, 1, 4}), 0.5, unbreakable_in({{pool(0, {2, 0, 0})}}, 1000 * ratio));
        EXPECT_NEAR(0.5 - middle_of_piece(floe.run(240)).y, ratio, 0.025);
        EXPECT_NEAR(floe.world.state().pieces[1].velocity.x, 2, 0.5);
    }
}

TEST(FractureExposure, a_blast_wakes_a_piece_and_a_breeze_does_not) {
    const Force blast{.kind = Force::Kind::blast, .position = {-2, -2, 0.5}, .radius = 20, .speed = 10, .frame = 24};
    fracture::Settings settings = unbreakable_in({.forces = {wind_of({10, 0, 0}), blast}});
    settings.colliders = {{std::make_shared<MemoryScene>(), 0.6, 0, 0}};
    Quarry stone(block({0, 0, 0}, {1, 1, 1}), 0.5, settings);
    EXPECT_NE(stone.run(24).world.state().pieces.at(1).is_asleep, 0);
    EXPECT_NEAR(stone.run(1).world.state().pieces[1].velocity.x, 10 * (1 - std::sqrt(12.5) / 20) / std::sqrt(2), 0.2);
}

TEST(FractureExposure, slow_motion_keeps_the_fall_and_gives_speeds_in_the_shots_time) {
    const TimeScale clock({{4, 5, 10, 11}, {1, 0, 0, 0.25}});
    Quarry stone(block({0, 0, 0}, {1, 1, 1}), 0.5, unbreakable_in({.time_scale = clock}));
    const double seconds = clock.frames_between(0, 30) / 24;
    EXPECT_NEAR(0.5 - middle_of_piece(stone.run(30)).y, 9.81 / 2 * seconds * seconds, 0.01);
    EXPECT_NEAR(stone.world.snapshot().motions[1].velocity.y, -9.81 * seconds * 0.25, 0.01);
}

}  // namespace
}  // namespace welter::testing
