#include "view/comparisons.h"

#include <tbb/parallel_for.h>

#include "bake/motion/surface_finder.h"
#include "core/text.h"
#include "shot/diff/diff.h"
#include "view/triangles.h"

namespace welter::view {
namespace {

/// As `marked` paints them.
const char* role_of(const AgentDiff& agent) {
    if (agent.verdict == Verdict::same) return agent.is_held ? "held" : "same";
    if (agent.verdict == Verdict::added) return "added";
    if (agent.verdict == Verdict::removed) return "removed";
    const bool is_own = agent.cause && (agent.cause->kind == CauseKind::edit || agent.cause->kind == CauseKind::lock);
    return is_own || !agent.departure ? "edited" : "reached";
}

Json change_of(const LayerDiff& layer, const AgentDiff& agent) {
    Json json{{"name", agent.name}, {"role", role_of(agent)}};
    if (agent.departure)
        json.update({{"frame", agent.departure->first_frame}, {"distance", agent.departure->distance}});
    if (!agent.look.empty()) json["cause"] = {{"what", "has another " + listed(agent.look)}};
    if (!agent.cause) return json;
    const Cause& cause = *agent.cause;
    json["cause"] = {{"what", cause.what + (cause.layers.empty() ? "" : " (" + listed(cause.layers) + ")")},
                     {"frame", cause.frame}};
    if (cause.by) json["cause"]["by"] = layer.agents[*cause.by].name;
    return json;
}

struct PlacedMesh {
    std::vector<Vec3f> positions;
    Triangles triangles;
};

PlacedMesh placed_mesh(const Scene& scene, ObjectId id, double time, const Vec3d& origin) {
    Mesh mesh = scene.mesh(id, time);
    mesh.attributes.clear();
    const Affine to_world = scene.world(id, time);
    PlacedMesh placed;
    for (const Vec3f& point : mesh.positions) placed.positions.emplace_back(to_world * Vec3d(point) - origin);
    placed.triangles = triangles_of(mesh, placed.positions, {}, false);
    return placed;
}

/// Empty if `to` has no triangles.
std::vector<float> distances_between(const PlacedMesh& from, const PlacedMesh& to) {
    const std::vector<std::uint32_t>& indices = to.triangles.indices;
    if (indices.empty()) return {};
    std::vector<baking::Triple> triples;
    for (std::size_t i = 0; i < indices.size(); i += 3) triples.push_back({indices[i], indices[i + 1], indices[i + 2]});
    const baking::SurfaceFinder finder({to.positions, std::move(triples)});
    std::vector<float> distances(from.positions.size());
    tbb::parallel_for(std::size_t(0), distances.size(), [&](std::size_t i) {
        if (const auto foot = finder.nearest(from.positions[i])) distances[i] = length(foot->offset);
    });
    return distances;
}

/// A mesh with no faces is baked as points.
bool is_baked_as(const Scene& source, ObjectId id, ObjectKind baked) {
    const ObjectKind kind = source.objects()[id].kind;
    if (kind != ObjectKind::mesh || baked != ObjectKind::points) return kind == baked;
    const Array<double> times = source.sample_times(id);
    return source.mesh(id, times.empty() ? 0 : times[times.size() / 2]).face_sizes.empty();
}

/// Each shape of `baked` that has the path and the kind of one in `source`, and that one.
std::map<ObjectId, ObjectId> originals_of(const Scene& baked, const Scene& source) {
    std::map<std::string, ObjectId> by_path;
    for (ObjectId id = 0; id < ObjectId(source.objects().size()); ++id) {
        if (!is_shape(source.objects()[id].kind)) continue;
        by_path[source.path(id)] = id;
        // A cache may put a top shape under a transform of its own name.
        if (source.objects()[id].parent == no_object) by_path.emplace(source.path(id) + source.path(id), id);
    }
    std::map<ObjectId, ObjectId> originals;
    for (ObjectId id = 0; id < ObjectId(baked.objects().size()); ++id) {
        const auto found = by_path.find(baked.path(id));
        if (found != by_path.end() && is_baked_as(source, found->second, baked.objects()[id].kind))
            originals[id] = found->second;
    }
    return originals;
}

}  // namespace

Json packed_changes(const Take& before, const Take& after) {
    Reporter quiet;
    const TakeDiff diff = diff_takes(before, after, quiet);
    Json layers = Json::array(), settings = Json::array();
    for (const LayerDiff& layer : diff.layers) {
        Json changes = Json::array();
        for (const AgentDiff& agent : layer.agents) {
            if (agent.verdict != Verdict::same || agent.cause || agent.is_held)
                changes.push_back(change_of(layer, agent));
        }
        for (const ObjectDiff& object : layer.objects) {
            changes.push_back(
                {{"name", object.path.substr(object.path.starts_with('/') ? 1 : 0)}, {"role", "changed"}});
            if (object.first_frame) changes.back()["frame"] = *object.first_frame;
        }
        const bool is_whole = layer.verdict != Verdict::same && layer.agents.empty() && layer.objects.empty();
        layers.push_back({{"name", layer.name}, {"isAllChanged", is_whole}, {"changes", changes}});
    }
    for (const auto& [key, was, is] : diff.settings)
        settings.push_back({{"key", key}, {"before", was.value_or("unset")}, {"after", is.value_or("unset")}});
    return {{"layers", layers}, {"settings", settings}};
}

Json packed_originals(const Scene& baked, const Scene& source) {
    Json paths = Json::array();
    for (const auto& [id, original] : originals_of(baked, source)) paths.push_back(source.path(original));
    return paths;
}

Json packed_errors(const Scene& baked, const Scene& source, double time, Packet& packet) {
    Json meshes = Json::array();
    std::optional<Vec3d> origin;
    std::vector<Vec3f> positions, normals;
    std::vector<float> errors;
    std::vector<std::uint32_t> indices;
    for (const auto& [id, original] : originals_of(baked, source)) {
        if (baked.objects()[id].kind != ObjectKind::mesh || !baked.visible(id, time)) continue;
        if (!origin) origin = baked.world(id, time).position;
        const PlacedMesh own = placed_mesh(baked, id, time, *origin);
        const std::vector<float> distances = distances_between(own, placed_mesh(source, original, time, *origin));
        if (distances.empty()) continue;
        meshes.push_back({{"path", baked.path(id)},
                          {"vertices", {errors.size(), errors.size() + distances.size()}},
                          {"corners", {indices.size(), indices.size() + own.triangles.indices.size()}}});
        for (const std::uint32_t index : own.triangles.indices) indices.push_back(index + std::uint32_t(errors.size()));
        positions.insert(positions.end(), own.positions.begin(), own.positions.end());
        normals.insert(normals.end(), own.triangles.normals.begin(), own.triangles.normals.end());
        errors.insert(errors.end(), distances.begin(), distances.end());
    }
    return {{"origin", json_of(origin.value_or(Vec3d{}))},
            {"meshes", meshes},
            {"positions", packet.floats(positions)},
            {"normals", packet.floats(normals)},
            {"errors", packet.floats(errors)},
            {"indices", packet.words(indices)}};
}

}  // namespace welter::view
