#include "formats/alembic/describe_attributes.h"

#include <fmt/format.h>

#include <unordered_set>

#include "formats/alembic/metadata.h"

namespace welter::alembic {
namespace {

Meaning meaning_of(std::string_view metadata, int width) {
    const std::string_view word = metadata_value(metadata, "interpretation");
    if (word == "vector") return width == 2 && metadata_value(metadata, "notUV") != "1" ? Meaning::uv : Meaning::vector;
    if (word == "rgb" || word == "rgba") return Meaning::color;
    if (word == "point") return Meaning::point;
    if (word == "normal") return Meaning::normal;
    if (word == "quat") return Meaning::quaternion;
    return word == "matrix" ? Meaning::matrix : Meaning::plain;
}

NarrowType narrow_type_of(Pod pod) {
    const auto* found = std::ranges::find(narrow_pods, pod);
    return found == narrow_pods.end() ? NarrowType::none : NarrowType(found - narrow_pods.begin());
}

class AttributeFinder {
public:
    AttributeFinder(Archive& archive, StoredObject& object) : archive_(archive), object_(object) {}

    /// The member, or if it is a plain compound, all that is in it.
    void add(const NamedProperty& member, const std::string& name, int depth = 0) {
        constexpr int deepest_compound = 32;
        if (member.property.has_samples()) return add_one(name, member.metadata, member.property, {});
        if (depth > deepest_compound) {
            throw Damage(fmt::format("has properties more than {} deep, which is the limit", deepest_compound));
        }
        const std::vector<NamedProperty> parts = archive_.members(member.property);
        const NamedProperty &values = find_member(parts, ".vals"), &indices = find_member(parts, ".indices");
        if (values.property.has_samples()) {
            add_one(name, merged_metadata(member.metadata, values.metadata), values.property, indices.property);
        } else if (!indices.property.has_samples()) {
            for (const NamedProperty& part : parts) add(part, name + "/" + part.name, depth + 1);
        }
    }

private:
    void add_one(const std::string& name, const std::string& metadata, const Property& values,
                 const Property& indices) {
        constexpr std::size_t most_attributes = 10'000;
        if (!names_.insert(name).second) return;
        if (names_.size() > most_attributes) {
            throw Damage(fmt::format("has more than {} attributes, which is the limit", most_attributes));
        }
        const bool is_scalar = values.form == Form::scalar;
        const int width = values.extent * (is_scalar ? 1 : array_extent(metadata));
        Attribute attribute{name, claimed_scope(metadata, object_.kind), meaning_of(metadata, width), width};
        attribute.form = {narrow_type_of(values.pod), values.extent, is_scalar, metadata};
        object_.attributes.push_back({std::move(attribute), values, indices});
    }

    Archive& archive_;
    StoredObject& object_;
    std::unordered_set<std::string> names_;
};

}  // namespace

void describe_attributes(Archive& archive, const std::vector<NamedProperty>& members,
                         const std::vector<NamedProperty>& schema, StoredObject& object) {
    AttributeFinder finder(archive, object);
    if (is_shape(object.kind)) {
        finder.add(find_member(schema, "N"), "N");
        finder.add(find_member(schema, "uv"), "uv");
        finder.add(find_member(schema, object.kind == ObjectKind::curves ? "width" : ".widths"), "widths");
    }
    for (const NamedProperty& member : archive.members(find_member(schema, ".arbGeomParams").property)) {
        finder.add(member, member.name);
    }
    for (const NamedProperty& member : archive.members(find_member(schema, ".userProperties").property)) {
        finder.add(member, std::string(user_prefix) + member.name);
    }
    for (const NamedProperty& member : members) {
        const bool is_schema = !member.property.has_samples() && member.name.starts_with('.');
        if (is_schema || member.name == "visible" || member.name == ".childBnds") continue;
        finder.add(member, std::string(object_prefix) + member.name);
    }
}

}  // namespace welter::alembic
