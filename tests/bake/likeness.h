#pragma once

#include <gtest/gtest.h>

#include <set>

#include "support/caches.h"
#include "support/effects.h"

/// Compares a cache with its source, and trusts nothing that the baker says of it.
namespace welter::testing {

inline ObjectId object_at(const Scene& scene, std::string_view path) {
    ObjectId id = 0;
    while (scene.path(id) != path) ++id;
    return id;
}

/// For each played vertex, the nearest point of the source. Fails unless that is within `error`, and unless each point
/// of the source has a vertex as near.
inline std::vector<std::uint32_t> sources_of(const Played& played, const Scene& scene, ObjectId id, double time,
                                             double error) {
    const Affine to_world = scene.world(id, time);
    std::vector<Vec3d> points;
    for (const Vec3f& position : scene.positions(id, time)) points.push_back(to_world * Vec3d(position));
    std::vector<std::uint32_t> sources;
    std::vector<bool> is_met(points.size());
    for (const Vec3f& position : played.positions) {
        const Vec3d place = played.transform * Vec3d(position);
        const auto distance = [&](const Vec3d& point) { return length(point - place); };
        const auto nearest = std::ranges::min_element(points, {}, distance);
        EXPECT_LE(distance(*nearest), error);
        sources.push_back(std::uint32_t(nearest - points.begin()));
        for (std::size_t i = 0; i < points.size(); ++i) is_met[i] = is_met[i] || distance(points[i]) <= error;
    }
    EXPECT_EQ(std::ranges::count(is_met, false), 0);
    return sources;
}

/// Each turned so that its least corner comes first.
inline std::multiset<baking::Triple> unordered(const Array<baking::Triple>& triangles,
                                               const std::vector<std::uint32_t>& names = {}) {
    std::multiset<baking::Triple> all;
    for (baking::Triple t : triangles) {
        if (!names.empty()) t = {names[t[0]], names[t[1]], names[t[2]]};
        all.insert(std::min({t, baking::Triple{t[1], t[2], t[0]}, baking::Triple{t[2], t[0], t[1]}}));
    }
    return all;
}

/// Every vertex of every object on every frame. With `and_triangles`, the points must be over twice the error apart.
inline void expect_within(const Baked& baked, const Scene& scene, double error, bool and_triangles = false) {
    for (std::size_t object = 0; object < baked.opened.info().object_count; ++object) {
        const ObjectId id = object_at(scene, baked.opened.object(object).path);
        Playhead playhead(baked.opened, object);
        std::vector<double> times = scene.world_sample_times(id);
        if (times.empty()) times = {0};
        for (const double time : times) {
            SCOPED_TRACE(scene.path(id) + " at " + std::to_string(time));
            const Played played = playhead.play(time);
            const std::vector<std::uint32_t> sources = sources_of(played, scene, id, time, error);
            if (and_triangles) {
                EXPECT_EQ(unordered(surface_of(played).triangles, sources),
                          unordered(baking::triangle_mesh(scene.mesh(id, time)).triangles));
            }
            if (::testing::Test::HasFailure()) return;
        }
    }
}

/// A scene of one object, as `make` gives it at each time.
template <class Make>
EffectScene scene_of(int frames, const Make& make) {
    EffectScene scene;
    scene.add_moving(no_object, "it", frames, make);
    return scene;
}

inline int frame_at(double time) { return int(std::lround(time / effect_period)); }

}  // namespace welter::testing
