#include "formats/alembic/object_writer.h"

#include <fmt/format.h>

#include <numeric>

#include "formats/alembic/standard_properties.h"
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
const std::array<Schema, 5> schemas{{{transform_schema, ".xform", false},
                                     {mesh_schema, ".geom", true},
                                     {points_schema, ".geom", true},
                                     {camera_schema, ".geom", false},
                                     {curves_schema, ".geom", true}}};
const Schema subdivided(subdivision_schema, ".geom", true);
const Schema face_set(face_set_schema, ".faceset", true);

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

/// A camera's list, which is a scalar as long as that can hold it.
Description film_list(std::string name, Pod pod, std::size_t size) {
    const bool is_short = size <= UINT8_MAX;
    return {std::move(name), "", is_short ? Form::scalar : Form::array, pod, std::uint8_t(is_short ? size : 1)};
}

}  // namespace

ObjectWriter::ObjectWriter(const Scene& scene, ObjectId id, const Sampling& sampling, const Clock& data)
    : scene_(scene), id_(id), sampling_(sampling), data_(data) {
    data_.sampling.is_held = scene.objects()[id].change == Change::none;
}

Track& ObjectWriter::track(const Description& description) {
    const auto known = std::ranges::find_if(tracks_, [&](const Track& t) { return &t.description() == &description; });
    return known != tracks_.end() ? *known : tracks_.emplace_back(description);
}

void ObjectWriter::sample(std::uint32_t index, double time, Encoder& encoder, std::vector<Pending>& pending) {
    const Object& object = scene_.objects()[id_];
    sample_visibility(time, {encoder, pending, index, sampling_});
    const std::size_t data_count = data_.sampling.is_held ? 1 : data_.times.size();
    const double until = data_.sampling.is_held || index + 1 == sampling_.count ? infinity : time + time_tolerance;
    for (; next_data_ < data_count && data_.times[next_data_] <= until; ++next_data_) {
        sample_data(data_.sampling.is_held ? time : data_.times[next_data_],
                    {encoder, pending, next_data_, data_.sampling});
    }
    if (!is_shape(object.kind) && (index == 0 || object.attributes_change)) {
        attributes_.add(scene_.attributes_at(id_, time), {}, object.kind,
                        {encoder, pending, index, attribute_sampling()});
    }
}

Sampling ObjectWriter::attribute_sampling() const {
    const Object& object = scene_.objects()[id_];
    return is_shape(object.kind) ? data_.sampling : object.attributes_change ? sampling_ : Sampling{};
}

void ObjectWriter::sample_data(double time, const Outbox& outbox) {
    switch (scene_.objects()[id_].kind) {
        case ObjectKind::transform:
            return sample_transform(time, outbox);
        case ObjectKind::mesh:
            return sample_mesh(time, outbox);
        case ObjectKind::points:
            return sample_points(time, outbox);
        case ObjectKind::camera:
            return sample_camera(time, outbox);
        case ObjectKind::curves:
            return sample_curves(time, outbox);
    }
}

void ObjectWriter::sample_visibility(double time, const Outbox& outbox) {
    const std::optional<int> authored = scene_.authored(id_, time).visibility;
    const int value = authored               ? *authored
                      : sampling_.index == 0 ? lasting_visibility(scene_, id_, time)
                                             : own_visibility(scene_, id_, time);
    if (!visibility_) {
        if (value == -1) return;
        visibility_ = std::make_unique<Track>(standard::visible);
        if (outbox.index > 0) outbox.pending.push_back({visibility_.get(), byte_sample(-1), 0, sampling_});
    }
    outbox.add(*visibility_, byte_sample(value));
}

void ObjectWriter::sample_transform(double time, const Outbox& outbox) {
    const std::optional<Affine> world = scene_.authored(id_, time).world;
    const Array<double> channels = channels_of(world ? *world : scene_.local(id_, time));
    if (outbox.index == 0) first_channels_ = channels;
    if (outbox.index == 0 || inherits_ == world.has_value()) {
        inherits_ = !world;
        always_inherits_ = always_inherits_ && inherits_;
        outbox.add(track(standard::inherits), byte_sample(int(inherits_)));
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
        SetTrack& entry = face_sets_.try_emplace(name, SetTrack{Track(standard::faces)}).first->second;
        entry.is_exclusive = entry.is_exclusive && set.is_exclusive;
        outbox.add(entry.faces, outbox.encoder.plain(set.faces));
    }
    if (mesh.subdivision) add_subdivision(*mesh.subdivision, outbox);
}

template <class T>
void ObjectWriter::add_if_any(const Description& description, const Array<T>& values, const Outbox& outbox) {
    if (!values.empty()) outbox.add(track(description), outbox.encoder.plain(values));
}

