#include <fmt/format.h>

#include "core/text.h"
#include "formats/alembic/tree.h"

namespace welter::alembic {
namespace {

using Members = std::vector<NamedProperty>;

Scope scope_of(std::string_view metadata) {
    const std::string_view scope = metadata_value(metadata, "geoScope");
    if (scope == "vtx" || scope == "var") return Scope::point;
    return scope == "fvr" ? Scope::corner : scope == "uni" ? Scope::face : Scope::object;
}

Meaning meaning_of(std::string_view metadata, int width) {
    const std::string_view word = metadata_value(metadata, "interpretation");
    if (word == "vector") return width == 2 && metadata_value(metadata, "notUV") != "1" ? Meaning::uv : Meaning::vector;
    if (word == "rgb" || word == "rgba") return Meaning::color;
    if (word == "point") return Meaning::point;
    if (word == "normal") return Meaning::normal;
    if (word == "quat") return Meaning::quaternion;
    return word == "matrix" ? Meaning::matrix : Meaning::plain;
}

void add_attribute(Archive& archive, const NamedProperty& member, const std::string& name, StoredObject& object) {
    const Members parts = archive.members(member.property);
    const NamedProperty& values = member.property.has_samples() ? member : find_member(parts, ".vals");
    const auto has_name = [&](const StoredAttribute& other) { return other.description.name == name; };
    if (!values.property.has_samples() || std::ranges::any_of(object.attributes, has_name)) return;
    constexpr std::size_t most_attributes = 10'000;
    if (object.attributes.size() == most_attributes) {
        throw Damage(fmt::format("has more than {} attributes, which is the limit", most_attributes));
    }
    const std::string metadata = member.metadata + ";" + values.metadata;
    const double run = parse_number(metadata_value(metadata, "arrayExtent")).value_or(1);
    const int width = values.property.extent * int(std::clamp(run, 1.0, 1e6));
    object.attributes.push_back({{name, scope_of(metadata), meaning_of(metadata, width), width},
                                 values.property,
                                 find_member(parts, ".indices").property});
}

void add_user_attributes(Archive& archive, const Members& schema, StoredObject& object) {
    for (const NamedProperty& member : archive.members(find_member(schema, ".arbGeomParams").property)) {
        add_attribute(archive, member, member.name, object);
    }
}

void add_times(Archive& archive, const Property& property, StoredObject& object) {
    if (!property.changes()) return;
    object.times = archive.merged(object.times, property.times);
    object.change = std::max(object.change, Change::values);
}

void describe_transform(Archive& archive, const Samples& samples, const Members& schema, StoredObject& object) {
    object.channels = find_member(schema, ".vals").property;
    if (object.channels.has_samples()) {
        object.operations = samples.values<std::int32_t>(find_member(schema, ".ops").property, 0);
    }
    object.inherits = find_member(schema, ".inherits").property;
    const Array<std::int32_t> inherits = samples.values<std::int32_t>(object.inherits, 0);
    object.always_inherits = !object.inherits.changes() && (inherits.empty() || inherits[0] != 0);
    add_times(archive, object.channels, object);
    add_times(archive, object.inherits, object);
    add_user_attributes(archive, schema, object);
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
    const auto take = [&](std::string_view name, int extent) {
        const Property& property = find_member(schema, name).property;
        if (property.has_samples() && property.extent != extent) throw Damage(fmt::format("has a damaged {}", name));
        add_times(archive, property, object);
        return property;
    };
    shape.positions = take("P", 3);
    shape.point_count = samples.element_count(shape.positions, 0);
    if (object.kind == ObjectKind::mesh) {
        shape.face_sizes = take(".faceCounts", 1);
        shape.corners = take(".faceIndices", 1);
    } else {
        shape.ids = take(".pointIds", 1);
    }
    shape.times = object.times;
    if (!keeps_topology(samples, shape, object.kind == ObjectKind::mesh ? shape.corners : shape.ids)) {
        object.change = Change::topology;
    }
    shape.velocities = take(".velocities", 3);
    add_attribute(archive, find_member(schema, "N"), "N", object);
    add_attribute(archive, find_member(schema, "uv"), "uv", object);
    add_attribute(archive, find_member(schema, ".widths"), "widths", object);
    add_user_attributes(archive, schema, object);
    for (const StoredAttribute& attribute : object.attributes) {
        add_times(archive, attribute.values, object);
        add_times(archive, attribute.indices, object);
    }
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
    const auto compound = [&](std::string_view name) { return archive.members(find_member(members, name).property); };
    StoredObject object;
    if (schema == transform_schema) {
        describe_transform(archive, samples, compound(".xform"), object);
    } else if (schema == mesh_schema || schema == "AbcGeom_SubD_v1" || schema == points_schema) {
        object.kind = schema == points_schema ? ObjectKind::points : ObjectKind::mesh;
        describe_shape(archive, samples, compound(".geom"), object);
    } else if (schema == camera_schema) {
        object.kind = ObjectKind::camera;
        object.channels = find_member(compound(".geom"), ".core").property;
        add_times(archive, object.channels, object);
    }
    describe_visibility(archive, samples, find_member(members, "visible").property, object);
    return object;
}

Property describe_face_set(Archive& archive, Ref group) {
    const Members members = archive.members(archive.properties(group));
    return find_member(archive.members(find_member(members, ".faceset").property), ".faces").property;
}

}  // namespace welter::alembic
