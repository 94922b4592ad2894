#include "fixtures.h"
#include "scene/memory_scene.h"

namespace welter::testing {
namespace {

std::vector<double> times_at(double rate, int first, int last) {
    std::vector<double> times;
    for (int i = first; i <= last; ++i) times.push_back(i / rate);
    return times;
}

template <class Make>
auto sampled(const std::vector<double>& times, const Make& make) {
    std::vector<decltype(make(0.0))> samples;
    samples.reserve(times.size());
    for (const double time : times) samples.push_back(make(time));
    return samples;
}

ScenePtr recorded(ScratchStore& s, const Scene& scene, const TakeInfo& info) {
    TakeWriter writer(s.store, info, s.warnings);
    writer.add_scene({"ground", "import"}, scene);
    return Take(s.store, writer.commit()).scene(0);
}

/// One object of each kind and each way of changing, at 60 samples a second from -1 s to 2 s.
/// Everything is hidden from 0.5 s up to 0.75 s.
class Menagerie : public MemoryScene {
public:
    Menagerie() {
        const std::vector<double> times = times_at(60, -60, 120);
        const auto spin = [](double t) { return Affine::from(Rigidd{{1e4 + t, 0, 0}, Quatd::about({0, 1, 0}, t)}); };
        const auto seed = [](double t) { return unsigned(t * 60 + 100.5); };
        const ObjectId top = add_transform(no_object, "top", sampled(times, spin), times);
        add_mesh(top, "still", {grid(9)});
        add_mesh(top, "waves", sampled(times, [&](double t) { return grid(9, seed(t)); }), times);
        add_mesh(top, "liquid", sampled(times, [&](double t) { return grid(int(seed(t) % 8)); }), times);
        add_points(top, "spray", sampled(times, [&](double t) { return spray(seed(t) % 50); }), times);
        add_camera(top, "lens", {.focal_length = 85});
    }
    [[nodiscard]] bool visible(ObjectId /*id*/, double time) const override { return time < 0.499 || time > 0.749; }
    [[nodiscard]] std::vector<Attribute> attributes(ObjectId id) const override {
        if (id > 0) return {};
        return {{.name = "tag", .values = Array<std::string>{"hero"}},
                {.name = "big", .values = Array<std::int64_t>{std::int64_t(1) << 60}},
                {.name = "fine", .values = Array<double>{0.1, 0.2}, .indices = {1}}};
    }
    [[nodiscard]] std::vector<Event> events() const override { return {{0.25, "crack", "top"}, {9, "crack", "top"}}; }

private:
    static Points spray(std::size_t count) {
        return {std::vector<Vec3f>(count, {1, 2, 3}), std::vector<Vec3f>(count, {4, 5, 6}),
                std::vector<std::uint64_t>(count, count)};
    }
};

TEST(SceneLayer, SamplesAsItsSourceDidAtAnyTimeInTheShot) {
    ScratchStore s;
    const Menagerie source;
    const ScenePtr stored = recorded(s, source, {.frames = {-19, 37}, .sample_offsets = {-0.25, 0.25}});
    ASSERT_EQ(stored->objects().size(), source.objects().size());
    std::mt19937 random(3);
    for (ObjectId id = 0; id < ObjectId(source.objects().size()); ++id) {
        EXPECT_EQ(stored->path(id), source.path(id));
        EXPECT_EQ(stored->objects()[id].change, source.objects()[id].change);
        EXPECT_EQ(stored->attributes(id), source.attributes(id));
        for (int i = 0; i < 200; ++i) {
            const double time = (-19.25 + double(random() % 227) / 4) / 24;
            EXPECT_EQ(stored->world(id, time), source.world(id, time));
            EXPECT_EQ(stored->visible(id, time), source.visible(id, time));
            EXPECT_TRUE(same_mesh(stored->mesh(id, time), source.mesh(id, time)));
            EXPECT_EQ(stored->points(id, time).ids, source.points(id, time).ids);
            EXPECT_EQ(stored->points(id, time).velocities, source.points(id, time).velocities);
            EXPECT_EQ(stored->camera(id, time), source.camera(id, time));
        }
    }
    EXPECT_EQ(stored->events(), std::vector{source.events()[0]});
    EXPECT_EQ(Take(s.store).events(0), stored->events());
    EXPECT_EQ(Take(s.store).layers()[0].element_count, 4);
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
