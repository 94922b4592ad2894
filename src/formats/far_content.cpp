#include "formats/far_content.h"

namespace welter {

Vec3d origin_for(const std::vector<Vec3d>& positions) {
    constexpr double least_distance = 1024, grid = 256;
    if (positions.empty()) return {};
    Boundsd box;
    for (const Vec3d& position : positions) box.add(position);
    const Vec3d center = box.center();
    if (length(center) < std::max(least_distance, length(box.size()))) return {};
    return Vec3d{std::round(center.x / grid), std::round(center.y / grid), std::round(center.z / grid)} * grid;
}

std::vector<Vec3f> offsets_from(const Vec3d& origin, const std::vector<Vec3d>& positions) {
    std::vector<Vec3f> offsets;
    offsets.reserve(positions.size());
    for (const Vec3d& position : positions) offsets.emplace_back(position - origin);
    return offsets;
}

}  // namespace welter
