#include "formats/usd/shapes_in.h"

#include <fmt/format.h>

#include "formats/tetrahedra/tetrahedra.h"
#include "scene/solid.h"

namespace welter::usd {
namespace {

/// The elements of each scope.
using ScopeCounts = std::array<std::size_t, 4>;
constexpr std::size_t no_elements = SIZE_MAX;

Attribute::Values values_from(const Message& values) {
    if (!values.is_binary()) return Array(values.get<std::vector<std::string>>());
    switch (values.get_binary().subtype()) {
        case number_code<float>:
            return Array(unpacked<float>(values));
        case number_code<double>:
            return Array(unpacked<double>(values));
        case number_code<std::int32_t>:
            return Array(unpacked<std::int32_t>(values));
        default:
            return Array(unpacked<std::int64_t>(values));
    }
}

/// With a scope that suits its count, which is not always the one that the file claims; or nothing if none does.
std::optional<Attribute> attribute_from(const Message& message, const ScopeCounts& counts) {
    Attribute attribute{message.at("name"),
                        message.at("scope"),
                        message.at("meaning"),
                        message.at("width"),
                        values_from(message.at("values")),
                        unpacked<std::uint32_t>(message.at("indices"))};
    const std::size_t size = std::visit([](const auto& all) { return all.size(); }, attribute.values);
    const auto width = std::size_t(attribute.width);
    const auto is_beyond = [&](std::uint32_t index) { return index >= size / width; };
    if (size % width != 0 || std::ranges::any_of(attribute.indices, is_beyond)) return std::nullopt;
    const std::size_t count = attribute.element_count();
    if (count == 0) return counts[std::size_t(attribute.scope)] == 0 ? std::optional(attribute) : std::nullopt;
    for (const Scope scope : {attribute.scope, Scope::point, Scope::corner, Scope::face, Scope::object}) {
        if (counts[std::size_t(scope)] != count) continue;
        attribute.scope = scope;
        return attribute;
    }
    // A constant list becomes one wide element.
    if (attribute.scope != Scope::object || attribute.meaning != Meaning::plain || !attribute.indices.empty() ||
        size > INT32_MAX) {
        return std::nullopt;
    }
    attribute.width = int(size);
    return attribute;
}

/// `adjust` is done to each that is new.
std::vector<Attribute> attributes_from(const Message& list, const ScopeCounts& counts,
                                       const std::vector<Attribute>& first,
                                       const std::function<void(Attribute&)>& adjust = {}) {
    std::vector<Attribute> attributes;
    for (const Message& message : list) {
        if (!message.contains("values")) {
            const Attribute* same = find_attribute(first, message.at("name").get<std::string>());
            if (same != nullptr) attributes.push_back(*same);
        } else if (std::optional<Attribute> attribute = attribute_from(message, counts)) {
            if (adjust) adjust(*attribute);
            attributes.push_back(std::move(*attribute));
        }
    }
    return attributes;
}

Array<Vec3f> finite_vectors(const Message& array, std::string_view what) {
    std::vector<Vec3f> vectors = unpacked<float, Vec3f>(array);
    const auto bad = std::ranges::find_if(vectors, [](const Vec3f& each) { return !is_finite(each); });
    if (bad != vectors.end()) {
        throw BadSample(fmt::format("a {} that is NaN or infinite at point {}", what, bad - vectors.begin()));
    }
    return vectors;
}

void check_total(const Array<std::int32_t>& counts, std::size_t total, std::string_view parts, std::string_view of) {
    std::uint64_t sum = 0;
    for (const std::int32_t count : counts) sum += std::uint32_t(count);
    if (sum != total || sum > INT32_MAX)
        throw BadSample(fmt::format("{} {} for {} that need {}", total, parts, of, sum));
}

Subdivision subdivision_from(const Message& rules) {
    const auto list = [&](const char* name) { return unpacked<std::int32_t>(rules.at(name)); };
    return {rules.at("scheme"),
            rules.at("boundary"),
            rules.at("attribute_boundary"),
            rules.at("propagate_corners"),
            list("creaseIndices"),
            list("creaseLengths"),
            unpacked<float>(rules.at("creaseSharpnesses")),
            list("cornerIndices"),
            unpacked<float>(rules.at("cornerSharpnesses")),
            list("holeIndices")};
}

void read_faces(const Message& message, std::size_t point_count, Mesh& mesh) {
    mesh.face_sizes = unpacked<std::int32_t>(message.at("face_sizes"));
    mesh.corners = unpacked<std::int32_t>(message.at("corners"));
    check_total(mesh.face_sizes, mesh.corners.size(), "corners", "faces");
    if (std::ranges::any_of(mesh.corners, [&](std::int32_t point) { return std::size_t(point) >= point_count; })) {
        throw BadSample("a face on a point that does not exist");
    }
    for (const Message& set : message.at("face_sets")) {
        mesh.face_sets.push_back({set.at("name"), unpacked<std::int32_t>(set.at("faces"))});
    }
    if (message.contains("subdivision") && !message["subdivision"].is_null()) {
        mesh.subdivision = subdivision_from(message["subdivision"]);
    }
}

void read_solid(const Message& message, const Array<Vec3f>& nodes, ShapeSample& sample) {
    const auto tetrahedra = unpacked<std::uint32_t, Tetrahedron>(message.at("tetrahedra"));
    for (const Tetrahedron& each : tetrahedra) {
        if (std::ranges::max(each) >= nodes.size()) throw BadSample("a tetrahedron on a point that does not exist");
    }
    sample.mesh = solid_mesh(nodes, tetrahedra);
    // Its nodes are numbered anew, by their tetrahedra alone. Nodes that spell their old numbers show how.
    constexpr std::uint32_t base = 1 << 16;
    std::vector<Vec3f> labels;
    labels.reserve(nodes.size());
    for (std::uint32_t i = 0; i < nodes.size(); ++i) labels.emplace_back(float(i >> 16), float(i % base), 0);
    const Mesh labelled = solid_mesh(labels, tetrahedra);
    std::vector<std::uint32_t> numbers(labelled.positions.size() + labelled.inner_points.size());
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        numbers[i] = std::uint32_t(labelled.node(i).x) * base + std::uint32_t(labelled.node(i).y);
    }
    sample.nodes = std::move(numbers);
}

template <class T>
std::vector<T> gathered(const Array<T>& values, std::span<const std::uint32_t> places) {
    std::vector<T> result(values.empty() ? 0 : places.size());
    for (std::size_t i = 0; i < result.size(); ++i) result[i] = values[places[i]];
    return result;
}

void read_mesh(const Message& message, const Points& points, ShapeSample& sample) {
    Mesh& mesh = sample.mesh;
    if (message.contains("tetrahedra")) read_solid(message, points.positions, sample);
    if (message.contains("corners")) read_faces(message, points.positions.size(), mesh);
    if (!message.contains("tetrahedra") && sample.nodes.empty()) {
        mesh.positions = points.positions;
        mesh.velocities = points.velocities;
        const ScopeCounts counts{1, mesh.face_sizes.size(), mesh.positions.size(), mesh.corners.size()};
        mesh.attributes = attributes_from(message.at("attributes"), counts, mesh.attributes);
        return;
    }
    const std::span<const std::uint32_t> all = sample.nodes, outer = all.first(mesh.positions.size());
    mesh.positions = gathered(points.positions, outer);
    mesh.inner_points = gathered(points.positions, all.subspan(outer.size()));
    mesh.velocities = gathered(points.velocities, outer);
    const auto keep_outer = [&](Attribute& each) {
        if (each.scope != Scope::point) return;
        each.indices = each.indices.empty() ? std::vector(outer.begin(), outer.end()) : gathered(each.indices, outer);
    };
    const ScopeCounts counts{1, no_elements, points.positions.size(), no_elements};
    mesh.attributes = attributes_from(message.at("attributes"), counts, mesh.attributes, keep_outer);
    if (find_attribute(mesh.attributes, buried_attribute) == nullptr) mesh.attributes.push_back(burial_of(mesh));
}

void read_curves(const Message& message, const Points& points, Curves& curves) {
    curves.positions = points.positions;
    curves.velocities = points.velocities;
    if (message.contains("counts")) {
        curves.counts = unpacked<std::int32_t>(message["counts"]);
        check_total(curves.counts, curves.positions.size(), "points", "curves");
        curves.type = message.at("type");
        curves.basis = message.at("basis");
        curves.is_periodic = message.at("is_periodic");
    }
    if (message.contains("orders")) {
        curves.orders = unpacked<std::uint8_t>(message["orders"]);
        curves.knots = unpacked<float>(message.at("knots"));
        curves.weights = unpacked<float>(message.at("weights"));
        if (curves.orders.size() != curves.counts.size()) curves.orders = {};
        if (curves.weights.size() != curves.positions.size()) curves.weights = {};
    }
    const ScopeCounts counts{1, curves.counts.size(), curves.positions.size(), curves.segment_end_count()};
    curves.attributes = attributes_from(message.at("attributes"), counts, curves.attributes);
}

Camera camera_from(const Message& lens) {
    return {.focal_length = lens.at("focalLength"),
            .aperture_width = lens.at("horizontalAperture"),
            .aperture_height = lens.at("verticalAperture"),
            .offset_x = lens.at("horizontalApertureOffset"),
            .offset_y = lens.at("verticalApertureOffset"),
            .near_clip = lens.at("clippingRange").at(0),
            .far_clip = lens.at("clippingRange").at(1),
            .f_stop = lens.at("fStop"),
            .focus_distance = lens.at("focusDistance"),
            .shutter_open = lens.at("shutter:open"),
            .shutter_close = lens.at("shutter:close")};
}

std::size_t bytes_in(const Message& value) {
    if (value.is_binary()) return value.get_binary().size();
    std::size_t bytes = sizeof(std::string);
    for (auto member = value.begin(); value.is_structured() && member != value.end(); ++member)
        bytes += bytes_in(*member);
    return bytes;
}

}  // namespace

