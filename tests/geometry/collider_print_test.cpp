#include "geometry/collider_print.h"

#include <gtest/gtest.h>

#include "random_grounds.h"

namespace welter::testing {
namespace {

constexpr int substeps = 4;

/// Steps of 1/72 s.
std::vector<double> step_times(int first, int count) {
    std::vector<double> times;
    for (int step = first; step <= first + count; ++step) times.push_back(step / 72.0);
    return times;
}

ColliderPrint print_of(const std::vector<GroundPlan>& plans, int first_step = 12) {
    return {sources_of(plans), step_times(first_step, 48), substeps};
}

Boundsf all_that_differs(const std::vector<GroundPlan>& before, const std::vector<GroundPlan>& after) {
    Boundsf all;
    for (const Boundsf& box : print_of(before).differences(print_of(after))) all.add(box);
    return all;
}

const GroundPlan hills{.cells = 100, .cell_size = 0.75, .swelling = {30, 0, 30}};

TEST(ColliderPrint, QueriesOutsideItsDifferencesAgreeToTheBit) {
    int spared = 0, changed = 0;
    for (std::uint32_t seed = 0; seed < 300; ++seed) {
        Dice dice(seed);
        std::vector<GroundPlan> before{random_plan(dice), random_plan(dice)}, after{before[1], before[0]};
        alter(after[0], dice);
        if (seed % 7 == 0) after.push_back(seed % 2 == 0 ? before[0] : random_plan(dice));
        const std::vector<ColliderSource> old_sources = sources_of(before), new_sources = sources_of(after);
        // In every third case the old print is of more steps, before and after.
        const int first = int(dice.between(0, 50)), count = int(dice.between(1, 24)), more = seed % 3 == 0 ? 5 : 0;
        const std::vector<double> times = step_times(first, count);
        const ColliderPrint old_print(old_sources, step_times(first - more, count + 2 * more), substeps);
        const std::vector<Boundsf> differences =
            ColliderPrint(old_print.bytes()).differences({new_sources, times, substeps});

        Collider old_collider(old_sources), new_collider(new_sources);
        for (int step = 0; step < count; ++step) {
            old_collider.set_step(times[step], times[step + 1], substeps);
            new_collider.set_step(times[step], times[step + 1], substeps);
            for (int query = 0; query < 30; ++query) {
                const Boundsf box = random_box(after[query % after.size()], dice);
                const std::vector<float> old_answer = answer(old_collider, box, substeps);
                const bool agrees = old_answer == answer(new_collider, box, substeps);
                const bool is_spared = std::ranges::none_of(differences, [&](auto& d) { return d.overlaps(box); });
                ASSERT_TRUE(agrees || !is_spared) << "seed " << seed << ", step " << step;
                spared += int(is_spared && !old_answer.empty());
                changed += int(!agrees);
            }
        }
    }
    EXPECT_GT(spared, 5000);
    EXPECT_GT(changed, 3000);
}

TEST(ColliderPrint, IsTheSameHoweverTrianglesAreNumberedOrSharedAmongMeshes) {
    const Mesh whole = mesh_of(hills, 0);
    const auto part = [&](std::ptrdiff_t first, std::ptrdiff_t end) {
        std::vector<std::int32_t> corners;
        for (std::ptrdiff_t i = end - 1; i >= first; --i) {
            corners.insert(corners.end(), whole.corners.begin() + 3 * i, whole.corners.begin() + 3 * i + 3);
        }
        return still_ground({whole.positions, {}, std::vector<std::int32_t>(end - first, 3), corners});
    };
    const std::vector<double> times = step_times(0, 1);
    EXPECT_EQ(ColliderPrint(std::array{part(7001, 20000), part(0, 7001)}, times, substeps).bytes(),
              ColliderPrint(std::array{still_ground(whole)}, times, substeps).bytes());
}

TEST(ColliderPrint, OfStillGroundDoesNotDependOnTheSteps) {
    GroundPlan sequence = hills;
    sequence.rate = 10;
    const GroundPlan floor{.floor = -3};
    EXPECT_EQ(print_of({hills, floor}, 0).bytes(), print_of({floor, sequence}, 20).bytes());
    EXPECT_TRUE(ColliderPrint::is_still(sources_of({hills, floor})));
    EXPECT_FALSE(ColliderPrint::is_still(sources_of({hills, {.spin = 1}})));
    EXPECT_LT(print_of({hills}).bytes().size(), 20000);
}

TEST(ColliderPrint, DiffersOnlyNearAChange) {
    GroundPlan bump = hills, sequence = hills, crumbling = hills;
    bump.height = 1;
    sequence.rate = crumbling.rate = 10;
    sequence.rise = crumbling.rise = 2;
    crumbling.crumbles = crumbling.drifts = true;
    const GroundPlan rock{.cells = 2, .position = {30, 0, 30}, .spin = 3};
    for (const std::vector<GroundPlan>& after : {std::vector{bump}, {sequence}, {crumbling}, {rock, hills}}) {
        const Boundsf all = all_that_differs({hills}, after);
        EXPECT_TRUE(all.overlaps({{30, -5, 30}, {30, 5, 30}}));
        EXPECT_GT(std::min(all.low.x, all.low.z), 23);
    }
    EXPECT_GT(all_that_differs({sequence}, {sequence, {.position = {-30, 0, 0}}}).low.x, -35);
    EXPECT_LT(all_that_differs({sequence}, {sequence, {.position = {-30, 0, 0}}}).high.x, -25);
}

TEST(ColliderPrint, DoesNotSeeWhatHappensAfterItsSteps) {
    GroundPlan later = hills;
    later.rate = 10;
    later.rise = later.spin = 2;
    later.moves_from = later.hidden_from = 0.95;
    EXPECT_TRUE(all_that_differs({hills}, {later}).empty());
}

TEST(ColliderPrint, ChangedFloorDiffersEverywhereAtAndUnderIt) {
    const Boundsf all = all_that_differs({{.floor = 1}}, {{.floor = 2}});
    EXPECT_TRUE(all.contains({1e9F, 2, -1e9F}));
    EXPECT_TRUE(all.contains({0, -1e9F, 0}));
    EXPECT_FALSE(all.contains({0, 2.1F, 0}));
}

TEST(ColliderPrint, JoinsManyDifferences) {
    GroundPlan slippery = hills;
    slippery.friction = 0.1;
    const std::vector<Boundsf> differences = print_of({hills}).differences(print_of({slippery}));
    EXPECT_LE(differences.size(), 256);
    for (const Vec3f& point : mesh_of(hills, 0).positions.copy()) {
        ASSERT_TRUE(std::ranges::any_of(differences, [&](const Boundsf& box) { return box.contains(point); }));
    }
}

TEST(ColliderPrint, RefusesBytesThatAreCutShort) {
    const Bytes bytes = print_of({GroundPlan{}}).bytes();
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        EXPECT_THROW(ColliderPrint(std::span(bytes).first(size)), InputError);
    }
}

}  // namespace
}  // namespace welter::testing
