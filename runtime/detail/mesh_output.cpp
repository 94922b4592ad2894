#include "mesh_player.h"

namespace wlt {
namespace {

void write_triangles(const wlt_buffers& to, const Surface& surface, uint32_t part_count) {
    const size_t corners = 3 * size_t(surface.topology.triangles);
    const uint32_t* const from = surface.topology.corners;
    if (to.indices != nullptr) WLT_COPY(to.indices, from, corners * sizeof(uint32_t));
    if (uint16_t* const indices = to.short_indices; indices != nullptr) {
        size_t i = 0;
        for (; i + 8 <= corners; i += 8) store_short(indices + i, Int4::load(from + i), Int4::load(from + i + 4));
        for (; i < corners; ++i) indices[i] = uint16_t(from[i]);
    }
    for (uint32_t i = 0; to.parts != nullptr && i < part_count; ++i) to.parts[i] = surface.parts[i];
}

}  // namespace

void write_mesh(const Request& request, const Surface& surface, const Posed& posed) {
    const wlt_buffers& to = request.to;
    const Topology& topology = surface.topology;
    const uint32_t count = topology.vertices;
    const Float4 step = Float4::all(request.object.step);
    const Float4 *const positions = posed.positions, *const normals = posed.normals;
    const auto point_of = [&](uint32_t i) {
        return i < topology.points ? i : topology.copies[i - topology.points].point;
    };

    fill<float>(to.positions, count, 3, [=](uint32_t i, float* out) { store_three(out, positions[i] * step); });
    fill<float>(to.normals, count, 3, [=](uint32_t i, float* out) { store_three(out, normals[i]); });
    fill<int8_t>(to.packed_normals, count, 4, [=](uint32_t i, int8_t* out) {
        store_bytes(out, truncated(normals[i] * Float4::of(127, 127, 127, 0) + Float4::all(128.5F)) - Int4::all(128));
    });
    fill<float>(to.velocities, count, 3,
                [&](uint32_t i, float* out) { store_three(out, posed.velocities[point_of(i)] * step); });
    fill<uint8_t>(to.channel, count, 1, [=](uint32_t i, uint8_t* out) { *out = to_byte(positions[i][3]); });
    fill<float>(to.uvs, count, 2, [&](size_t i, float* out) {
        for (size_t axis = 0; axis < 2; ++axis) out[axis] = surface.uvs != nullptr ? surface.uvs[2 * i + axis] : 0;
    });
    const size_t slots = request.object.info.influence_count;
    fill<uint16_t>(to.joints, count, slots, [&](uint32_t i, uint16_t* out) {
        for (size_t k = 0; k < slots; ++k) out[k] = surface.joints[point_of(i) * slots + k];
    });
    fill<float>(to.weights, count, slots, [&](uint32_t i, float* out) {
        for (size_t k = 0; k < slots; ++k) out[k] = float(surface.weights[point_of(i) * slots + k]) / whole_weight;
    });
    fill<uint32_t>(to.originals, count, 1, [&](uint32_t i, uint32_t* out) { *out = point_of(i); });

    fill_with<uint8_t>(to.colors, count, 4, 255);
    fill_with<float>(to.sizes, count, 1, 0);
    fill_with<float>(to.lifetimes, count, 1, 0);
    fill_with<float>(to.ages, count, 1, 0);
    fill_with<uint64_t>(to.ids, count, 1, 0);
    write_triangles(to, surface, request.object.info.part_count);
}

}  // namespace wlt
