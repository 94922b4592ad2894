#include "../shot/project.h"
#include "shot/run.h"
#include "solvers/soft/hull.h"
#include "solvers/soft/shape.h"
#include "solvers/soft/surface.h"
#include "store/take.h"

namespace welter::testing {
namespace {

/// Two of the sample tentacle, shrunk to two metres, slam down across each other and through the floor, and stay.
class Tentacles : public Project {
protected:
    [[nodiscard]] static std::string text(const std::string& more) {
        const auto placed = [](const char* file, bool is_first) {
            return fmt::format("file = '{}', scale = 0.1, position = [{}], rotation = [25, {}, 0]",
                               (sample_data() / file).string(), is_first ? "0, 0.15, 0" : "-0.7, 0.2, 0.7",
                               is_first ? 0 : 90);
        };
        return fmt::format(R"(
shot.frames = [0, 60]
layers.floor = {{ kind = "import", plane = 0 }}
[layers.arms]
kind = "strip"
colliders = ["floor"]
chain = ["Tentacle1", "Tentacle15"]
damping = 0.7
elements.a.animation = {{ {}, speed = 0.45 }}
elements.b.animation = {{ {}, speed = 0.45, start = 5 }}
{}
[layers.flesh]
kind = "flesh"
skeleton = "arms"
colliders = ["floor"]
cell_size = 0.05
elements.a.envelope = {{ {} }}
elements.b.envelope = {{ {} }}
)",
                           placed("rigs/tentacle.gltf", true), placed("rigs/tentacle.gltf", false), more,
                           placed("meshes/dirty_tentacle.obj", true), placed("meshes/dirty_tentacle.obj", false));
    }

    Take ran(const std::string& shot_text, const ShotOverrides& overrides = {}) {
        return Take(Store(folder.path() / "shot.toml"), run_shot(shot(shot_text, overrides), {}, *this).take);
    }

