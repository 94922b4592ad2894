#include "geometry/collider.h"

#include <gtest/gtest.h>
#include <tbb/parallel_for.h>

#include "geometry/triangle_tree.h"
#include "random_grounds.h"

namespace welter::testing {
namespace {

const Boundsf around_origin{{-0.1F, -5, -0.1F}, {0.1F, 5, 0.1F}};

std::vector<Triangle> gathered(const Collider& collider, const Vec3d& origin, const Boundsf& box = around_origin) {
    std::vector<Triangle> found;
    collider.gather(origin, box, found);
    return found;
}

TEST(Collider, FollowsEverySampleInsideAStep) {
    const auto height = [](double t) { return trig::sin(100 * t); };
    const std::array sources{
        ground(sampled(1, 240, [&](double t) { return terrain(1, 9, [&](double, double) { return height(t); }); }),
               {{Affine{}}, {}})};
    Collider collider(sources);
    collider.set_step(0.5, 0.5 + 1.0 / 24, 10);
    const Triangle triangle = gathered(collider, {1, 0, 3}).at(0);
    std::array<Vec3f, 10> path;
    collider.trace(triangle, {}, path);
    for (int i = 0; i < 10; ++i) EXPECT_NEAR(path[i].y, height(0.5 + (i + 1) / 240.0) - height(0.5), 1e-5);
    EXPECT_NEAR(triangle.bounds.high.y, 1, 0.03);
}

TEST(Collider, PointOfATurningPieceGoesRoundItsCircle) {
    const auto turn = [](double t) { return Affine::from(Rigidd{{10000, 0, 0}, Quatd::about({0, 1, 0}, 20 * t)}); };
    const std::array sources{ground({{flat(1, 9)}, {}}, sampled(1, 24, turn))};
    Collider collider(sources);
    collider.set_step(0, 1.0 / 24, 4);
    std::array<Vec3f, 4> path;
    collider.trace(gathered(collider, {10000, 0, 3}).at(0), {}, path);
    for (int i = 0; i < 4; ++i)
        EXPECT_LT(length(Vec3d(path[i]) + Vec3d{10000, 0, 3} - turn((i + 1) / 96.0) * Vec3d{0, 0, 3}), 1e-5);
}

TEST(Collider, ChangingTopologyMovesByItsVelocities) {
    Mesh first = flat(1, 9), second = flat(2, 9);
    first.velocities = std::vector<Vec3f>(4, {0, 3, 0});
    const std::array sources{ground({{first, second}, {0, 1}}, {{Affine{}}, {}})};
    Collider collider(sources);
    collider.set_step(0.5, 0.6, 4);
    const Triangle rising = gathered(collider, {1, 0, 3}).at(0);
    EXPECT_NEAR(rising.corners[0].y, 1.5, 1e-6);
    EXPECT_NEAR(rising.moves[0].y, 0.3, 1e-6);
    collider.set_step(1, 1.1, 4);
    EXPECT_EQ(gathered(collider, {1, 0, 3}).at(0).wander, 0);
}

TEST(Collider, AnswerIsTheSameWhateverHappensElsewhereAndHoweverFacesAreNumbered) {
    const auto quaking = [](double t) {
        return terrain(20, 1, [&](double x, double z) { return hill_height(x, z) + (x > 5 ? t : 0); });
    };
    Mesh renumbered = quaking(0);
    std::vector<std::int32_t> corners = renumbered.corners.copy();
    std::rotate(corners.begin(), corners.begin() + 3 * 411, corners.end());
    renumbered.corners = corners;
    const std::array still{still_ground(renumbered)}, moving{ground(sampled(1, 24, quaking), {{Affine{}}, {}})};
    Collider a(still), b(moving);
    a.set_step(0.3, 0.32, 16);
    b.set_step(0.3, 0.32, 16);
    const auto from_a = gathered(a, {}, around_origin.grown(1)), from_b = gathered(b, {}, around_origin.grown(1));
    ASSERT_EQ(from_a.size(), 32);
    ASSERT_EQ(from_b.size(), 32);
    for (std::size_t i = 0; i < from_a.size(); ++i) {
        EXPECT_EQ(from_a[i].corners, from_b[i].corners);
        EXPECT_EQ(from_b[i].wander, 0);
    }
}

TEST(Collider, PlaneOfAHugeTriangleIsExactNearTheQuery) {
    const Quatd tilt = Quatd::about({1, 0, 0}, 0.5);
    const std::array sources{still_ground(flat(1, 40000), Affine::from(Rigidd{{}, tilt}))};
    Collider collider(sources);
    collider.set_step(0, 1, 1);
    EXPECT_NEAR(gathered(collider, tilt * Vec3d{7, 0.25, 9000}).at(0).height_of({}), 0.25, 1e-6);
}

TEST(Collider, AnswerDoesNotDependOnTheStepsThatCameBefore) {
    int filled = 0;
    for (std::uint32_t seed = 0; seed < 60; ++seed) {
        Dice dice(seed);
        const std::vector<GroundPlan> plans{random_plan(dice), random_plan(dice), random_plan(dice)};
        const std::vector<ColliderSource> sources = sources_of(plans);
        Collider used(sources);
        int step = 0;
        for (int visit = 0; visit < 12; ++visit) {
            step = visit % 3 == 0 ? int(dice.between(-5, 75)) : step + 1;
            Collider fresh(sources);
            for (Collider* collider : {&used, &fresh}) collider->set_step(step / 72.0, (step + 1) / 72.0, 4);
            for (int query = 0; query < 12; ++query) {
                const Boundsf box = random_box(plans[query % 3], dice);
                const std::vector<float> expected = answer(fresh, box, 4);
                ASSERT_EQ(answer(used, box, 4), expected) << "seed " << seed << ", step " << step;
                filled += int(!expected.empty());
            }
        }
    }
    EXPECT_GT(filled, 1000);
}

TEST(Collider, GoesBackSixteenFramesWithoutReadingAgain) {
    struct Counting : SceneView {
        explicit Counting(ScenePtr source) : SceneView(std::move(source)) {}
        [[nodiscard]] Mesh mesh(ObjectId id, double time) const override {
            ++reads;
            return SceneView::mesh(id, time);
        }
        mutable std::atomic<int> reads = 0;
    };
    const auto scene = std::make_shared<Counting>(source_of({.rise = 1, .rate = 96}).scene);
    Collider collider(std::array{ColliderSource{scene}});
    const auto play = [&](int first, int end) {
        for (int frame = first; frame < end; ++frame) collider.set_step(frame / 96.0, (frame + 1) / 96.0, 4);
    };
    play(0, 80);
    play(64, 96);
    EXPECT_EQ(scene->reads, 97);
}

TEST(TriangleTree, FindsExactlyTheTrianglesThatOverlapOnManyThreadsHoweverTheyScatter) {
    Dice dice(1);
    const Mesh mesh = terrain(40, 0.5, hill_height);
    std::vector<std::array<std::int32_t, 3>> list;
    for (std::size_t i = 0; i < mesh.corners.size(); i += 3) {
        list.push_back({mesh.corners[i], mesh.corners[i + 1], mesh.corners[i + 2]});
    }
    const TrianglePoints triangles = list;
    std::array samples{mesh.positions, mesh.positions};
    TriangleTree tree;
    for (const double stray : {0.0, 0.1, 0.1, 8.0, 0.1, 1e6}) {
        std::vector<Vec3f> positions = samples[1].copy();
        for (Vec3f& position : positions) position += Vec3f(dice.within(stray));
        samples = {samples[1], positions};
        tree.fit(triangles, samples);
        std::vector<Boundsf> wanted(20);
        for (Boundsf& box : wanted) box = random_box({}, dice);
        tbb::parallel_for(std::size_t(0), wanted.size(), [&](std::size_t query) {
            std::vector<std::uint32_t> expected, found;
            for (std::uint32_t i = 0; i < list.size(); ++i) {
                Boundsf box;
                for (int corner = 0; corner < 6; ++corner) box.add(samples[corner / 3][list[i][corner % 3]]);
                if (box.overlaps(wanted[query])) expected.push_back(i);
            }
            tree.query(wanted[query], [&](std::uint32_t i) { found.push_back(i); });
            std::ranges::sort(found);
            EXPECT_EQ(found, expected);
        });
    }
}

}  // namespace
}  // namespace welter::testing
