#include "surface.h"

namespace wlt {

void derive_normals(const Topology& topology, const Float4* positions, const Float4* misses, Float4* normals) {
    for (uint32_t i = 0; i < topology.vertices; ++i) normals[i] = Float4::all(0);
    const auto add = [=](const uint32_t* corner) {
        const uint32_t a = corner[0], b = corner[1], c = corner[2];
        const Float4 area = cross(positions[b] - positions[a], positions[c] - positions[a]);
        normals[a] += area;
        normals[b] += area;
        normals[c] += area;
    };
    // One triangle would wait for the last, as they share vertices. The two halves of the mesh seldom do.
    const size_t half = topology.triangles / 2;
    const uint32_t* const corners = topology.corners;
    for (size_t i = 0; i < half; ++i) {
        add(corners + 3 * i);
        add(corners + 3 * (half + i));
    }
    if (topology.triangles % 2 != 0) add(corners + 6 * half);

    for (uint32_t i = topology.points; i < topology.vertices; ++i) {
        const uint32_t shared = topology.copies[i - topology.points].normal;
        if (shared != i) normals[shared] += normals[i];
    }
    for (uint32_t i = topology.points; i < topology.vertices; ++i)
        normals[i] = normals[topology.copies[i - topology.points].normal];
    for (uint32_t i = 0; i < topology.vertices; ++i) normals[i] = unit(normals[i]);
    for (uint32_t i = 0; misses != nullptr && i < topology.vertices; ++i) normals[i] = unit(normals[i] + misses[i]);
}

bool read_normal_misses(Reader& in, uint32_t vertices, float step, Float4* misses, Arena scratch) {
    const uint32_t* code = take_list(in, 3 * vertices, scratch);
    for (uint32_t i = 0; code != nullptr && i < vertices; ++i, code += 3) {
        misses[i] = Float4::from(Int4::of(unfolded(code[0]), unfolded(code[1]), unfolded(code[2]), 0)) * step;
    }
    return code != nullptr;
}

}  // namespace wlt
