#include "view/triangles.h"

#include <numeric>

#include "playblast/cast.h"

namespace welter::view {
namespace {

/// The least cosine between a face's normal and that of a smooth point of it.
constexpr float crease_cosine = 0.7F;

Vec3f unit_or_zero(const Vec3f& v) { return length(v) > 0 ? v / length(v) : Vec3f{}; }

std::vector<Vec3f> point_normals(std::span<const Vec3f> positions, std::span<const std::uint32_t> indices,
                                 bool has_creases) {
    std::vector<Vec3f> normals(positions.size()), faces(indices.size() / 3);
    for (std::size_t face = 0; face < faces.size(); ++face) {
        const auto corner = [&](int i) { return positions[indices[3 * face + i]]; };
        faces[face] = cross(corner(1) - corner(0), corner(2) - corner(0));
        for (int i = 0; i < 3; ++i) normals[indices[3 * face + i]] += faces[face];
    }
    for (Vec3f& normal : normals) normal = unit_or_zero(normal);
    for (std::size_t i = 0; has_creases && i < indices.size(); ++i) {
        if (dot(normals[indices[i]], faces[i / 3]) < crease_cosine * length(faces[i / 3])) normals[indices[i]] = {};
    }
    return normals;
}

/// Gives each corner a vertex of its own colour.
void split_by_color(Triangles& out, std::span<const FaceTriangle> faces, const Attribute& colors) {
    // The next vertex of the same point; 0 for none.
    std::vector<std::uint32_t> next(out.points.size());
    std::ranges::fill(out.colors, Rgba{});
    for (std::size_t i = 0; i < out.indices.size(); ++i) {
        const FaceTriangle& face = faces[i / 3];
        const Rgba color = rgba_at(colors, colors.scope == Scope::face ? face.face : face.corners[i % 3]);
        std::uint32_t& vertex = out.indices[i];
        const std::uint32_t point = vertex;
        if (out.colors[vertex] == Rgba{}) out.colors[vertex] = color;
        while (out.colors[vertex] != color && next[vertex] != 0) vertex = next[vertex];
        if (out.colors[vertex] == color) continue;
        next[vertex] = std::uint32_t(next.size());
        vertex = next[vertex];
        next.push_back(0);
        out.points.push_back(point);
        out.normals.push_back(out.normals[point]);
        out.colors.push_back(color);
    }
}

}  // namespace

Rgba rgba_at(const Attribute& colors, std::size_t element) {
    const Color color = color_at(colors, element < colors.element_count() ? element : 0);
    const auto byte = [](float linear) { return std::uint8_t(std::lround(255 * std::sqrt(linear))); };
    return {byte(color.x), byte(color.y), byte(color.z), 255};
}

Triangles triangles_of(const Mesh& mesh, std::span<const Vec3f> positions, Rgba color, bool has_creases) {
    const std::vector<FaceTriangle> faces = triangulate(mesh);
    Triangles out{std::vector<std::uint32_t>(positions.size()), {}, std::vector<Rgba>(positions.size(), color)};
    std::iota(out.points.begin(), out.points.end(), 0);
    for (const FaceTriangle& face : faces) {
        for (const std::int32_t corner : face.corners) out.indices.push_back(std::uint32_t(mesh.corners[corner]));
    }
    out.normals = point_normals(positions, out.indices, has_creases);
    const Attribute* const colors = find_numbers(mesh.attributes, "Cd");
    if (colors == nullptr) return out;
    if (colors->scope == Scope::face || colors->scope == Scope::corner) {
        split_by_color(out, faces, *colors);
    } else {
        for (std::size_t point = 0; point < positions.size(); ++point) out.colors[point] = rgba_at(*colors, point);
    }
    return out;
}

Json packed_skin(std::span<const SkinnedMesh> meshes, Packet& packet) {
    std::vector<SkinnedMesh::Binding> bindings;
    std::vector<Vec3f> positions, normals;
    std::vector<Rgba> colors;
    std::vector<float> slots, weights;
    std::vector<std::uint32_t> indices;
    for (const SkinnedMesh& skin : meshes) {
        const Triangles own = triangles_of(skin.mesh, skin.mesh.positions, {}, true);
        // A binding gets a slot when it is first used, and meshes share those that are alike.
        std::vector<int> slot_of(skin.bindings.size(), -1);
        const auto slot_for = [&](std::uint32_t binding) {
            if (slot_of[binding] >= 0) return slot_of[binding];
            const SkinnedMesh::Binding& wanted = skin.bindings[binding];
            const auto is_alike = [&](const auto& b) {
                return b.joint == wanted.joint && b.to_joint == wanted.to_joint;
            };
            slot_of[binding] = int(std::ranges::find_if(bindings, is_alike) - bindings.begin());
            if (slot_of[binding] == std::ssize(bindings)) bindings.push_back(wanted);
            return slot_of[binding];
        };
        for (const std::uint32_t index : own.indices) indices.push_back(index + std::uint32_t(positions.size()));
        normals.insert(normals.end(), own.normals.begin(), own.normals.end());
        colors.insert(colors.end(), own.colors.begin(), own.colors.end());
        const auto count = std::size_t(skin.influence_count);
        for (const std::uint32_t point : own.points) {
            positions.push_back(skin.mesh.positions[point]);
            std::array<Influence, 4> most{};
            std::ranges::partial_sort_copy(std::span(skin.influences).subspan(point * count, count), most,
                                           std::greater(), &Influence::weight, &Influence::weight);
            const float sum = most[0].weight + most[1].weight + most[2].weight + most[3].weight;
            for (const auto& [binding, weight] : most) {
                slots.push_back(weight > 0 ? float(slot_for(binding)) : 0);
                weights.push_back(weight > 0 ? weight / sum : 0);
            }
        }
    }
    std::vector<std::uint32_t> joints;
    std::vector<float> to_joints;
    for (const auto& [joint, to] : bindings) {
        joints.push_back(std::uint32_t(joint));
        for (int row = 0; row < 3; ++row) {
            for (const Vec3d& column : {to.linear.x, to.linear.y, to.linear.z, to.position})
                to_joints.push_back(float(column[row]));
        }
    }
    return {{"positions", packet.floats(positions)}, {"normals", packet.floats(normals)},
            {"colors", packet.octets(colors)},       {"slots", packet.floats(slots)},
            {"weights", packet.floats(weights)},     {"indices", packet.words(indices)},
            {"joints", packet.words(joints)},        {"toJoints", packet.floats(to_joints)}};
}

}  // namespace welter::view
