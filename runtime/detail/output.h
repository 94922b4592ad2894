#pragma once

#include "cache.h"

/// Writing into the caller's buffers.
namespace wlt {

/// Calls `write(i, to)` for each of `count` vertices, if the stream is wanted. A value is `width` numbers of type T.
template <class T, class Write>
void fill(const wlt_stream& stream, uint32_t count, size_t width, const Write& write) {
    if (stream.data == nullptr) return;
    const size_t stride = stream.stride > 0 ? stream.stride : width * sizeof(T);
    auto* to = static_cast<uint8_t*>(stream.data);
    for (uint32_t i = 0; i < count; ++i) write(i, reinterpret_cast<T*>(to + i * stride));
}

template <class T>
void fill_with(const wlt_stream& stream, uint32_t count, size_t width, T value) {
    fill<T>(stream, count, width, [=](uint32_t, T* to) {
        for (size_t i = 0; i < width; ++i) to[i] = value;
    });
}

/// Rounds a number from 0 to 255.
inline uint8_t to_byte(float value) { return uint8_t(truncated(Float4::all(value + 0.5F))[0]); }

inline bool wants_normals(const wlt_buffers& to) {
    return to.normals.data != nullptr || to.packed_normals.data != nullptr;
}

inline bool wants_axes(const wlt_buffers& to) { return to.radii.data != nullptr || to.orientations.data != nullptr; }

/// Whether anything of the shape itself is wanted.
inline bool wants_shape(const wlt_buffers& to) {
    const void* const wanted[] = {to.positions.data, to.velocities.data, to.uvs.data,       to.channel.data,
                                  to.joints.data,    to.weights.data,    to.originals.data, to.colors.data,
                                  to.sizes.data,     to.lifetimes.data,  to.ages.data,      to.ids.data,
                                  to.indices,        to.short_indices,   to.parts};
    for (const void* address : wanted) {
        if (address != nullptr) return true;
    }
    return wants_normals(to);
}

/// Fills the streams that mean nothing without faces.
inline void fill_faceless(const wlt_buffers& to, uint32_t count) {
    fill<uint32_t>(to.originals, count, 1, [](uint32_t i, uint32_t* out) { *out = i; });
    fill_with<float>(to.normals, count, 3, 0);
    fill_with<int8_t>(to.packed_normals, count, 4, 0);
    fill_with<float>(to.uvs, count, 2, 0);
}

/// One call of `wlt_play`.
struct Request {
    const Object& object;
    double time;
    bool is_at_rest;
    const wlt_buffers& to;
    wlt_frame& frame;
    Fetcher fetcher;

    /// Notes the counts, and returns whether the buffers can hold them.
    bool holds(uint32_t vertices, uint32_t triangles) {
        frame.vertex_count = vertices;
        frame.triangle_count = triangles;
        const bool wants_indices = to.indices != nullptr || to.short_indices != nullptr;
        const bool fits = vertices <= to.vertex_capacity && (!wants_indices || triangles <= to.triangle_capacity) &&
                          (to.short_indices == nullptr || triangles == 0 || vertices <= UINT16_MAX);
        if (!fits) fetcher.failure = WLT_TOO_SMALL;
        return fits;
    }
};

}  // namespace wlt
