#include "geometry/region.h"

#include <mutex>

#include "geometry/box_tree.h"
#include "geometry/wrapping.h"

namespace welter {
namespace {

/// A scene's meshes at one time, as a solid. Holes and flipped faces are forgiven.
class Solid {
public:
    Solid(const Scene& scene, double time) {
        std::vector<Boundsf> boxes;
        for (ObjectId id = 0; id < std::ssize(scene.objects()); ++id) {
            if (scene.objects()[id].kind != ObjectKind::mesh) continue;
            const Mesh mesh = scene.mesh(id, time);
            const Affine world = scene.world(id, time);
            if (triangles_.empty() && !mesh.positions.empty()) origin_ = world * Vec3d(mesh.positions[0]);
            for (const FaceTriangle& face : triangulate(mesh)) {
                Corners& corners = triangles_.emplace_back();
                boxes.emplace_back();
                for (int i = 0; i < 3; ++i) {
                    corners[i] = Vec3f(world * Vec3d(mesh.positions[mesh.corners[face.corners[i]]]) - origin_);
                    boxes.back().add(corners[i]);
                }
            }
        }
        tree_.build(boxes);
    }

    /// 0 inside; outside, exact up to `limit` and infinite beyond.
    [[nodiscard]] double distance(const Vec3d& world_point, double limit) const {
        const Vec3f point(world_point - origin_);
        if (tree_.bounds().contains(point) && wrapping_.wraps(point)) return 0;
        double least = infinity;
        tree_.query(Boundsf{point, point}.grown(float(limit)), [&](std::uint32_t i) {
            least = std::min<double>(least, length(nearest_on_triangle(triangles_[i], point) - point));
        });
        return least;
    }

private:
    Vec3d origin_;
    std::vector<Corners> triangles_;
    Wrapping wrapping_{triangles_};
    BoxTree tree_;
};

}  // namespace

struct Region::State {
    Shape shape;
    double falloff = 0;
    Attachment attachment;
    bool is_animated = false;

    /// A solver asks about one time for many points, so the latest solid is kept.
    mutable std::mutex mutex;
    mutable std::shared_ptr<const Solid> solid;
    mutable double solid_time = 0;

    [[nodiscard]] std::shared_ptr<const Solid> solid_at(double time) const {
        const std::scoped_lock lock(mutex);
        if (!solid || (is_animated && time != solid_time)) {
            solid = std::make_shared<const Solid>(*std::get<ScenePtr>(shape), time);
            solid_time = time;
        }
        return solid;
    }

    [[nodiscard]] double distance(const Vec3d& point, double time) const {
        if (const auto* box = std::get_if<Boundsd>(&shape)) return length(point - min(max(point, box->low), box->high));
        if (const auto* ball = std::get_if<Sphere>(&shape)) return length(point - ball->center) - ball->radius;
        return solid_at(time)->distance(point, falloff);
    }
};

Region::Region(Shape shape, double falloff, Attachment attachment) {
    const auto state = std::make_shared<State>();
    if (const auto* scene = std::get_if<ScenePtr>(&shape)) state->is_animated = !(*scene)->all_sample_times().empty();
    state->shape = std::move(shape);
    state->falloff = falloff;
    state->attachment = std::move(attachment);
    state_ = state;
}

double Region::weight(const Vec3d& point, double time) const {
    Vec3d at = point;
    if (const Attachment& ride = state_->attachment; ride.scene) {
        at = ride.scene->world(ride.object, ride.time) * (inverse(ride.scene->world(ride.object, time)) * point);
    }
    const double distance = state_->distance(at, time);
    if (distance <= 0) return 1;
    if (!(distance < state_->falloff)) return 0;
    const double t = 1 - distance / state_->falloff;
    return t * t * (3 - 2 * t);
}

}  // namespace welter
