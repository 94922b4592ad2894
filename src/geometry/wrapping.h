#pragma once

#include <atomic>
#include <mutex>
#include <span>
#include <vector>

#include "geometry/closest.h"

namespace welter {

/// Tells which points some triangles wrap by more than a half. Holes and flipped faces are forgiven. Safe on many
/// threads.
///
/// Seen from outside its box, a patch fills the same solid angle as any cap on its rim (Jacobson, Kavan and
/// Sorkine-Hornung). So a tree of patches answers in about the square root of the time that summing all triangles
/// takes.
class Wrapping {
public:
    /// `triangles` must outlive this, and stay as they are from the first question on.
    explicit Wrapping(const std::vector<Corners>& triangles) : triangles_(triangles) {}

    [[nodiscard]] bool wraps(const Vec3f& point) const;

private:
    using Edge = std::array<Vec3f, 2>;
    struct Patch {
        Boundsf bounds;
        std::span<const Corners> triangles;
        std::vector<Edge> rim;
        /// None, or two.
        std::vector<Patch> halves;

        explicit Patch(std::span<Corners> own);
        [[nodiscard]] double turns_about(const Vec3f& point) const;
    };

    const std::vector<Corners>& triangles_;
    /// The tree is made only once enough has been asked to pay for it.
    mutable std::atomic<int> questions_ = 0;
    mutable std::once_flag making_;
    mutable std::vector<Corners> sorted_;
    mutable std::unique_ptr<const Patch> root_;
};

}  // namespace welter
