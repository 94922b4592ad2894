#include <tbb/task_arena.h>

#include "core/hash.h"
#include "quarry.h"

namespace welter::testing {
namespace {

/// For a beam along X that is held at 0.
fracture::Settings beam_settings() { return {.pin = {box_area({-1, -9, -9}, {0.01, 9, 9})}}; }
Mesh plain_beam() { return block({0, 0, 0}, {6, 1, 1}); }

/// How far along X the pinned piece reaches.
double stump_of(const Quarry& quarry) {
    const Mesh mesh = quarry.mesh();
    float farthest = 0;
    for (std::size_t i = 0; i < mesh.corners.size(); ++i) {
        if (find_attribute(mesh.attributes, "piece")->number(i / 3) == 0)
            farthest = std::max(farthest, mesh.positions[mesh.corners[i]].x);
    }
    return farthest;
}

TEST(Directing, a_margin_over_one_stands_still_whatever_its_variation) {
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
        fracture::Settings settings = beam_settings();
        settings.strength = 1.02;
        settings.variation = 0.6;
        Quarry quarry({.solid = still_scene(plain_beam()), .cell_size = 0.2, .seed = seed}, settings);
        const Mesh first = quarry.mesh();
        EXPECT_EQ(quarry.run(10).mesh().positions, first.positions);
        EXPECT_TRUE(quarry.world.events.empty());
    }
}

TEST(Directing, it_breaks_when_its_strength_is_keyed_down_or_its_load_up) {
    fracture::Settings weakened = beam_settings(), loaded = beam_settings();
    weakened.strength.keyed = {{1, 11}, {1.5, 0.5}};
    // A quarter of its own weight at the tip adds half to the moment at the root.
    loaded.loads = {{box_area({5.9, -9, -9}, {9, 9, 9}), {{1, 11}, {0, 2 * 15000 / 4.0}}}};
    for (const fracture::Settings& settings : {weakened, loaded})
        EXPECT_NEAR(24 * Quarry(plain_beam(), 0.2, settings).run(12).world.events.at(0).time, 6.25, 0.8);
}

TEST(Directing, it_breaks_where_it_is_painted_or_confined_to_be_weak) {
    Mesh painted = prism({{0, 0}, {1, 0}, {1, 1}, {0, 1}}, 0, 6);
    painted.attributes = {
        {.name = "tough", .scope = Scope::point, .values = Array<float>{1, 1, 1, 1, 0.1F, 0.1F, 0.1F, 0.1F}}};
    fracture::Settings by_paint = beam_settings(), by_region = beam_settings();
    by_paint.strength.attribute = "tough";
    // Along it the paint falls in a line, and the stress as a square.
    EXPECT_LT(Quarry(painted, 0.2, by_paint).overload, 1);
    by_paint.strength.attribute = "soft";
    EXPECT_CONTAINS(input_error_of([&] { Quarry(painted, 0.2, by_paint); }), "use one of: tough");
    painted.attributes[0] = {.name = "soft", .scope = Scope::face, .values = Array<float>(std::vector<float>(6, 0.4F))};
    EXPECT_NEAR(Quarry(painted, 0.2, by_paint).overload, 1 / 1.5 / 0.4, 0.01);

    by_region.strength.area = box_area({2.8, -9, -9}, {3.4, 9, 9});
    by_region.strength.inside = 0.1;
    EXPECT_NEAR(stump_of(Quarry(plain_beam(), 0.2, by_region).run(12)), 3.2, 0.5);
}

TEST(Directing, a_seam_parts_cleanly) {
    const Mesh seam{
        .positions = {{2, -1, -1}, {2, 2, -1}, {2, 2, 2}, {2, -1, 2}}, .face_sizes = {4}, .corners = {0, 1, 2, 3}};
    fracture::Settings settings = beam_settings();
    settings.seam_strength = 0.1;
    Quarry quarry({.solid = still_scene(plain_beam()), .cell_size = 0.125, .seams = still_scene(seam)}, settings);
    EXPECT_GT(quarry.overload, 1);
    EXPECT_NEAR(stump_of(quarry.run(6)), 2, 0.13);
    EXPECT_EQ(quarry.world.events.at(0).cause, "seam");
    EXPECT_EQ(quarry.loose_pieces(), 1);
}

TEST(Colliding, a_prop_bears_a_pinned_beam_and_an_unpinned_one_spans_two) {
    const auto with_props = [](fracture::Settings settings, std::initializer_list<float> places) {
        for (const float x : places)
            settings.colliders.push_back({still_scene(block({x - 0.3F, -1, -1}, {x + 0.3F, 0, 2}))});
        return settings;
    };
    fracture::Settings settings = beam_settings();
    settings.strength = 1.2e6;
    settings.is_margin = false;
    EXPECT_GT(Quarry(plain_beam(), 0.2, settings).overload, 1.5);
    EXPECT_TRUE(Quarry(plain_beam(), 0.2, with_props(settings, {5.5F})).run(12).world.events.empty());

    fracture::Settings bridge =
        with_props({.loads = {{box_area({2.5, -9, -9}, {3.5, 9, 9}), {{8, 16}, {0, 3e4}}}}}, {0.1F, 5.9F});
    Quarry quarry(plain_beam(), 0.2, bridge);
    EXPECT_TRUE(quarry.run(7).world.events.empty());
    EXPECT_NEAR(quarry.run(24).world.events.at(0).position.x, 3, 0.7);
    EXPECT_LT(bounds_of(quarry.mesh().positions).low.y, -0.5);
}

TEST(Colliding, a_ram_goes_through_a_wall_and_leaves_the_rest_standing) {
    auto ram = std::make_shared<MemoryScene>();
    ram->add_mesh(ram->add_transform(no_object, "ram",
                                     {Affine::translation({0, 0, -1}), Affine::translation({0, 0, 5})}, {0.1, 1.1}),
                  "ram", {block({5.4F, 2.4F, -2}, {6.6F, 3.6F, 0})});
    fracture::Settings settings{.strength = 1e6, .is_margin = false, .pin = {box_area({-1, -1, -1}, {13, 0.01, 2})}};
    settings.colliders = {{ram}, {nullptr, 0.8, 0, 0}};
    Quarry quarry(block({0, 0, 0}, {12, 5, 1}), 0.3, settings);
    EXPECT_TRUE(quarry.run(4).world.events.empty());
    const Mesh mesh = quarry.run(30).mesh();
    EXPECT_GT(quarry.loose_pieces(), 3);
    EXPECT_EQ(Burial(mesh).depth_of({6, 3, 0.5F}), 0);
    EXPECT_GT(Burial(mesh).depth_of({0.5F, 0.3F, 0.5F}), 0);
    for (const Vec3f& velocity : mesh.velocities) ASSERT_LT(length(velocity), 30);
}

TEST(Colliding, a_prop_that_starts_a_little_inside_bears_it_too) {
    fracture::Settings settings = beam_settings();
    settings.colliders = {{still_scene(block({5.2F, -1, -1}, {5.8F, 0.05F, 2}))}};
    EXPECT_LT(Quarry(plain_beam(), 0.2, settings).world.state().peak,
              0.4 * Quarry(plain_beam(), 0.2, beam_settings()).world.state().peak);
}

TEST(Colliding, nothing_is_shot_away_by_a_collider_that_strikes_it_or_presses_it_down) {
    const std::array<std::array<Vec3d, 2>, 2> paths{{{{{3, 2, -1}, {3, 2, 11}}}, {{{3, 4, 0.5}, {3, 0.4, 0.5}}}}};
    for (const auto& [from, to] : paths) {
        auto ram = std::make_shared<MemoryScene>();
        ram->add_mesh(
            ram->add_transform(no_object, "ram", {Affine::translation(from), Affine::translation(to)}, {0.1, 1.1}),
            "ram", {block({-0.4F, -0.4F, -0.4F}, {0.4F, 0.4F, 0.4F})});
        Quarry quarry(block({0, 0, 0}, {6, 3, 1}), 0.3,
                      {.strength = 2e5, .is_margin = false, .colliders = {{ram}, {nullptr, 0.8, 0, 0}}});
        double fastest = 0;
        for (int frame = 0; frame < 36; ++frame) {
            for (const fracture::Piece& piece : quarry.run(1).world.state().pieces)
                fastest = std::max(fastest, length(piece.velocity));
        }
        EXPECT_GT(quarry.loose_pieces(), 1);
        EXPECT_LT(fastest, 2.5 * length(to - from) + 5);
        EXPECT_GT(bounds_of(quarry.mesh().positions).low.y, -0.3)
            << "what stays under the press sinks less than a cell";
    }
}

TEST(Directing, a_solid_that_droops_far_starts_at_rest_too) {
    fracture::Settings settings = beam_settings();
    settings.young = 2e6;
    for (const double floor : {-9.0, -2.0}) {
        settings.colliders = {{nullptr, 0.8, 0, floor}};
        Quarry quarry(plain_beam(), 0.25, settings);
        const Boundsd first = bounds_of(quarry.mesh().positions);
        EXPECT_NEAR(first.low.y, std::max(floor, -5.0), floor < -5 ? 1 : 0.05);
        EXPECT_LT(length(bounds_of(quarry.run(12).mesh().positions).low - first.low), 0.01);
        EXPECT_TRUE(quarry.world.events.empty());
    }
}

TEST(Colliding, what_starts_in_the_ground_stays_as_it_is) {
    fracture::Settings settings{
        .strength = 1e7, .is_margin = false, .colliders = {{still_scene(block({-9, -9, -9}, {9, 0.9F, 9}))}}};
    Quarry quarry(block({0, 0, 0}, {2, 2, 2}), 0.25, settings);
    EXPECT_NEAR(bounds_of(quarry.run(24).mesh().positions).high.y, 2, 0.01);
}

TEST(FractureBits, are_the_same_on_any_threads_after_a_resume_and_far_from_the_origin_alike) {
    const auto bits_after = [](int threads, int resumed_at) {
        return tbb::task_arena(threads).execute([&] {
            Quarry quarry(ledge(16), 1, loaded_ledge(16));
            const Bytes checkpoint = quarry.run(resumed_at).world.state().bytes();
            fracture::World other(quarry.rock, quarry.settings, quarry.said);
            other.resume(1 + resumed_at, checkpoint);
            for (int step = 2 * resumed_at; step < 2 * 70; ++step) other.step({});
            EXPECT_GT(other.state().pieces.size(), 4);
            return hash_of(other.state().bytes()).text();
        });
    };
    const std::string bits = bits_after(1, 0);
    EXPECT_EQ(bits, "32913cd90a8e145933e93b903d63f092") << "a change to these bits must raise fracture::World::version";
    for (const int frame : {9, 55}) EXPECT_EQ(bits_after(2, frame), bits);

    const Vec3d far{1e4, 0, -1e4};
    fracture::Settings settings{.pin = {box_area(far + Vec3d{-1, -9, -9}, far + Vec3d{0.01, 9, 9})}};
    const Quarry distant({.solid = still_scene(plain_beam(), Affine::translation(far)), .cell_size = 0.2}, settings);
    EXPECT_NEAR(distant.world.state().peak / Quarry(plain_beam(), 0.2, beam_settings()).world.state().peak, 1, 1e-3);
}

}  // namespace
}  // namespace welter::testing
