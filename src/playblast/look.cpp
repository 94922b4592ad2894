#include "playblast/look.h"

namespace welter {
namespace {

constexpr double sun_elevation = to_radians(40);
constexpr double sun_from_behind = to_radians(72);
constexpr Color sun_color{1.30F, 1.12F, 0.88F};
constexpr Color light_from_above{0.32F, 0.39F, 0.52F}, light_from_below{0.22F, 0.18F, 0.15F};
constexpr Color horizon_color{0.66F, 0.72F, 0.79F}, zenith_color{0.16F, 0.33F, 0.68F}, nadir_color{0.26F, 0.32F, 0.42F};

/// Some ten times the rounding of a float.
constexpr double rounding = 1e-6;

/// How much of a stretch of `blur` around `x` is covered by lines of `width` at the whole numbers.
double line_cover(double x, double width, double blur) {
    const auto covered_up_to = [&](double end) {
        return std::floor(end) * width + std::min(end - std::floor(end), width);
    };
    const double start = x + (width - blur) / 2;
    return (covered_up_to(start + blur) - covered_up_to(start)) / blur;
}

Spot sphere_spot(const Ray& ray, const Hit& hit) {
    const Vec3f outward = normalized(hit.normal);
    const Vec3f normal = dot(outward, ray.direction) > 0 ? -outward : outward;
    const Vec3f point = ray.origin + ray.direction * hit.distance;
    const auto lift = float(10 * rounding * (length(ray.origin) + hit.distance));
    return {point + normal * lift, normal, normal, hit.piece->sphere_color(hit.primitive)};
}

}  // namespace

Look Look::suited_to(const View& view, double figure_size, double distance) {
    const Vec3d right = view.axes.x;
    const double bearing = std::atan2(-right.z, right.x) - sun_from_behind;
    const double level = std::cos(sun_elevation);
    return {.to_sun = Vec3f(Vec3d{level * std::sin(bearing), std::sin(sun_elevation), level * std::cos(bearing)}),
            .occlusion_reach = float(std::clamp(figure_size * 0.6, distance * 0.01, distance * 0.1)),
            .haze_distance = float(std::max(distance * 14, figure_size * 200)),
            .grid_spacing = std::pow(10, std::round(std::log10(std::max(figure_size / 2, distance / 60))))};
}

Color Look::sky(const Vec3f& direction) const {
    const float height = std::abs(direction.y);
    const Color plain =
        lerp(horizon_color, direction.y > 0 ? zenith_color : nadir_color, height / (height * 0.7F + 0.3F));
    return plain + sun_color * (0.12F * squared(std::max(dot(direction, to_sun), 0.F)));
}

Color Look::shine(const Vec3f& sight, const Vec3f& normal, bool is_sunny) const {
    const float facing = std::max(-dot(sight, normal), 0.F);
    const Vec3f mirrored = sight + normal * (2 * facing);
    // Schlick's form of Fresnel's law, held back at the rim, where it would mostly mirror more of itself.
    const float share = 0.035F + 0.5F * std::pow(1 - facing, 5.F), toward = std::max(dot(mirrored, to_sun), 0.F);
    const float glint = is_sunny ? 1.5F * std::pow(toward, 120.F) + 0.08F * std::pow(toward, 12.F) : 0;
    return sky(mirrored) * (share * std::clamp(1 + 3 * mirrored.y, 0.15F, 1.F)) + sun_color * glint;
}

float Look::clearness(float distance) const {
    const float share = distance / haze_distance;
    return 1 / (1 + share * std::sqrt(share));
}

Color Look::sun_light(const Vec3f& normal) const { return sun_color * std::max(dot(normal, to_sun), 0.F); }

Color Look::sky_light(const Vec3f& normal) const {
    return lerp(light_from_below, light_from_above, 0.5F + 0.5F * normal.y) * (1 + 0.2F * dot(normal, to_sun));
}

const SpotFinder::Remembered& SpotFinder::recall(const Hit& hit) {
    Remembered& slot = remembered_[hit.primitive % remembered_.size()];
    if (slot.piece == hit.piece && slot.triangle == hit.primitive) return slot;
    slot = {hit.piece, hit.primitive, hit.piece->facet(hit.primitive)};
    for (const Vec3d& point : slot.facet.points) {
        for (int axis = 0; axis < 3; ++axis) slot.slack += std::abs(point[axis] * slot.facet.normal[axis]) * rounding;
    }
    if (hit.piece->is_bare(grid_spacing_)) slot.to_grid = hit.piece->to_grid();
    return slot;
}

float SpotFinder::grid_shade(const Affine& to_grid, const Vec3d& point, const Vec3d& sight, const Vec3d& normal) const {
    const Vec3d at = to_grid * point, along = to_grid.linear * sight, up = to_grid.linear * normal;
    if (std::abs(up.y) < 0.5) return 1;
    const double pixel = spread_ * length(sight), drop = std::abs(dot(sight, normal)) + 1e-9;
    double shade = 1;
    for (const int axis : {0, 2}) {
        const double blur = pixel * (0.5 + std::abs(along[axis]) / drop) + 1e-9;
        for (const double spacing : {grid_spacing_, grid_spacing_ * 10}) {
            const double width = spacing == grid_spacing_ ? 0.03 : 0.008;
            shade *= 1 - 0.25 * line_cover(at[axis] / spacing, width, blur / spacing);
        }
    }
    return float(shade);
}

Spot SpotFinder::at(const Ray& ray, const Hit& hit) {
    if (hit.is_sphere) return sphere_spot(ray, hit);
    const Remembered& known = recall(hit);
    const Facet& facet = known.facet;
    const auto blend = [&](const std::array<Vec3f, 3>& at) {
        return at[0] * (1 - hit.u - hit.v) + at[1] * hit.u + at[2] * hit.v;
    };
    // The distance is found again in doubles, since a float misses a huge triangle by centimetres.
    const Vec3d origin(ray.origin), direction(ray.direction);
    const double facing = dot(direction, facet.normal);
    const double distance =
        std::abs(facing) > 1e-4 ? dot(facet.points[0] - origin, facet.normal) / facing : hit.distance;
    const Vec3d point = origin + direction * distance;
    const float side = facing > 0 ? -1 : 1;

    Spot spot{.normal = normalized(blend(facet.normals)) * side,
              .flat_normal = Vec3f(facet.normal) * side,
              .color = blend(facet.colors)};
    // Rays start from the curved surface that the normals describe, or a coarse mesh would shade itself in facets.
    std::array<Vec3f, 3> bulges;
    for (int i = 0; i < 3; ++i) {
        const Vec3f normal = facet.normals[i] * side;
        bulges[i] = normal * std::max(dot(Vec3f(facet.points[i] - point), normal), 0.F);
    }
    const double lift = known.slack + 10 * rounding * std::abs(distance);
    spot.position = Vec3f(point + facet.normal * (side * lift)) + blend(bulges) * 0.6F;
    if (known.to_grid) spot.color *= grid_shade(*known.to_grid, point, point - origin, facet.normal);
    return spot;
}

}  // namespace welter
