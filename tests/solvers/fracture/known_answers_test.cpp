#include <fmt/format.h>

#include <numeric>

#include "quarry.h"

namespace welter::testing {
namespace {

using fracture::Settings;

Settings held_at_root(double young, double strength) {
    return {.young = young, .strength = strength, .is_margin = false, .pin = {box_area({-1, -9, -9}, {0.001, 9, 9})}};
}

/// Of the middle of the far end.
double sag_of(const Quarry& beam, double length) {
    const Mesh now = beam.mesh();
    fracture::Snapshot rest = beam.world.snapshot();
    rest.shifts = std::vector<Vec3f>(rest.shifts.size());
    const Mesh before = fracture::Likeness(beam.rock, rest).mesh(rest);
    Boundsd end;
    for (std::size_t i = 0; i < now.positions.size(); ++i) {
        if (before.positions[i].x > length - 1e-4) end.add(Vec3d(now.positions[i] - before.positions[i]));
    }
    return -end.center().y;
}

TEST(FractureAnswers, a_cantilever_sags_as_theory_says_and_starts_there) {
    constexpr double length = 12, weight = 2500 * 9.81;
    for (const auto& [gamma, theory] : {std::pair(0.01, 0.00125), {1.0, 0.1235}, {3.0, 0.3397}, {10.0, 0.7002}}) {
        for (const double size : {0.25, 0.125}) {
            if (size < 0.2 && gamma > 1) continue;
            Quarry beam(block({0, 0, 0}, {length, 1, 1}), size,
                        held_at_root(12 * weight * length * length * length / gamma, 1e15));
            const double sag = sag_of(beam, length);
            fmt::print("gamma {}, {} cells deep: {:+.2f}%\n", gamma, 1 / size, 100 * (sag / length / theory - 1));
            EXPECT_NEAR(sag / length, theory, 0.03 * theory);
            EXPECT_NEAR(sag_of(beam.run(6), length), sag, 1e-3 * sag);
        }
    }
}

TEST(FractureAnswers, a_cantilever_of_the_artists_tetrahedra_sags_so_too) {
    const Quarry lattice(block({0, 0, 0}, {8, 1, 1}), 0.2, held_at_root(1e9, 1e15));
    const fracture::Bulk bulk(lattice.rock.rind, 0.2);
    const std::vector<Vec3f> nodes(bulk.nodes.begin(), bulk.nodes.end());
    const Quarry beam(solid_mesh(nodes, bulk.corners), 1, held_at_root(1e9, 1e15));
    const double theory = 1.5 * 2500 * 9.81 * squared(64) / 1e9;
    fmt::print("{:+.2f}%\n", 100 * (sag_of(beam, 8) / theory - 1));
    EXPECT_EQ(beam.mesh().tetrahedra.size(), 4 * bulk.corners.size());
    EXPECT_NEAR(sag_of(beam, 8), theory, 0.05 * theory);
}

TEST(FractureAnswers, a_cantilever_holds_short_of_its_critical_length_and_breaks_at_the_root_beyond_it) {
    for (const double strength : {2e5, 1.5e6}) {
        const auto critical = float(std::sqrt(strength / (3 * 2500 * 9.81)));
        for (std::uint64_t seed = 0; seed < 3; ++seed) {
            const auto beam_of = [&](float share) {
                return Quarry({.solid = still_scene(block({0, 0, 0}, {share * critical, 1, 1})),
                               .cell_size = 0.125,
                               .seed = seed},
                              held_at_root(1e9, strength));
            };
            Quarry holding = beam_of(0.8F), breaking = beam_of(1.25F);
            if (seed == 0)
                fmt::print("stress over theory's: {:.3f}, {:.3f}\n", holding.overload / 0.64,
                           breaking.overload / 1.5625);
            EXPECT_TRUE(holding.run(12).world.events.empty());
            EXPECT_GT(breaking.overload, 1);
            const std::vector<double> volumes = piece_volumes(breaking.run(12).mesh());
            EXPECT_GT(volumes[0], 1.25 * critical - 1) << "all but a depth's length comes off whole";
            EXPECT_LT(breaking.world.events.at(0).position.x, 0.2);
            EXPECT_LT(bounds_of(breaking.mesh().positions).low.y, -0.7);
        }
    }
}

/// Of motion and of height.
double energy_of(const Quarry& quarry) {
    const fracture::State& state = quarry.world.state();
    double energy = 0;
    for (const fracture::Piece& piece : std::span(state.pieces).subspan(1)) {
        const Vec3d spin = inverse(piece.rotation) * piece.spin;
        energy += (piece.mass * length_squared(piece.velocity) + dot(spin, piece.inertia * spin)) / 2;
    }
    for (const fracture::Element& element : quarry.rock.elements) {
        for (std::size_t k = 0; k < element.count; ++k)
            energy += 2500 * element.shares[k] * length_squared(state.speeds[element.corners[k]]) / 2;
    }
    for (std::uint32_t i = 0; i < quarry.rock.grains.size(); ++i) {
        const fracture::Grain& grain = quarry.rock.grains[i];
        energy += 2500 * 9.81 * grain.volume * (state.pose_of(i) * grain.center).y;
    }
    return energy;
}

TEST(FractureAnswers, a_collapse_keeps_its_mass_gains_no_energy_and_comes_to_rest_in_blocks) {
    Settings settings = loaded_ledge(24);
    // With no load, all the energy is its own.
    settings.loads.clear();
    settings.strength.keyed = {{1, 2}, {1.1, 0.8}};
    Quarry quarry(ledge(24), 1, settings);
    const double first = energy_of(quarry);
    double least = first, worst_gain = 0;
    for (int frame = 0; frame < 300; ++frame) {
        const double energy = energy_of(quarry.run(1));
        worst_gain = std::max(worst_gain, energy - least);
        least = std::min(least, energy);
    }
    fmt::print("the most regained is {:.4f}% of what is lost\n", 100 * worst_gain / (first - least));
    EXPECT_LT(worst_gain, 1e-3 * (first - least));

    const Mesh mesh = quarry.mesh();
    constexpr double volume = 24 * (4 * 16 + 9 * 3.5);
    const std::vector<double> volumes = piece_volumes(mesh);
    EXPECT_NEAR(std::accumulate(volumes.begin(), volumes.end(), 0.0), volume, 1e-3 * volume);
    EXPECT_NEAR(volume_of_tetrahedra(mesh), volume, 2e-3 * volume);
    EXPECT_EQ(open_edges(mesh), 0);
    EXPECT_GT(volumes.size(), 5);
    EXPECT_GT(volumes[2], 25) << "blocks of several grains are left";
    EXPECT_GT(std::ranges::count(quarry.world.events, "impact", &Event::cause), 0);
    EXPECT_GT(bounds_of(mesh.positions).low.y, -16.03);
    EXPECT_EQ(quarry.run(1).mesh().positions, mesh.positions);
}

TEST(FractureAnswers, a_block_sticks_on_a_gentle_slope_and_slides_down_a_steep_one) {
    for (const double slope : {0.25, 0.5}) {
        const double cosine = 1 / std::sqrt(1 + slope * slope);
        Settings settings{
            .gravity = Vec3d{slope, -1, 0} * (9.81 * cosine), .strength = 1e9, .is_margin = false, .friction = 0.2};
        settings.colliders = {{nullptr, 0.45, 0, 0}};
        Quarry quarry(block({0, 0, 0}, {3, 1, 2}), 0.25, settings);
        const double speed = quarry.run(24).world.state().pieces[1].velocity.x;
        EXPECT_NEAR(speed, std::max(0.0, 9.81 * cosine * (slope - 0.3)), 0.03);
    }
}

}  // namespace
}  // namespace welter::testing
