#include "playblast/topology.h"

#include <numeric>

namespace welter {

Topology::Topology(const Mesh& mesh)
    : face_sizes_(mesh.face_sizes),
      corners_(mesh.corners),
      triangles_(triangulate(mesh)),
      starts_(mesh.positions.size() + 1),
      neighbours_(triangles_.size() * 3) {
    for (const FaceTriangle& triangle : triangles_) {
        for (const std::int32_t corner : triangle.corners) ++starts_[corners_[corner]];
    }
    std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
    for (std::uint32_t index = 0; index < triangles_.size(); ++index) {
        for (const std::int32_t corner : triangles_[index].corners) neighbours_[--starts_[corners_[corner]]] = index;
    }
}

bool Topology::fits(const Mesh& mesh) const {
    return starts_.size() == mesh.positions.size() + 1 && corners_ == mesh.corners && face_sizes_ == mesh.face_sizes;
}

std::shared_ptr<const Topology> TopologyCache::of(const Mesh& mesh) {
    const Hash key = hash_of(std::as_bytes(std::span(mesh.corners)));
    {
        const std::scoped_lock lock(mutex_);
        if (auto known = known_[key].lock(); known && known->fits(mesh)) return known;
    }
    auto made = std::make_shared<const Topology>(mesh);
    const std::scoped_lock lock(mutex_);
    known_[key] = made;
    return made;
}

}  // namespace welter
