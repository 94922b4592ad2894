#include "bake/surface_distance.h"

#include "bake/motion/surface_finder.h"

namespace welter::baking {
namespace {

Errors distances_to(const TriangleMesh& mesh, const Array<Vec3f>& points) {
    const SurfaceFinder finder(mesh);
    Errors errors;
    for (const Vec3f& point : points) {
        if (const auto foot = finder.nearest(point)) errors.add(length(Vec3d(foot->offset)));
    }
    return errors;
}

}  // namespace

Errors surface_distance(const TriangleMesh& a, const TriangleMesh& b) {
    if (a.triangles.empty() || b.triangles.empty()) return {};
    Errors errors = distances_to(b, a.positions);
    return errors += distances_to(a, b.positions);
}

}  // namespace welter::baking
