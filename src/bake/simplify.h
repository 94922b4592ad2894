#pragma once

#include "bake/layout.h"

namespace welter::baking {

/// A triangle that has no place in a layout yet.
struct LooseTriangle {
    std::array<Layout::Origin, 3> origins;
    std::uint32_t part = 0;
};

/// Fewer triangles on some of the same vertices, which stray about `allowance` from these. Seams and the borders of
/// parts stay.
[[nodiscard]] std::vector<LooseTriangle> simplified(const Layout& layout, const Array<Vec3f>& positions,
                                                    double allowance);

}  // namespace welter::baking
