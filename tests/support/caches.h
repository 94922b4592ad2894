#pragma once

#include "bake/bake.h"
#include "bake/layout.h"
#include "formats/wlt/playback.h"

/// Baking in memory, and the measures of a cache that tests and the bench share.
namespace welter::testing {

struct Baked : Cache {
    explicit Baked(const Scene& scene, const BakeSettings& settings = {}, Reporter&& reporter = Reporter())
        : Cache(bake(scene, settings, reporter)) {}

    [[nodiscard]] Played play(double time, std::size_t object = 0) const { return Playhead(opened, object).play(time); }

    CacheFile opened{file, {"test.wlt"}};
};

inline baking::TriangleMesh surface_of(const Played& played) {
    std::vector<baking::Triple> triangles(played.indices.size() / 3);
    for (std::size_t i = 0; i < played.indices.size(); ++i) triangles[i / 3][i % 3] = played.indices[i];
    return {played.positions, std::move(triangles)};
}

inline ObjectId first_mesh(const Scene& scene) {
    return ObjectId(std::ranges::find(scene.objects(), ObjectKind::mesh, &Object::kind) - scene.objects().begin());
}

/// A scene's first mesh, baked from every second frame and compared with those left out. All are symmetric distances
/// from points to surfaces, in its own space.
struct InBetweens {
    /// To the in-between, and to the earlier frame held.
    baking::Errors moved, held;
    /// Across the moment when one stored frame gives way to the next, with motion and without.
    baking::Errors jump, held_jump;
    /// With motion, for each byte without.
    double bytes = 0;

    InBetweens(const Scene& scene, BakeSettings settings) {
        const ObjectId id = first_mesh(scene);
        const Array<double> times = scene.sample_times(id);
        for (std::size_t i = 0; i < times.size(); i += 2) settings.times.push_back(times[i]);
        const Baked moving(scene, settings);
        settings.has_motion = false;
        const Baked still(scene, settings);
        bytes = double(moving.file.size()) / double(still.file.size());
        for (std::size_t i = 1; i + 1 < times.size(); i += 2) {
            const baking::TriangleMesh truth = baking::triangle_mesh(scene.mesh(id, times[i]));
            const baking::TriangleMesh before = surface_of(moving.play(times[i])),
                                       after = surface_of(moving.play(times[i] + 2 * time_tolerance));
            const baking::TriangleMesh earlier = surface_of(still.play(times[i]));
            // The middle belongs to both neighbours, and each must be good there.
            moved += surface_distance(before, truth);
            moved += surface_distance(after, truth);
            held += surface_distance(earlier, truth);
            jump += surface_distance(before, after);
            held_jump += surface_distance(earlier, surface_of(still.play(times[i + 1])));
        }
    }

    [[nodiscard]] double gain() const { return held.rms() / moved.rms(); }
};

/// The bytes of a scene's frames if each is baked alone, with the same error.
inline std::size_t bytes_one_by_one(const Scene& scene, double error) {
    std::size_t bytes = 0;
    for (const double time : scene.all_sample_times())
        bytes += Baked(scene, {.error = error, .normals = NormalChoice::derive, .times = {time}}).file.size();
    return bytes;
}

}  // namespace welter::testing
