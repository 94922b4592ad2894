#pragma once

#include <array>
#include <span>

#include "scene/mesh.h"

namespace welter::baking {

/// The attribute that an artist chose to store in one byte a vertex.
struct Channel {
    /// As in `BakeSettings`; empty for none.
    std::string name;
    std::array<double, 2> range{0, 1};

    /// Its value at each point, as the mean of the corners and faces there; empty if the mesh lacks it. Throws
    /// Unbakeable if it is text.
    [[nodiscard]] std::vector<float> values(const Mesh& mesh) const;
    [[nodiscard]] std::int32_t byte(float value) const;
};

}  // namespace welter::baking
