#include "solvers/fracture/shards.h"

#include <tbb/parallel_for.h>

#include <map>
#include <unordered_map>

#include "geometry/print_grid.h"
#include "solvers/fracture/planar.h"

namespace welter::fracture {
namespace {

/// A corner of a convex polygon, and the grain that lies beyond the side that starts there.
struct Bend {
    Vec3d place;
    std::uint32_t beyond = none;
};
using Outline = std::vector<Bend>;

/// Keeps the part that is nearer to one seed than to another.
void clip_between(Outline& outline, const Sowing& sowing, std::uint32_t own, std::uint32_t other) {
    const Vec3d &from = sowing.seeds[own].place, &to = sowing.seeds[other].place, middle = (from + to) * 0.5;
    const auto height = [&](const Bend& bend) { return dot(bend.place - middle, to - from); };
    if (std::ranges::none_of(outline, [&](const Bend& bend) { return height(bend) > 0; })) return;
    Outline kept;
    for (std::size_t i = 0; i < outline.size(); ++i) {
        const Bend &a = outline[i], &b = outline[(i + 1) % outline.size()];
        const double first = height(a), second = height(b);
        if (first <= 0) kept.push_back(a);
        if ((first <= 0) != (second <= 0))
            kept.push_back({lerp(a.place, b.place, first / (first - second)), first <= 0 ? other : a.beyond});
    }
    outline = std::move(kept);
}

/// Where two grains' cells meet, whether or not that is in the solid.
struct Wall {
    std::uint32_t other = 0;
    Outline outline;
    /// Sites, once they are welded: its corners, and the ends of the lines in which the rind crosses it.
    Indices corners;
    std::vector<soft::Edge> lines;
    std::vector<Triple> solid;
};

class Cutter {
public:
    Cutter(const Rind& rind, const Bulk& bulk, const Sowing& sowing)
        : rind_(rind), bulk_(bulk), sowing_(sowing), walls_(sowing.seeds.size()) {
        std::vector<Boundsf> boxes;
        boxes.reserve(rind.triangles.size());
        for (const Triple& triangle : rind.triangles) {
            Boundsd box;
            for (const std::uint32_t point : triangle) box.add(rind.points[point]);
            boxes.push_back(enclosing(box));
        }
        tree_.build(boxes);
    }

    Shards cut() {
        const auto grains = std::uint32_t(walls_.size());
        tbb::parallel_for(std::uint32_t(0), grains, [&](std::uint32_t grain) { find_walls(grain); });
        for (std::uint32_t triangle = 0; triangle < rind_.triangles.size(); ++triangle) cut_triangle(triangle);
        for (std::uint32_t grain = 0; grain < grains; ++grain) {
            std::erase_if(walls_[grain], [&](const Wall& wall) { return wall.other < grain; });
            for (Wall& wall : walls_[grain]) wall.corners = welded(wall.outline);
        }
        tbb::parallel_for(std::uint32_t(0), grains, [&](std::uint32_t grain) {
            for (Wall& wall : walls_[grain]) fill_wall(grain, wall);
        });
        for (std::uint32_t grain = 0; grain < grains; ++grain) {
            for (const Wall& wall : walls_[grain]) {
                for (const Triple& sites : wall.solid) shards_.faces.push_back({sites, grain, wall.other});
            }
        }
        return std::move(shards_);
    }

private:
    [[nodiscard]] std::uint32_t island_of(std::uint32_t grain) const {
        return bulk_.atoms[sowing_.seeds[grain].atom].island;
    }

    /// Its Z leads from one seed to the other.
    [[nodiscard]] Mat3d axes_between(std::uint32_t grain, std::uint32_t other) const {
        const Vec3d normal = normalized(sowing_.seeds[other].place - sowing_.seeds[grain].place),
                    across = perpendicular(normal);
        return {across, cross(normal, across), normal};
    }

    void find_walls(std::uint32_t grain) {
        const double reach = Sowing::reach * bulk_.cell_size;
        const Vec3d& seed = sowing_.seeds[grain].place;
        Indices near = sowing_.near(seed, island_of(grain), 2 * reach);
        std::erase(near, grain);
        for (const std::uint32_t other : near) {
            const Mat3d axes = axes_between(grain, other) * reach;
            Outline outline;
            for (const Vec3d& corner : {axes.x + axes.y, axes.y - axes.x, -axes.x - axes.y, axes.x - axes.y})
                outline.push_back({(seed + sowing_.seeds[other].place) * 0.5 + corner});
            for (std::size_t i = 0; i < near.size() && !outline.empty(); ++i) {
                if (near[i] != other) clip_between(outline, sowing_, grain, near[i]);
            }
            if (!outline.empty()) walls_[grain].push_back({other, std::move(outline)});
        }
    }

