#include "solvers/fracture/rock.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <map>

#include "core/disjoint_sets.h"
#include "solvers/fracture/elements.h"
#include "solvers/soft/shape.h"

namespace welter::fracture {
namespace {

template <class T>
void sort_once(std::vector<T>& items) {
    std::ranges::sort(items);
    items.erase(std::ranges::unique(items).begin(), items.end());
}

soft::Surface seams_of(const Shaping& shaping, const Vec3d& center) {
    Vectors points;
    std::vector<Triple> triangles;
    for (ObjectId id = 0; shaping.seams && id < std::ssize(shaping.seams->objects()); ++id) {
        const Mesh mesh = shaping.seams->mesh(id, shaping.time);
        const Affine world = shaping.seams->world(id, shaping.time);
        const auto first = std::uint32_t(points.size());
        for (const Vec3f& point : mesh.positions) points.push_back(world * Vec3d(point) - center);
        for (const auto& [a, b, c] : soft::triangles_of(mesh)) triangles.push_back({first + a, first + b, first + c});
    }
    return soft::still_surface(std::move(points), std::move(triangles));
}

/// The normal of the surface where a line passes through it.
std::optional<Vec3d> crossing_normal(const soft::Surface& surface, const Vec3d& from, const Vec3d& to) {
    Indices near;
    surface.gather({min(from, to), max(from, to)}, near);
    std::ranges::sort(near);
    for (const std::uint32_t triangle : near) {
        const auto at = [&](int k) { return surface.end[surface.triangles[triangle][k % 3]] - from; };
        const Vec3d normal = surface.area(triangle, 1);
        if (dot(at(0), normal) * dot(at(0) + from - to, normal) >= 0) continue;
        const auto turn = [&](int k) { return dot(cross(at(k), at(k + 1)), to - from); };
        if (std::min({turn(0), turn(1), turn(2)}) >= 0 || std::max({turn(0), turn(1), turn(2)}) <= 0)
            return normalized(normal);
    }
    return std::nullopt;
}

/// Finds the bonds, and the links of nodes and skin that each keeps.
class Bonder {
public:
    explicit Bonder(Rock& rock) : rock_(rock) {}

    void bond(const Bulk& bulk, const Sowing& sowing, const soft::Surface& seams) {
        for (std::uint32_t face = 0; face < bulk.twins.size(); ++face) {
            if (bulk.twins[face] == no_twin) continue;
            const std::uint32_t own = sowing.grains[face / 4 / bulk.atom_size],
                                other = sowing.grains[bulk.twins[face] / 4 / bulk.atom_size];
            if (own >= other) continue;
            const std::uint32_t bond = between(own, other);
            meetings_[bond].in_bulk = true;
            for (const int k : tetrahedron_faces[face % 4]) link(rock_.nodes, bulk.corners[face / 4][k], bond);
        }
        for (const Shards::Face& face : rock_.shards.faces) {
            if (face.other == none) continue;
            const std::uint32_t bond = between(face.grain, face.other);
            const auto at = [&](int k) { return rock_.shards.sites[face.sites[k]]; };
            const double area = length(cross(at(1) - at(0), at(2) - at(0))) / 2;
            rock_.bonds[bond].area += area;
            meetings_[bond].moment += (at(0) + at(1) + at(2)) * (area / 3);
            for (const std::uint32_t site : face.sites) link(rock_.skin, site, bond);
        }
        sort_once(rock_.nodes.links);
        sort_once(rock_.skin.links);
        describe(seams);
    }

private:
    struct Meeting {
        bool in_bulk = false;
        Vec3d moment;
    };

    std::uint32_t between(std::uint32_t first, std::uint32_t second) {
        const auto [entry, is_new] = numbers_.try_emplace({first, second}, std::uint32_t(rock_.bonds.size()));
        if (is_new) {
            rock_.bonds.push_back({{first, second}});
            meetings_.emplace_back();
            for (const std::uint32_t grain : {first, second}) rock_.grains[grain].bonds.push_back(entry->second);
        }
        return entry->second;
    }

    void link(Junctions& junctions, std::uint32_t place, std::uint32_t bond) const {
        const auto [first, second] = rock_.bonds[bond].grains;
        junctions.links.push_back({junctions.find(place, first), junctions.find(place, second), bond});
    }

