#include "solvers/soft/obstacle.h"

#include "core/hash.h"
#include "geometry/facets.h"

namespace welter::soft {

Obstacle::Obstacle(ObstacleSource source, double first_time) : source_(std::move(source)) {
    surface_.key = hash_of(source_.name).low;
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
    double volume = 0;
    for (const Triple& t : triangles_) {
        const auto corner = [&](int i) { return Vec3d(mesh.positions[t[i]] - mesh.positions[0]); };
        volume += dot(corner(0), cross(corner(1), corner(2)));
    }
    // One that is wound inward may be a room or a slip, and having two sides suits both.
    surface_.is_solid = volume > 0 && is_closed(facets_of(mesh));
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
    surface_.fit();
}

}  // namespace welter::soft
