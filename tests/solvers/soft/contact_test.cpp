#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include "core/hash.h"
#include "support/soft.h"

namespace welter::testing {
namespace {

const soft::ObstacleSource ground_plane{.name = "floor", .floor = 0};

/// A metre long and 8 cm wide, about `middle` and along `way`.
Mesh band(const Vec3d& middle, const Vec3d& way = {1, 0, 0}) {
    return sheet(24, 2, [&](double u, double v) {
        return middle + way * (u - 0.5) + cross(way, Vec3d(0, 1, 0)) * (0.08 * (v - 0.5));
    });
}

soft::Shape sinking(const Mesh& mesh, double depth) {
    return animated(0.5, [&](double time) {
        return moved(mesh, [&](const Vec3d& p) { return p - Vec3d(0, depth * std::min(2 * time, 1.0), 0); });
    });
}

double last_move(const std::vector<soft::Pose>& poses) {
    double greatest = 0;
    for (std::size_t i = 0; i < poses[0].points.size(); ++i)
        greatest = std::max(greatest, length(poses.back().points[i] - poses[poses.size() - 2].points[i]));
    return greatest;
}

soft::Element lump(const std::string& name, const Vec3d& low, soft::Settings settings = {}) {
    settings.cell_size = 0.04;
    return soft::make_flesh(name, shape_of({soft_box({low, low + Vec3d(0.2, 0.12, 0.12)}, {10, 6, 6})}), {}, {},
                            settings, 0);
}

TEST(SoftContact, a_strip_driven_through_a_thin_sheet_rests_on_it_wherever_that_is) {
    for (const double far : {0.0, 10'000.0}) {
        const auto placed = [&](const soft::Shape& shape) {
            const auto scene = std::make_shared<MemoryScene>();
            std::vector<Mesh> samples{shape.scene->mesh(0, 0), shape.scene->mesh(0, 1)};
            return soft::Shape{
                scene, scene->add_mesh(scene->add_transform(no_object, "far", {Affine::translation({far, 0, far})}),
                                       "it", samples, {0, 0.1})};
        };
        const soft::Shape deck =
            placed(shape_of({sheet(3, 3, [](double u, double v) { return Vec3d(4 * u - 2, 0, 4 * v - 2); })}));
        SoftRun run(
            {soft::make_strip("strip", placed(sinking(band({0, 0.3, 0}), 1)), {}, {.follow = 4, .thickness = 0.01}, 0)},
            {{"deck", deck}});
        run.advance(36);
        for (const soft::Pose& pose : run.poses[0]) EXPECT_GT(soft::bounds_of(pose.points).low.y, 0.004);
        EXPECT_NEAR(soft::bounds_of(run.poses[0].back().points).high.y, 0.01, 1e-3);
        EXPECT_LT(last_move(run.poses[0]), 1e-6);
    }
}

TEST(SoftContact, what_starts_inside_is_eased_out_with_no_pop) {
    const soft::Shape slab = shape_of({soft_box({{-2, -1, -2}, {2, 0, 2}})});
    for (const soft::ObstacleSource& ground : {ground_plane, {"slab", slab}}) {
        for (const soft::Element& element :
             {soft::make_strip("strip", shape_of({band({0, -0.014, 0})}), {}, {}, 0), lump("lump", {0, -0.014, 0})}) {
            SoftRun run({element}, {ground});
            run.advance(24);
            const auto lowest = [&](int frame) { return soft::bounds_of(run.poses[0][frame].points).low.y; };
            EXPECT_NEAR(lowest(1), lowest(0), 2e-3);
            for (int frame = 1; frame < 24; ++frame) EXPECT_NEAR(lowest(frame + 1), lowest(frame), 7e-3);
            EXPECT_GE(lowest(24), 0);
        }
    }
}

TEST(SoftContact, a_strip_lies_over_another_that_it_is_driven_through) {
    SoftRun run({soft::make_strip("over", sinking(band({0, 0.2, 0}), 0.4), {}, {.thickness = 0.01}, 0),
                 soft::make_strip("under", shape_of({band({0, 0, 0}, {0, 0, 1})}), {}, {.thickness = 0.01}, 0)});
    run.advance(48);
    constexpr std::size_t middle = 37;
    for (std::size_t frame = 0; frame < 48; ++frame)
        EXPECT_GT(run.poses[0][frame].points[middle].y, run.poses[1][frame].points[middle].y + 0.003);
    EXPECT_LT(run.poses[1].back().points[middle].y, -0.1);
}

TEST(SoftContact, a_strip_that_is_folded_over_lies_on_itself) {
    const Mesh folded = sheet(40, 2, [](double u, double v) {
        const double angle = std::clamp((u - 0.4) / 0.2, 0.0, 1.0) * pi, radius = 0.2 / pi;
        return Vec3d(std::min(u, 0.4) - std::max(0.0, u - 0.6) + radius * std::sin(angle),
                     0.01 + radius * (1 - std::cos(angle)), 0.1 * v);
    });
    for (const bool meets : {true, false}) {
        SoftRun run(
            {soft::make_strip("strip", shape_of({folded}), {},
                              {.follow = 0, .thickness = 0.01, .self_collide = meets, .bend_stiffness = 1e-4}, 0)},
            {ground_plane});
        EXPECT_NEAR(run.advance(36)[41 + 36].y, meets ? 0.02 : 0.01, 0.003);
    }
}

TEST(SoftContact, cloth_that_is_squeezed_stays_calm_and_comes_through) {
    const soft::Shape press = animated(1.5, [](double time) {
        return soft_box({{-0.2, 0.1 - 0.105 * std::sin(std::min(time, 1.0) * pi), -0.2}, {0.2, 0.5, 0.2}});
    });
    SoftRun run({soft::make_strip("strip", shape_of({band({0, 0.01, 0})}), {}, {.thickness = 0.01}, 0)},
                {ground_plane, {"press", press}});
    run.advance(36);
    for (const soft::Pose& pose : run.poses[0]) EXPECT_LT(soft::bounds_of(pose.points).size().y, 0.03);
    EXPECT_NEAR(run.poses[0].back().points[37].y, 0.01, 1e-3);
}

TEST(SoftContact, cloth_that_is_wider_than_a_press_does_not_hook_on_its_corners) {
    const Mesh cloth = sheet(10, 10, [](double u, double v) { return Vec3d(u - 0.5, 0.01, v - 0.5); });
    for (const double gap : {0.009, 0.012}) {
        const soft::Shape press = animated(1.2, [&](double time) {
            const double low = gap + 0.75 * std::max(0.0, 0.25 - time) + 1.2 * std::clamp(time - 0.5, 0.0, 0.25);
            return soft_box({{-0.25, low, -0.25}, {0.25, low + 0.5, 0.25}});
        });
        SoftRun run({soft::make_strip("cloth", shape_of({cloth}), {}, {.thickness = 0.01}, 0)},
                    {ground_plane, {"press", press}});
        EXPECT_LT(soft::bounds_of(run.advance(27)).high.y, 0.03) << gap;
    }
}

TEST(SoftContact, flesh_bulges_under_flesh_and_its_wobble_dies_down) {
    SoftRun run({lump("lower", {0, 0.002, 0}, {.young = 2e4}), lump("upper", {0.01, 0.14, 0.005}, {.young = 2e4})},
                {ground_plane}, 3);
    run.advance(72);
    const Boundsd lower = soft::bounds_of(run.poses[0].back().points),
                  upper = soft::bounds_of(run.poses[1].back().points);
    EXPECT_GT(lower.size().z, 0.123);
    EXPECT_NEAR(upper.center().y - lower.center().y, 0.113, 0.006);
    EXPECT_LT(last_move(run.poses[1]), 1e-3);
}

TEST(SoftContact, the_prongs_of_one_envelope_are_not_welded_and_do_not_pass_through_each_other) {
    // A hairpin, whose upper prong is pinned or whose lower one is.
    const auto bent = [](const Vec3d& p) {
        const double angle = std::clamp((p.x - 0.4) / 0.2, 0.0, 1.0) * pi, radius = 0.002 + p.y,
                     along = std::min(p.x, 0.4) - std::max(0.0, p.x - 0.6);
        return Vec3d(along + radius * std::sin(angle), radius * std::cos(angle), p.z);
    };
    const Mesh pin = moved(soft_box({{}, {1, 0.06, 0.06}}, {50, 3, 3}), bent);
    for (const double side : {1.0, -1.0}) {
        const soft::Area held{
            Region(Boundsd{{-1, side * 0.03 - 0.02 + side * 0.02, -1}, {0.39, side * 0.03 + 0.02 + side * 0.02, 1}})};
        SoftRun run(
            {soft::make_flesh("pin", shape_of({pin}), {}, {}, {.pin = std::vector{held}, .cell_size = 0.025}, 0)}, {},
            3);
        const Vectors& points = run.advance(12);
        const auto end =
            std::ranges::min_element(pin.positions, {},
                                     [&](const Vec3f& p) { return length(Vec3d(p) - Vec3d(0, -side * 0.002, 0)); }) -
            pin.positions.begin();
        EXPECT_TRUE(side > 0 ? points[end].y < -0.1 : points[end].y > -0.005) << points[end].y;
    }
}

TEST(SoftContact, a_rod_that_is_thinner_than_a_cell_shoves_flesh_and_does_not_slip_in) {
    const soft::Shape rod = animated(
        1, [](double time) { return soft_box({{0.4 * time - 0.5, 0.062, 0.062}, {0.4 * time - 0.02, 0.072, 0.072}}); });
    SoftRun run({lump("lump", {0, 0, 0}, {.gravity = {}})}, {{"rod", rod}}, 3);
    EXPECT_GT(mean_of(run.advance(6)).x, 0.16);
}

TEST(SoftContact, coarse_cloth_keeps_off_the_edge_of_a_box) {
    const soft::Shape box = shape_of({soft_box({{-0.23, -1, -1}, {0.23, 0, 1}})});
    SoftRun run({soft::make_strip("strip", shape_of({band({0, 0.01, 0})}), {},
                                  {.follow = 0, .thickness = 0.004, .bend_stiffness = 1e-5}, 0)},
                {{"box", box}});
    const Vectors& points = run.advance(36);
    EXPECT_LT(points[24].y, -0.2);
    for (std::size_t i = 0; i < 240; ++i) {
        const Vec3d place = lerp(points[i / 10], points[i / 10 + 1], double(i % 10) / 10);
        EXPECT_GT(std::max(std::abs(place.x) - 0.23, place.y), 0);
    }
}

TEST(SoftContact, a_grip_follows_its_point_of_a_moving_collider) {
    const soft::Shape belt =
        animated(1, [](double time) { return soft_box({{time * time - 2, -1, -2}, {time * time + 2, 0, 2}}); });
    SoftRun run({soft::make_strip("strip", shape_of({band({0, 0.005, 0})}), {},
                                  {.follow = 0, .thickness = 0.005, .friction = 0, .sticky = soft::Sticky()}, 0)},
                {{"belt", belt}});
    EXPECT_NEAR(mean_of(run.advance(24)).x, 1, 1e-3);
}

std::vector<soft::Element> tumbling_lumps() {
    const soft::Settings sticky{.sticky = soft::Sticky{.stiffness = 20}};
    return {lump("a", {0, 0.02, 0}, sticky), lump("b", {0.11, 0.17, 0.03}, sticky), lump("near", {0, 0.05, 0.19})};
}

TEST(SoftBits, are_the_same_on_any_threads_after_a_resume_and_without_what_is_never_met) {
    const auto state_after = [](std::vector<soft::Element> cast, int threads) {
        SoftRun run(std::move(cast), {ground_plane}, 3);
        tbb::task_arena(threads).execute([&] { run.advance(8); });
        return run.poses[1].back().points;
    };
    const Vectors alone = state_after(tumbling_lumps(), 1);
    EXPECT_EQ(state_after(tumbling_lumps(), 2), alone);
    std::vector<soft::Element> fewer = tumbling_lumps();
    fewer.pop_back();
    EXPECT_EQ(state_after(fewer, 2), alone);

    SoftRun first(tumbling_lumps(), {ground_plane}, 3), second(tumbling_lumps(), {ground_plane}, 3);
    first.advance(5);
    second.world->resume(
        5, std::array{first.world->checkpoint(0), first.world->checkpoint(1), first.world->checkpoint(2)});
    second.advance(3);
    EXPECT_EQ(second.poses[1].back().points, alone);
    // If this changes, raise World::version.
    EXPECT_EQ(hash_of(std::as_bytes(std::span(alone))).text(), "6dea9140afc1f1b0233414f63e9dfe41");
}

}  // namespace
}  // namespace welter::testing
