/* Streams a cache from its file and plays it at 60 frames a second, as a game would.
 *
 *     wlt_play CACHE.wlt [SPEED]
 *
 * For each object on each displayed frame it prints the counts, and the middle of its vertices in the world. */
#include <stdio.h>
#include <stdlib.h>

#include "wlt.h"

/* As a vertex buffer would hold it. */
struct Vertex {
    float position[3];
    float velocity[3];
    /* Ellipsoids have these, and are drawn as instances of a ball or in screen space. */
    float radii[3];
    float orientation[4];
    int8_t normal[4];
    uint8_t channel;
};

static void check(wlt_status status) {
    if (status == WLT_OK) return;
    fprintf(stderr, "the cache is %s\n", wlt_status_text(status));
    exit(1);
}

static void* allocate(size_t size) {
    void* memory = malloc(size + 1);
    if (memory == NULL) check(WLT_TOO_SMALL);
    return memory;
}

/* For one thread. Several would each need a FILE, or pread. */
static int read_file(void* file, uint64_t offset, void* into, size_t size) {
    return fseek(file, (long)offset, SEEK_SET) != 0 || fread(into, 1, size, file) != size;
}

/* A game would upload the buffers here. */
static void draw(const wlt_object* object, double time, const wlt_frame* frame, const struct Vertex* vertices) {
    double middle[4] = {0, 0, 0, 1}, world[3] = {0, 0, 0};
    for (uint32_t i = 0; i < frame->vertex_count; ++i) {
        for (int axis = 0; axis < 3; ++axis) middle[axis] += (double)vertices[i].position[axis] / frame->vertex_count;
    }
    for (int i = 0; i < 12; ++i) world[i / 4] += frame->transform[i] * middle[i % 4];
    printf("%.4f s  %s  %u %s  %u triangles  at %.4f %.4f %.4f\n", time, object->path, (unsigned)frame->vertex_count,
           object->kind == WLT_ELLIPSOIDS ? "ellipsoids" : "vertices", (unsigned)frame->triangle_count, world[0],
           world[1], world[2]);
}

static void play(const wlt_cache* cache, uint32_t index, double speed, void* scratch) {
    const wlt_info* info = wlt_cache_info(cache);
    const wlt_object* object = wlt_object_info(cache, index);
    void* memory = allocate(object->player_size);
    wlt_player* player = NULL;
    check(wlt_start(cache, index, memory, object->player_size, &player));

    struct Vertex* vertices = allocate(object->most_vertices * sizeof *vertices);
    wlt_buffers buffers = {0};
    buffers.vertex_capacity = object->most_vertices;
    buffers.triangle_capacity = object->most_triangles;
    buffers.positions = (wlt_stream){vertices->position, sizeof *vertices};
    buffers.velocities = (wlt_stream){vertices->velocity, sizeof *vertices};
    buffers.radii = (wlt_stream){vertices->radii, sizeof *vertices};
    buffers.orientations = (wlt_stream){vertices->orientation, sizeof *vertices};
    buffers.packed_normals = (wlt_stream){vertices->normal, sizeof *vertices};
    buffers.channel = (wlt_stream){&vertices->channel, sizeof *vertices};
    buffers.indices = allocate(3 * sizeof(uint32_t) * object->most_triangles);

    const long last_tick = (long)((info->end - info->start) * 60 / speed + 0.5);
    for (long tick = 0; tick <= last_tick; ++tick) {
        const double time = info->start + (double)tick * speed / 60;
        wlt_frame frame;
        check(wlt_play(player, time, scratch, info->scratch_size, &buffers, &frame));
        if (frame.is_visible) draw(object, time, &frame, vertices);
    }
    free(buffers.indices);
    free(vertices);
    free(memory);
}

int main(int count, char** words) {
    const double speed = count == 3 ? strtod(words[2], NULL) : 1;
    FILE* file = count == 2 || count == 3 ? fopen(words[1], "rb") : NULL;
    if (file == NULL || !(speed > 0) || fseek(file, 0, SEEK_END) != 0) {
        fprintf(stderr, "usage: wlt_play CACHE.wlt [SPEED], with a file that can be read and a speed above 0\n");
        if (file != NULL) fclose(file);
        return 2;
    }
    const wlt_source source = {(uint64_t)ftell(file), NULL, read_file, file};
    size_t size = 0;
    check(wlt_cache_size(&source, &size));
    void* memory = allocate(size);
    const wlt_cache* cache = NULL;
    check(wlt_open(&source, memory, size, &cache));

    void* scratch = allocate(wlt_cache_info(cache)->scratch_size);
    for (uint32_t i = 0; i < wlt_cache_info(cache)->object_count; ++i) play(cache, i, speed, scratch);
    free(scratch);
    free(memory);
    fclose(file);
    return 0;
}
