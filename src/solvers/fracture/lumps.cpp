#include <tbb/parallel_for.h>

#include "solvers/fracture/elements.h"

namespace welter::fracture {
namespace {

/// How far a core stands back from each neighbour, in cells.
constexpr double clearance = 0.17;
constexpr int most_lump_corners = 32;

/// `points` are measured from `center`.
Lump lump_around(std::span<const Vec3f> points, const Vec3d& center) {
    const auto hull = std::make_shared<const Hull>(convex_hull(points, most_lump_corners).points);
    return {hull,
            {.kind = ShapeKind::hull, .half_size = hull->half_size, .hull = hull.get()},
            center + Vec3d(hull->center)};
}

/// `shard` is measured from the grain's centre, which this moves.
void weigh(Grain& grain, const Facets& shard, const Facets& hull) {
    const Volume exact = volume_within(shard), rough = volume_within(hull);
    // Holes in the artist's surface spoil the exact sum.
    const bool is_sound = exact.size > 0.05 * rough.size && exact.size < 1.2 * rough.size &&
                          determinant(exact.inertia_per_mass) > 0 &&
                          length(exact.center - rough.center) < 0.5 * grain.radius;
    const Volume& volume = is_sound ? exact : rough;
    // A sliver is given enough weight to be steady.
    grain.volume = std::max(volume.size, 0.02 * grain.volume);
    grain.center += volume.center;
    grain.inertia = volume.inertia_per_mass + Mat3d{} * (1e-3 * squared(grain.radius));
    grain.radius += length(volume.center);
}

void make_grain_lumps(Rock& rock, std::uint32_t index, std::span<const Triple> faces) {
    Grain& grain = rock.grains[index];
    for (const std::uint32_t element : grain.elements) {
        grain.volume += rock.elements[element].volume;
        grain.center += rock.elements[element].center * rock.elements[element].volume;
    }
    const Vec3d middle = grain.center = grain.center / grain.volume;
    grain.inertia = Mat3d{} * squared(rock.cell_size);
    if (faces.empty()) return;
    Facets shard;
    for (const Triple& face : faces) {
        const auto first = std::int32_t(shard.points.size());
        shard.triangles.push_back({first, first + 1, first + 2});
        for (const std::uint32_t site : face) {
            shard.points.emplace_back(rock.shards.sites[site] - middle);
            grain.radius = std::max<double>(grain.radius, length(shard.points.back()));
        }
    }
    Facets hull = convex_hull(shard.points, most_lump_corners);
    weigh(grain, shard, hull);
    grain.whole = lump_around(hull.points, middle);
    for (Vec3f& point : hull.points) {
        const Vec3d way = middle + Vec3d(point) - grain.center;
        double share = 1;
        for (const std::uint32_t bond : grain.bonds) {
            const Vec3d& other = rock.grains[rock.bonds[bond].other_than(index)].seed;
            const Vec3d normal = normalized(other - grain.seed);
            const double room = dot((other + grain.seed) * 0.5 - grain.center, normal) - clearance * rock.cell_size;
            if (dot(way, normal) > std::max(room, 0.0)) share = std::min(share, room / dot(way, normal));
        }
        point = Vec3f(grain.center + way * std::max(share, 0.3) - middle);
    }
    grain.core = lump_around(hull.points, middle);
}

}  // namespace

void make_lumps(Rock& rock) {
    const std::vector<std::vector<Triple>> faces = rock.shards.faces_by_grain(rock.grains.size());
    for (const Shards::Face& face : rock.shards.faces) rock.grains[face.grain].is_outer |= face.other == none;
    tbb::parallel_for(std::uint32_t(0), std::uint32_t(faces.size()),
                      [&](std::uint32_t grain) { make_grain_lumps(rock, grain, faces[grain]); });
}

}  // namespace welter::fracture
