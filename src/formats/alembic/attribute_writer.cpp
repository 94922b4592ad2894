#include "formats/alembic/attribute_writer.h"

#include <fmt/format.h>

#include <numeric>
#include <utility>

#include "formats/alembic/metadata.h"
#include "formats/alembic/narrowing.h"

namespace welter::alembic {
namespace {

const Description index_list{".indices", "", Form::array, Pod::u32, 1};

/// Empty where Alembic has no type of that meaning and width.
std::string_view interpretation(Meaning meaning, int width) {
    const bool is_vector = width == 2 || width == 3;
    switch (meaning) {
        case Meaning::point:
            return is_vector ? "point" : "";
        case Meaning::uv:
        case Meaning::vector:
            return is_vector ? "vector" : "";
        case Meaning::normal:
            return is_vector ? "normal" : "";
        case Meaning::color:
            return width == 3 ? "rgb" : width == 4 ? "rgba" : "";
        case Meaning::quaternion:
            return width == 4 ? "quat" : "";
        case Meaning::matrix:
            return width == 9 || width == 16 ? "matrix" : "";
        default:
            return "";
    }
}

std::string_view scope_name(Scope scope, ObjectKind kind) {
    if (scope == Scope::point) return kind == ObjectKind::points ? "var" : "vtx";
    if (scope == Scope::corner && kind == ObjectKind::curves) return "var";
    return scope == Scope::corner ? "fvr" : scope == Scope::face ? "uni" : "con";
}

/// Whether the schema has a place of its own for the attribute.
bool is_standard(const Attribute& attribute, ObjectKind kind) {
    if (!std::holds_alternative<Array<float>>(attribute.values)) return false;
    const auto is = [&](std::string_view name, int width) {
        return attribute.name == name && attribute.width == width;
    };
    if (is("widths", 1)) return kind == ObjectKind::points || kind == ObjectKind::curves;
    return (is("N", 3) || is("uv", 2)) && (kind == ObjectKind::mesh || kind == ObjectKind::curves);
}

/// Whether it came from a file, and still fits the form that it had there.
bool keeps_form(const Attribute& attribute) {
    const AttributeForm& form = attribute.form;
    if (form.extent == 0 || attribute.width % form.extent != 0) return false;
    if (form.is_scalar)
        return attribute.width == form.extent && attribute.element_count() == 1 && attribute.indices.empty();
    return attribute.scope == Scope::object || attribute.width == form.extent * array_extent(form.notes);
}

/// Only in a name that was read does "/" step into a compound.
std::string legal_name(const Attribute& attribute) {
    std::string name = attribute.name;
    const bool has_empty_part = name.starts_with('/') || name.ends_with('/') || name.find("//") != name.npos;
    if (attribute.form.extent == 0 || has_empty_part) std::ranges::replace(name, '/', '_');
    return name.empty() ? "unnamed" : name;
}

Description fresh_description(const Attribute& attribute, Meaning meaning, Pod pod, ObjectKind kind) {
    constexpr std::array pod_names{"bool_t",   "uint8_t", "int8_t",    "uint16_t",  "int16_t",   "uint32_t", "int32_t",
                                   "uint64_t", "int64_t", "float16_t", "float32_t", "float64_t", "string",   "wstring"};
    const std::string_view word = interpretation(meaning, attribute.width);
    const int extent = word.empty() ? 1 : attribute.width;
    return {
        "",
        fmt::format("arrayExtent={};geoScope={};{}isGeomParam=true;{}podExtent={};podName={}", attribute.width / extent,
                    scope_name(attribute.scope, kind), word.empty() ? "" : fmt::format("interpretation={};", word),
                    meaning == Meaning::vector && extent == 2 ? "notUV=1;" : "", extent, pod_names[std::size_t(pod)]),
        Form::array, pod, std::uint8_t(extent)};
}

/// `name` is without its compounds.
Description describe(const Attribute& attribute, const std::string& name, ObjectKind kind) {
    const AttributeForm& form = attribute.form;
    const bool scope_stands = claimed_scope(form.notes, kind) == attribute.scope;
    Description description;
    if (is_standard(attribute, kind)) {
        // Strict readers want these in one form only.
        const Meaning meaning = name == "N" ? Meaning::normal : name == "uv" ? Meaning::uv : Meaning::plain;
        description = fresh_description(attribute, meaning, Pod::f32, kind);
        description.metadata = merged_metadata(description.metadata, form.notes);
        if (const std::string_view word = metadata_value(form.notes, "geoScope"); scope_stands && !word.empty()) {
            description.metadata = merged_metadata(fmt::format("geoScope={}", word), description.metadata);
        }
        description.name = name != "widths" ? name : kind == ObjectKind::curves ? "width" : ".widths";
        return description;
    }
    if (keeps_form(attribute)) {
        const std::string scope = fmt::format("geoScope={}", scope_name(attribute.scope, kind));
        return {name, scope_stands ? form.notes : merged_metadata(scope, form.notes),
                form.is_scalar ? Form::scalar : Form::array, pod_to_write(attribute), form.extent};
    }
    description = fresh_description(attribute, attribute.is_text() ? Meaning::plain : attribute.meaning,
                                    pod_to_write(attribute), kind);
    description.name = name;
    return description;
}

/// Properties, each with the compounds that it is in as "a/b/".
using Filed = std::vector<std::pair<std::string_view, Written>>;

/// Those in no compound, and then the outermost compounds.
std::vector<Written> nested(ArchiveWriter& archive, Filed filed) {
    std::vector<Written> members;
    std::map<std::string_view, Filed> compounds;
    for (auto& [path, written] : filed) {
        const std::size_t slash = path.find('/');
        if (slash == path.npos) {
            members.push_back(std::move(written));
        } else {
            compounds[path.substr(0, slash)].emplace_back(path.substr(slash + 1), std::move(written));
        }
    }
    for (auto& [name, inside] : compounds) {
        members.push_back(archive.add_compound({std::string(name)}, nested(archive, std::move(inside))));
    }
    return members;
}

Attribute with_indices(Attribute attribute) {
    std::vector<std::uint32_t> in_order(attribute.element_count());
    std::iota(in_order.begin(), in_order.end(), 0);
    attribute.indices = std::move(in_order);
    return attribute;
}

Attribute without_indices(Attribute attribute) {
    std::visit(
        [&]<class T>(Array<T>& values) {
            std::vector<T> spelt_out;
            for (const std::size_t index : attribute.indices) {
                const T* element = values.data() + index * attribute.width;
                spelt_out.insert(spelt_out.end(), element, element + attribute.width);
            }
            values = std::move(spelt_out);
        },
        attribute.values);
    attribute.indices = {};
    return attribute;
}

}  // namespace

AttributeWriter::Entry& AttributeWriter::entry_for(const Attribute& attribute, ObjectKind kind, Encoder& encoder) {
    const std::string name = legal_name(attribute);
    if (const auto known = by_name_.find(name); known != by_name_.end()) return *known->second;
    Description values = describe(attribute, name.substr(name.rfind('/') + 1), kind);
    const Description* compound = nullptr;
    if (!attribute.indices.empty()) {
        compound = &encoder.kept({values.name, values.metadata});
        values.name = ".vals";
    }
    const bool standard = is_standard(attribute, kind);
    Entry& entry = entries_.emplace_back(Entry{name, attribute.width, standard,
                                               !standard && keeps_form(attribute) ? attribute.form : AttributeForm(),
                                               compound, Track(encoder.kept(std::move(values))), Track(index_list)});
    by_name_[entry.name] = &entry;
    return entry;
}

void AttributeWriter::add(const std::vector<Attribute>& attributes, const Array<std::int32_t>& face_sizes,
                          ObjectKind kind, const Outbox& outbox) {
    for (Attribute attribute : attributes) {
        if (attribute.element_count() == 0) continue;
        Entry& entry = entry_for(attribute, kind, outbox.encoder);
        const Pod pod = entry.values.description().pod;
        const bool has_its_form = entry.form == attribute.form && keeps_form(attribute);
        const bool fits = entry.is_standard
                              ? is_standard(attribute, kind)
                              : pod == pod_to_write(attribute) &&
                                    (has_its_form || (entry.width == attribute.width && !entry.form.is_scalar));
        // Of two with one name, the first counts.
        if (!fits || std::exchange(entry.next_index, outbox.index + 1) > outbox.index) continue;
        const bool is_indexed = entry.compound != nullptr;
        if (is_indexed == attribute.indices.empty()) {
            attribute = is_indexed ? with_indices(std::move(attribute)) : without_indices(std::move(attribute));
        }
        const bool turns = attribute.scope == Scope::corner && kind == ObjectKind::mesh;
        const auto encoded = [&]<class T>(const Array<T>& values) {
            const bool as_they_are = !turns || is_indexed;
            if (is_narrow(pod))
                return narrowed(as_they_are ? values : Array(rewound(values, face_sizes, attribute.width)), pod);
            return as_they_are ? outbox.encoder.plain(values)
                               : outbox.encoder.clockwise(values, face_sizes, attribute.width);
        };
        outbox.add(entry.values, std::visit(encoded, attribute.values));
        if (!is_indexed) continue;
        outbox.add(entry.indices, turns ? outbox.encoder.clockwise(attribute.indices, face_sizes, 1)
                                        : outbox.encoder.plain(attribute.indices));
    }
}

void AttributeWriter::finish(ArchiveWriter& archive, const Sampling& sampling, bool is_subdivided,
                             std::vector<Written>& schema, std::vector<Written>& beside) {
    Filed of_geometry, of_user, of_object;
    for (Entry& entry : entries_) {
        Written written = entry.values.finish(archive, sampling);
        if (entry.compound != nullptr) {
            written = archive.add_compound(*entry.compound, {written, entry.indices.finish(archive, sampling)});
        }
        const std::string_view name = entry.name;
        if (entry.is_standard && !(is_subdivided && name == "N")) {
            schema.push_back(std::move(written));
        } else if (name.starts_with(user_prefix)) {
            of_user.emplace_back(name.substr(user_prefix.size()), std::move(written));
        } else if (name.starts_with(object_prefix)) {
            of_object.emplace_back(name.substr(object_prefix.size()), std::move(written));
        } else {
            of_geometry.emplace_back(name, std::move(written));
        }
    }
    if (!of_geometry.empty())
        schema.push_back(archive.add_compound({".arbGeomParams"}, nested(archive, std::move(of_geometry))));
    if (!of_user.empty())
        schema.push_back(archive.add_compound({".userProperties"}, nested(archive, std::move(of_user))));
    for (Written& written : nested(archive, std::move(of_object))) beside.push_back(std::move(written));
}

}  // namespace welter::alembic
