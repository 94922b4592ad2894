#include "playblast/piece.h"

#include "playblast/tubes.h"

namespace welter {
namespace {

/// The cosine of 40 degrees. Faces that meet at a sharper angle keep a hard edge.
constexpr float crease_cosine = 0.766F;
/// A point with more triangles than this is the hub of a fan, and is shaded flat.
constexpr std::size_t most_neighbours = 64;

/// Carries normals through a linear map, up to their length and sign.
Mat3d cofactors(const Mat3d& m) { return {cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y)}; }

double point_number(const Attribute& attribute, std::size_t point) {
    return attribute.number(point < attribute.element_count() ? point : 0);
}

}  // namespace

void Piece::sample(const Scene& scene, double time, const Vec3d& origin, TopologyCache& topologies) {
    const ObjectId id = drawable_.id;
    if (!scene.visible(id, time)) {
        mesh_ = {};
    } else if (scene.objects()[id].kind == ObjectKind::mesh) {
        mesh_ = scene.mesh(id, time);
        mesh_.velocities = {};
    } else if (scene.objects()[id].kind == ObjectKind::curves) {
        mesh_ = tubes_around(scene.curves(id, time));
    } else {
        Points points = scene.points(id, time);
        mesh_ = {.positions = points.positions, .attributes = std::move(points.attributes)};
    }
    to_stage_ = Affine::translation(-origin) * scene.world(id, time);
    colors_ = find_numbers(mesh_.attributes, "Cd");
    const Attribute* gloss = find_numbers(mesh_.attributes, "gloss");
    gloss_ = gloss != nullptr ? color_at(*gloss, 0).x : 0;
    normals_ = find_numbers(mesh_.attributes, "N");
    if (normals_ != nullptr && normals_->width != 3) normals_ = nullptr;
    if (has_faces() && !(topology_ && topology_->fits(mesh_))) topology_ = topologies.of(mesh_);
    measure_bareness();
}

void Piece::measure_bareness() {
    bare_span_ = 0;
    const bool painted = colors_ != nullptr && colors_->scope != Scope::object;
    if (drawable_.actor || painted || gloss_ > 0 || triangle_count() == 0) return;
    const Boundsd box = bounds_of(mesh_.positions);
    const Vec3d size = box.size();
    const double span = length(transformed(to_stage_, box).size());
    is_flat_in_z_ = size.z < 1e-3 * size.y;
    const bool flat = is_flat_in_z_ || size.y < 1e-3 * length(size);
    bare_span_ = flat ? span : span / std::sqrt(double(triangle_count()));
}

void Piece::write_triangles(Vec3f* vertices, std::uint32_t first_vertex,
                            std::array<std::uint32_t, 3>* triangles) const {
    if (!has_faces()) return;
    for (const Vec3f& position : mesh_.positions) *vertices++ = Vec3f(to_stage_ * Vec3d(position));
    const std::int32_t* points = mesh_.corners.data();
    for (const auto& [corners, face] : topology_->triangles()) {
        *triangles++ = {first_vertex + points[corners[0]], first_vertex + points[corners[1]],
                        first_vertex + points[corners[2]]};
    }
}

void Piece::write_spheres(std::array<float, 4>* spheres, double width) const {
    if (sphere_count() == 0) return;
    const Attribute* widths = find_numbers(mesh_.attributes, "widths");
    const double scale = std::cbrt(std::abs(determinant(to_stage_.linear)));
    for (std::size_t i = 0; i < sphere_count(); ++i) {
        const Vec3f center(to_stage_ * Vec3d(mesh_.positions[i]));
        const double diameter = widths != nullptr ? point_number(*widths, i) * scale : width;
        spheres[i] = {center.x, center.y, center.z, float(diameter / 2)};
    }
}

std::size_t Piece::element_of(const Attribute& attribute, const FaceTriangle& triangle, int corner) const {
    std::size_t element = 0;
    if (attribute.scope == Scope::face) element = triangle.face;
    if (attribute.scope == Scope::corner) element = triangle.corners[corner];
    if (attribute.scope == Scope::point) element = mesh_.corners[triangle.corners[corner]];
    return element < attribute.element_count() ? element : 0;
}

Vec3f Piece::area_normal(const FaceTriangle& triangle) const {
    const auto at = [&](int corner) { return mesh_.positions[mesh_.corners[triangle.corners[corner]]]; };
    return cross(at(1) - at(0), at(2) - at(0));
}

Vec3f Piece::smooth_normal(const FaceTriangle& triangle, int corner) const {
    if (normals_ != nullptr) {
        const std::size_t i = element_of(*normals_, triangle, corner);
        return Vec3f(Vec3d{normals_->number(i, 0), normals_->number(i, 1), normals_->number(i, 2)});
    }
    const Vec3f own = normalized(area_normal(triangle));
    const std::span<const std::uint32_t> neighbours = topology_->around(mesh_.corners[triangle.corners[corner]]);
    if (neighbours.size() > most_neighbours) return own;
    Vec3f sum;
    for (const std::uint32_t neighbour : neighbours) {
        const Vec3f other = area_normal(topology_->triangles()[neighbour]);
        const float along = dot(own, other);
        // What is wet has no hard edges.
        if (gloss_ > 0 || (along > 0 && squared(along) > squared(crease_cosine) * length_squared(other))) sum += other;
    }
    return sum;
}

Facet Piece::facet(std::size_t index) const {
    const FaceTriangle& triangle = topology_->triangles()[index];
    Facet facet;
    for (int i = 0; i < 3; ++i) {
        facet.points[i] = to_stage_ * Vec3d(mesh_.positions[mesh_.corners[triangle.corners[i]]]);
        facet.colors[i] = colors_ != nullptr ? color_at(*colors_, element_of(*colors_, triangle, i)) : drawable_.color;
    }
    facet.normal = normalized(cross(facet.points[1] - facet.points[0], facet.points[2] - facet.points[0]));
    const Mat3d turn = cofactors(to_stage_.linear);
    for (int i = 0; i < 3; ++i) {
        const Vec3d normal = normalized(turn * Vec3d(smooth_normal(triangle, i)), facet.normal);
        facet.normals[i] = Vec3f(dot(normal, facet.normal) < 0 ? -normal : normal);
    }
    return facet;
}

Color Piece::sphere_color(std::size_t sphere) const {
    if (colors_ == nullptr) return drawable_.color;
    return color_at(*colors_, sphere < colors_->element_count() ? sphere : 0);
}

Affine Piece::to_grid() const {
    const Mat3d& m = to_stage_.linear;
    const Vec3d across = normalized(m.x), along = normalized(is_flat_in_z_ ? m.y : m.z);
    const Mat3d axes = transposed(Mat3d{across, cross(along, across), along});
    return {axes, axes * -to_stage_.position};
}

}  // namespace welter
