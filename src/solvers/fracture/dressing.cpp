#include "solvers/fracture/dressing.h"

#include <tbb/parallel_for.h>

#include <map>
#include <set>

namespace welter::fracture {

Dressing::Dressing(const Rock& rock, std::span<const Shards::Face> faces)
    : rock_(rock), rind_(rock.rind), faces_(faces), spots_(3 * faces.size()) {
    std::vector<bool> is_sought(rock.shards.sites.size());
    for (const Shards::Face& face : faces) {
        for (const std::uint32_t site : face.sites) is_sought[site] = is_sought[site] || is_inner(face);
    }
    const bool has_any = std::ranges::any_of(rind_.sources, [](const Rind::Source& source) {
        return std::ranges::any_of(source.mesh.attributes, [](const Attribute& own) {
            return own.name != "N" && own.name != "uv" && own.name != buried_attribute;
        });
    });
    std::vector<Spot> nearest(is_sought.size(), {0, {1, 0, 0}});
    tbb::parallel_for(std::size_t(0), has_any ? nearest.size() : 0, [&](std::size_t site) {
        if (!is_sought[site]) return;
        const soft::Hit hit = rind_.nearest(rock.shards.sites[site]);
        nearest[site] = {hit.triangle, hit.weights};
    });
    for (std::size_t corner = 0; corner < spots_.size(); ++corner) {
        const Shards::Face& face = faces[corner / 3];
        spots_[corner] = nearest[face.sites[corner % 3]];
        if (is_inner(face)) continue;
        const auto to = [&](int k) {
            return rind_.points[rind_.triangles[face.triangle][k]] - rock.shards.sites[face.sites[corner % 3]];
        };
        const Vec3d normal = cross(to(1) - to(0), to(2) - to(0));
        const Vec3d areas{dot(cross(to(1), to(2)), normal), dot(cross(to(2), to(0)), normal),
                          dot(cross(to(0), to(1)), normal)};
        spots_[corner] = {face.triangle, areas / length_squared(normal)};
    }
}

const Attribute* Dressing::source_of(const Attribute& like, std::uint32_t triangle) const {
    const Attribute* const own =
        find_attribute(rind_.sources[rind_.origins[triangle].source].mesh.attributes, like.name);
    return own != nullptr && own->width == like.width && own->is_text() == like.is_text() && own->element_count() > 0
               ? own
               : nullptr;
}

double Dressing::number_at(const Attribute& source, const Spot& spot, int component) const {
    const auto& [index, face] = rind_.origins[spot.triangle];
    if (source.scope == Scope::object || source.scope == Scope::face)
        return source.number(source.scope == Scope::face ? face.face : 0, component);
    const auto at = [&](int k) {
        return source.number(
            source.scope == Scope::point ? rind_.sources[index].mesh.corners[face.corners[k]] : face.corners[k],
            component);
    };
    return at(0) + (at(1) - at(0)) * spot.weights.y + (at(2) - at(0)) * spot.weights.z;
}

Vec3d Dressing::normal_of(const Shards::Face& face) const {
    const auto at = [&](int k) { return rock_.shards.sites[face.sites[k]]; };
    return normalized(cross(at(1) - at(0), at(2) - at(0)));
}

Attribute Dressing::on_corners(const Attribute& like) const {
    std::vector<float> values;
    values.reserve(spots_.size() * std::size_t(like.width));
    for (std::size_t corner = 0; corner < spots_.size(); ++corner) {
        const Shards::Face& face = faces_[corner / 3];
        if (like.width == 2 && (like.meaning == Meaning::uv || like.name == "uv") && is_inner(face)) {
            const Vec3d normal = normal_of(face), across = perpendicular(normal),
                        &place = rock_.shards.sites[face.sites[corner % 3]];
            values.insert(values.end(), {float(dot(place, across)), float(dot(place, cross(normal, across)))});
            continue;
        }
        const Attribute* const source = source_of(like, spots_[corner].triangle);
        const float missing = like.meaning == Meaning::color ? 0.7F : 0;
        for (int k = 0; k < like.width; ++k)
            values.push_back(source != nullptr ? float(number_at(*source, spots_[corner], k)) : missing);
    }
    return {like.name, Scope::corner, like.meaning, like.width, Array(std::move(values))};
}

Attribute Dressing::on_faces(const Attribute& like) const {
    const auto gathered = [&]<class T>(const Array<T>& /*type*/) -> Attribute::Values {
        std::vector<T> values(faces_.size() * std::size_t(like.width));
        for (std::size_t i = 0; i < values.size(); ++i) {
            const Spot& spot = spots_[3 * (i / std::size_t(like.width))];
            const Attribute* const source = source_of(like, spot.triangle);
            if (source == nullptr) continue;
            if constexpr (std::is_same_v<T, std::string>) {
                values[i] = source->text(source->scope == Scope::face ? rind_.origins[spot.triangle].face.face : 0);
            } else {
                values[i] = T(number_at(*source, spot, int(i % std::size_t(like.width))));
            }
        }
        return Array(std::move(values));
    };
    return {like.name, Scope::face, like.meaning, like.width, std::visit(gathered, like.values)};
}

std::vector<Attribute> Dressing::attributes() const {
    std::vector<Attribute> all;
    std::set<std::string> names{"N"};
    for (const Rind::Source& source : rind_.sources) {
        for (const Attribute& own : source.mesh.attributes) {
            if (!names.insert(own.name).second) continue;
            if (own.scope == Scope::object && rind_.sources.size() == 1) {
                all.push_back(own);
            } else if (own.scope == Scope::object || own.scope == Scope::face) {
                all.push_back(on_faces(own));
            } else if (!own.is_text()) {
                all.push_back(on_corners(own));
            }
        }
    }
    return all;
}

std::vector<FaceSet> Dressing::face_sets() const {
    std::map<std::string, std::vector<std::int32_t>> sets;
    for (std::uint32_t index = 0; index < rind_.sources.size(); ++index) {
        const Mesh& mesh = rind_.sources[index].mesh;
        for (const FaceSet& set : mesh.face_sets) {
            std::vector<bool> is_in(mesh.face_sizes.size());
            for (const std::int32_t face : set.faces) is_in[face] = true;
            for (std::size_t i = 0; i < faces_.size(); ++i) {
                if (is_inner(faces_[i])) continue;
                const Rind::Origin& origin = rind_.origins[faces_[i].triangle];
                if (origin.source == index && is_in[origin.face.face]) sets[set.name].push_back(std::int32_t(i));
            }
        }
    }
    std::vector<FaceSet> all;
    for (auto& [name, faces] : sets) {
        std::ranges::sort(faces);
        all.push_back({name, std::move(faces)});
    }
    return all;
}

Vectors Dressing::normals() const {
    constexpr double crease_cosine = 0.766;
    std::vector<Vectors> areas_at(rind_.points.size());
    const auto area_of = [&](const Triple& own) {
        return cross(rind_.points[own[1]] - rind_.points[own[0]], rind_.points[own[2]] - rind_.points[own[0]]);
    };
    for (const Triple& triangle : rind_.triangles) {
        for (const std::uint32_t point : triangle) areas_at[point].push_back(area_of(triangle));
    }
    const Attribute like{.name = "N", .width = 3};
    Vectors all(spots_.size());
    tbb::parallel_for(std::size_t(0), all.size(), [&](std::size_t corner) {
        const Shards::Face& face = faces_[corner / 3];
        const Spot& spot = spots_[corner];
        all[corner] = normal_of(face);
        if (is_inner(face)) return;
        const Vec3d own = normalized(area_of(rind_.triangles[face.triangle]));
        Vec3d normal;
        for (int k = 0; k < 3; ++k) {
            if (const Attribute* const source = source_of(like, face.triangle)) {
                normal += rind_.sources[rind_.origins[face.triangle].source].turn[k] * number_at(*source, spot, k);
                continue;
            }
            Vec3d sum;
            for (const Vec3d& area : areas_at[rind_.triangles[face.triangle][k]]) {
                if (dot(area, own) > crease_cosine * length(area)) sum += area;
            }
            normal += normalized(sum, own) * spot.weights[k];
        }
        all[corner] = normalized(dot(normal, own) < 0 ? -normal : normal, own);
    });
    return all;
}

}  // namespace welter::fracture
