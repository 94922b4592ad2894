#pragma once

#include <fmt/format.h>

#include "support/waters.h"

namespace welter::testing {

/// A box as the text of an OBJ file, to which more can be added.
inline std::string box_obj(const Boundsd& box) {
    const Mesh mesh = water_box(box);
    std::string text;
    for (const Vec3f& point : mesh.positions) text += fmt::format("v {} {} {}\n", point.x, point.y, point.z);
    for (std::size_t i = 0; i < mesh.corners.size(); ++i)
        text += fmt::format("{} {}{}", i % 4 == 0 ? "f" : "", mesh.corners[i] - 8, i % 4 == 3 ? "\n" : "");
    return text;
}

}  // namespace welter::testing
