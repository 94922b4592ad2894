#include "bake/kinds/rest.h"

#include <tbb/parallel_for.h>

namespace welter::baking {
namespace {

/// Not of unit length.
Attribute face_normals_of(const Mesh& mesh) {
    std::vector<double> sums(3 * mesh.face_sizes.size());
    for (const FaceTriangle& triangle : triangulate(mesh)) {
        const auto at = [&](int i) { return Vec3d(mesh.positions[mesh.corners[triangle.corners[i]]]); };
        const Vec3d area = cross(at(1) - at(0), at(2) - at(0));
        for (int axis = 0; axis < 3; ++axis) sums[3 * triangle.face + axis] += area[axis];
    }
    return {"N", Scope::face, Meaning::normal, 3, Array(std::move(sums))};
}

}  // namespace

Rest::Rest(const Job& job, const Mesh& mesh, BakedObject& object, double allowance) : job_(job), object_(object) {
    const Subject& subject = job.subject;
    Seams seams = subject.seams(mesh);
    std::vector<Mesh> others;
    if (subject.channel_moves || (object.kind == WLT_DEFORMING && !seams.normals.empty())) {
        for (const std::size_t index : spread_over(subject.times.size(), 4)) others.push_back(subject.mesh(index));
    }
    for (const Mesh& other : others) {
        // An edge that only folds for a while is no hard edge.
        if (const Attribute* normals = normals_of(other); normals != nullptr && subject.has(WLT_HAS_NORMALS))
            seams.normals.push_back(*normals);
    }
    if (seams.normals.empty() && !mesh.subdivision) {
        // With nothing to tell, the edges of a box are hard, and those around a limb of five sides are not.
        seams.normals = {face_normals_of(mesh)};
        seams.crease = to_radians(75);
    }
    layout = lay_out(mesh, seams, allowance);
    layout.note_sizes(object);
    object.orders = {layout.connectivity.points};
    object.is_simplified = allowance > 0;
    grid = on_grid(mesh, layout, object.step, job.channel);

    std::vector<Field> fields{{grid, layout.connectivity.neighbours, {3, subject.has(WLT_HAS_CHANNEL)}}};
    std::vector<std::vector<wlt::Int4>> channels(subject.channel_moves ? others.size() : 0);
    for (std::size_t i = 0; i < channels.size(); ++i) {
        channels[i] = channel_of(others[i]);
        fields.push_back({channels[i], layout.connectivity.neighbours, {0, true}});
    }
    rules_ = learn_rules(fields, subject.channel_moves ? double(subject.times.size()) / double(fields.size()) : 1);
    out.add(rules_.bytes);
    out.count_as(Stream::positions);
    write_surface(out, object, mesh, layout, grid, rules_);
}

std::vector<wlt::Int4> Rest::channel_of(const Mesh& mesh) const {
    std::vector<wlt::Int4> values = on_grid(mesh, layout, object_.step, job_.channel);
    for (wlt::Int4& value : values) value = wlt::in_last_lane(value[3]);
    return values;
}

Block Rest::frame(std::size_t index, std::vector<wlt::Float4> positions) const {
    const Mesh mesh = job_.subject.mesh(index);
    ChunkWriter own;
    if (job_.subject.has(WLT_HAS_CHANNEL))
        write_field(own, {channel_of(mesh), layout.connectivity.neighbours, {0, true}}, rules_);
    own.count_as(Stream::channel);
    if (object_.kind == WLT_DEFORMING && job_.subject.has(WLT_HAS_NORMALS)) {
        write_normal_misses(own, mesh, layout, std::move(positions), object_.normal_step);
    }
    return {own.finish(Stream::normals)};
}

void Rest::add_frames(BakedObject& object) const {
    object.frames.resize(job_.subject.channel_moves ? job_.subject.times.size() : 0);
    tbb::parallel_for(std::size_t(0), object.frames.size(),
                      [&](std::size_t index) { object.frames[index] = frame(index); });
}

void bake_rigid(const Job& job, BakedObject& object) {
    object.kind = WLT_RIGID;
    object.step = grid_step(job.error, job.subject.bounds);
    Rest rest(job, job.subject.mesh(0), object, job.allowance);
    object.rest = rest.out.finish(Stream::positions);
    rest.add_frames(object);
    job.progress.add(job.subject.times.size());
}

}  // namespace welter::baking
