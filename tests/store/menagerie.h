#pragma once

#include "fixtures.h"
#include "scene/memory_scene.h"

namespace welter::testing {

inline std::vector<double> times_at(double rate, int first, int last) {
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

/// Checks that `stored` samples as a Menagerie does, at every quarter frame from `first` to `last`, in no order.
inline void expect_menagerie(const Scene& stored, double first, double last) {
    const Menagerie source;
    ASSERT_EQ(stored.objects().size(), source.objects().size());
    std::vector<double> times = times_at(4 * 24.0, int(4 * first), int(4 * last));
    std::ranges::shuffle(times, std::mt19937(3));
    for (ObjectId id = 0; id < ObjectId(source.objects().size()); ++id) {
        EXPECT_EQ(stored.path(id), source.path(id));
        EXPECT_EQ(stored.objects()[id].change, source.objects()[id].change);
        EXPECT_EQ(stored.attributes(id), source.attributes(id));
        for (const double time : times) {
            EXPECT_EQ(stored.world(id, time), source.world(id, time));
            EXPECT_EQ(stored.visible(id, time), source.visible(id, time));
            EXPECT_TRUE(same_mesh(stored.mesh(id, time), source.mesh(id, time)));
            EXPECT_EQ(stored.points(id, time).ids, source.points(id, time).ids);
            EXPECT_EQ(stored.points(id, time).velocities, source.points(id, time).velocities);
            EXPECT_EQ(stored.camera(id, time), source.camera(id, time));
        }
    }
}

}  // namespace welter::testing
