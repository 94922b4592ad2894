#include "bake/simplify.h"

#include <meshoptimizer.h>

namespace welter::baking {

std::vector<LooseTriangle> simplified(const Layout& layout, const Array<Vec3f>& positions, double allowance) {
    std::vector<Vec3f> places;
    places.reserve(layout.vertices.size());
    for (const Layout::Origin& vertex : layout.vertices) places.push_back(positions[vertex.point]);
    std::vector<std::vector<std::uint32_t>> by_part(layout.part_count);
    for (std::size_t i = 0; i < layout.corners.size(); ++i) by_part[layout.parts[i / 3]].push_back(layout.corners[i]);

    // Even triangles cost fewer bits than slivers, and give better normals.
    unsigned options = meshopt_SimplifyErrorAbsolute | meshopt_SimplifyRegularize | meshopt_SimplifyPrune;
    if (by_part.size() > 1) options |= meshopt_SimplifyLockBorder | meshopt_SimplifySparse;
    std::vector<LooseTriangle> triangles;
    for (std::uint32_t part = 0; part < by_part.size(); ++part) {
        std::vector<std::uint32_t>& corners = by_part[part];
        if (corners.empty()) continue;
        corners.resize(meshopt_simplify(corners.data(), corners.data(), corners.size(), &places[0].x, places.size(),
                                        sizeof(Vec3f), 0, float(allowance), options));
        for (std::size_t i = 0; i < corners.size(); i += 3) {
            triangles.push_back(
                {{layout.vertices[corners[i]], layout.vertices[corners[i + 1]], layout.vertices[corners[i + 2]]},
                 part});
        }
    }
    return triangles;
}

}  // namespace welter::baking
