#include "solvers/fracture/likeness.h"

#include <map>

#include "solvers/fracture/dressing.h"

namespace welter::fracture {

Likeness::Likeness(const Rock& rock, const Snapshot& last) : rock_(rock) {
    const Indices leaders = rock.skin.leaders(last.broken);
    choose_faces(leaders);
    number_points(leaders);
    const Dressing dressing(rock, faces_);
    still_.attributes = dressing.attributes();
    still_.face_sets = dressing.face_sets();
    index_normals(dressing.normals());
    std::vector<std::int32_t> inner, flags, pieces;
    for (const Shards::Face& face : faces_) {
        if (dressing.is_inner(face)) inner.push_back(std::int32_t(flags.size()));
        flags.push_back(std::int32_t(dressing.is_inner(face)));
        pieces.push_back(std::int32_t(last.piece_of[face.grain]));
    }
    // Ours take the place of any that an earlier fracture left.
    std::erase_if(still_.attributes, [](const Attribute& own) {
        return own.name == inner_name || own.name == "piece" || own.name == buried_attribute;
    });
    std::erase_if(still_.face_sets, [](const FaceSet& set) { return set.name == inner_name; });
    still_.attributes.push_back({.name = inner_name, .scope = Scope::face, .values = Array(std::move(flags))});
    still_.attributes.push_back({.name = "piece", .scope = Scope::face, .values = Array(std::move(pieces))});
    if (!inner.empty()) still_.face_sets.push_back({inner_name, std::move(inner)});
}

void Likeness::choose_faces(const Indices& leaders) {
    for (const Shards::Face& face : rock_.shards.faces) {
        const auto is_split = [&](std::uint32_t site) {
            return leaders[rock_.skin.find(site, face.grain)] != leaders[rock_.skin.find(site, face.other)];
        };
        if (face.other != none && std::ranges::none_of(face.sites, is_split)) continue;
        faces_.push_back(face);
        if (face.other != none)
            faces_.push_back({{face.sites[0], face.sites[2], face.sites[1]}, face.other, face.grain});
    }
}

void Likeness::number_points(const Indices& leaders) {
    Indices numbers(leaders.size(), none);
    const auto number_of = [&](std::uint32_t site, std::uint32_t grain) {
        const std::uint32_t member = leaders[rock_.skin.find(site, grain)];
        if (numbers[member] == none) {
            numbers[member] = std::uint32_t(members_.size());
            members_.push_back(member);
        }
        return std::int32_t(numbers[member]);
    };
    std::vector<std::int32_t> corners, tetrahedra;
    for (const Shards::Face& face : faces_) {
        for (const std::uint32_t site : face.sites) corners.push_back(number_of(site, face.grain));
    }
    outer_count_ = members_.size();
    for (const Shards::Filling& filling : rock_.shards.fillings) {
        for (const std::uint32_t site : filling.sites) tetrahedra.push_back(number_of(site, filling.grain));
    }
    still_.face_sizes = std::vector<std::int32_t>(faces_.size(), 3);
    still_.corners = std::move(corners);
    still_.tetrahedra = std::move(tetrahedra);
}

void Likeness::index_normals(const Vectors& normals) {
    std::map<std::array<std::int64_t, 4>, std::uint32_t> known;
    Indices indices;
    for (std::size_t corner = 0; corner < normals.size(); ++corner) {
        const std::uint32_t grain = faces_[corner / 3].grain;
        const Vec3d fine = normals[corner] * 4096.0;
        const auto [entry, is_new] = known.try_emplace(
            {grain, std::llround(fine.x), std::llround(fine.y), std::llround(fine.z)}, std::uint32_t(normals_.size()));
        if (is_new) normals_.emplace_back(Vec3f(normals[corner]), grain);
        indices.push_back(entry->second);
    }
    normal_indices_ = std::move(indices);
}

Mesh Likeness::mesh(const Snapshot& now) const {
    std::vector<Vec3f> positions, velocities, inner_points;
    for (const std::uint32_t member : members_) {
        const auto [site, grain] = rock_.skin.members[member];
        const Snapshot::Motion& motion = now.motions[now.piece_of[grain]];
        const Vec3d place = motion.pose * (rock_.shards.sites[site] + Vec3d(now.shifts[member]));
        const bool is_outer = positions.size() < outer_count_;
        (is_outer ? positions : inner_points).emplace_back(place);
        if (is_outer) velocities.emplace_back(motion.velocity + cross(motion.spin, place));
    }
    std::vector<float> normals;
    for (const auto& [normal, grain] : normals_) {
        const Vec3f turned = Quatf(now.motions[now.piece_of[grain]].pose.rotation) * (now.bends[grain] * normal);
        normals.insert(normals.end(), {turned.x, turned.y, turned.z});
    }
    std::vector<std::int32_t> buried;
    buried.reserve(faces_.size());
    for (const Shards::Face& face : faces_)
        buried.push_back(std::int32_t(face.other != none && now.piece_of[face.other] == now.piece_of[face.grain]));
    Mesh mesh = still_;
    mesh.positions = std::move(positions);
    mesh.velocities = std::move(velocities);
    mesh.inner_points = std::move(inner_points);
    mesh.attributes.push_back({"N", Scope::corner, Meaning::normal, 3, Array(std::move(normals)), normal_indices_});
    mesh.attributes.push_back({.name = buried_attribute, .scope = Scope::face, .values = Array(std::move(buried))});
    return mesh;
}

}  // namespace welter::fracture
