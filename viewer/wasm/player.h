#pragma once

#include "wlt.h"

/// The page's end of the runtime, for one cache. Calls give a `wlt_status`, and leave their numbers in `page_numbers`.
/// Memory is only ever added, and only by opening and by an object's first play.
#ifdef __wasm__
#define PAGE_EXPORT(name) __attribute__((export_name(#name))) name
#else
#define PAGE_EXPORT(name) name
#endif

/// As in src/cache/player.ts.
enum PageStream {
    page_positions,
    page_normals,
    page_velocities,
    page_channel,
    page_joints,
    page_weights,
    page_colors,
    page_sizes,
    page_lifetimes,
    page_ages,
    page_radii,
    page_orientations,
    page_indices,
    page_matrices,
    page_stream_count
};

extern "C" {
double* PAGE_EXPORT(page_numbers)();
const char* PAGE_EXPORT(page_status_text)(wlt_status status);
/// Where to put a file of that size; null if there is no room.
void* PAGE_EXPORT(page_file)(size_t size);
/// Leaves the count of objects, start, end, rate, unit, up axis and the address of the channel's name.
wlt_status PAGE_EXPORT(page_open)();
/// Leaves the address of its path, kind, what it has, counts of matrices and influences, and mesh number.
void PAGE_EXPORT(page_describe)(uint32_t object);
/// Plays an object at rest, or only its matrices. Leaves the counts of vertices and triangles, the stored frame,
/// whether it shows, the bytes read from the file, and its transform.
wlt_status PAGE_EXPORT(page_play)(uint32_t object, double time, bool only_pose);
/// What the last play left in a stream, and how many bytes.
void* PAGE_EXPORT(page_stream)(PageStream stream);
size_t PAGE_EXPORT(page_stream_size)(PageStream stream);
}
