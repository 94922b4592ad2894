#include "formats/alembic/object_writer.h"

#include <fmt/format.h>

#include <numeric>

#include "scene/memory_scene.h"

namespace welter::alembic {
namespace {

struct Schema {
    Description compound;
    std::string object_metadata;

    Schema(std::string_view name, const std::string& compound_name, bool is_shape)
        : compound{compound_name,
                   fmt::format("schema={}{}", name, is_shape ? ";schemaBaseType=AbcGeom_GeomBase_v1" : "")},
          object_metadata(fmt::format("{};schemaObjTitle={}:{}", compound.metadata, name, compound_name)) {}
};

/// In the order of `ObjectKind`.
const std::array<Schema, 4> schemas{{{transform_schema, ".xform", false},
                                     {mesh_schema, ".geom", true},
                                     {points_schema, ".geom", true},
                                     {camera_schema, ".geom", false}}};
const Schema face_set(face_set_schema, ".faceset", true);

namespace standard {
const Description visible{"visible", "", Form::scalar, Pod::i8, 1};
const Description inherits{".inherits", "", Form::scalar, Pod::boolean, 1};
const Description operations{".ops", "", Form::scalar, Pod::u8, 1};
const Description channels{".vals", "", Form::scalar, Pod::f64, 16};
const Description not_identity{"isNotConstantIdentity", "", Form::scalar, Pod::boolean, 1};
const Description changed_channels{".animChans", "", Form::array, Pod::u32, 1};
const Description bounds{".selfBnds", "interpretation=box", Form::scalar, Pod::f64, 6};
const Description vertices{"P", "geoScope=vtx;interpretation=point", Form::array, Pod::f32, 3};
const Description particles{"P", "geoScope=var;interpretation=point", Form::array, Pod::f32, 3};
const Description velocities{".velocities", "interpretation=vector", Form::array, Pod::f32, 3};
const Description corners{".faceIndices", "", Form::array, Pod::i32, 1};
const Description face_sizes{".faceCounts", "", Form::array, Pod::i32, 1};
const Description ids{".pointIds", "geoScope=var", Form::array, Pod::u64, 1};
const Description core{".core", "", Form::scalar, Pod::f64, lens::count};
const Description faces{".faces", "", Form::array, Pod::i32, 1};
}  // namespace standard

Sample byte_sample(int value) { return Sample::of(Array<std::uint8_t>{std::uint8_t(value)}); }

Sample bounds_sample(const Array<Vec3f>& positions) {
    constexpr double far = std::numeric_limits<double>::max();
    const Boundsd box = positions.empty() ? Boundsd{{far, far, far}, {-far, -far, -far}} : bounds_of(positions);
    return Sample::of(Array<Vec3d>{box.low, box.high});
}

Array<double> channels_of(const Affine& matrix) {
    std::vector<double> channels;
    channels.reserve(16);
    for (const Vec3d& row : {matrix.linear.x, matrix.linear.y, matrix.linear.z, matrix.position}) {
        // Adding zero turns -0 into 0, so that equal matrices have equal bytes.
        channels.insert(channels.end(), {row.x + 0.0, row.y + 0.0, row.z + 0.0, 0.0});
    }
    channels.back() = 1;
    return channels;
}

Written add_constant(ArchiveWriter& archive, const Description& description, const Sample& sample,
                     const Sampling& sampling = {}) {
    Track track(description);
    track.add(archive.file(), sample, 0, sampling);
    return track.finish(archive, sampling);
}

/// 1 or 0 where the object is shown or hidden unlike its parent, else -1.
int own_visibility(const Scene& scene, ObjectId id, double time) {
    const ObjectId parent = scene.objects()[id].parent;
    const bool shown = scene.visible(id, time);
    return shown == (parent == no_object || scene.visible(parent, time)) ? -1 : int(shown);
}

/// The same for an object that never changes. While its parent is hidden, there is no telling whether it is too.
int lasting_visibility(const Scene& scene, ObjectId id, double time) {
    const ObjectId parent = scene.objects()[id].parent;
    if (parent != no_object && !scene.visible(parent, time) && !scene.visible(id, time)) {
        for (const double other : scene.world_sample_times(parent)) {
            if (scene.visible(parent, other)) return own_visibility(scene, id, other);
        }
    }
    return own_visibility(scene, id, time);
}

}  // namespace

const std::string& object_metadata(ObjectKind kind) { return schemas[std::size_t(kind)].object_metadata; }

ObjectWriter::ObjectWriter(const Scene& scene, ObjectId id, const Sampling& sampling)
    : scene_(scene),
      id_(id),
      sampling_(sampling),
      data_sampling_(scene.objects()[id].change == Change::none ? Sampling{} : sampling) {}

Track& ObjectWriter::track(const Description& description) {
    const auto known = std::ranges::find_if(tracks_, [&](const Track& t) { return &t.description() == &description; });
    return known != tracks_.end() ? *known : tracks_.emplace_back(description);
}

void ObjectWriter::sample(std::uint32_t index, double time, Encoder& encoder, std::vector<Pending>& pending) {
    sample_visibility(time, {encoder, pending, index, sampling_});
    if (index >= data_sampling_.count) return;
    const Outbox outbox{encoder, pending, index, data_sampling_};
    switch (scene_.objects()[id_].kind) {
        case ObjectKind::transform:
            return sample_transform(time, outbox);
        case ObjectKind::mesh:
            return sample_mesh(time, outbox);
        case ObjectKind::points:
            return sample_points(time, outbox);
        case ObjectKind::camera:
            return sample_camera(time, outbox);
    }
}

void ObjectWriter::sample_visibility(double time, const Outbox& outbox) {
    const int value = sampling_.index == 0 ? lasting_visibility(scene_, id_, time) : own_visibility(scene_, id_, time);
    if (!visibility_) {
        if (value == -1) return;
        visibility_ = std::make_unique<Track>(standard::visible);
        if (outbox.index > 0) outbox.pending.push_back({visibility_.get(), byte_sample(-1), 0, sampling_});
    }
    outbox.add(*visibility_, byte_sample(value));
}

void ObjectWriter::sample_transform(double time, const Outbox& outbox) {
    const Array<double> channels = channels_of(scene_.local(id_, time));
    if (outbox.index == 0) {
        first_channels_ = channels;
        attributes_.add(scene_.attributes(id_), {}, ObjectKind::transform, {outbox.encoder, outbox.pending});
    }
    for (std::size_t i = 0; i < channels.size(); ++i) {
        if (channels[i] != first_channels_[i]) changed_channels_ |= 1U << i;
    }
    outbox.add(track(standard::channels), Sample::of(channels));
}

void ObjectWriter::add_positions(const Description& description, const Array<Vec3f>& positions,
                                 const Array<Vec3f>& velocities, const Outbox& outbox) {
    outbox.add(track(standard::bounds), bounds_sample(positions));
    outbox.add(track(description), Sample::of(positions));
    if (!velocities.empty()) outbox.add(track(standard::velocities), Sample::of(velocities));
}

void ObjectWriter::sample_mesh(double time, const Outbox& outbox) {
    const Mesh mesh = scene_.mesh(id_, time);
    add_positions(standard::vertices, mesh.positions, mesh.velocities, outbox);
    outbox.add(track(standard::corners), outbox.encoder.clockwise(mesh.corners, mesh.face_sizes, 1));
    outbox.add(track(standard::face_sizes), outbox.encoder.plain(mesh.face_sizes));
    attributes_.add(mesh.attributes, mesh.face_sizes, ObjectKind::mesh, outbox);
    SiblingNames names;
    for (const FaceSet& set : mesh.face_sets) {
        const std::string name = names.claim(id_, set.name);
        outbox.add(face_sets_.try_emplace(name, standard::faces).first->second, outbox.encoder.plain(set.faces));
    }
}

void ObjectWriter::sample_points(double time, const Outbox& outbox) {
    Points points = scene_.points(id_, time);
    if (points.ids.empty()) {
        std::vector<std::uint64_t> in_order(points.positions.size());
        std::iota(in_order.begin(), in_order.end(), 0);
        points.ids = std::move(in_order);
    }
    add_positions(standard::particles, points.positions, points.velocities, outbox);
    outbox.add(track(standard::ids), Sample::of(points.ids));
    attributes_.add(points.attributes, {}, ObjectKind::points, outbox);
}

void ObjectWriter::sample_camera(double time, const Outbox& outbox) {
    const Camera camera = scene_.camera(id_, time);
    // What we do not know is as Alembic's defaults: no squeeze or overscan, f/5.6, focus at 5, a shutter of 1/48 s.
    std::vector<double> core{0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 5.6, 5, 0, 1.0 / 48, 0, 0};
    core[lens::focal_length] = camera.focal_length;
    core[lens::width] = camera.aperture_width / 10;
    core[lens::height] = camera.aperture_height / 10;
    core[lens::offset_x] = camera.offset_x / 10;
    core[lens::offset_y] = camera.offset_y / 10;
    core[lens::near_clip] = camera.near_clip;
    core[lens::far_clip] = camera.far_clip;
    outbox.add(track(standard::core), Sample::of(Array<double>(std::move(core))));
}

void ObjectWriter::finish_transform(ArchiveWriter& archive, std::vector<Written>& schema) const {
    constexpr int one_matrix = 0x30;
    schema.push_back(add_constant(archive, standard::inherits, byte_sample(1), data_sampling_));
    schema.push_back(add_constant(archive, standard::operations, byte_sample(one_matrix), data_sampling_));
    if (changed_channels_ != 0 || first_channels_ != channels_of({})) {
        schema.push_back(add_constant(archive, standard::not_identity, byte_sample(1)));
    }
    std::vector<std::uint32_t> changed;
    for (std::uint32_t i = 0; i < first_channels_.size(); ++i) {
        if ((changed_channels_ >> i & 1) != 0) changed.push_back(i);
    }
    if (changed.empty()) return;
    schema.push_back(add_constant(archive, standard::changed_channels, Sample::of(Array(std::move(changed)))));
}

WrittenProperties ObjectWriter::finish(ArchiveWriter& archive, std::span<const ObjectId> children) {
    const ObjectKind kind = scene_.objects()[id_].kind;
    std::vector<Written> schema;
    for (Track& track : tracks_) schema.push_back(track.finish(archive, data_sampling_));
    if (kind == ObjectKind::transform) finish_transform(archive, schema);
    attributes_.finish(archive, kind == ObjectKind::transform ? Sampling{} : data_sampling_, schema);
    std::vector<Written> members{archive.add_compound(schemas[std::size_t(kind)].compound, schema)};
    if (visibility_) members.push_back(visibility_->finish(archive, sampling_));

    WrittenProperties written{archive.add_compound({}, members)};
    if (face_sets_.empty()) return written;
    SiblingNames names;
    for (const ObjectId child : children) std::ignore = names.claim(id_, scene_.objects()[child].name);
    for (auto& [name, faces] : face_sets_) {
        const Written compound = archive.add_compound(
            face_set.compound, {add_constant(archive, standard::bounds, bounds_sample({}), data_sampling_),
                                faces.finish(archive, data_sampling_)});
        written.face_sets.push_back(archive.add_object(names.claim(id_, name), face_set.object_metadata,
                                                       archive.add_compound({}, {compound}), {}));
    }
    return written;
}

}  // namespace welter::alembic
