#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "core/files.h"
#include "fixtures.h"

namespace welter::testing {
namespace {

TEST(PuppetLayer, KeepsEveryBitAcrossNegativeFramesAndOffsets) {
    ScratchStore s;
    const NoisyCrowd crowd(70);
    crowd.record(s, {.frames = {-20, 17}, .sample_offsets = {-0.25, 0, 0.25}});
    const Take take(s.store);
    EXPECT_TRUE(crowd.is_in(take));
    const PuppetCrowd stored = take.crowd(0).value();
    EXPECT_DOUBLE_EQ(stored.times[0], -20.25 / 24);
    for (std::size_t i = 0; i < crowd.agents.size(); ++i) {
        const PuppetAgent& agent = crowd.agents[i];
        EXPECT_EQ(stored.agents[i].name, agent.name);
        EXPECT_EQ(stored.agents[i].scale, agent.scale);
        EXPECT_EQ(stored.agents[i].attributes, agent.attributes);
        EXPECT_EQ(stored.agents[i].puppet, stored.agents[0].puppet);
        EXPECT_EQ(take.events(0).at(i), crowd.event(i, 17));
    }
}

TEST(PuppetLayer, ReadsAsTheSameSceneBeforeAndAfterTheCommitFromAnyThread) {
    ScratchStore s;
    const NoisyCrowd crowd(5);
    const TakeInfo info{.frames = {1, 70}};
    TakeWriter writer = s.writer(info);
    const ScenePtr fresh = crowd.record(writer);
    const Mesh early = fresh->mesh(2, 33 / 24.0);
    EXPECT_TRUE(s.store.takes().empty());
    writer.commit();
    const ScenePtr stored = Take(s.store).scene(0);
    EXPECT_EQ(stored->path(2), "/agent_10000/link1");
    EXPECT_TRUE(same_mesh(stored->mesh(2, 33 / 24.0), early));
    const Vec3f expected = crowd.pose(0, 33).joints[1] * (grid(5).positions[7] * 0.5F) + Vec3f{32, 0, 0};
    EXPECT_LT(length(early.positions[7] - expected), 1e-4);
    tbb::parallel_for(0, 2000, [&](int i) {
        const double time = (i * 37 % 140) / 48.0;
        EXPECT_TRUE(same_mesh(stored->mesh(i % 15, time), fresh->mesh(i % 15, time)));
    });
}

TEST(PuppetLayer, ASecondRunAddsOnlyItsManifest) {
    ScratchStore s;
    const NoisyCrowd crowd(100);
    crowd.record(s, {.frames = {1, 40}});
    const double before = s.bytes();
    crowd.record(s, {.frames = {1, 40}});
    EXPECT_EQ(s.packs().size(), 1);
    EXPECT_LT(s.bytes() - before, 500);
}

TEST(PuppetLayer, OneAgentChangedOrRemovedAddsUnderTwoPercent) {
    ScratchStore s;
    NoisyCrowd crowd(1800, 1);
    const TakeInfo info{.frames = {1001, 1024}};
    crowd.record(s, info);
    const double first = s.bytes();
    crowd.seeds[900] = 5000;
    crowd.record(s, info);
    const double second = s.bytes();
    EXPECT_LT(second - first, 0.01 * first);
    EXPECT_TRUE(crowd.is_in(Take(s.store)));
    crowd.agents.erase(crowd.agents.begin());
    crowd.seeds.erase(crowd.seeds.begin());
    crowd.record(s, info);
    EXPECT_LT(s.bytes() - second, 0.01 * first);
}

TEST(PuppetLayer, ALongerRangeSharesTheWholeBlocksOfAShorter) {
    ScratchStore s;
    const NoisyCrowd crowd(20, 8);
    crowd.record(s, {.frames = {0, 159}});
    const double before = s.bytes();
    crowd.record(s, {.frames = {-3, 162}});
    EXPECT_LT(s.bytes() - before, 0.1 * before);
}

TEST(PuppetLayer, PacksDoNotDependOnThreads) {
    std::array<ScratchStore, 2> stores;
    for (const int i : {0, 1}) {
        tbb::task_arena(i + 1).execute([&] { NoisyCrowd(300).record(stores[i], {.frames = {1, 20}}); });
    }
    EXPECT_TRUE(read_file(stores[0].packs().at(0)) == read_file(stores[1].packs().at(0)));
}

TEST(PuppetLayer, MayHaveNoAgents) {
    ScratchStore s;
    NoisyCrowd(0).record(s, {.frames = {1, 20}});
    EXPECT_TRUE(Take(s.store).scene(0)->objects().empty());
}

}  // namespace
}  // namespace welter::testing
