#include <gtest/gtest.h>

#include "support/sizes.h"
#include "support/soft.h"

namespace welter::testing {
namespace {

using soft::Settings;

constexpr std::pair<double, double> cantilever_table[] = {{1, 0.1235}, {3, 0.3397}, {10, 0.7002}, {100, 0.9375}};
const std::vector<soft::ObstacleSource> level_floor{{.name = "floor", .floor = 0}};

Mesh level_strip(double from, int columns, int rows = 2) {
    return sheet(columns, rows, [=](double u, double v) { return Vec3d(from + (1 - from) * u, 0, 0.1 * v); });
}

Mesh with_alternating_diagonals(const Mesh& mesh, int columns) {
    std::vector<std::int32_t> corners;
    for (std::size_t quad = 0; quad < mesh.face_sizes.size(); ++quad) {
        for (const std::size_t k : {0, 1, 2, 0, 2, 3})
            corners.push_back(mesh.corners[4 * quad + (k + quad % columns + quad / columns) % 4]);
    }
    return {.positions = mesh.positions,
            .face_sizes = std::vector<std::int32_t>(corners.size() / 3, 3),
            .corners = corners};
}

soft::Element strip_of(const Mesh& mesh, const Settings& settings) {
    return soft::make_strip("strip", shape_of({mesh}), {}, settings, 0);
}

/// Prints a measure as a share of its answer, for the manual.
void expect_within(const std::string& what, double measured, double answer, double share) {
    std::printf("%s: %+.2f%%\n", what.c_str(), 100 * (measured / answer - 1));
    EXPECT_NEAR(measured, answer, share * std::abs(answer)) << what;
}

TEST(SoftAnswers, springs_sag_and_ring_as_they_are_told) {
    for (const int steps : {5, 10}) {
        const Settings settings{.follow = 2, .damping = 0.1, .cell_size = 0.05};
        for (const soft::Element& element :
             {strip_of(level_strip(0, 10), settings),
              soft::make_flesh("flesh", shape_of({soft_box({{}, {0.1, 0.1, 0.1}})}), {}, {}, settings, 0)}) {
            SoftRun run({element}, {}, steps);
            const double start = run.poses[0][0].points[0].y, sag = start - run.advance(144)[0].y;
            expect_within("sag", sag, 9.81 / squared(4 * pi), 0.02);
            // Any three samples of a damped ring obey x2 = 2 r cos(a) x1 - r² x0.
            const auto x = [&](int frame) { return start - run.poses[0][frame].points[0].y - sag; };
            const double determinant = x(4) * x(4) - x(3) * x(5), twice = (x(5) * x(4) - x(3) * x(6)) / determinant,
                         fall = std::sqrt((x(5) * x(5) - x(4) * x(6)) / determinant);
            const double decay = -std::log(fall), frequency = std::hypot(std::acos(twice / (2 * fall)), decay);
            expect_within("frequency", frequency * 24 / (2 * pi), 2, 0.03);
            expect_within("damping", decay / frequency, 0.1, 0.3);
        }
    }
}

TEST(SoftAnswers, a_strip_sags_as_a_cantilever_on_any_triangulation) {
    for (const auto& [load, sag] : cantilever_table) {
        for (const auto& [cuts, steps] : {std::pair(20, 5), {40, 10}}) {
            const Mesh quads = level_strip(-1.0 / cuts, cuts + 1);
            for (const Mesh& mesh : {quads, with_alternating_diagonals(quads, cuts + 1)}) {
                SoftRun run({strip_of(mesh, {.follow = 0,
                                             .damping = 1,
                                             .self_collide = false,
                                             .pin = left_of(0),
                                             .bend_stiffness = 9.81 / load})},
                            {}, steps);
                const Vectors first = run.poses[0][0].points;
                expect_within("strip cantilever", tip_sag(first, run.advance(load > 50 ? 150 : 60)), sag, 0.03);
            }
        }
    }
}

/// Beam theory is for slender beams, so this one is half as thick as that of the bench.
void expect_flesh_sag(double load, double sag, int across, int steps) {
    const Mesh beam = soft_box({{0, -0.03125, -0.03125}, {1, 0.03125, 0.03125}});
    SoftRun run(
        {soft::make_flesh("beam", shape_of({beam}), {}, {}, cantilever_settings(load / 4, 2 * across, 0.45), 0)}, {},
        steps);
    const Vectors first = run.poses[0][0].points;
    expect_within("flesh cantilever, cells across: " + std::to_string(across),
                  tip_sag(first, run.advance(load > 50 ? 60 : 30)), sag, 0.05);
}

TEST(SoftAnswers, flesh_8_cells_across_sags_as_a_cantilever) {
    if (!is_full_size()) GTEST_SKIP() << "it takes a minute; set WELTER_FULL_SIZE";
    for (const auto& [load, sag] : cantilever_table) expect_flesh_sag(load, sag, 8, 1);
}

TEST(SoftAnswers, so_does_flesh_with_twice_the_cell_and_half_the_step) {
    for (const auto& [load, sag] : cantilever_table) expect_flesh_sag(load, sag, 4, 2);
}

TEST(SoftAnswers, a_free_strip_curls_to_its_guide_and_keeps_its_momentum) {
    for (const auto& [cuts, steps] : {std::pair(20, 5), {40, 10}}) {
        const Mesh flat = level_strip(0, cuts);
        const soft::Shape guide = animated(0.2, [&](double time) {
            const double bend = pi * std::clamp(time / 0.1, 1e-6, 1.0);
            return moved(flat, [&](const Vec3d& p) {
                return Vec3d(std::sin(bend * p.x) / bend, (1 - std::cos(bend * p.x)) / bend, p.z);
            });
        });
        SoftRun run({soft::make_strip("strip", shape_of({flat}), guide,
                                      {.follow = 0, .damping = 0.5, .bend_stiffness = 0.5}, 0)},
                    {}, steps);
        const Vectors& curled = run.advance(48);
        expect_within("half circle", length(curled[cuts] - curled[0]), 2 / pi, 0.03);
        const auto center = [&](int frame) {
            Vec3d sum;
            for (std::size_t i = 0; i < curled.size(); ++i)
                sum += run.poses[0][frame].nodes[i] * run.elements[0].body.masses[i];
            return sum / 0.1;
        };
        const Vec3d speeding = (center(48) - center(47) - center(25) + center(24)) * (24.0 * 24 / 23);
        EXPECT_LT(length(speeding - Vec3d(0, -9.81, 0)), 1e-3);
        EXPECT_NEAR(center(48).x, 0.5, 1e-4);
    }
}

TEST(SoftAnswers, a_sticking_point_lets_go_at_its_energy_its_distance_or_its_frame) {
    const Mesh patch = sheet(1, 1, [](double u, double v) { return Vec3d(u, 0.001, v); });
    const soft::Shape lifted = animated(
        2, [&](double time) { return moved(patch, [&](const Vec3d& p) { return p + Vec3d(0, 0.05 * time, 0); }); });
    const std::tuple<soft::GripRules, std::string, double> cases[] = {
        {{.release_distance = 0.05, .release_energy = 0.1}, "energy", std::sqrt(2 * 0.1 / 500)},
        {{.release_distance = 0.012, .release_energy = 0.1}, "distance", 0.012},
        {{.release_frame = 30}, "frame", 0}};
    for (const int steps : {5, 10}) {
        for (const auto& [rules, cause, stretch] : cases) {
            SoftRun run(
                {soft::make_strip(
                    "strip", lifted, {},
                    {.follow = 7, .gravity = {}, .thickness = 0.001, .sticky = soft::Sticky{.rules = rules}}, 0)},
                level_floor, steps);
            run.advance(40);
            const std::vector<Event> events = run.world->take_events(0);
            ASSERT_EQ(events.size(), 8U);
            EXPECT_EQ(events[0].kind + events[7].kind + events[7].cause, "griprelease" + cause);
            if (cause == "frame") {
                EXPECT_NEAR(events[7].time, 30.0 / 24, 1e-9);
            } else {
                expect_within("release by " + cause, events[7].position.y - 0.001, stretch, 0.05);
            }
        }
    }
}

TEST(SoftAnswers, flesh_keeps_its_volume_on_landing) {
    const Mesh cube = soft_box({{0, 0.3, 0}, {0.2, 0.5, 0.2}}, {16, 16, 16});
    const auto volume = [triangles = soft::triangles_of(cube)](const Vectors& p) {
        double sum = 0;
        for (const auto& [a, b, c] : triangles) sum += dot(p[a], cross(p[b], p[c])) / 6;
        return sum;
    };
    for (const auto& [cell, steps] : {std::pair(0.05, 3), {0.05, 6}, {0.025, 3}}) {
        SoftRun run({soft::make_flesh("cube", shape_of({cube}), {}, {}, {.poisson = 0.47, .cell_size = cell}, 0)},
                    level_floor, steps);
        run.advance(24);
        double least = infinity, flattest = infinity;
        for (const soft::Pose& pose : run.poses[0]) {
            least = std::min(least, volume(pose.points));
            flattest = std::min(flattest, soft::bounds_of(pose.points).size().y);
            EXPECT_GE(soft::bounds_of(pose.points).low.y, 0);
        }
        expect_within("least volume", least, 0.008, 0.03);
        EXPECT_LT(flattest, 0.197);
    }
}

TEST(SoftAnswers, a_strip_sticks_on_a_slope_or_slides_as_friction_says) {
    for (const double slope : {0.5, 0.7}) {
        const Vec3d gravity = normalized(Vec3d(slope, -1, 0)) * 9.81;
        SoftRun run({strip_of(moved(level_strip(0, 10), [](const Vec3d& p) { return p + Vec3d(0, 0.005, 0); }),
                              {.follow = 0, .gravity = gravity, .thickness = 0.005, .tolerance = 1e-4})},
                    level_floor);
        run.advance(48);
        const auto x = [&](int frame) { return mean_of(run.poses[0][frame].points).x; };
        const double speeding = (x(48) - 2 * x(36) + x(24)) * 4;
        if (slope < 0.6) {
            EXPECT_LT(std::abs(x(48) - x(24)), 1e-6);
        } else {
            expect_within("slide", speeding, gravity.x + 0.6 * gravity.y, 0.02);
        }
    }
}

}  // namespace
}  // namespace welter::testing
