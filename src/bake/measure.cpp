#include "bake/measure.h"

#include <tbb/parallel_for.h>

#include <bit>
#include <cstring>

#include "bake/ellipsoids/misfit.h"
#include "bake/track.h"

namespace welter::baking {
namespace {

Array<Vec3f> moved_by(const Affine& by, std::span<const Vec3f> positions) {
    std::vector<Vec3f> result;
    result.reserve(positions.size());
    for (const Vec3f& position : positions) result.emplace_back(by * Vec3d(position));
    return result;
}

Errors between_surfaces(const Mesh& source, const Affine& to_world, const Played& played,
                        const Affine& played_to_world) {
    TriangleMesh a = triangle_mesh(source);
    a.positions = moved_by(to_world, a.positions);
    std::vector<Triple> triangles(played.indices.size() / 3);
    for (std::size_t i = 0; i < played.indices.size(); ++i) triangles[i / 3][i % 3] = played.indices[i];
    if (!triangles.empty())
        return surface_distance(a, {moved_by(played_to_world, played.positions), std::move(triangles)});
    // All of it was too small to keep.
    Errors lost;
    const Vec3d middle = bounds_of(a.positions).center();
    for (const Vec3f& position : a.positions) lost.add(length(Vec3d(position) - middle));
    return lost;
}

/// One frame of the shape, at each of `times`.
Fidelity compare_frame(const Comparison& comparison, Playhead& playhead, std::size_t frame,
                       std::span<const double> times) {
    const Subject& subject = comparison.subject;
    const std::vector<Array<std::uint32_t>>& orders = comparison.object.orders;
    const Array<Vec3f> source = subject.positions(frame);
    const Played played = playhead.play(subject.times[frame], Playhead::Detail::shape);
    Fidelity result{played.frame.vertex_count, played.frame.triangle_count};
    const bool is_ellipsoids = comparison.object.kind == WLT_ELLIPSOIDS;
    if (is_ellipsoids) {
        result += misfit_of(played, triangle_mesh(subject.mesh(frame)), comparison.object.fitted_error,
                            greatest_stretch(played.transform.linear));
    }
    const Affine centring = Affine::translation(-comparison.centre);
    for (const std::size_t i : spread_over(times.size(), comparison.is_by_surface ? 3 : times.size())) {
        const Affine to_world = centring * subject.scene->world(subject.id, times[i]);
        const Affine played_to_world = centring * playhead.play(times[i], Playhead::Detail::transform).transform;
        for (const Vec3f& position : source) {
            const Vec3d exact = to_world * Vec3d(position);
            result.half_error.add(length(exact - Vec3d(half_precision(float(exact.x)), half_precision(float(exact.y)),
                                                       half_precision(float(exact.z)))));
        }
        if (is_ellipsoids) continue;
        if (comparison.is_by_surface) {
            result.error += between_surfaces(subject.mesh(frame), to_world, played, played_to_world);
            continue;
        }
        const Array<std::uint32_t>& order = orders[orders.size() > 1 ? frame : 0];
        for (std::size_t point = 0; point < order.size(); ++point) {
            result.error.add(
                length(to_world * Vec3d(source[order[point]]) - played_to_world * Vec3d(played.positions[point])));
        }
    }
    return result;
}

}  // namespace

float half_precision(float value) {
    const float size = std::min(std::abs(value), 65504.0F);
    // Adding a great power of two rounds away all but eleven bits.
    const float great =
        std::bit_cast<float>(std::bit_cast<std::uint32_t>(std::max(size, 0x1p-14F)) & 0x7F800000) * 0x1p13F;
    return std::copysign((size + great) - great, value);
}

Fidelity compare_with_source(const Comparison& comparison, Progress& progress) {
    const Subject& subject = comparison.subject;
    const wlt_kind kind = comparison.object.kind;
    const std::size_t count = subject.times.size(), run = kind == WLT_CHANGING || kind == WLT_ELLIPSOIDS ? 4 : 64;
    const bool only_moves = count == 1 && comparison.object.placement.track.count > 0;
    std::vector<Fidelity> runs((count + run - 1) / run);
    tbb::parallel_for(std::size_t(0), runs.size(), [&](std::size_t i) {
        Playhead playhead(comparison.file, comparison.index);
        for (std::size_t frame = i * run; frame < std::min(count, (i + 1) * run); ++frame) {
            runs[i] +=
                compare_frame(comparison, playhead, frame,
                              only_moves ? std::span(subject.world_times) : std::span(subject.times).subspan(frame, 1));
            progress.add();
        }
    });
    Fidelity all{.is_simplified = comparison.object.is_simplified};
    all.ellipsoids.ids = comparison.object.id_count;
    for (const Fidelity& each : runs) all += each;
    return all;
}

}  // namespace welter::baking
