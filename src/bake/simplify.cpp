#include "bake/simplify.h"

#include <meshoptimizer.h>

namespace welter::baking {
namespace {

double area_of(const std::vector<std::uint32_t>& corners, const std::vector<Vec3f>& places) {
    double twice = 0;
    for (std::size_t i = 0; i < corners.size(); i += 3)
        twice +=
            length(cross(places[corners[i + 1]] - places[corners[i]], places[corners[i + 2]] - places[corners[i]]));
    return twice / 2;
}

}  // namespace

std::vector<LooseTriangle> simplified(const Layout& layout, const Array<Vec3f>& positions, double allowance) {
    std::vector<Vec3f> places;
    places.reserve(layout.vertices.size());
    for (const Layout::Origin& vertex : layout.vertices) places.push_back(positions[vertex.point]);
    std::vector<std::vector<std::uint32_t>> by_part(layout.part_count);
    for (std::size_t i = 0; i < layout.corners.size(); ++i) by_part[layout.parts[i / 3]].push_back(layout.corners[i]);

    // Even triangles cost fewer bits than slivers, and give better normals.
    unsigned options = meshopt_SimplifyErrorAbsolute | meshopt_SimplifyRegularize;
    if (by_part.size() > 1) options |= meshopt_SimplifyLockBorder | meshopt_SimplifySparse;
    std::vector<LooseTriangle> triangles;
    for (std::uint32_t part = 0; part < by_part.size(); ++part) {
        std::vector<std::uint32_t>& corners = by_part[part];
        if (corners.empty()) continue;
        const auto with = [&](unsigned flags) {
            std::vector<std::uint32_t> fewer(corners.size());
            fewer.resize(meshopt_simplify(fewer.data(), corners.data(), corners.size(), &places[0].x, places.size(),
                                          sizeof(Vec3f), 0, float(allowance), flags));
            return fewer;
        };
        // Droplets may go, but never most of the surface.
        for (const unsigned flags : {options | meshopt_SimplifyPrune, options}) {
            std::vector<std::uint32_t> fewer = with(flags);
            if (2 * area_of(fewer, places) < area_of(corners, places)) continue;
            corners = std::move(fewer);
            break;
        }
        for (std::size_t i = 0; i < corners.size(); i += 3) {
            triangles.push_back(
                {{layout.vertices[corners[i]], layout.vertices[corners[i + 1]], layout.vertices[corners[i + 2]]},
                 part});
        }
    }
    return triangles;
}

}  // namespace welter::baking
