#include <fmt/format.h>

#include "formats/alembic/describe_attributes.h"
#include "formats/alembic/tree.h"

namespace welter::alembic {
namespace {

using Members = std::vector<NamedProperty>;

void add_times(Archive& archive, const Property& property, StoredObject& object) {
    if (!property.changes()) return;
    object.times = archive.merged(object.times, property.times);
    object.own_times =
        object.change == Change::none ? property.times : archive.merged(object.own_times, property.times);
    object.change = std::max(object.change, Change::values);
}

/// The member of that name, whose times become the object's. It must have `extent` values in an element.
Property take_member(Archive& archive, const Members& schema, std::string_view name, int extent, StoredObject& object) {
    const Property& property = find_member(schema, name).property;
    if (property.has_samples() && property.extent != extent) throw Damage(fmt::format("has a damaged {}", name));
    add_times(archive, property, object);
    return property;
}

void describe_transform(Archive& archive, const Samples& samples, const Members& schema, StoredObject& object) {
    object.channels = find_member(schema, ".vals").property;
    if (object.channels.has_samples()) {
        object.operations = samples.values<std::int32_t>(find_member(schema, ".ops").property, 0);
    }
    object.inherits = find_member(schema, ".inherits").property;
    const Array<std::int32_t> inherits = samples.values<std::int32_t>(object.inherits, 0);
    object.always_inherits = !object.inherits.changes() && (inherits.empty() || inherits[0] != 0);
    object.own_times = archive.stated_times(object.inherits.has_samples() ? object.inherits : object.channels);
    add_times(archive, object.channels, object);
    add_times(archive, object.inherits, object);
}

void describe_camera(Archive& archive, const Samples& samples, const Members& schema, StoredObject& object) {
    object.channels = find_member(schema, ".core").property;
    object.own_times = archive.stated_times(object.channels);
    add_times(archive, object.channels, object);
    object.film_back = std::make_unique<StoredFilmBack>(
        StoredFilmBack{samples.values<std::string>(find_member(schema, ".filmBackOps").property, 0),
                       find_member(schema, ".filmBackChannels").property});
    add_times(archive, object.film_back->channels, object);
}

/// Whether points correspond between samples. Fixed faces do not prove it: particles come as meshes with none.
bool keeps_topology(const Samples& samples, const StoredShape& shape, const Property& identity) {
    if (identity.changes() || shape.face_sizes.changes()) return false;
    const std::size_t count = shape.positions.times.size();
    return count == 0 || (samples.element_count(identity, 0) > 0 &&
                          samples.element_count(shape.positions, count / 2) == shape.point_count &&
                          samples.element_count(shape.positions, count - 1) == shape.point_count);
}

void describe_shape(Archive& archive, const Samples& samples, const Members& schema, StoredObject& object) {
    object.shape = std::make_unique<StoredShape>();
    StoredShape& shape = *object.shape;
    const auto take = [&](std::string_view name, int extent = 1) {
        return take_member(archive, schema, name, extent, object);
    };
    object.own_times = archive.stated_times(find_member(schema, "P").property);
    shape.positions = take("P", 3);
    shape.point_count = samples.element_count(shape.positions, 0);
    Property identity;
    if (object.kind == ObjectKind::mesh) {
        shape.face_sizes = take(".faceCounts");
        identity = shape.corners = take(".faceIndices");
    } else if (object.kind == ObjectKind::curves) {
        identity = shape.face_sizes = take("nVertices");
        shape.curves = std::make_unique<StoredCurves>(
            StoredCurves{take("curveBasisAndType", 4), take(".orders"), take(".knots"), take("w")});
    } else {
        identity = shape.ids = take(".pointIds");
    }
    shape.times = object.times;
    if (!keeps_topology(samples, shape, identity)) object.change = Change::topology;
    shape.velocities = take(".velocities", 3);
}

void describe_subdivision(Archive& archive, const Members& schema, StoredObject& object) {
    const auto take = [&](std::string_view name) { return take_member(archive, schema, name, 1, object); };
    object.shape->subdivision = std::make_unique<StoredSubdivision>(StoredSubdivision{
        take(".scheme"), take(".interpolateBoundary"), take(".faceVaryingInterpolateBoundary"),
        take(".faceVaryingPropagateCorners"), take(".creaseIndices"), take(".creaseLengths"),
        take(".creaseSharpnesses"), take(".cornerIndices"), take(".cornerSharpnesses"), take(".holes")});
}

/// A shape's attributes are part of its samples. Any other object's run beside them.
void add_attribute_times(Archive& archive, const Property& property, StoredObject& object) {
    if (is_shape(object.kind)) return add_times(archive, property, object);
    object.times = archive.merged(object.times, property.times);
    object.attributes_change = object.attributes_change || property.changes();
}

ObjectKind kind_of_schema(std::string_view schema) {
    if (schema == mesh_schema || schema == subdivision_schema) return ObjectKind::mesh;
    if (schema == points_schema) return ObjectKind::points;
    if (schema == curves_schema) return ObjectKind::curves;
    return schema == camera_schema ? ObjectKind::camera : ObjectKind::transform;
}

void describe_visibility(Archive& archive, const Samples& samples, const Property& property, StoredObject& object) {
    if (!property.has_samples() || property.pod > Pod::i8) return;
    object.visibility = property;
    object.visibility.pod = Pod::i8;
    const Array<std::int32_t> first = samples.values<std::int32_t>(object.visibility, 0);
    if (!first.empty()) object.shown = first[0];
    object.times = archive.merged(object.times, property.times);
}

}  // namespace

StoredObject describe_object(Archive& archive, const Samples& samples, std::string_view schema, Ref group) {
    const Members members = archive.members(archive.properties(group));
    StoredObject object{kind_of_schema(schema)};
    const bool is_group = object.kind == ObjectKind::transform && schema != transform_schema;
    const Members parts =
        is_group ? Members()
                 : archive.members(find_member(members, schema == transform_schema ? ".xform" : ".geom").property);
    if (schema == transform_schema) describe_transform(archive, samples, parts, object);
    if (schema == camera_schema) describe_camera(archive, samples, parts, object);
    if (is_shape(object.kind)) describe_shape(archive, samples, parts, object);
    if (schema == subdivision_schema) describe_subdivision(archive, parts, object);
    describe_attributes(archive, members, parts, object);
    for (const StoredAttribute& attribute : object.attributes) {
        add_attribute_times(archive, attribute.values, object);
        add_attribute_times(archive, attribute.indices, object);
    }
    describe_visibility(archive, samples, find_member(members, "visible").property, object);
    return object;
}

void describe_face_set(Archive& archive, const Samples& samples, const std::string& name, Ref group,
                       StoredObject& mesh) {
    const Members parts = archive.members(find_member(archive.members(archive.properties(group)), ".faceset").property);
    const Array<std::int32_t> exclusive =
        samples.values<std::int32_t>(find_member(parts, ".facesExclusive").property, 0);
    mesh.shape->face_sets.push_back(
        {name, find_member(parts, ".faces").property, !exclusive.empty() && exclusive[0] == 1});
    add_times(archive, mesh.shape->face_sets.back().faces, mesh);
}

}  // namespace welter::alembic
