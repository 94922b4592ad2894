#include "scene/skin_cut.h"

#include <map>
#include <numeric>
#include <utility>

#include "core/disjoint_sets.h"

namespace welter {
namespace {

using Indices = std::vector<std::int32_t>;

/// An attribute with, for each element, the one of `sources`.
Attribute picked(Attribute attribute, const Indices& sources) {
    const auto pick = [&]<class T>(Array<T>& values, std::size_t width) {
        std::vector<T> kept;
        for (const std::size_t source : sources)
            kept.insert(kept.end(), values.begin() + source * width, values.begin() + (source + 1) * width);
        values = std::move(kept);
    };
    if (attribute.indices.empty()) {
        std::visit([&](auto& values) { pick(values, attribute.width); }, attribute.values);
    } else {
        pick(attribute.indices, 1);
    }
    return attribute;
}

/// The key that has the most, and of equals the lowest.
int heaviest(const std::map<int, float>& weights) {
    return std::ranges::max_element(weights, {}, [](const auto& entry) { return entry.second; })->first;
}

class Cutter {
public:
    Cutter(const SkinnedMesh& skin, std::span<const int> regions, std::vector<StandIn>& stand_ins)
        : skin_(skin),
          regions_(regions),
          stand_ins_(stand_ins),
          cut_(skin),
          positions_(skin.mesh.positions.copy()),
          face_sizes_(skin.mesh.face_sizes.copy()),
          corners_(skin.mesh.corners.copy()),
          sources_{Indices(face_sizes_.size()), Indices(positions_.size()), Indices(corners_.size())},
          is_claimed_(positions_.size()) {
        for (Indices& sources : sources_) std::iota(sources.begin(), sources.end(), 0);
        std::map<std::array<float, 3>, std::int32_t> places;
        for (const Vec3f& p : positions_)
            places_.push_back(places.try_emplace({p.x, p.y, p.z}, places.size()).first->second);
    }

    SkinnedMesh cut() && {
        std::int32_t first = 0;
        for (std::int32_t face = 0; face < std::ssize(skin_.mesh.face_sizes); first += face_sizes_[face++])
            share_out(face, first);
        add_lids();
        Mesh& mesh = cut_.mesh;
        for (Attribute& attribute : mesh.attributes) {
            if (attribute.scope != Scope::object) attribute = picked(attribute, sources(attribute.scope));
        }
        Indices lids(face_sizes_.size() - mesh.face_sizes.size());
        std::iota(lids.begin(), lids.end(), std::int32_t(mesh.face_sizes.size()));
        if (!lids.empty()) mesh.face_sets.push_back({"cut", std::move(lids)});
        mesh = {std::move(positions_),    {}, std::move(face_sizes_), std::move(corners_), std::move(mesh.attributes),
                std::move(mesh.face_sets)};
        return std::move(cut_);
    }

private:
    /// One side of a face, from a corner to the next.
    struct Edge {
        int region = 0;
        std::int32_t face = 0;
        std::int32_t from = 0;
        std::int32_t to = 0;
    };

    Indices& sources(Scope scope) { return sources_[std::size_t(scope) - 1]; }
    [[nodiscard]] std::span<const Influence> influences_on(const SkinnedMesh& skin, std::size_t point) const {
        return std::span(skin.influences).subspan(point * skin_.influence_count, skin_.influence_count);
    }
    [[nodiscard]] int joint_of(const Influence& influence) const { return skin_.bindings[influence.binding].joint; }
    [[nodiscard]] std::int32_t place_of(std::int32_t corner) const { return places_[skin_.mesh.corners[corner]]; }

    /// How much some points follow each joint of a region.
    [[nodiscard]] std::map<int, float> weights_in(int region, std::span<const std::int32_t> points) const {
        std::map<int, float> weights;
        for (const std::int32_t point : points) {
            for (const Influence& influence : influences_on(skin_, point)) {
                if (influence.weight > 0 && regions_[joint_of(influence)] == region)
                    weights[joint_of(influence)] += influence.weight;
            }
        }
        return weights;
    }

    void share_out(std::int32_t face, std::int32_t first) {
        const std::int32_t size = face_sizes_[face];
        const auto points = std::span(skin_.mesh.corners).subspan(first, size);
        std::map<int, float> shares;
        for (const std::int32_t point : points) {
            for (const Influence& influence : influences_on(skin_, point))
                shares[regions_[joint_of(influence)]] += influence.weight;
        }
        if (shares.empty()) return;
        const int region = heaviest(shares);
        for (std::int32_t i = 0; i < size; ++i) {
            const auto [entry, is_new] = copies_.try_emplace({points[i], region});
            if (is_new) entry->second = copy_of(points[i], region, points);
            corners_[first + i] = entry->second;
            const Edge edge{region, face, first + i, first + (i + 1) % size};
            edges_[{place_of(edge.from), place_of(edge.to)}] = edge;
        }
    }

    std::int32_t add_point(const Vec3f& position, std::int32_t source) {
        positions_.push_back(position);
        sources(Scope::point).push_back(source);
        cut_.influences.resize(positions_.size() * skin_.influence_count);
        return std::int32_t(positions_.size() - 1);
    }

