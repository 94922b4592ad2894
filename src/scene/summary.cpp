#include "scene/summary.h"

namespace welter {
namespace {

template <class Shape>
void add_shape(ObjectSummary& summary, const Shape& shape, const Affine& to_world) {
    summary.points = shape.positions.size();
    summary.has_velocities = !shape.velocities.empty();
    for (const Vec3f& position : shape.positions) summary.bounds.add(to_world * Vec3d(position));
    for (const Attribute& attribute : shape.attributes) {
        summary.attributes.push_back({attribute.name, attribute.scope, attribute.meaning, attribute.width});
    }
}

ObjectSummary summary_at(const Scene& scene, ObjectId id, double time) {
    const Object& object = scene.objects()[id];
    ObjectSummary summary{scene.path(id), object.kind, object.change, scene.sample_times(id).size()};
    summary.attributes = scene.attributes(id);
    if (object.kind == ObjectKind::points) add_shape(summary, scene.points(id, time), scene.world(id, time));
    if (object.kind == ObjectKind::curves) {
        const Curves curves = scene.curves(id, time);
        add_shape(summary, curves, scene.world(id, time));
        summary.curves = curves.counts.size();
    }
    if (object.kind == ObjectKind::mesh) {
        const Mesh mesh = scene.mesh(id, time);
        add_shape(summary, mesh, scene.world(id, time));
        if (mesh.subdivision) summary.subdivision = mesh.subdivision->scheme;
        summary.faces = mesh.face_sizes.size();
        for (const std::int32_t size : mesh.face_sizes) summary.triangles += std::max(size - 2, 0);
        for (const FaceSet& set : mesh.face_sets) summary.face_sets.push_back(set.name);
    }
    return summary;
}

ObjectSummary summary_of(const Scene& scene, ObjectId id, double start) {
    ObjectSummary summary = summary_at(scene, id, start);
    if (summary.change != Change::topology) return summary;
    for (const double time : scene.sample_times(id)) {
        if (summary.points > 0) break;
        summary = summary_at(scene, id, time);
    }
    return summary;
}

}  // namespace

SceneSummary summarize(const Scene& scene, Reporter& reporter) {
    SceneSummary summary{.times = scene.all_sample_times()};
    const auto count = ObjectId(scene.objects().size());
    for (ObjectId id = 0; id < count; ++id) {
        const ObjectSummary& object =
            summary.objects.emplace_back(summary_of(scene, id, summary.times.empty() ? 0 : summary.times.front()));
        summary.points += object.points;
        summary.faces += object.faces;
        summary.triangles += object.triangles;
        summary.bounds.add(object.bounds);
        reporter.progress("reading", id + 1, count);
    }
    return summary;
}

FrameRate likely_rate(std::span<const double> times) {
    constexpr std::array<FrameRate, 9> usual{
        {{24, 1}, {25, 1}, {30, 1}, {48, 1}, {50, 1}, {60, 1}, {24000, 1001}, {30000, 1001}, {60000, 1001}}};
    for (const FrameRate& rate : usual) {
        std::size_t i = 1;
        while (i < times.size() && std::abs(times[i] - times[0] - rate.time_of(double(i))) <= time_tolerance) ++i;
        if (i == times.size()) return rate;
    }
    return {};
}

}  // namespace welter
