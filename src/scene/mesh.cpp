#include "scene/mesh.h"

#include <numeric>

namespace welter {
namespace {

/// Larger faces are cut as fans, because cutting ears takes time that grows with the cube of the corners.
constexpr int most_corners_to_search = 512;

void triangulate_face(const Mesh& mesh, std::int32_t face, std::int32_t first, std::vector<FaceTriangle>& out) {
    std::vector<std::int32_t> ring(std::size_t(mesh.face_sizes[face]));
    std::iota(ring.begin(), ring.end(), first);
    const auto at = [&](std::int32_t corner) { return Vec3d(mesh.positions[mesh.corners[corner]]); };
    Vec3d normal;
    for (std::size_t i = 2; i < ring.size(); ++i) normal += cross(at(ring[i - 1]) - at(first), at(ring[i]) - at(first));
    const auto turn = [&](std::int32_t a, std::int32_t b, std::int32_t c) {
        return dot(cross(at(b) - at(a), at(c) - at(a)), normal);
    };
    const auto is_ear = [&](std::size_t tip) {
        const std::int32_t a = ring[tip - 1], b = ring[tip % ring.size()], c = ring[(tip + 1) % ring.size()];
        return turn(a, b, c) >= 0 && std::ranges::none_of(ring, [&](std::int32_t p) {
                   const bool own = at(p) == at(a) || at(p) == at(b) || at(p) == at(c);
                   return !own && turn(a, b, p) > 0 && turn(b, c, p) > 0 && turn(c, a, p) >= 0;
               });
    };
    while (ring.size() > 3 && ring.size() <= most_corners_to_search) {
        std::size_t tip = 1;
        while (tip <= ring.size() && !is_ear(tip)) ++tip;
        if (tip > ring.size()) break;
        out.push_back({{ring[tip - 1], ring[tip % ring.size()], ring[(tip + 1) % ring.size()]}, face});
        ring.erase(ring.begin() + std::ptrdiff_t(tip % ring.size()));
    }
    for (std::size_t i = 2; i < ring.size(); ++i) out.push_back({{ring[0], ring[i - 1], ring[i]}, face});
}

Array<Vec3f> blended(const Array<Vec3f>& a, const Array<Vec3f>& b, float t) {
    if (a.size() != b.size() || a.data() == b.data()) return a;
    std::vector<Vec3f> result(a.size());
    for (std::size_t i = 0; i < a.size(); ++i) result[i] = lerp(a[i], b[i], t);
    return result;
}

}  // namespace

std::size_t Attribute::element_count() const {
    if (!indices.empty()) return indices.size();
    return std::visit([](const auto& all) { return all.size(); }, values) / std::size_t(width);
}

double Attribute::number(std::size_t element, int component) const {
    const std::size_t index = (indices.empty() ? element : indices[element]) * width + component;
    return std::visit(
        [&]<class T>(const Array<T>& all) {
            if constexpr (std::is_arithmetic_v<T>) {
                return double(all[index]);
            } else {
                return 0.0;
            }
        },
        values);
}

const std::string& Attribute::text(std::size_t element) const {
    return std::get<Array<std::string>>(values)[(indices.empty() ? element : indices[element]) * width];
}

const Attribute* find_attribute(const std::vector<Attribute>& attributes, std::string_view name) {
    const auto found = std::ranges::find(attributes, name, &Attribute::name);
    return found == attributes.end() ? nullptr : &*found;
}

std::vector<FaceTriangle> triangulate(const Mesh& mesh) {
    std::vector<FaceTriangle> triangles;
    triangles.reserve(mesh.face_sizes.size());
    std::int32_t first = 0;
    for (std::int32_t face = 0; face < std::int32_t(mesh.face_sizes.size()); ++face) {
        if (mesh.face_sizes[face] == 3) triangles.push_back({{first, first + 1, first + 2}, face});
        if (mesh.face_sizes[face] > 3) triangulate_face(mesh, face, first, triangles);
        first += mesh.face_sizes[face];
    }
    return triangles;
}

void reverse_faces(Mesh& mesh) {
    const auto reversed = [&](auto corners) {
        if (corners.empty()) {
            corners.resize(mesh.corners.size());
            std::iota(corners.begin(), corners.end(), 0);
        }
        auto first = corners.begin();
        for (const std::int32_t size : mesh.face_sizes) {
            std::reverse(first, first + size);
            first += size;
        }
        return corners;
    };
    mesh.corners = reversed(mesh.corners.copy());
    for (Attribute& attribute : mesh.attributes) {
        if (attribute.scope == Scope::corner) attribute.indices = reversed(attribute.indices.copy());
    }
}

Mesh interpolate(const Mesh& a, const Mesh& b, double t) {
    Mesh result = a;
    if (t > 0 && a.positions.size() == b.positions.size()) {
        result.positions = blended(a.positions, b.positions, float(t));
        result.velocities = blended(a.velocities, b.velocities, float(t));
        result.inner_points = blended(a.inner_points, b.inner_points, float(t));
    }
    return result;
}

Boundsd bounds_of(const Array<Vec3f>& positions) {
    Boundsf bounds;
    for (const Vec3f& position : positions) bounds.add(position);
    return bounds.as<double>();
}

}  // namespace welter
