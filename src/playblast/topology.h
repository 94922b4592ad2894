#pragma once

#include <map>
#include <mutex>
#include <span>

#include "core/hash.h"
#include "scene/mesh.h"

namespace welter {

/// What drawing needs of a mesh's faces, wherever its points are.
class Topology {
public:
    explicit Topology(const Mesh& mesh);

    [[nodiscard]] bool fits(const Mesh& mesh) const;
    [[nodiscard]] const std::vector<FaceTriangle>& triangles() const { return triangles_; }
    /// The indices of the triangles that meet at a point.
    [[nodiscard]] std::span<const std::uint32_t> around(std::int32_t point) const {
        return std::span(neighbours_).subspan(starts_[point], starts_[point + 1] - starts_[point]);
    }

private:
    Array<std::int32_t> face_sizes_, corners_;
    std::vector<FaceTriangle> triangles_;
    std::vector<std::uint32_t> starts_, neighbours_;
};

/// Shares one topology among all meshes with the same faces, for as long as any of them holds it.
class TopologyCache {
public:
    /// Safe on many threads.
    [[nodiscard]] std::shared_ptr<const Topology> of(const Mesh& mesh);

private:
    std::mutex mutex_;
    std::map<Hash, std::weak_ptr<const Topology>> known_;
};

}  // namespace welter