ShapeSample sample_from(const Message& message, ObjectKind kind, const ShapeSample& first) {
    if (kind == ObjectKind::camera) return {.camera = camera_from(message), .bytes = sizeof(ShapeSample)};
    const bool is_whole = message.at("is_whole");
    ShapeSample sample = is_whole ? ShapeSample{} : first;
    Points points{finite_vectors(message.at("positions"), "position"),
                  finite_vectors(message.at("velocities"), "velocity")};
    if (!is_whole && points.positions.size() != first.point_count) {
        throw BadSample("fixed topology but another number of points");
    }
    sample.point_count = points.positions.size();
    sample.bytes = sizeof(ShapeSample) + bytes_in(message);
    if (kind == ObjectKind::mesh) read_mesh(message, points, sample);
    if (kind == ObjectKind::curves) read_curves(message, points, sample.curves);
    if (kind == ObjectKind::points) {
        points.ids = is_whole ? Array(unpacked<std::uint64_t>(message.at("ids"))) : first.points.ids;
        if (points.ids.size() != points.positions.size()) points.ids = {};
        const ScopeCounts counts{1, no_elements, points.positions.size(), no_elements};
        points.attributes = attributes_from(message.at("attributes"), counts, sample.points.attributes);
        sample.points = std::move(points);
    }
    return sample;
}

