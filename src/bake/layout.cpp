#include "bake/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "bake/coding/entropy.h"
#include "bake/simplify.h"
#include "bake/unbakeable.h"
#include "core/trig.h"

namespace welter::baking {
namespace {

Vec3d value_at(const Attribute& attribute, const Layout::Origin& origin) {
    const std::int32_t element = std::array{0, origin.face, origin.point, origin.corner}[std::size_t(attribute.scope)];
    Vec3d value;
    for (int i = 0; element >= 0 && i < std::min(attribute.width, 3); ++i)
        value[i] = attribute.number(std::size_t(element), i);
    return is_finite(value) ? value : Vec3d{};
}

/// For each face, its part.
List parts_of_faces(const Mesh& mesh, const std::vector<std::string>& names) {
    std::map<std::string_view, std::uint32_t> numbers;
    for (const std::string& name : names) numbers.emplace(name, std::uint32_t(numbers.size()));
    List parts(mesh.face_sizes.size(), numbers.contains("") ? numbers.at("") : 0);
    for (const FaceSet& set : std::views::reverse(mesh.face_sets)) {
        const auto found = numbers.find(set.name);
        if (found == numbers.end()) continue;
        for (const std::int32_t face : set.faces) parts[face] = found->second;
    }
    return parts;
}

/// Finds the vertices at each point.
class VertexFinder {
public:
    VertexFinder(const Seams& seams, std::size_t points)
        : seams_(seams), least_cosine_(trig::cos(seams.crease)), at_(points) {}

    /// Which of those at `point` suits this corner.
    std::uint32_t find(std::uint32_t point, const Layout::Origin& origin) {
        // The tip of a great fan may have a vertex for each face, and must not cost their square.
        constexpr std::size_t most_tries = 32;
        std::vector<Vertex>& vertices = at_[point];
        auto normal = std::uint32_t(vertices.size());
        for (std::size_t i = vertices.size() - std::min(vertices.size(), most_tries); i < vertices.size(); ++i) {
            const Vertex& vertex = vertices[i];
            if (!share_normal(vertices[vertex.normal].origin, origin)) continue;
            if (seams_.uvs == nullptr || value_at(*seams_.uvs, vertex.origin) == value_at(*seams_.uvs, origin))
                return std::uint32_t(i);
            normal = std::min(normal, vertex.normal);
        }
        vertices.push_back({origin, normal});
        return std::uint32_t(vertices.size() - 1);
    }

    /// Adds the copies to a layout, and returns the number of each point's first, less one.
    List add_to(Layout& layout) const {
        List bases(at_.size());
        for (std::uint32_t point = 0; point < at_.size(); ++point) {
            bases[point] = std::uint32_t(layout.vertices.size() - 1);
            if (at_[point].empty()) continue;
            layout.vertices[point] = at_[point][0].origin;
            for (const Vertex& vertex : at_[point] | std::views::drop(1)) {
                layout.vertices.push_back(vertex.origin);
                layout.copies.push_back({point, vertex.normal == 0 ? point : bases[point] + vertex.normal});
            }
        }
        return bases;
    }

private:
    struct Vertex {
        Layout::Origin origin;
        /// The first at its point with the same normal.
        std::uint32_t normal;
    };

    [[nodiscard]] bool share_normal(const Layout::Origin& a, const Layout::Origin& b) const {
        return std::ranges::all_of(seams_.normals, [&](const Attribute& normals) {
            if (normals.scope == Scope::point) return true;
            const Vec3d first = value_at(normals, a), second = value_at(normals, b);
            return first == second || dot(first, second) >= least_cosine_ * length(first) * length(second);
        });
    }

