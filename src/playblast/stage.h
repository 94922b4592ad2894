#pragma once

#include <optional>

#include "playblast/piece.h"

namespace welter {

/// Starts at `origin`, measured from the stage's own origin, and ends after `reach` times `direction`.
struct Ray {
    Vec3f origin;
    Vec3f direction;
    float reach = 0;
};

struct Hit {
    /// Null if the ray met nothing.
    const Piece* piece = nullptr;
    /// The piece's triangle or sphere.
    std::uint32_t primitive = 0;
    bool is_sphere = false;
    /// In multiples of the ray's direction.
    float distance = 0;
    /// The weights of a triangle's second and third corners.
    float u = 0, v = 0;
    /// Of a sphere; not a unit vector.
    Vec3f normal;
};

/// Drawables at one time, in trees for tracing rays. The tree of those that are still is kept from time to time.
class Stage {
public:
    /// `point_width` is the diameter of points that have none, in metres. The scene must outlive the stage.
    Stage(const Scene& scene, const std::vector<Drawable>& drawables, double point_width);
    ~Stage();

    /// Poses everything, around an origin close to `eye` so that floats are precise where they are seen.
    void set(double time, const Vec3d& eye);
    [[nodiscard]] const Vec3d& origin() const { return *origin_; }

    /// Both are safe on many threads, once the stage is set.
    [[nodiscard]] Hit first_hit(const Ray& ray) const;
    [[nodiscard]] bool blocked(const Ray& ray) const;

private:
    struct Trees;
    std::unique_ptr<Trees> trees_;
    std::optional<Vec3d> origin_;
};

}  // namespace welter