    /// Each grain works out a shared corner for itself, and they agree far more closely than this tells apart.
    std::uint32_t site_at(const Vec3d& place) {
        const Vec3d fine = place * (1e6 / bulk_.cell_size) + Vec3d{0.3719, 0.3719, 0.3719};
        std::uint64_t key = 0;
        for (int axis = 0; axis < 3; ++axis) key = stirred(key, std::uint64_t(std::int64_t(std::floor(fine[axis]))));
        const auto [entry, is_new] = sites_.try_emplace(key, std::uint32_t(shards_.sites.size()));
        if (is_new) shards_.sites.push_back(place);
        return entry->second;
    }

    Indices welded(const Outline& outline) {
        Indices sites;
        for (const Bend& bend : outline) {
            const std::uint32_t site = site_at(bend.place);
            if (std::ranges::count(sites, site) == 0) sites.push_back(site);
        }
        return sites;
    }

    void cut_triangle(std::uint32_t triangle) {
        const auto corner = [&](int k) { return rind_.points[rind_.triangles[triangle][k]]; };
        Indices grains{sowing_.nearest((corner(0) + corner(1) + corner(2)) / 3, bulk_.islands[triangle])};
        for (std::size_t next = 0; next < grains.size(); ++next) {
            const std::uint32_t grain = grains[next];
            Outline outline{{corner(0)}, {corner(1)}, {corner(2)}};
            for (const Wall& wall : walls_[grain]) clip_between(outline, sowing_, grain, wall.other);
            for (std::size_t i = 0; i < outline.size(); ++i) {
                const auto wall = std::ranges::find(walls_[grain], outline[i].beyond, &Wall::other);
                if (wall == walls_[grain].end()) continue;
                if (std::ranges::count(grains, wall->other) == 0) grains.push_back(wall->other);
                const soft::Edge line{site_at(outline[i].place), site_at(outline[(i + 1) % outline.size()].place)};
                if (line.first != line.second) wall->lines.push_back(line);
            }
            const Indices sites = welded(outline);
            for (std::size_t i = 2; i < sites.size(); ++i)
                shards_.faces.push_back({{sites[0], sites[i - 1], sites[i]}, grain, none, triangle});
        }
    }

    /// Lines along the axes vote from both their ends, so holes and overlapping shells do no harm.
    [[nodiscard]] bool is_inside(const Vec3d& place, std::uint32_t island) const {
        int votes = 0;
        for (int axis = 0; axis < 3; ++axis) {
            Boundsf line = enclosing({place, place});
            line.low[axis] = tree_.bounds().low[axis];
            line.high[axis] = tree_.bounds().high[axis];
            int ahead = 0, behind = 0;
            tree_.query(line, [&](std::uint32_t triangle) {
                if (bulk_.islands[triangle] != island) return;
                const auto at = [&](int k) { return rind_.points[rind_.triangles[triangle][k]] - place; };
                const Vec3d weights{cross(at(1), at(2))[axis], cross(at(2), at(0))[axis], cross(at(0), at(1))[axis]};
                const int sign = weights.x > 0 ? 1 : -1;
                if (sign * weights.x <= 0 || sign * weights.y <= 0 || sign * weights.z <= 0) return;
                (sign * dot(weights, Vec3d{at(0)[axis], at(1)[axis], at(2)[axis]}) > 0 ? ahead : behind) += sign;
            });
            votes += int(ahead > 0) + int(behind < 0);
        }
        return votes >= 4;
    }

    void fill_wall(std::uint32_t grain, Wall& wall) const {
        if (wall.corners.size() < 3) return;
        Indices sites = wall.corners;
        const auto number_of = [&](std::uint32_t site) {
            const auto place = std::uint32_t(std::ranges::find(sites, site) - sites.begin());
            if (place == sites.size()) sites.push_back(site);
            return place;
        };
        for (soft::Edge& line : wall.lines) line = soft::Edge{number_of(line.first), number_of(line.second)};
        const Mat3d to_wall = transposed(axes_between(grain, wall.other));
        Vectors flat;
        for (const std::uint32_t site : sites) {
            const Vec3d place = to_wall * (shards_.sites[site] - shards_.sites[sites[0]]);
            flat.emplace_back(place.x, place.y, 0);
        }
        const Tiling tiling = tile(flat, wall.corners.size(), wall.lines);
        // Each region is tried in the middle of its largest triangle.
        std::map<std::uint32_t, std::pair<double, Triple>> largest;
        for (std::size_t i = 0; i < tiling.triangles.size(); ++i) {
            const auto [a, b, c] = tiling.triangles[i];
            auto& best = largest[tiling.regions[i]];
            best = std::max(best, {cross(flat[b] - flat[a], flat[c] - flat[a]).z, {sites[a], sites[b], sites[c]}});
        }
        std::erase_if(largest, [&](const auto& region) {
            const auto [a, b, c] = region.second.second;
            return !is_inside((shards_.sites[a] + shards_.sites[b] + shards_.sites[c]) / 3, island_of(grain));
        });
        for (std::size_t i = 0; i < tiling.triangles.size(); ++i) {
            const auto [a, b, c] = tiling.triangles[i];
            if (largest.contains(tiling.regions[i])) wall.solid.push_back({sites[a], sites[b], sites[c]});
        }
    }