void ObjectWriter::add_subdivision(const Subdivision& rules, const Outbox& outbox) {
    is_subdivided_ = true;
    outbox.add(track(standard::scheme), Sample::of(Array{rules.scheme}));
    outbox.add(track(standard::boundary), Sample::of(Array{rules.boundary}));
    outbox.add(track(standard::attribute_boundary), Sample::of(Array{rules.attribute_boundary}));
    outbox.add(track(standard::propagate_corners), Sample::of(Array{rules.propagate_corners}));
    add_if_any(standard::crease_points, rules.crease_points, outbox);
    add_if_any(standard::crease_lengths, rules.crease_lengths, outbox);
    add_if_any(standard::crease_sharpnesses, rules.crease_sharpnesses, outbox);
    add_if_any(standard::corner_points, rules.corner_points, outbox);
    add_if_any(standard::corner_sharpnesses, rules.corner_sharpnesses, outbox);
    add_if_any(standard::holes, rules.holes, outbox);
}

void ObjectWriter::sample_curves(double time, const Outbox& outbox) {
    const Curves curves = scene_.curves(id_, time);
    add_positions(standard::vertices, curves.positions, curves.velocities, outbox);
    outbox.add(track(standard::curve_counts), outbox.encoder.plain(curves.counts));
    const auto basis = std::uint8_t(curves.basis);
    outbox.add(track(standard::curve_type),
               Sample::of(Array{std::uint8_t(curves.type), std::uint8_t(curves.is_periodic), basis, basis}));
    add_if_any(standard::orders, curves.orders, outbox);
    add_if_any(standard::knots, curves.knots, outbox);
    add_if_any(standard::weights, curves.weights, outbox);
    attributes_.add(curves.attributes, {}, ObjectKind::curves, outbox);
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
    std::vector<double> core(lens::count);
    core[lens::focal_length] = camera.focal_length;
    core[lens::width] = camera.aperture_width / 10;
    core[lens::height] = camera.aperture_height / 10;
    core[lens::offset_x] = camera.offset_x / 10;
    core[lens::offset_y] = camera.offset_y / 10;
    core[lens::squeeze] = camera.squeeze;
    std::ranges::copy(camera.overscan, &core[lens::overscan]);
    core[lens::f_stop] = camera.f_stop;
    core[lens::focus_distance] = camera.focus_distance;
    core[lens::shutter_open] = camera.shutter_open;
    core[lens::shutter_close] = camera.shutter_close;
    core[lens::near_clip] = camera.near_clip;
    core[lens::far_clip] = camera.far_clip;
    outbox.add(track(standard::core), Sample::of(Array<double>(std::move(core))));
    // A file has one list of operations for all times.
    if (outbox.index == 0) film_operations_ = camera.film_operations;
    if (camera.film_channels.empty() || camera.film_operations != film_operations_) return;
    const auto add = [&](const char* name, Pod pod, const auto& values) {
        outbox.add(track(outbox.encoder.kept(film_list(name, pod, values.size()))), Sample::of(values));
    };
    add(".filmBackOps", Pod::string, camera.film_operations);
    add(".filmBackChannels", Pod::f64, camera.film_channels);
}

void ObjectWriter::finish_transform(ArchiveWriter& archive, std::vector<Written>& schema) const {
    constexpr int one_matrix = 0x30;
    schema.push_back(add_constant(archive, standard::operations, byte_sample(one_matrix), data_.sampling));
    if (!always_inherits_ || changed_channels_ != 0 || first_channels_ != channels_of({})) {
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
    for (Track& track : tracks_) schema.push_back(track.finish(archive, data_.sampling));
    if (kind == ObjectKind::transform) finish_transform(archive, schema);
    const Schema& own = is_subdivided_ ? subdivided : schemas[std::size_t(kind)];
    std::vector<Written> members(1);
    attributes_.finish(archive, attribute_sampling(), is_subdivided_, schema, members);
    members.front() = archive.add_compound(own.compound, schema);
    if (visibility_) members.push_back(visibility_->finish(archive, sampling_));

    WrittenProperties written{archive.add_compound({}, members), &own.object_metadata};
    if (face_sets_.empty()) return written;
    SiblingNames names;
    for (const ObjectId child : children) std::ignore = names.claim(id_, scene_.objects()[child].name);
    for (auto& [name, set] : face_sets_) {
        std::vector parts{add_constant(archive, standard::bounds, bounds_sample({}), data_.sampling),
                          set.faces.finish(archive, data_.sampling)};
        if (set.is_exclusive) parts.push_back(add_constant(archive, standard::exclusive, Sample::of(Array{1U})));
        const Written compound = archive.add_compound(face_set.compound, parts);
        written.face_sets.push_back(archive.add_object(names.claim(id_, name), face_set.object_metadata,
                                                       archive.add_compound({}, {compound}), {}));
    }
    return written;
}

}  // namespace welter::alembic
