#include "solvers/rigid/world.h"

#include <gtest/gtest.h>

#include "support/grounds.h"

namespace welter::testing {
namespace {

Assembly free_body(std::uint64_t key, const Shape& shape, double mass, const BodyState& state) {
    const auto blueprint = std::make_shared<Blueprint>();
    blueprint->add_body(mass, volume_of({&shape, 1}).inertia_per_mass * mass, {&shape, 1});
    blueprint->finish(std::array{Rigidf{}}, {});
    return {.key = key, .blueprint = blueprint, .linkage = blueprint->linkage, .bodies = {state}};
}

void run(std::span<Assembly> assemblies, int steps, std::span<const ColliderSource> sources = {}) {
    Collider collider(sources);
    RigidWorld world;
    const StepSettings settings{.gravity = {}};
    for (int step = 0; step < steps; ++step) {
        collider.set_step(step * settings.duration, (step + 1) * settings.duration, settings.substeps);
        world.begin_step(assemblies, collider, settings);
        world.finish_step();
    }
}

Vec3f angular_momentum(const Assembly& assembly) {
    const BodyState& body = assembly.bodies[0];
    return body.rotation *
           (inverse(assembly.blueprint->bodies[0].inverse_inertia) * (inverse(body.rotation) * body.spin));
}

TEST(RigidWorld, CollisionsKeepMomentumAndAddNoEnergy) {
    const std::array shapes{Shape{ShapeKind::sphere, {}, 0.3}, Shape{ShapeKind::capsule, {}, 0.2, 0.8},
                            Shape{.kind = ShapeKind::box, .size = {0.5, 0.7, 0.4}}};
    Dice dice(1);
    for (int trial = 0; trial < 90; ++trial) {
        const auto speed = float(dice.between(1, 40));
        const auto turned = [&] { return Quatf(Quatd::from_turn(dice.within(2))); };
        std::array pair{
            free_body(1, shapes[trial % 3], 2, {Vec3d{-1.5, 0, 0} + dice.within(0.1), turned(), {speed, 0, 0}}),
            free_body(2, shapes[trial / 3 % 3], 6, {{}, turned()})};
        run(pair, 120);
        EXPECT_LT(length(pair[0].bodies[0].velocity * 2 + pair[1].bodies[0].velocity * 6 - Vec3f{2 * speed, 0, 0}),
                  1e-4 * speed);
        EXPECT_GT(pair[1].bodies[0].velocity.x, 0.03 * speed) << trial;
        float energy = 0;
        for (const Assembly& one : pair) {
            const BodyState& body = one.bodies[0];
            energy += (length_squared(body.velocity) / one.blueprint->bodies[0].inverse_mass +
                       dot(body.spin, angular_momentum(one))) /
                      2;
        }
        EXPECT_LT(energy, speed * speed) << trial;
    }
}

TEST(RigidWorld, TumblingBoxKeepsItsAngularMomentum) {
    std::array box{free_body(1, {.kind = ShapeKind::box, .size = {0.2, 0.5, 1}}, 3, {.spin = {0.5, 3, 0.5}})};
    const Vec3f before = angular_momentum(box[0]);
    run(box, 180);
    EXPECT_LT(length(angular_momentum(box[0]) - before), 0.05 * length(before));
    EXPECT_GT(length(box[0].bodies[0].spin - Vec3f{0.5, 3, 0.5}), 0.3);
}

TEST(RigidWorld, BodyKnockedFromRestDoesNotGoThroughAThinWall) {
    const Shape ball{ShapeKind::sphere, {}, 0.05};
    std::array pair{free_body(1, ball, 5, {{0, 0.5, 0}, {}, {0, -40, 0}}), free_body(2, ball, 1, {{0, 0.2, 0}})};
    run(pair, 30, std::array{still_ground(flat(3, 30))});
    for (const Assembly& one : pair) EXPECT_GT(one.bodies[0].position.y, 0.045);
}

}  // namespace
}  // namespace welter::testing