    /// The artist's mesh of each arm.
    static std::vector<soft::Shape> skins(const Take& take, const std::string& layer) {
        const ScenePtr scene = take.scene(take.find_layer(layer));
        std::vector<soft::Shape> shapes;
        for (const ObjectId id : objects_of_kind(*scene, ObjectKind::mesh)) {
            if (scene->visible(id, 0)) shapes.push_back({scene, id});
        }
        return shapes;
    }
};

struct Clearance {
    /// Metres; below 0 inside.
    double floor = infinity;
    double other = infinity;
};

Clearance clearance_of(const soft::Shape& arm, const soft::Shape& other) {
    Clearance least;
    const std::vector<soft::Triple> triangles = soft::triangles_of(other.scene->mesh(other.id, 0));
    for (int frame = 0; frame <= 60; ++frame) {
        const soft::Surface surface = soft::still_surface(other.points(frame / 24.0), triangles);
        std::vector<std::uint32_t> near;
        for (const Vec3d& point : arm.points(frame / 24.0)) {
            least.floor = std::min(least.floor, point.y);
            surface.gather(Boundsd{point, point}.grown(0.06), near);
            if (near.empty()) continue;
            const soft::Hit hit = surface.nearest(point, 0, 0.01);
            const bool is_inside =
                hit.distance < 0.03 && hit.is_behind() && soft::share_inside({point}, surface.start, triangles) > 0;
            least.other = std::min(least.other, is_inside ? -hit.distance : hit.distance);
        }
    }
    return least;
}

TEST_F(Tentacles, stay_out_of_the_floor_and_of_each_other_together_or_in_turn) {
    SKIP_WITHOUT_SAMPLE_DATA();
    for (const bool in_turn : {false, true}) {
        const Take take =
            ran(text(""), {in_turn ? std::vector<std::string>{"arms.order=['a', 'b']", "flesh.order=['a', 'b']"}
                                   : std::vector<std::string>()});
        for (const char* layer : {"arms", "flesh"}) {
            const std::vector<soft::Shape> arms = skins(take, layer);
            ASSERT_EQ(arms.size(), 2U);
            EXPECT_EQ(arms[1].points(0).size(), 1945U);
            const Clearance second = clearance_of(arms[1], arms[0]), first = clearance_of(arms[0], arms[1]);
            std::printf("%s: %.2f mm over the floor; %.2f and %.2f mm from each other\n", layer,
                        1000 * std::min(first.floor, second.floor), 1000 * first.other, 1000 * second.other);
            EXPECT_NEAR(std::min(first.floor, second.floor), 0.002, 0.003);
            EXPECT_NEAR(second.other, 0.002, 0.003);
            EXPECT_TRUE(in_turn || first.other > -0.001);
        }
    }
}

TEST_F(Tentacles, that_start_in_the_floor_rise_with_no_pop_and_then_lie_still) {
    SKIP_WITHOUT_SAMPLE_DATA();
    ShotOverrides overrides{{"floor.plane=0.02", "flesh.elements.b.skeleton=false", "flesh.elements.b.follow=5"}};
    overrides.set.insert(
        overrides.set.end(),
        {"arms.elements.a.animation.speed=1e-6", "arms.elements.b.animation.speed=1e-6",
         "arms.elements.a.animation.rotation=[100, 0, 0]", "flesh.elements.a.envelope.rotation=[100, 0, 0]"});
    const Take take = ran(text(""), overrides);
    for (const char* layer : {"arms", "flesh"}) {
        const soft::Shape arm = skins(take, layer)[0];
        const auto move = [&](int frame) {
            const soft::Vectors before = arm.points((frame - 1) / 24.0), after = arm.points(frame / 24.0);
            double greatest = 0;
            for (std::size_t i = 0; i < before.size(); ++i) greatest = std::max(greatest, length(after[i] - before[i]));
            return greatest;
        };
        const double depth = 0.02 - soft::bounds_of(arm.points(0)).low.y;
        std::printf("%s: starts %.0f mm deep; moves %.2f mm on the first frame and %.4f mm on the last\n", layer,
                    1000 * depth, 1000 * move(1), 1000 * move(60));
        EXPECT_GT(depth, 0.05);
        EXPECT_LT(move(1), depth / 10);
        EXPECT_LT(move(60), 1e-4);
        EXPECT_GE(soft::bounds_of(arm.points(2.5)).low.y, 0.02);
    }
}

TEST_F(Tentacles, a_chain_that_is_part_of_a_creature_neither_tears_it_nor_sinks_the_rest) {
    SKIP_WITHOUT_SAMPLE_DATA();
    for (const char* chain : {"'Tail', 'Tail3'", "'Tail1', 'Tail3'"}) {
        const Take take = ran(fmt::format(R"(
shot.frames = [0, 16]
layers.floor = {{ kind = "import", plane = -0.02 }}
layers.rig = {{ kind = "import", file = '{0}' }}
layers.arms = {{ kind = "strip", animation = '{0}', chain = [{1}], colliders = "floor" }}
)",
                                          (sample_data() / "rigs/snake.glb").string(), chain));
        const soft::Shape animated = skins(take, "rig")[0], simulated = skins(take, "arms")[0];
        for (int frame = 1; frame <= 16; ++frame) {
            const soft::Vectors given = animated.points(frame / 24.0), moved = simulated.points(frame / 24.0);
            EXPECT_GT(soft::bounds_of(moved).low.y, std::min(-0.02, soft::bounds_of(given).low.y) - 1e-3);
            double growth = 0;
            for (const auto& [a, b] : soft::edges_of(soft::triangles_of(animated.scene->mesh(animated.id, 0))))
                growth = std::max(growth, length(moved[a] - moved[b]) - 1.5 * length(given[a] - given[b]));
            EXPECT_LT(growth, 0.02 * length(soft::bounds_of(given).size())) << chain;
        }
    }
}

}  // namespace
}  // namespace welter::testing
