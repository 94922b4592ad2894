#include <fmt/format.h>
#include <libqhull_r/libqhull_r.h>

#include <cstdio>
#include <map>
#include <memory>

#include "geometry/facets.h"

namespace welter {
namespace {

/// One run of Qhull, whose messages go nowhere.
class Qhull {
public:
    Qhull(std::span<const Vec3f> points, int most_corners) : points_(points) {
        for (const Vec3f& point : points) coordinates_.insert(coordinates_.end(), {point.x, point.y, point.z});
        // It begins with four corners, "Q9" adds the farthest of all each time, and "TA" counts those.
        std::string options = most_corners > 0 ? fmt::format("qhull Qt Q9 TA{}", most_corners - 4) : "qhull Qt";
        qh_zero(&state_, messages_.get());
        is_made_ = points.size() >= 4 && qh_new_qhull(&state_, 3, int(points.size()), coordinates_.data(), 0,
                                                      options.data(), nullptr, messages_.get()) == 0;
    }
    Qhull(const Qhull&) = delete;
    Qhull& operator=(const Qhull&) = delete;
    ~Qhull() {
        qh_freeqhull(&state_, 0);
        int blocks = 0, bytes = 0;
        qh_memfreeshort(&state_, &blocks, &bytes);
    }

    /// Empty if the points span no volume.
    Facets facets() {
        Facets hull;
        std::map<int, std::int32_t> places;
        for (facetT* facet = state_.facet_list; is_made_ && facet->next != nullptr; facet = facet->next) {
            std::array<std::int32_t, 3>& triangle = hull.triangles.emplace_back();
            const setelemT* vertices = facet->vertices->e;
            for (int i = 0; i < 3; ++i) {
                const int point = qh_pointid(&state_, static_cast<vertexT*>(vertices[i].p)->point);
                const auto [entry, is_new] = places.try_emplace(point, hull.points.size());
                if (is_new) hull.points.push_back(points_[point]);
                triangle[i] = entry->second;
            }
            const auto [a, b, c] = hull.corners(hull.triangles.size() - 1);
            const Vec3d outward{facet->normal[0], facet->normal[1], facet->normal[2]};
            if (dot(cross(Vec3d(b - a), Vec3d(c - a)), outward) < 0) std::swap(triangle[1], triangle[2]);
        }
        return hull;
    }

private:
    std::span<const Vec3f> points_;
    std::vector<coordT> coordinates_;
    std::unique_ptr<FILE, int (*)(FILE*)> messages_{std::fopen("/dev/null", "w"), std::fclose};
    qhT state_{};
    bool is_made_ = false;
};

}  // namespace

Facets convex_hull(std::span<const Vec3f> points, int most_corners) {
    Boundsf bounds;
    for (const Vec3f& point : points) bounds.add(point);
    const double size = length(bounds.size());
    Facets hull = Qhull(points, most_corners).facets();
    if (!hull.triangles.empty() && volume_within(hull).size > 1e-6 * size * size * size) return hull;

    const float half = std::max(5e-4F, 1e-5F * std::max(length(bounds.low), length(bounds.high)));
    std::vector<Vec3f> thickened;
    for (const Vec3f& point : points) {
        for (const float side : {-half, half})
            thickened.insert(thickened.end(),
                             {point + Vec3f{side, 0, 0}, point + Vec3f{0, side, 0}, point + Vec3f{0, 0, side}});
    }
    hull = Qhull(thickened, most_corners).facets();
    if (hull.triangles.empty()) throw std::runtime_error("a convex hull could not be found");
    return hull;
}

}  // namespace welter
