#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/vec.h"

namespace welter::baking {

/// A connected piece of a surface, such as a droplet.
struct Part {
    Vec3f center;
    /// Of a sphere with its area.
    float radius = 0;
};

struct PartedFrame {
    /// Seconds.
    double time = 0;
    std::vector<Part> parts;
};

/// That a part of one frame becomes a part of the next.
struct PartLink {
    std::uint32_t from = 0, to = 0;
    /// Per second.
    Vec3f velocity;
    /// Whether it carries on the path that the part has in a neighbouring interval.
    bool is_sure = false;
};

/// The links from each frame to the next, found from the parts' sizes and from how steadily they would move. This
/// follows droplets that move much farther than their own size.
[[nodiscard]] std::vector<std::vector<PartLink>> link_parts(std::span<const PartedFrame> frames);

}  // namespace welter::baking
