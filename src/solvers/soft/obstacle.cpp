#include "solvers/soft/obstacle.h"

#include "core/hash.h"
#include "geometry/facets.h"
#include "solvers/soft/hull.h"

namespace welter::soft {
namespace {

enum class Bounding { nothing, roughly, exactly };

/// Whether a surface holds a solid, perhaps with small holes or a few flipped faces. One that is wound inward may be a
/// room or a slip, and having two sides suits both.
Bounding bounding_of(const Facets& facets) {
    double area = 0, volume = 0;
    for (std::size_t i = 0; i < facets.triangles.size(); ++i) {
        const auto corner = [&](int k) { return Vec3d(facets.corners(i)[k] - facets.points[0]); };
        area += length(cross(corner(1) - corner(0), corner(2) - corner(0))) / 2;
        volume += dot(corner(0), cross(corner(1), corner(2))) / 6;
    }
    const double rim = rim_length(facets);
    // One round hole with such a rim would be a tenth of the area.
    return volume <= 0 || rim * rim > 1.2 * area ? Bounding::nothing : rim > 0 ? Bounding::roughly : Bounding::exactly;
}

}  // namespace

std::uint64_t ObstacleSource::key() const { return hash_of(name).low; }

Obstacle::Obstacle(ObstacleSource source, double first_time) : source_(std::move(source)) {
    surface_.key = source_.key();
    surface_.friction = source_.friction;
    surface_.floor = source_.floor;
    surface_.is_solid = true;
    if (!source_.floor) take_faces(first_time);
}

void Obstacle::take_faces(double time) {
    const Shape& shape = source_.shape;
    const Mesh mesh = shape.scene->mesh(shape.id, time);
    faces_taken_from_ = mesh.positions;
    triangles_ = triangles_of(mesh);
    const Attribute* const buried = find_attribute(mesh.attributes, buried_attribute);
    may_be_buried_ = buried != nullptr && buried->scope == Scope::face && triangles_.size() == mesh.face_sizes.size();
    const Bounding bounding = may_be_buried_ ? Bounding::exactly : bounding_of(facets_of(mesh));
    surface_.is_solid = bounding != Bounding::nothing;
    if (bounding == Bounding::roughly)
        triangles_ = outward(Vectors(mesh.positions.begin(), mesh.positions.end()), triangles_);
    if (determinant(shape.scene->world(shape.id, time).linear) >= 0) return;
    for (Triple& triangle : triangles_) std::swap(triangle[1], triangle[2]);
}

void Obstacle::set_step(double start, double end) {
    if (source_.floor) return;
    const Shape& shape = source_.shape;
    const bool is_shown = shape.scene->visible(shape.id, end);
    if (shape.is_still() && end_time_ && is_shown != surface_.triangles.empty()) return;
    if (keeps_triangles()) {
        surface_.start = end_time_ == start ? std::move(surface_.end) : shape.points(start);
        surface_.end = shape.points(end);
    } else {
        if (shape.scene->positions(shape.id, end) != faces_taken_from_) take_faces(end);
        surface_.start = surface_.end = shape.points(end);
        const Affine back = shape.scene->world(shape.id, start);
        for (std::size_t i = 0; i < faces_taken_from_.size(); ++i)
            surface_.start[i] = back * Vec3d(faces_taken_from_[i]);
    }
    end_time_ = end;
    surface_.triangles = is_shown ? triangles_ : std::vector<Triple>();
    if (may_be_buried_) bury(end);
    surface_.fit();
}

void Obstacle::bury(double time) {
    const Mesh mesh = source_.shape.scene->mesh(source_.shape.id, time);
    const Attribute* const buried = find_attribute(mesh.attributes, buried_attribute);
    for (std::size_t i = 0; i < surface_.triangles.size() && buried != nullptr; ++i) {
        if (buried->number(i) > 0.5) surface_.triangles[i].fill(surface_.triangles[i][0]);
    }
}

}  // namespace welter::soft
