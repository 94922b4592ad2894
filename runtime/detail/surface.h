#pragma once

#include "cache.h"
#include "field.h"

/// One mesh: a frame of changing topology, or what stays the same in any other kind. See "Surfaces" in docs/wlt.md.
namespace wlt {

/// Weights of joints are in parts of this.
inline constexpr uint32_t whole_weight = 65535;

/// A further vertex at a point, with other UVs or another normal.
struct Copy {
    uint32_t point;
    /// The vertex whose normal it shares: itself, or an earlier one at its point.
    uint32_t normal;
};

/// Triangles among vertices, of which the first are the points and the rest their copies.
struct Topology {
    uint32_t points = 0;
    uint32_t vertices = 0;
    uint32_t triangles = 0;
    uint32_t* corners = nullptr;
    Copy* copies = nullptr;

    /// Gives each copy the value of its point.
    void fill_copies(Float4* values) const {
        for (uint32_t i = points; i < vertices; ++i) values[i] = values[copies[i - points].point];
    }
};

/// A unit normal for each vertex, from the areas of its triangles, plus `misses` if there are any.
void derive_normals(const Topology& topology, const Float4* positions, const Float4* misses, Float4* normals);

/// What corrects the derived normal of each vertex. Borrows `Arena::room<uint32_t>(3 * vertices)` and `list_scratch`.
[[nodiscard]] bool read_normal_misses(Reader& in, uint32_t vertices, float step, Float4* misses, Arena scratch);

/// What an object does not have is null.
struct Surface {
    Topology topology;
    wlt_part* parts = nullptr;
    /// For each point: its position in steps, and its channel.
    Int4* grid = nullptr;
    /// For each point, `influence_count` of each.
    uint16_t* joints = nullptr;
    uint16_t* weights = nullptr;
    /// For each vertex.
    float* uvs = nullptr;
    Float4* normal_misses = nullptr;

    template <class Memory>
    void lay_out(Memory& memory, const Object& object) {
        const Counts& most = object.most;
        const uint64_t vertices = object.info.most_vertices;
        topology.corners = memory.template take<uint32_t>(3 * (uint64_t(most.triangles) + most.fillers));
        topology.copies = memory.template take<Copy>(vertices - most.points);
        parts = memory.template take<wlt_part>(object.info.part_count);
        grid = memory.template take<Int4>(most.points);
        if (object.info.influence_count > 0) {
            joints = memory.template take<uint16_t>(uint64_t(most.points) * object.info.influence_count);
            weights = memory.template take<uint16_t>(uint64_t(most.points) * object.info.influence_count);
        }
        if (object.has(WLT_HAS_UVS)) uvs = memory.template take<float>(2 * vertices);
        if (stores_normals(object)) normal_misses = memory.template take<Float4>(vertices);
    }

    /// A deforming mesh has its normals with each frame instead.
    static bool stores_normals(const Object& object) {
        return object.has(WLT_HAS_NORMALS) && object.info.kind != WLT_DEFORMING;
    }
    /// What `read` borrows from its scratch memory, beside `list_scratch`.
    [[nodiscard]] static uint64_t scratch_size(const Object& object);

    /// Also gives the neighbours of each point.
    [[nodiscard]] bool read(Reader& in, const Object& object, const Rule* rules, Neighbours* neighbours, Arena scratch);
};

}  // namespace wlt
