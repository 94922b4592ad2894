#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/array.h"
#include "core/vec.h"

namespace welter::baking {

/// Three indices, counter-clockwise.
using Triple = std::array<std::uint32_t, 3>;

struct TriangleMesh {
    Array<Vec3f> positions;
    Array<Triple> triangles;
};

/// Distances, summed up.
struct Errors {
    std::uint64_t count = 0;
    double squares = 0;
    double largest = 0;

    void add(double distance) { *this += {1, distance * distance, distance}; }
    Errors& operator+=(const Errors& more) {
        return *this = {count + more.count, squares + more.squares, std::max(largest, more.largest)};
    }
    [[nodiscard]] double rms() const { return count == 0 ? 0 : std::sqrt(squares / double(count)); }
};

/// From each position of either mesh to the nearest triangle of the other. None if either has no triangles.
[[nodiscard]] Errors surface_distance(const TriangleMesh& a, const TriangleMesh& b);

}  // namespace welter::baking