    /// A point as a region has it: what it follows of any other, it follows by way of a stand-in.
    std::int32_t copy_of(std::int32_t point, int region, std::span<const std::int32_t> face) {
        const std::int32_t copy = is_claimed_[point] ? add_point(skin_.mesh.positions[point], point) : point;
        is_claimed_[point] = true;
        const std::map<int, float> own = weights_in(region, {&point, 1});
        const int carrier = heaviest(own.empty() ? weights_in(region, face) : own);
        auto into = cut_.influences.begin() + std::ptrdiff_t(copy) * skin_.influence_count;
        for (Influence influence : influences_on(skin_, point)) {
            if (influence.weight > 0 && regions_[joint_of(influence)] != region)
                influence.binding = stand_in_for(influence.binding, carrier);
            *into++ = influence;
        }
        return copy;
    }

    std::uint32_t stand_in_for(std::uint32_t binding, int carrier) {
        const auto [entry, is_new] = bindings_.try_emplace({binding, carrier}, cut_.bindings.size());
        if (!is_new) return entry->second;
        const StandIn wanted{skin_.bindings[binding].joint, carrier};
        const auto index = std::ranges::find(stand_ins_, wanted) - stand_ins_.begin();
        if (index == std::ssize(stand_ins_)) stand_ins_.push_back(wanted);
        cut_.bindings.push_back({int(std::ssize(regions_) + index), skin_.bindings[binding].to_joint});
        return entry->second;
    }

    void add_lids() {
        std::map<int, std::vector<Edge>> rims;
        for (const auto& [ends, edge] : edges_) {
            const auto opposite = edges_.find({ends.second, ends.first});
            if (opposite != edges_.end() && opposite->second.region != edge.region) rims[edge.region].push_back(edge);
        }
        for (const auto& [region, edges] : rims) {
            DisjointSets joined;
            joined.reset(places_.size());
            for (const Edge& edge : edges) joined.join(place_of(edge.from), place_of(edge.to));
            std::map<std::uint32_t, std::vector<Edge>> loops;
            for (const Edge& edge : edges) loops[joined.find(place_of(edge.from))].push_back(edge);
            for (const auto& [first, loop] : loops) add_lid(loop);
        }
    }

    /// A fan about the middle of a loop of edges, unless they do not close, as on a cloak.
    void add_lid(std::span<const Edge> loop) {
        Indices starts, ends;
        Vec3f middle;
        std::map<int, float> weights;
        for (const Edge& edge : loop) {
            starts.push_back(place_of(edge.from));
            ends.push_back(place_of(edge.to));
            middle += positions_[corners_[edge.from]] / float(loop.size());
            for (const Influence& influence : influences_on(cut_, corners_[edge.from]))
                weights[int(influence.binding)] += influence.weight;
        }
        std::ranges::sort(starts);
        std::ranges::sort(ends);
        if (starts != ends) return;
        const std::int32_t hub = add_point(middle, skin_.mesh.corners[loop.front().from]);
        const std::span influences = std::span(cut_.influences).last(skin_.influence_count);
        float sum = 0;
        for (Influence& influence : influences) {
            influence.binding = heaviest(weights);
            sum += influence.weight = std::exchange(weights[int(influence.binding)], 0);
        }
        for (Influence& influence : influences) influence.weight /= sum;
        for (const Edge& edge : loop) {
            face_sizes_.push_back(3);
            corners_.insert(corners_.end(), {corners_[edge.to], corners_[edge.from], hub});
            sources(Scope::face).push_back(edge.face);
            sources(Scope::corner).insert(sources(Scope::corner).end(), {edge.to, edge.from, edge.from});
        }
    }

    const SkinnedMesh& skin_;
    std::span<const int> regions_;
    std::vector<StandIn>& stand_ins_;
    SkinnedMesh cut_;
    std::vector<Vec3f> positions_;
    Indices face_sizes_;
    Indices corners_;
    /// For each face, point and corner, the one that it has its attributes from.
    std::array<Indices, 3> sources_;
    /// For each of the skin's points: whether a region has it, and a number that those in one place share.
    std::vector<bool> is_claimed_;
    Indices places_;
    std::map<std::pair<std::int32_t, int>, std::int32_t> copies_;
    std::map<std::pair<std::uint32_t, int>, std::uint32_t> bindings_;
    std::map<std::pair<std::int32_t, std::int32_t>, Edge> edges_;
};

}  // namespace

Puppet with_cut_skin(Puppet puppet, std::span<const int> regions) {
    Model model = *puppet.model;
    for (SkinnedMesh& skin : model.meshes) {
        const auto is_apart = [&](const SkinnedMesh::Binding& binding) {
            return regions[binding.joint] != regions[skin.bindings.front().joint];
        };
        if (std::ranges::any_of(skin.bindings, is_apart)) skin = Cutter(skin, regions, puppet.stand_ins).cut();
    }
    puppet.model = std::make_shared<const Model>(std::move(model));
    return puppet;
}

}  // namespace welter
