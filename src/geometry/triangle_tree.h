#pragma once

#include <atomic>
#include <mutex>

#include "geometry/box_tree.h"
#include "geometry/mesh_motion.h"

namespace welter {

/// Finds the triangles of a mesh that are near a box. The mesh is cut into patches under a tree, and a patch gets a
/// tree of its own only when a query reaches it, so a great mesh costs little where nothing touches it.
class TriangleTree {
public:
    /// Bounds each triangle around its places in all of `samples`. Immediate for the same arrays as last time.
    void fit(const TrianglePoints& triangles, std::span<const Array<Vec3f>> samples);

    [[nodiscard]] const Boundsf& bounds() const { return top_.bounds(); }

    /// Calls `visit` with the index of every triangle whose bounds overlap `box`, in no order. Safe on many threads.
    template <class Visit>
    void query(const Boundsf& box, const Visit& visit) const {
        top_.query(box, [&](std::uint32_t index) {
            Patch& patch = patches_[index];
            if (!patch.is_fitted.load(std::memory_order_acquire)) fit_patch(patch);
            patch.tree.query(box, [&](std::uint32_t member) { visit(patch.triangles[member]); });
        });
    }

private:
    struct Patch {
        std::atomic<bool> is_fitted = false;
        /// Parts of `order_` and `points_`.
        std::span<const std::uint32_t> triangles;
        std::span<const std::int32_t> points;
        BoxTree tree;
        std::mutex mutex;
    };
    struct Sample {
        Array<Vec3f> positions;
        std::vector<Boundsf> patch_bounds;
    };

    void cut_into_patches(const Array<Vec3f>& positions);
    /// Returns the summed sizes of the patches in the first sample, which the cost of a query follows.
    double bound_patches(std::span<const Array<Vec3f>> samples);
    void fit_patch(Patch& patch) const;

    TrianglePoints triangles_;
    std::vector<Sample> samples_;
    /// The triangles, and the points that they use, patch after patch.
    std::vector<std::uint32_t> order_;
    std::vector<std::int32_t> points_;
    mutable std::vector<Patch> patches_;
    BoxTree top_;
    double size_when_cut_ = 0;
};

}  // namespace welter
