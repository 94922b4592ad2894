#include "menagerie.h"
#include "scene/views.h"
#include "store/sampled_scene.h"
#include "support/rarities.h"

namespace welter::testing {
namespace {

ScenePtr recorded(ScratchStore& s, const Scene& scene, const TakeInfo& info) {
    TakeWriter writer = s.writer(info);
    add_scene(writer, {"ground", "import"}, scene);
    return Take(s.store, writer.commit()).scene(0);
}

TEST(SceneLayer, SamplesAsItsSourceDidAtAnyTimeInTheShot) {
    ScratchStore s;
    const Menagerie source;
    const ScenePtr stored = recorded(s, source, {.frames = {-19, 37}, .sample_offsets = {-0.25, 0.25}});
    expect_menagerie(*stored, -19.25, 37.25);
    EXPECT_EQ(stored->events(), std::vector{source.events()[0]});
    EXPECT_EQ(Take(s.store).events(0), stored->events());
}

TEST(SceneLayer, HoldsCurvesSubdivisionLensesAndAttributesThatChange) {
    ScratchStore s;
    const TakeInfo info{.frames = {0, 48}};
    expect_rarities(*recorded(s, Rarities(), info));
    expect_rarities(*as_if_stored(std::make_shared<Rarities>(), {info.span()}));
    EXPECT_EQ(recorded(s, Rarities(), {.frames = {60, 70}})->attributes(0), Rarities().attributes_at(0, 2));
}

TEST(SceneLayer, KeepsOnlyTheSamplesThatTheShotNeeds) {
    ScratchStore s;
    EXPECT_EQ(recorded(s, Menagerie(), {.frames = {1, 3}})->sample_times(2), Array(times_at(60, 2, 8)));
    const ScenePtr after_the_end = recorded(s, Menagerie(), {.frames = {100, 120}});
    EXPECT_EQ(after_the_end->objects()[2].change, Change::none);
    EXPECT_TRUE(after_the_end->all_sample_times().empty());
    EXPECT_TRUE(same_mesh(after_the_end->mesh(2, 0), Menagerie().mesh(2, 2)));
    EXPECT_FALSE(recorded(s, Menagerie(), {.frames = {12, 12}})->visible(1, 0.5));
}

TEST(SceneLayer, HasTheBitsOfAViewAsIfStored) {
    ScratchStore s;
    const TakeInfo info{.frames = {2, 9}};
    const ScenePtr source = placed(rescaled(std::make_shared<Menagerie>(), 0.0254), Affine::scaling(1.1));
    const ScenePtr stored = recorded(s, *source, info), view = as_if_stored(source, {info.span()});
    int unlike_source = 0;
    for (const double time : times_at(77, 0, 40)) {
        for (ObjectId id = 0; id < ObjectId(source->objects().size()); ++id) {
            EXPECT_EQ(view->objects()[id].change, stored->objects()[id].change);
            EXPECT_EQ(view->sample_times(id), stored->sample_times(id));
            EXPECT_EQ(view->world(id, time), stored->world(id, time));
            EXPECT_TRUE(same_mesh(view->mesh(id, time), stored->mesh(id, time)));
            unlike_source += int(!same_mesh(source->mesh(id, time), stored->mesh(id, time)));
        }
    }
    EXPECT_GT(unlike_source, 0);
}

TEST(SceneLayer, StoresAndReadsUnchangedArraysOnce) {
    ScratchStore once, often;
    const std::vector<double> times = times_at(24, 1, 40);
    MemoryScene still, repeated;
    still.add_mesh(no_object, "ground", {grid(100)});
    repeated.add_mesh(no_object, "ground", sampled(times, [](double) { return grid(100); }), times);
    recorded(once, still, {.frames = {1, 40}});
    const ScenePtr stored = recorded(often, repeated, {.frames = {1, 40}});
    EXPECT_LT(often.bytes(), once.bytes() * 1.1);
    const Mesh first = stored->mesh(0, times.front());
    EXPECT_EQ(stored->mesh(0, times.back()).corners.data(), first.corners.data());
}

}  // namespace
}  // namespace welter::testing