    const Seams& seams_;
    double least_cosine_;
    std::vector<std::vector<Vertex>> at_;
};

Layout layout_of(const Mesh& mesh, const Seams& seams, const std::vector<LooseTriangle>& triangles, bool keeps_unused) {
    std::vector<Triple> triples;
    triples.reserve(triangles.size());
    for (const auto& [a, b, c] : triangles | std::views::transform(&LooseTriangle::origins)) {
        triples.push_back({std::uint32_t(a.point), std::uint32_t(b.point), std::uint32_t(c.point)});
    }
    Layout layout{connect(triples, mesh.positions.size(), keeps_unused)};
    layout.part_count = std::max<std::size_t>(seams.parts.size(), 1);
    List numbers(mesh.positions.size());
    for (const std::uint32_t point : layout.connectivity.points) {
        numbers[point] = std::uint32_t(layout.vertices.size());
        layout.vertices.push_back({std::int32_t(point)});
    }
    VertexFinder finder(seams, layout.point_count());
    List choices;
    for (const std::uint32_t corner : layout.connectivity.corners) {
        const LooseTriangle& triangle = triangles[corner / 3];
        if (layout.corners.size() % 3 == 0) layout.parts.push_back(triangle.part);
        layout.corners.push_back(numbers[triangle.origins[corner % 3].point]);
        choices.push_back(finder.find(layout.corners.back(), triangle.origins[corner % 3]));
    }
    const List bases = finder.add_to(layout);
    for (std::size_t i = 0; i < choices.size(); ++i) {
        if (choices[i] > 0) layout.corners[i] = bases[layout.corners[i]] + choices[i];
    }
    return layout;
}

void refuse_too_many(std::size_t count, std::size_t most, const char* what) {
    if (count <= most) return;
    throw Unbakeable(fmt::format("has {} {}, and a cache holds up to {} in one object; split it", count, what, most));
}

void write_copies(Writer& out, const Layout& layout) {
    const auto points = std::uint32_t(layout.point_count());
    List counts(points), shares, ranks, choices;
    for (const wlt::Copy& copy : layout.copies) {
        ranks.push_back(++counts[copy.point]);
        shares.push_back(copy.normal == copy.point ? ranks.back()
                                                   : points + std::uint32_t(shares.size()) - copy.normal);
    }
    for (const std::uint32_t vertex : layout.corners) {
        if (vertex >= points || counts[vertex] > 0) choices.push_back(vertex < points ? 0 : ranks[vertex - points]);
    }
    for (const List* list : {&counts, &shares, &choices}) write_list(out, *list);
}

const Attribute* numeric(const Attribute* attribute, int least_width) {
    return attribute != nullptr && !attribute->is_text() && attribute->width >= least_width ? attribute : nullptr;
}

}  // namespace

Vec3d Layout::value(const Attribute& attribute, std::size_t vertex) const {
    return value_at(attribute, vertices[vertex]);
}

std::vector<wlt::Float4> Layout::derived_normals(std::vector<wlt::Float4> positions) const {
    // The player's struct is for writing as well as for reading.
    const wlt::Topology topology{std::uint32_t(point_count()), std::uint32_t(vertices.size()),
                                 std::uint32_t(parts.size()), const_cast<std::uint32_t*>(corners.data()),
                                 const_cast<wlt::Copy*>(copies.data())};
    positions.resize(vertices.size());
    topology.fill_copies(positions.data());
    std::vector<wlt::Float4> normals(vertices.size());
    wlt::derive_normals(topology, positions.data(), nullptr, normals.data());
    return normals;
}

void Layout::write(ChunkWriter& out) const {
    const wlt::Counts& counts = connectivity.counts;
    for (const std::uint32_t count : {counts.points, counts.triangles, counts.fillers, counts.steps}) out.number(count);
    out.number(copies.size());
    out.add(connectivity.bytes);
    if (!copies.empty()) write_copies(out, *this);
    if (part_count > 1) {
        List changes(parts.size());
        for (std::size_t i = 0; i < parts.size(); ++i)
            changes[i] = parts[i] == (i > 0 ? parts[i - 1] : 0) ? 0 : parts[i] + 1;
        write_list(out, changes);
    }
    out.count_as(Stream::connectivity);
}

void Layout::note_sizes(BakedObject& object) const {
    for (const auto size :
         {&wlt::Counts::points, &wlt::Counts::triangles, &wlt::Counts::fillers, &wlt::Counts::steps}) {
        object.most.*size = std::max(object.most.*size, connectivity.counts.*size);
    }
    object.most_copies = std::max(object.most_copies, std::uint32_t(copies.size()));
    refuse_too_many(std::size_t(object.most.points) + object.most_copies, wlt::most_elements, "vertices");
}

Layout lay_out(const Mesh& mesh, const Seams& seams, double allowance) {
    refuse_too_many(mesh.positions.size(), wlt::most_elements, "points");
    const List parts = parts_of_faces(mesh, seams.parts);
    std::vector<LooseTriangle> triangles;
    for (const auto& [corners, face] : triangulate(mesh)) {
        const auto origin = [&](std::int32_t corner) { return Layout::Origin{mesh.corners[corner], corner, face}; };
        triangles.push_back({{origin(corners[0]), origin(corners[1]), origin(corners[2])}, parts[face]});
    }
    refuse_too_many(triangles.size(), 2 * std::size_t(wlt::most_elements), "triangles");
    Layout whole = layout_of(mesh, seams, triangles, true);
    return allowance > 0 ? layout_of(mesh, seams, simplified(whole, mesh.positions, allowance), false) : whole;
}

const Attribute* normals_of(const Mesh& mesh) { return numeric(find_attribute(mesh.attributes, "N"), 3); }

const Attribute* uvs_of(const Mesh& mesh) {
    if (const Attribute* main = numeric(find_attribute(mesh.attributes, "uv"), 2)) return main;
    const auto other = std::ranges::find(mesh.attributes, Meaning::uv, &Attribute::meaning);
    return other != mesh.attributes.end() ? numeric(&*other, 2) : nullptr;
}

Array<Vec3f> velocities_of(const Mesh& mesh) {
    for (const char* name : {"v", "velocity"}) {
        const Attribute* const attribute = numeric(find_attribute(mesh.attributes, name), 3);
        if (!mesh.velocities.empty() || attribute == nullptr || attribute->scope != Scope::point) continue;
        std::vector<Vec3f> velocities(mesh.positions.size());
        for (std::size_t i = 0; i < velocities.size(); ++i)
            velocities[i] = Vec3f(value_at(*attribute, {std::int32_t(i)}));
        return velocities;
    }
    return mesh.velocities;
}

TriangleMesh triangle_mesh(const Mesh& mesh) {
    std::vector<Triple> triangles;
    for (const FaceTriangle& triangle : triangulate(mesh)) {
        const auto point = [&](std::size_t i) { return std::uint32_t(mesh.corners[triangle.corners[i]]); };
        triangles.push_back({point(0), point(1), point(2)});
    }
    return {mesh.positions, std::move(triangles)};
}

}  // namespace welter::baking