    const Rind& rind_;
    const Bulk& bulk_;
    const Sowing& sowing_;
    BoxTree tree_;
    std::vector<std::vector<Wall>> walls_;
    std::unordered_map<std::uint64_t, std::uint32_t> sites_;
    Shards shards_;
};

/// A point from which all of a grain's faces are seen from behind, or as nearly as can be.
Vec3d hub_of(const Vectors& sites, std::span<const Triple> faces, double size) {
    Vec3d hub;
    double total = 0;
    const auto area_of = [&](const Triple& face) {
        return cross(sites[face[1]] - sites[face[0]], sites[face[2]] - sites[face[0]]);
    };
    for (const Triple& face : faces) {
        hub += (sites[face[0]] + sites[face[1]] + sites[face[2]]) * (length(area_of(face)) / 3);
        total += length(area_of(face));
    }
    Vec3d best = hub = hub / std::max(total, 1e-300);
    double least_miss = infinity;
    for (int i = 0; i < 30; ++i) {
        double worst = -infinity;
        Vec3d normal;
        for (const Triple& face : faces) {
            const Vec3d out = normalized(area_of(face), {});
            if (const double height = dot(hub - sites[face[0]], out); height > worst)
                std::tie(worst, normal) = std::tie(height, out);
        }
        if (worst < least_miss) std::tie(least_miss, best) = std::tie(worst, hub);
        if (worst < -0.05 * size) break;
        hub -= normal * (worst + 0.1 * size / (1 + 0.3 * i));
    }
    return best;
}

}  // namespace

std::vector<std::vector<Triple>> Shards::faces_by_grain(std::size_t grain_count) const {
    std::vector<std::vector<Triple>> all(grain_count);
    for (const Face& face : faces) {
        all[face.grain].push_back(face.sites);
        if (face.other != none) all[face.other].push_back({face.sites[0], face.sites[2], face.sites[1]});
    }
    return all;
}

Shards cut_shards(const Rind& rind, const Bulk& bulk, const Sowing& sowing) {
    Shards shards = Cutter(rind, bulk, sowing).cut();
    const std::vector<std::vector<Triple>> faces = shards.faces_by_grain(sowing.seeds.size());
    for (std::uint32_t grain = 0; grain < faces.size(); ++grain) {
        const Vec3d hub = hub_of(shards.sites, faces[grain], bulk.cell_size);
        for (const auto& [a, b, c] : faces[grain]) {
            // A face that looks at the hub is behind a hollow, which the tetrahedra of others fill.
            if (dot(shards.sites[a] - hub, cross(shards.sites[b] - hub, shards.sites[c] - hub)) > 0)
                shards.fillings.push_back({{std::uint32_t(shards.sites.size()), a, b, c}, grain});
        }
        shards.sites.push_back(hub);
    }
    return shards;
}

Shards meshed_shards(const Rind& rind, const Bulk& bulk, const Sowing& sowing) {
    const auto sorted = [](Triple corners) {
        std::ranges::sort(corners);
        return corners;
    };
    std::map<Triple, std::uint32_t> outside;
    for (std::uint32_t i = 0; i < rind.triangles.size(); ++i) outside[sorted(rind.triangles[i])] = i;
    Shards shards{bulk.nodes};
    for (std::uint32_t face = 0; face < bulk.twins.size(); ++face) {
        const Tetrahedron& corners = bulk.corners[face / 4];
        const std::uint32_t grain = sowing.grains[face / 4], twin = bulk.twins[face];
        if (face % 4 == 0) shards.fillings.push_back({corners, grain});
        const auto [a, b, c] = tetrahedron_faces[face % 4];
        const Triple sites{corners[a], corners[b], corners[c]};
        if (twin == no_twin) {
            const auto found = outside.find(sorted(sites));
            shards.faces.push_back({sites, grain, none, found != outside.end() ? found->second : none});
        } else if (grain < sowing.grains[twin / 4]) {
            shards.faces.push_back({sites, grain, sowing.grains[twin / 4]});
        }
    }
    return shards;
}

}  // namespace welter::fracture