SkinnedMesh skin_from(const Message& message) {
    SkinnedMesh skin{.mesh = sample_from(message.at("mesh"), ObjectKind::mesh, {}).mesh,
                     .influence_count = message.at("influence_count")};
    const auto to_joints = unpacked<double, Affine>(message.at("to_joints"));
    for (const int joint : unpacked<std::int32_t>(message.at("joints"))) {
        skin.bindings.push_back({joint, to_joints.at(skin.bindings.size())});
        if (!is_finite(skin.bindings.back().to_joint)) throw BadSample("a bind transform that is NaN or infinite");
    }
    const std::vector<float> weights = unpacked<float>(message.at("weights"));
    for (const std::uint32_t binding : unpacked<std::uint32_t>(message.at("bindings"))) {
        skin.influences.push_back({binding, weights.at(skin.influences.size())});
    }
    return skin;
}

std::vector<Attribute> held_attributes(const Message& list, std::size_t instances) {
    return attributes_from(list, {1, no_elements, instances == 0 ? no_elements : instances, no_elements}, {});
}

std::vector<Attribute> of_instance(std::vector<Attribute> held, std::size_t instance) {
    for (Attribute& each : held) {
        if (each.scope != Scope::point) continue;
        const std::size_t first = (each.indices.empty() ? instance : each.indices[instance]) * std::size_t(each.width);
        const auto element = [&]<class T>(const Array<T>& all) -> Attribute::Values {
            return Array<T>(std::vector<T>(all.begin() + first, all.begin() + first + each.width));
        };
        each.values = std::visit(element, each.values);
        each.indices = {};
        each.scope = Scope::object;
    }
    return held;
}

}  // namespace welter::usd
