#include "formats/writers/gltf_mesh.h"

#include <fmt/format.h>

#include "formats/writers/sampling.h"

namespace welter::writers {
namespace {

using Use = GltfDocument::Use;
constexpr int point_mode = 0, line_mode = 1, triangle_mode = 4;

const Attribute* numbers_called(const std::vector<Attribute>& attributes, std::string_view name, int width) {
    const Attribute* found = find_attribute(attributes, name);
    return found != nullptr && found->width >= width && !found->is_text() && found->element_count() > 0 ? found
                                                                                                        : nullptr;
}

/// Zeros in place of what is missing or no number.
Vec3f value_at(const Attribute* attribute, const std::array<std::int32_t, 4>& corner) {
    Vec3f value;
    for (int i = 0; attribute != nullptr && i < std::min(attribute->width, 3); ++i)
        value[i] = float(attribute->number(corner[std::size_t(attribute->scope)], i));
    return is_finite(value) ? value : Vec3f{};
}

void append_vector(std::vector<float>& values, const Vec3f& v) { values.insert(values.end(), {v.x, v.y, v.z}); }

/// The joints of a point and their weights: each joint once, and the heaviest first.
std::vector<std::pair<float, int>> weights_of(const SkinnedMesh& skin, std::size_t point) {
    std::map<int, double> by_joint;
    double sum = 0;
    for (const auto& [binding, weight] :
         std::span(skin.influences).subspan(point * skin.influence_count, skin.influence_count)) {
        if (weight <= 0) continue;
        by_joint[skin.bindings[binding].joint] += weight;
        sum += weight;
    }
    std::vector<std::pair<float, int>> weights;
    weights.reserve(by_joint.size());
    for (const auto& [joint, weight] : by_joint) weights.emplace_back(float(weight / sum), joint);
    if (weights.empty()) weights.emplace_back(1, skin.bindings.front().joint);
    std::ranges::sort(weights, std::greater{});
    return weights;
}

}  // namespace

GltfMesh::GltfMesh(GltfDocument& document, const Scene& scene, ObjectId id, double time) : document_(document) {
    const Object& object = scene.objects()[id];
    Corners corners;
    if (object.kind == ObjectKind::mesh) {
        const Mesh mesh = scene.mesh(id, time);
        positions_ = mesh.positions;
        if (object.change == Change::none) normal_space_ = Mat3d{};
        add_faces(mesh, object.name);
    } else if (object.kind == ObjectKind::points) {
        const Points points = scene.points(id, time);
        positions_ = points.positions;
        for (std::int32_t i = 0; i < std::ssize(positions_); ++i) corners.push_back({0, 0, i, i});
        add_primitive(corners, point_mode, points.attributes, object.name, false);
    } else {
        const Curves lines = polylines(scene.curves(id, time), curve_steps);
        positions_ = lines.positions;
        std::int32_t first = 0;
        for (std::int32_t curve = 0; curve < std::ssize(lines.counts); first += lines.counts[curve++]) {
            const std::int32_t count = lines.counts[curve];
            for (std::int32_t i = 0; i < (lines.is_periodic && count > 2 ? count : count - 1); ++i) {
                for (const std::int32_t point : {first + i, first + (i + 1) % count})
                    corners.push_back({0, curve, point, point});
            }
        }
        add_primitive(corners, line_mode, lines.attributes, object.name, false);
    }
}

GltfMesh::GltfMesh(GltfDocument& document, const SkinnedMesh& skin, const Affine& space)
    : document_(document), normal_space_(transposed(inverse(space.linear))) {
    std::vector<Vec3f> positions = skin.mesh.positions.copy();
    for (Vec3f& position : positions) position = Vec3f(space * Vec3d(position));
    positions_ = std::move(positions);
    add_faces(skin.mesh, skin.name);
    for (Primitive& primitive : primitives_) add_influences(skin, primitive);
}

void GltfMesh::add_faces(const Mesh& mesh, const std::string& name) {
    // A face that is in several sets goes with the last. After the sets come the faces that are in none.
    const std::size_t loose = mesh.face_sets.size();
    std::vector<std::size_t> sets(mesh.face_sizes.size(), loose);
    for (std::size_t set = 0; set < loose; ++set) {
        for (const std::int32_t face : mesh.face_sets[set].faces) sets[face] = set;
    }
    std::vector<Corners> groups(loose + 1);
    for (const auto& [corners, face] : triangulate(mesh)) {
        const std::array points{mesh.corners[corners[0]], mesh.corners[corners[1]], mesh.corners[corners[2]]};
        if (points[0] == points[1] || points[1] == points[2] || points[2] == points[0]) continue;
        for (int i = 0; i < 3; ++i) groups[sets[face]].push_back({0, face, points[i], corners[i]});
    }
    for (std::size_t set = 0; set <= loose; ++set)
        add_primitive(groups[set], triangle_mode, mesh.attributes, set < loose ? mesh.face_sets[set].name : name,
                      set < loose);
}

void GltfMesh::add_primitive(const Corners& corners, int mode, const std::vector<Attribute>& attributes,
                             const std::string& material, bool is_face_set) {
    if (corners.empty()) return;
    const Attribute *uv = numbers_called(attributes, "uv", 2), *color = numbers_called(attributes, "Cd", 3);
    const Attribute* normal = normal_space_ ? numbers_called(attributes, "N", 3) : nullptr;
    const auto color_at = [&](const auto& corner) { return min(max(value_at(color, corner), {}), {1, 1, 1}); };
    Primitive& primitive = primitives_.emplace_back();
    std::map<std::pair<std::int32_t, std::array<float, 8>>, std::uint32_t> vertices;
    std::vector<float> positions, uvs, colors, normals;
    std::vector<std::uint32_t> indices;
    bool is_plain = true;
    for (const auto& corner : corners) {
        const std::int32_t point = corner[std::size_t(Scope::point)];
        const Vec3f t = value_at(uv, corner), c = color_at(corner), n = value_at(normal, corner);
        const auto [entry, is_new] =
            vertices.try_emplace({point, {t.x, t.y, c.x, c.y, c.z, n.x, n.y, n.z}}, std::uint32_t(vertices.size()));
        indices.push_back(entry->second);
        if (!is_new) continue;
        primitive.points.push_back(point);
        append_vector(positions, positions_[point]);
        uvs.insert(uvs.end(), {t.x, 1 - t.y});
        append_vector(colors, c);
        if (normal != nullptr) append_vector(normals, Vec3f(normalized(*normal_space_ * Vec3d(n))));
        is_plain = is_plain && c == color_at(corners.front());
    }
    Json lists{{"POSITION", document_.add_accessor(positions, 3, Use::positions)}};
    if (uv != nullptr) lists["TEXCOORD_0"] = document_.add_accessor(uvs, 2, Use::vertices);
    if (normal != nullptr) lists["NORMAL"] = document_.add_accessor(normals, 3, Use::vertices);
    if (!is_plain) lists["COLOR_0"] = document_.add_accessor(colors, 3, Use::vertices);
    primitive.json = {
        {"mode", mode}, {"attributes", lists}, {"indices", document_.add_accessor(indices, 1, Use::indices)}};
    if (!is_face_set && (color == nullptr || !is_plain)) return;
    const Vec3f base = color == nullptr ? Vec3f{0.8F, 0.8F, 0.8F}
                       : is_plain       ? color_at(corners.front())
                                        : Vec3f{1, 1, 1};
    const Json surface{{"baseColorFactor", {base.x, base.y, base.z, 1.0F}}, {"metallicFactor", 0}};
    primitive.json["material"] =
        document_.add("materials", {{"name", material}, {"doubleSided", true}, {"pbrMetallicRoughness", surface}});
}

void GltfMesh::add_influences(const SkinnedMesh& skin, Primitive& primitive) {
    const std::size_t size = 4 * primitive.points.size();
    std::vector<std::vector<std::uint16_t>> joints;
    std::vector<std::vector<float>> weights;
    for (std::size_t vertex = 0; vertex < primitive.points.size(); ++vertex) {
        const std::vector<std::pair<float, int>> own = weights_of(skin, primitive.points[vertex]);
        for (std::size_t i = 0; i < own.size(); ++i) {
            if (i / 4 == joints.size()) {
                joints.emplace_back(size);
                weights.emplace_back(size);
            }
            weights[i / 4][4 * vertex + i % 4] = own[i].first;
            joints[i / 4][4 * vertex + i % 4] = std::uint16_t(own[i].second);
        }
    }
    for (std::size_t set = 0; set < joints.size(); ++set) {
        primitive.json["attributes"][fmt::format("JOINTS_{}", set)] =
            document_.add_accessor(joints[set], 4, Use::vertices);
        primitive.json["attributes"][fmt::format("WEIGHTS_{}", set)] =
            document_.add_accessor(weights[set], 4, Use::vertices);
    }
}

std::size_t GltfMesh::vertex_count() const {
    std::size_t count = 0;
    for (const Primitive& primitive : primitives_) count += primitive.points.size();
    return count;
}

int GltfMesh::add_target(const Scene& scene, ObjectId id, double time) {
    const Array<Vec3f> moved = scene.objects()[id].kind == ObjectKind::curves
                                   ? polylines(scene.curves(id, time), curve_steps).positions
                                   : scene.positions(id, time);
    if (moved.size() != positions_.size() || moved == positions_) return -1;
    const auto [entry, is_new] = targets_.try_emplace(hash_of(std::as_bytes(std::span(moved))), target_count());
    if (!is_new) return entry->second;
    for (auto& [json, points] : primitives_) {
        std::vector<float> moves;
        for (const std::int32_t point : points) append_vector(moves, moved[point] - positions_[point]);
        json["targets"].push_back({{"POSITION", document_.add_accessor(moves, 3, Use::positions)}});
    }
    return entry->second;
}

int GltfMesh::finish(const std::string& name) {
    Json mesh{{"name", name}};
    for (const Primitive& primitive : primitives_) mesh["primitives"].push_back(primitive.json);
    return document_.add("meshes", mesh);
}

}  // namespace welter::writers
