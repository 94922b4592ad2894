#include "playblast/tubes.h"

#include "playblast/cast.h"

namespace welter {
namespace {

constexpr int tube_sides = 4;

/// The element of an attribute of polylines for one of their points.
std::size_t element_on(const Attribute& attribute, std::size_t curve, std::size_t point) {
    return attribute.scope == Scope::point ? point : attribute.scope == Scope::face ? curve : 0;
}

/// `across` turned as little as it takes to be square to `along`, so that a tube does not twist.
Vec3d carried_across(const Vec3d& across, const Vec3d& along) {
    const Vec3d kept = across - along * dot(across, along);
    return normalized(length(kept) > 1e-3 ? kept
                                          : cross(along, std::abs(along.x) < 0.7 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0}));
}

}  // namespace

Mesh tubes_around(const Curves& curves) {
    if (curves.positions.empty()) return {};
    // A head of hair gets fewer steps than a few paths.
    const Curves lines = polylines(curves, int(std::clamp<std::size_t>(200'000 / curves.positions.size(), 1, 8)));
    const Attribute *widths = find_numbers(lines.attributes, "widths"), *colors = find_numbers(lines.attributes, "Cd");
    const double usual_width = length(bounds_of(lines.positions).size()) / 200;
    std::vector<Vec3f> positions;
    std::vector<std::int32_t> corners;
    std::vector<std::uint32_t> color_indices;
    std::size_t first = 0;
    for (std::size_t curve = 0; curve < lines.counts.size(); first += lines.counts[curve++]) {
        const int count = lines.counts[curve];
        const auto at = [&](int i) {
            return Vec3d(
                lines.positions[first + (lines.is_periodic ? (i + count) % count : std::clamp(i, 0, count - 1))]);
        };
        Vec3d across;
        for (int i = 0; i < count; ++i) {
            const Vec3d along = normalized(at(i + 1) - at(i - 1), Vec3d{0, 1, 0});
            across = carried_across(across, along);
            const double width =
                widths != nullptr ? widths->number(element_on(*widths, curve, first + i)) : usual_width;
            for (const Vec3d& side : {across, cross(along, across), -across, cross(across, along)}) {
                positions.emplace_back(at(i) + side * (std::isfinite(width) ? width / 2 : 0));
            }
            if (colors != nullptr) {
                const std::size_t element = element_on(*colors, curve, first + i);
                color_indices.resize(positions.size(), colors->indices.empty() ? element : colors->indices[element]);
            }
            if (i + 1 == count && !lines.is_periodic) break;
            const auto ring = std::int32_t(tube_sides * (first + i));
            const auto next = std::int32_t(tube_sides * (first + (i + 1) % count));
            for (int side = 0; side < tube_sides; ++side) {
                const int beside = (side + 1) % tube_sides;
                corners.insert(corners.end(), {ring + side, ring + beside, next + beside, next + side});
            }
        }
    }
    Mesh mesh{.positions = std::move(positions), .face_sizes = std::vector<std::int32_t>(corners.size() / 4, 4)};
    mesh.corners = std::move(corners);
    if (colors != nullptr) {
        mesh.attributes = {
            {"Cd", Scope::point, Meaning::color, colors->width, colors->values, std::move(color_indices)}};
    }
    return mesh;
}

}  // namespace welter
