#pragma once

#include <mutex>

#include "scene/scene.h"
#include "solvers/surroundings/column_grid.h"
#include "solvers/surroundings/liquids.h"

namespace welter {

/// One mesh or point cache as a liquid, in the world, for a span of time in which its points move in straight lines.
/// What it says of a place depends only on what lies above and below that. Safe on many threads.
class LiquidSample {
public:
    /// The times that it serves, and the one at which it was sampled. Seconds.
    struct Span {
        double time = 0;
        double first = 0;
        double last = 0;

        friend auto operator<=>(const Span&, const Span&) = default;
    };

    /// The span of an object that holds `time`. `times` are from `times_of`.
    [[nodiscard]] static Span span_at(const Scene& scene, ObjectId id, std::span<const double> times, double time);
    [[nodiscard]] static std::vector<double> times_of(const Scene& scene, ObjectId id);

    LiquidSample(const LiquidSource& source, ObjectId id, const Span& span);

    /// As in `Liquids`, with velocities in the shot's time.
    [[nodiscard]] bool may_reach(const Boundsd& box) const;
    [[nodiscard]] Wetness at(const Vec3d& point, double half_height, double time) const;

    /// The seconds for which its points have moved at a time.
    [[nodiscard]] double elapsed(double time) const { return std::clamp(time, span_.first, span_.last) - span_.time; }
    [[nodiscard]] std::size_t bytes() const { return 64 * nodes_.size() + 52 * triangles_.size(); }
    /// Its items are triangles, or else particles. These give what each sweeps, and a hash of all that it is.
    [[nodiscard]] std::vector<Boundsf> item_bounds() const;
    [[nodiscard]] std::vector<std::uint64_t> item_hashes() const;
    [[nodiscard]] const Boundsd& bounds() const { return bounds_; }

private:
    struct Node {
        Vec3d position;
        /// How the point moves, and how the liquid there does. A river may keep its shape. m/s.
        Vec3f drift;
        Vec3f flow;
    };

    /// A moving disc that holds a triangle as seen from above, from the centre of `bounds_`. Fast liquid sweeps far
    /// more cells of the grid than it covers at any one time.
    struct Shadow {
        float x = 0, z = 0, drift_x = 0, drift_z = 0, radius_squared = 0;
    };

    [[nodiscard]] Shadow shadow_of(const std::array<std::int32_t, 3>& triangle) const;
    void place(const Scene& scene, ObjectId id, const Array<Vec3f>& positions, const Array<Vec3f>& velocities);
    void size_particles(const Points& points, const LiquidSource& source, const Affine& world);
    [[nodiscard]] Boundsd node_bounds(std::size_t node) const;
    /// Made when it is first needed.
    [[nodiscard]] const ColumnGrid& grid() const;
    [[nodiscard]] Wetness in_mesh(const Vec3d& point, double half_height, double seconds) const;
    [[nodiscard]] Wetness among_particles(const Vec3d& point, double half_height, double seconds) const;

    Span span_;
    bool is_mesh_;
    double density_;
    std::vector<Node> nodes_;
    std::vector<std::array<std::int32_t, 3>> triangles_;
    std::vector<float> widths_;
    Boundsd bounds_;
    mutable std::once_flag has_grid_;
    mutable ColumnGrid grid_;
    mutable std::vector<Shadow> shadows_;
};

/// About how far apart some points are where they lie close: the step of a lattice that is as dense.
[[nodiscard]] double spacing_of(std::span<const Vec3d> points);

/// The meshes of a source, or if it has none its point caches.
[[nodiscard]] std::vector<ObjectId> liquid_objects(const Scene& scene);

}  // namespace welter