    void describe(const soft::Surface& seams) {
        DisjointSets held;
        held.reset(rock_.grains.size());
        for (std::size_t i = 0; i < meetings_.size(); ++i) {
            Bond& bond = rock_.bonds[i];
            const auto& [in_bulk, moment] = meetings_[i];
            const Vec3d &from = rock_.grains[bond.grains[0]].seed, &to = rock_.grains[bond.grains[1]].seed;
            bond.middle = bond.area > 0 ? moment / bond.area : (from + to) * 0.5;
            bond.normal = normalized(to - from);
            bond.seam = crossing_normal(seams, from, to);
            bond.holds = in_bulk && bond.area > 0.02 * length_squared(to - from);
            if (bond.holds) held.join(bond.grains[0], bond.grains[1]);
        }
        // The solid starts whole, however slightly its parts meet.
        for (std::size_t i = 0; i < meetings_.size(); ++i) {
            Bond& bond = rock_.bonds[i];
            if (!meetings_[i].in_bulk || held.find(bond.grains[0]) == held.find(bond.grains[1])) continue;
            bond.holds = true;
            held.join(bond.grains[0], bond.grains[1]);
        }
    }

    Rock& rock_;
    std::map<soft::Edge, std::uint32_t> numbers_;
    std::vector<Meeting> meetings_;
};

void list_members(Rock& rock, const Bulk& bulk, const Sowing& sowing) {
    for (std::size_t i = 0; i < bulk.corners.size(); ++i) {
        for (const std::uint32_t node : bulk.corners[i])
            rock.nodes.members.push_back({node, sowing.grains[i / bulk.atom_size]});
    }
    for (const Shards::Face& face : rock.shards.faces) {
        for (const std::uint32_t site : face.sites) {
            rock.skin.members.push_back({site, face.grain});
            if (face.other != none) rock.skin.members.push_back({site, face.other});
        }
    }
    for (const Shards::Filling& filling : rock.shards.fillings) {
        for (const std::uint32_t site : filling.sites) rock.skin.members.push_back({site, filling.grain});
    }
    for (Junctions* junctions : {&rock.nodes, &rock.skin}) {
        sort_once(junctions->members);
        junctions->members.shrink_to_fit();
    }
    for (std::uint32_t i = 0; i < rock.nodes.members.size(); ++i)
        rock.grains[rock.nodes.members[i].grain].members.push_back(i);
}

Rock::Binding binding_of(const Rock& rock, const Junctions::Member& member) {
    if (rock.is_meshed) {
        const std::uint32_t node = rock.nodes.find(member.place, member.grain);
        for (const std::uint32_t index : rock.grains[member.grain].elements) {
            const Element& element = rock.elements[index];
            Rock::Binding binding{index};
            for (std::size_t k = 0; k < element.count; ++k) binding.weights[k] = double(element.corners[k] == node);
            if (std::ranges::max(binding.weights) > 0) return binding;
        }
    }
    const Vec3d& place = rock.shards.sites[member.place];
    const std::uint32_t element = rock.element_near(member.grain, place);
    return {element, rock.elements[element].weights_at(place)};
}

}  // namespace

Indices Junctions::leaders(const Breaks& broken) const {
    DisjointSets joined;
    joined.reset(members.size());
    for (const Link& link : links) {
        if (broken[link.bond] == 0) joined.join(link.first, link.second);
    }
    Indices all(members.size());
    for (std::uint32_t i = 0; i < all.size(); ++i) all[i] = joined.find(i);
    return all;
}

Rock::Rock(const Shaping& shaping, Reporter& reporter)
    : rind(shaping, reporter), seed(shaping.seed), is_meshed(!rind.tetrahedra.empty()) {
    auto note_done = [&, count = 0]() mutable { reporter.progress("meshing " + shaping.name, ++count, 4); };
    const Bulk bulk(rind, shaping.cell_size);
    note_done();
    const soft::Surface seams = seams_of(shaping, rind.center);
    const Sowing sowing(bulk, seams, seed);
    cell_size = bulk.cell_size;
    tetrahedra = bulk.corners.size();
    places = bulk.nodes;
    for (const Sowing::Seed& each : sowing.seeds) grains.push_back({each.place});
    shards = is_meshed ? meshed_shards(rind, bulk, sowing) : cut_shards(rind, bulk, sowing);
    note_done();
    list_members(*this, bulk, sowing);
    make_elements(*this, bulk, sowing);
    Bonder(*this).bond(bulk, sowing, seams);
    note_done();
    if (shaping.seams && std::ranges::none_of(bonds, [](const Bond& bond) { return bond.seam.has_value(); }))
        reporter.warn(fmt::format("no seam passes through {}; move them into the solid", shaping.name));
    make_lumps(*this);
    bindings.resize(skin.members.size());
    tbb::parallel_for(std::size_t(0), bindings.size(),
                      [&](std::size_t i) { bindings[i] = binding_of(*this, skin.members[i]); });
    note_done();
}

std::uint32_t Rock::element_near(std::uint32_t grain, const Vec3d& place) const {
    return *std::ranges::min_element(grains[grain].elements, {}, [&](std::uint32_t i) {
        return length_squared(elements[i].center - place) * (elements[i].is_telling ? 1 : 4);
    });
}

}  // namespace welter::fracture
