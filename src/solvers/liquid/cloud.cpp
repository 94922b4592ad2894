#include "solvers/liquid/cloud.h"

#include <unordered_map>

#include "solvers/liquid/surface.h"

namespace welter::liquid {
namespace {

Points points_at(const Scene& scene, ObjectId id, double time) {
    if (scene.objects()[id].kind == ObjectKind::points) return scene.points(id, time);
    const Mesh mesh = scene.mesh(id, time);
    return {mesh.positions, mesh.velocities};
}

/// Zero for those that `other` lacks.
std::vector<Vec3f> velocities_between(const Points& own, const Points& other, double seconds, bool keeps_order) {
    std::vector<Vec3f> velocities(own.positions.size());
    std::unordered_map<std::uint64_t, std::size_t> places;
    for (std::size_t i = 0; i < other.ids.size() && !keeps_order; ++i) places.emplace(other.ids[i], i);
    for (std::size_t i = 0; i < velocities.size(); ++i) {
        const auto found = own.ids.empty() ? places.end() : places.find(own.ids[i]);
        const std::size_t twin = keeps_order ? i : found != places.end() ? found->second : other.positions.size();
        if (twin < other.positions.size()) velocities[i] = (other.positions[twin] - own.positions[i]) / float(seconds);
    }
    return velocities;
}

void add_object(const Scene& scene, ObjectId id, double time, Cloud& cloud) {
    const Points points = points_at(scene, id, time);
    const Array<double> times = scene.sample_times(id);
    const bool keeps_order = scene.objects()[id].change != Change::topology;
    const std::size_t sample = bracket(times, time).before;
    Array<Vec3f> velocities = points.velocities;
    if (velocities.empty() && times.size() > 1) {
        const double other = times[sample + 1 < times.size() ? sample + 1 : sample - 1];
        velocities = velocities_between(points_at(scene, id, times[sample]), points_at(scene, id, other),
                                        other - times[sample], keeps_order);
    }
    // A sample of changing topology is held, so its points are moved on from there.
    const double held =
        keeps_order || times.empty() ? 0 : std::clamp(time, times[0], times[times.size() - 1]) - times[sample];
    constexpr double moment = 1e-3;
    const Affine world = scene.world(id, time), earlier = scene.world(id, time - moment),
                 later = scene.world(id, time + moment);
    for (std::size_t i = 0; i < points.positions.size(); ++i) {
        const Vec3d velocity(i < velocities.size() && is_finite(velocities[i]) ? velocities[i] : Vec3f{});
        const Vec3d position = Vec3d(points.positions[i]) + velocity * held;
        cloud.positions.push_back(world * position);
        cloud.velocities.emplace_back(world.linear * velocity + (later * position - earlier * position) / (2 * moment));
    }
}

}  // namespace

std::vector<ObjectId> cloud_objects(const Scene& scene) {
    const std::vector<ObjectId> caches = objects_of_kind(scene, ObjectKind::points);
    return caches.empty() ? objects_of_kind(scene, ObjectKind::mesh) : caches;
}

Cloud cloud_of(const Scene& scene, double time) {
    Cloud cloud;
    for (const ObjectId id : cloud_objects(scene)) {
        if (scene.visible(id, time)) add_object(scene, id, time, cloud);
    }
    return cloud;
}

Mesh surface_of(const Cloud& cloud, const Frame& frame, int detail, const Scenery& scenery) {
    std::vector<std::pair<BlockKey, Particle>> all;
    all.reserve(cloud.positions.size());
    for (std::size_t i = 0; i < cloud.positions.size(); ++i) {
        const Vec3d place = frame.to_cells(cloud.positions[i]), at = place / block_side;
        if (!scenery.limits().contains(place)) continue;
        const BlockKey key = key_of_block(Int3(Vec3d{std::floor(at.x), std::floor(at.y), std::floor(at.z)}));
        const Vec3f own = min(Vec3f(place - corner_of(key)), {7.99999F, 7.99999F, 7.99999F});
        all.emplace_back(key, Particle{own, particle_volume, cloud.velocities[i] / float(frame.cell_size)});
    }
    // By place too, so that their order in the file changes nothing.
    std::ranges::sort(all, {}, [](const auto& each) {
        const auto& [key, particle] = each;
        return std::tie(key, particle.place.z, particle.place.y, particle.place.x);
    });
    Parcels parcels;
    for (const auto& [key, particle] : all) {
        if (parcels.empty() || parcels.back().key != key) parcels.push_back({key});
        parcels.back().particles.push_back(particle);
    }
    all = {};
    return surface_of(parcels, {frame.cell_size, detail, 1, [&](BlockKey key) { return scenery.panels(key); }});
}

}  // namespace welter::liquid
