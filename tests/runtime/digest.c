/* A hash of all that the player gives for a file, with no library, so that it can be built for any target. */
#include "../../runtime/wlt.h"

enum { room = 1 << 19, streams = 14, stream_room = 1 << 15 };

static uint64_t file[room / 8], cache_memory[room / 8], player_memory[room / 8], scratch[room / 8];
static struct {
    uint64_t streams[streams][stream_room / 8];
    uint32_t indices[stream_room];
    uint16_t short_indices[stream_room];
    wlt_part parts[16];
    float matrices[12 * 64];
    wlt_frame frame;
} out;
/* Apart, and hashed only for ellipsoids, so that files from before them keep their hashes. */
static float axes[2][4000];

/* Where to put the file. */
void* file_place(void) { return file; }

/* Clears what it has hashed. */
static uint32_t stirred(uint32_t hash, void* memory, size_t size) {
    unsigned char* const bytes = memory;
    for (size_t i = 0; i < size; bytes[i++] = 0) hash = (hash ^ bytes[i]) * 16777619U;
    return hash;
}

/* 0 on failure. */
uint32_t digest(uint32_t size) {
    const wlt_source source = {size, file, 0, 0};
    const wlt_cache* cache = 0;
    if (wlt_open(&source, cache_memory, room, &cache) != WLT_OK) return 0;
    wlt_buffers to = {.vertex_capacity = 1000,
                      .triangle_capacity = 1000,
                      .indices = out.indices,
                      .short_indices = out.short_indices,
                      .parts = out.parts,
                      .matrices = out.matrices,
                      .radii = {axes[0], 0},
                      .orientations = {axes[1], 0}};
    wlt_stream* const all[streams] = {&to.positions, &to.normals,   &to.packed_normals, &to.velocities, &to.uvs,
                                      &to.channel,   &to.joints,    &to.weights,        &to.originals,  &to.colors,
                                      &to.sizes,     &to.lifetimes, &to.ages,           &to.ids};
    for (int i = 0; i < streams; ++i) all[i]->data = out.streams[i];

    uint32_t hash = 2166136261U;
    for (uint32_t object = 0; object < wlt_cache_info(cache)->object_count; ++object) {
        wlt_player* player = 0;
        wlt_start(cache, object, player_memory, room, &player);
        for (int tick = -1; tick <= 9; ++tick) {
            if (wlt_play(player, wlt_cache_info(cache)->end * tick / 8, scratch, room, &to, &out.frame) != WLT_OK)
                return 0;
            hash = stirred(hash, &out, sizeof out);
            if (wlt_object_info(cache, object)->kind == WLT_ELLIPSOIDS) hash = stirred(hash, axes, sizeof axes);
        }
    }
    return hash;
}
