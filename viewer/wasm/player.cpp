#include "player.h"

#ifndef __wasm__
#include <cstdlib>
#endif

namespace page {
namespace {

/// Zeroed, or null.
void* allocate(uint64_t size) {
#ifdef __wasm__
    constexpr uint64_t page_size = 65536;
    static uint64_t next = 0;
    const uint64_t end = __builtin_wasm_memory_size(0) * page_size;
    const uint64_t start = next == 0 ? end : next, after = (start + size + 15) / 16 * 16;
    if (after >> 32 != 0) return nullptr;
    if (after > end && __builtin_wasm_memory_grow(0, (after - end + page_size - 1) / page_size) == SIZE_MAX)
        return nullptr;
    next = after;
    return reinterpret_cast<void*>(uintptr_t(start));
#else
    return std::calloc(size + 1, 1);
#endif
}

struct Stream {
    void* data;
    uint64_t room;
    size_t size;
};

double numbers[20];
unsigned char* file;
wlt_source source;
uint64_t bytes_read;
const wlt_cache* cache;
void* scratch;
/// For each object, one for everything and one for poses.
wlt_player** players;
Stream streams[page_stream_count];

/// The file is streamed from memory, which tells what each frame takes of it.
int read_file(void* /*user*/, uint64_t offset, void* into, size_t size) {
    __builtin_memcpy(into, file + offset, size);
    bytes_read += size;
    return 0;
}

template <class... Values>
void leave(Values... values) {
    double* to = numbers;
    ((*to++ = double(values)), ...);
}

/// 0 for a stream that the page does not draw with.
uint64_t bytes_of(int stream, const wlt_object& object, uint64_t vertices, uint64_t triangles) {
    const bool is_mesh = object.kind < WLT_POINTS, is_points = object.kind == WLT_POINTS;
    const bool has_matrices = object.kind == WLT_PIECES || object.kind == WLT_SKINNED;
    const bool is_posed = has_matrices || object.kind == WLT_RIGID, has_radii = object.kind == WLT_ELLIPSOIDS;
    const uint64_t influences = has_matrices ? object.influence_count : 0;
    const uint64_t each[page_indices] = {12,
                                         is_mesh ? 12U : 0,
                                         is_posed ? 0U : 12,
                                         is_posed || is_points ? 0U : 1,
                                         2 * influences,
                                         4 * influences,
                                         is_points ? 4U : 0,
                                         is_points ? 4U : 0,
                                         is_points ? 4U : 0,
                                         is_points ? 4U : 0,
                                         has_radii ? 12U : 0,
                                         has_radii ? 16U : 0};
    if (stream == page_matrices) return has_matrices ? uint64_t(48) * object.matrix_count : 0;
    return stream == page_indices ? 12 * triangles : each[stream] * vertices;
}

}  // namespace
}  // namespace page

double* page_numbers() { return page::numbers; }
const char* page_status_text(wlt_status status) { return wlt_status_text(status); }
void* page_stream(PageStream stream) { return page::streams[stream].data; }
size_t page_stream_size(PageStream stream) { return page::streams[stream].size; }

void* page_file(size_t size) {
    page::source = {size, nullptr, page::read_file, nullptr};
    return page::file = static_cast<unsigned char*>(page::allocate(size));
}

wlt_status page_open() {
    using namespace page;
    size_t size = 0;
    if (const wlt_status status = wlt_cache_size(&source, &size); status != WLT_OK) return status;
    void* const memory = allocate(size);
    if (memory == nullptr) return WLT_TOO_SMALL;
    if (const wlt_status status = wlt_open(&source, memory, size, &cache); status != WLT_OK) return status;
    const wlt_info& info = *wlt_cache_info(cache);
    for (int i = 0; i < page_stream_count; ++i) {
        for (uint32_t index = 0; index < info.object_count; ++index) {
            const wlt_object& object = *wlt_object_info(cache, index);
            const uint64_t room = bytes_of(i, object, object.most_vertices, object.most_triangles);
            if (room > streams[i].room) streams[i].room = room;
        }
        streams[i].data = allocate(streams[i].room);
        if (streams[i].data == nullptr) return WLT_TOO_SMALL;
    }
    scratch = allocate(info.scratch_size);
    players = static_cast<wlt_player**>(allocate(2 * sizeof(void*) * uint64_t(info.object_count)));
    leave(info.object_count, info.start, info.end, info.frames_per_second, info.unit, info.up_axis,
          uintptr_t(info.channel));
    return scratch != nullptr && players != nullptr ? WLT_OK : WLT_TOO_SMALL;
}

void page_describe(uint32_t object) {
    const wlt_object& it = *wlt_object_info(page::cache, object);
    page::leave(uintptr_t(it.path), it.kind, it.has, it.matrix_count, it.influence_count, it.mesh_number);
}

wlt_status page_play(uint32_t object, double time, bool only_pose) {
    using namespace page;
    const wlt_object& it = *wlt_object_info(cache, object);
    bytes_read = 0;
    wlt_player*& player = players[2 * object + uint32_t(only_pose)];
    if (player == nullptr) {
        const size_t size = only_pose ? it.pose_player_size : it.player_size;
        void* const memory = allocate(size);
        if (memory == nullptr) return WLT_TOO_SMALL;
        if (const wlt_status status = wlt_start(cache, object, memory, size, &player); status != WLT_OK) return status;
    }
    const auto is_wanted = [&](int i) { return (!only_pose || i == page_matrices) && bytes_of(i, it, 1, 1) > 0; };
    wlt_buffers to{};
    to.vertex_capacity = it.most_vertices;
    to.triangle_capacity = it.most_triangles;
    wlt_stream* const lists[page_indices] = {&to.positions, &to.normals, &to.velocities, &to.channel,
                                             &to.joints,    &to.weights, &to.colors,     &to.sizes,
                                             &to.lifetimes, &to.ages,    &to.radii,      &to.orientations};
    for (int i = 0; i < page_indices; ++i) lists[i]->data = is_wanted(i) ? streams[i].data : nullptr;
    if (is_wanted(page_indices)) to.indices = static_cast<uint32_t*>(streams[page_indices].data);
    if (is_wanted(page_matrices)) to.matrices = static_cast<float*>(streams[page_matrices].data);
    wlt_frame frame{};
    const wlt_status status = wlt_play_at_rest(player, time, scratch, wlt_cache_info(cache)->scratch_size, &to, &frame);
    for (int i = 0; i < page_stream_count; ++i)
        streams[i].size = is_wanted(i) ? size_t(bytes_of(i, it, frame.vertex_count, frame.triangle_count)) : 0;
    leave(frame.vertex_count, frame.triangle_count, frame.number, frame.is_visible, bytes_read);
    for (int i = 0; i < 12; ++i) numbers[5 + i] = frame.transform[i];
    return status;
}
