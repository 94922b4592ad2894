#include "formats/alembic/attribute_writer.h"

#include <fmt/format.h>

#include <numeric>
#include <utility>

namespace welter::alembic {
namespace {

const Description user_attributes{".arbGeomParams"};
const Description indices{".indices", "", Form::array, Pod::u32, 1};

/// In the order of `Attribute::Values`.
constexpr std::array<std::pair<Pod, std::string_view>, 5> pods{{{Pod::f32, "float32_t"},
                                                                {Pod::f64, "float64_t"},
                                                                {Pod::i32, "int32_t"},
                                                                {Pod::i64, "int64_t"},
                                                                {Pod::string, "string"}}};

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
    if (scope == Scope::point) return kind == ObjectKind::mesh ? "vtx" : "var";
    return scope == Scope::corner ? "fvr" : scope == Scope::face ? "uni" : "con";
}

/// Whether the schema has a place of its own for the attribute.
bool is_standard(const Attribute& attribute, ObjectKind kind) {
    if (!std::holds_alternative<Array<float>>(attribute.values)) return false;
    const auto is = [&](std::string_view name, int width) {
        return attribute.name == name && attribute.width == width;
    };
    return kind == ObjectKind::mesh ? is("N", 3) || is("uv", 2) : kind == ObjectKind::points && is("widths", 1);
}

std::string legal_name(std::string name) {
    std::ranges::replace(name, '/', '_');
    return name.empty() ? "unnamed" : name;
}

Description describe(const Attribute& attribute, ObjectKind kind) {
    std::string name = legal_name(attribute.name);
    Meaning meaning = attribute.is_text() ? Meaning::plain : attribute.meaning;
    if (is_standard(attribute, kind)) {
        meaning = name == "N" ? Meaning::normal : name == "uv" ? Meaning::uv : Meaning::plain;
        if (name == "widths") name = ".widths";
    }
    const std::string_view word = interpretation(meaning, attribute.width);
    const int extent = word.empty() ? 1 : attribute.width;
    const auto [pod, pod_name] = pods[attribute.values.index()];
    return {
        std::move(name),
        fmt::format("arrayExtent={};geoScope={};{}isGeomParam=true;{}podExtent={};podName={}", attribute.width / extent,
                    scope_name(attribute.scope, kind), word.empty() ? "" : fmt::format("interpretation={};", word),
                    meaning == Meaning::vector && extent == 2 ? "notUV=1;" : "", extent, pod_name),
        Form::array, pod, std::uint8_t(extent)};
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
    const std::string name = legal_name(attribute.name);
    if (const auto known = std::ranges::find(entries_, name, &Entry::name); known != entries_.end()) return *known;
    Description values = describe(attribute, kind);
    const Description* compound = nullptr;
    if (!attribute.indices.empty()) {
        compound = &encoder.kept({values.name, values.metadata});
        values.name = ".vals";
    }
    return entries_.emplace_back(Entry{name, attribute.values.index(), attribute.width, is_standard(attribute, kind),
                                       compound, Track(encoder.kept(std::move(values))), Track(indices)});
}

void AttributeWriter::add(const std::vector<Attribute>& attributes, const Array<std::int32_t>& face_sizes,
                          ObjectKind kind, const Outbox& outbox) {
    for (Attribute attribute : attributes) {
        if (attribute.element_count() == 0) continue;
        Entry& entry = entry_for(attribute, kind, outbox.encoder);
        if (entry.type != attribute.values.index() || entry.width != attribute.width) continue;
        // Of two with one name, the first counts.
        if (std::exchange(entry.next_index, outbox.index + 1) > outbox.index) continue;
        const bool is_indexed = entry.compound != nullptr;
        if (is_indexed == attribute.indices.empty()) {
            attribute = is_indexed ? with_indices(std::move(attribute)) : without_indices(std::move(attribute));
        }
        const auto encoded = [&](const auto& values, bool is_per_element, int width) {
            if (!is_per_element || attribute.scope != Scope::corner) return outbox.encoder.plain(values);
            return outbox.encoder.clockwise(values, face_sizes, std::size_t(width));
        };
        outbox.add(entry.values, std::visit([&](const auto& all) { return encoded(all, !is_indexed, attribute.width); },
                                            attribute.values));
        if (is_indexed) outbox.add(entry.indices, encoded(attribute.indices, true, 1));
    }
}

void AttributeWriter::finish(ArchiveWriter& archive, const Sampling& sampling, std::vector<Written>& schema) {
    std::vector<Written> others;
    for (Entry& entry : entries_) {
        Written written = entry.values.finish(archive, sampling);
        if (entry.compound != nullptr) {
            written = archive.add_compound(*entry.compound, {written, entry.indices.finish(archive, sampling)});
        }
        (entry.is_standard ? schema : others).push_back(std::move(written));
    }
    if (!others.empty()) schema.push_back(archive.add_compound(user_attributes, others));
}

}  // namespace welter::alembic
