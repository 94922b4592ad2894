/* Plays the .wlt caches that `welter bake` makes. This header is C99. To build the player, compile the .cpp files
 * beside and below it as C++17; they need no library.
 *
 * The player never allocates, throws or keeps anything of its own. The caller lends it three kinds of memory, of any
 * alignment, and frees them at will; nothing has to be closed.
 *
 *   a cache     one for each file       never changes once open, so any threads may share it
 *   a player    one for each playhead   keeps the frame that it last decoded; one thread at a time
 *   scratch     one for each thread     holds nothing between calls
 *
 * Whatever the bytes of a file are, a call stays within the memory that it was given. */
#ifndef WLT_H
#define WLT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-use-using, readability-identifier-naming) */

/* The newest version of the format that this player reads. It reads all earlier ones. */
#define WLT_FORMAT_VERSION 2

typedef enum wlt_status {
    WLT_OK = 0,
    WLT_NOT_A_CACHE = 1,
    WLT_NEWER_FORMAT = 2,
    WLT_CUT_SHORT = 3,
    WLT_DAMAGED = 4,
    /* The source's `read` failed. */
    WLT_UNREADABLE = 5,
    /* Some memory or buffer is smaller than it must be. */
    WLT_TOO_SMALL = 6,
    /* A null pointer, an object that does not exist, or a time that is no number. */
    WLT_BAD_ARGUMENT = 7
} wlt_status;

/* A few words of English. */
const char* wlt_status_text(wlt_status status);

/* A file of `size` bytes: in memory at `bytes`, or else streamed through `read`, which fills `into` and returns 0.
 * `read` is called on the threads that play. What this points to must outlive the cache. */
typedef struct wlt_source {
    uint64_t size;
    const void* bytes;
    int (*read)(void* user, uint64_t offset, void* into, size_t size);
    void* user;
} wlt_source;

typedef struct wlt_cache wlt_cache;
typedef struct wlt_player wlt_player;

/* The memory that `wlt_open` needs for this file. */
wlt_status wlt_cache_size(const wlt_source* source, size_t* size);

/* Reads the file's directory into `memory`, which must then stay where it is. */
wlt_status wlt_open(const wlt_source* source, void* memory, size_t size, const wlt_cache** cache);

typedef struct wlt_info {
    uint32_t version;
    uint32_t object_count;
    /* Seconds. Before the start and after the end, everything holds. */
    double start;
    double end;
    double frames_per_second;
    /* Metres in one unit. Axes are right-handed, and `up_axis` is 1 for Y or 2 for Z. */
    double unit;
    uint32_t up_axis;
    /* The attribute in the channel, or "", and its values at 0 and at 255. */
    const char* channel;
    float channel_range[2];
    /* Enough scratch memory for any of its objects. */
    size_t scratch_size;
} wlt_info;

/* This and `wlt_object_info` point into the cache's memory. */
const wlt_info* wlt_cache_info(const wlt_cache* cache);

typedef enum wlt_kind {
    /* A mesh with other vertices and triangles on each frame, such as a liquid. */
    WLT_CHANGING = 0,
    /* The other meshes keep their triangles and UVs, which need to be fetched only once. */
    WLT_DEFORMING = 1,
    /* Only its transform moves, so it too can be fetched once. */
    WLT_RIGID = 2,
    /* Each vertex follows one matrix. */
    WLT_PIECES = 3,
    /* Each vertex follows a blend of matrices. */
    WLT_SKINNED = 4,
    WLT_POINTS = 5,
    /* A liquid as the union of overlapping ellipsoids. Each is one vertex, and they come in order of id. One grows
     * from nothing before its first frame and shrinks to nothing after its last, and its id is not used again. */
    WLT_ELLIPSOIDS = 6
} wlt_kind;

/* What an object has stored. A stream that it lacks is filled with zeros, or for colours with white; but a mesh
 * always has normals, and whatever keeps its topology always has velocities. */
enum {
    WLT_HAS_NORMALS = 1,
    WLT_HAS_UVS = 2,
    WLT_HAS_CHANNEL = 4,
    WLT_HAS_MOTION = 8,
    WLT_HAS_COLORS = 16,
    WLT_HAS_SIZES = 32,
    WLT_HAS_LIFETIMES = 64,
    WLT_HAS_AGES = 128,
    WLT_HAS_IDS = 256,
    WLT_HAS_ALPHAS = 512,
    /* And orientations. Only ellipsoids have them. */
    WLT_HAS_RADII = 1024
};

/* Seconds, increasing. */
typedef struct wlt_times {
    uint32_t count;
    const double* at;
} wlt_times;

typedef struct wlt_object {
    /* Such as "/wave/surface". UTF-8. */
    const char* path;
    wlt_kind kind;
    /* WLT_HAS_... */
    uint32_t has;
    /* The most at any time. */
    uint32_t most_vertices;
    uint32_t most_triangles;
    /* Triangles are sorted into parts, one for each material. A mesh has at least one, whose name may be "". */
    uint32_t part_count;
    const char* const* part_names;
    /* For pieces and skins: the matrices, and how many of them move each vertex (1, or a multiple of 4). */
    uint32_t matrix_count;
    uint32_t influence_count;
    /* Objects with the same number have the same rest mesh, and can be drawn as instances of it. */
    uint32_t mesh_number;
    /* The low and the high corner of a box around all its frames, in its own space. */
    float bounds[6];
    /* When its shape has frames, when its transform has, and when it appears or vanishes. */
    wlt_times frames;
    wlt_times moves;
    wlt_times blinks;
    /* The memory of a player, and of one that only gives the transform and the matrices. */
    size_t player_size;
    size_t pose_player_size;
} wlt_object;

/* Null if there is no such object. */
const wlt_object* wlt_object_info(const wlt_cache* cache, uint32_t object);

/* Makes a player of one object in `memory`, which must then stay where it is. */
wlt_status wlt_start(const wlt_cache* cache, uint32_t object, void* memory, size_t size, wlt_player** player);

/* Where to write one value for each vertex, `stride` bytes apart, so that streams can be interleaved. A stride of 0
 * packs them. Addresses must be multiples of the size of one number. Streams are written and never read, so they may
 * lie in mapped GPU memory. */
typedef struct wlt_stream {
    void* data;
    size_t stride;
} wlt_stream;

typedef struct wlt_part {
    uint32_t first_triangle;
    uint32_t triangle_count;
} wlt_part;

/* Start from zeros, and set only what you want: the rest is not worked out. Vectors are in the object's own space. */
typedef struct wlt_buffers {
    uint32_t vertex_capacity;
    uint32_t triangle_capacity;

    wlt_stream positions;      /* float[3] */
    wlt_stream normals;        /* float[3] */
    wlt_stream packed_normals; /* int8_t[4], of which 127 is 1 */
    wlt_stream velocities;     /* float[3], in units a second: the motion vectors */
    wlt_stream uvs;            /* float[2], from the lower left */
    wlt_stream channel;        /* uint8_t */
    wlt_stream joints;         /* uint16_t[influence_count] */
    wlt_stream weights;        /* float[influence_count] */
    wlt_stream originals;      /* uint32_t: the first vertex at the same point, where seams made several */

    wlt_stream colors;    /* uint8_t[4]: red, green, blue and alpha */
    wlt_stream sizes;     /* float: a diameter, and of an ellipsoid the greatest */
    wlt_stream lifetimes; /* float */
    wlt_stream ages;      /* float */
    wlt_stream ids;       /* uint64_t */

    /* Three for each triangle, counter-clockwise. The short ones hold up to 65,535 vertices. */
    uint32_t* indices;
    uint16_t* short_indices;
    /* `part_count` of them. */
    wlt_part* parts;
    /* `matrix_count` times three rows of four, from the rest mesh to the object's space. */
    float* matrices;

    /* Written only for ellipsoids. A point u of the unit ball lies at position + orientation * (radii * u), and the
     * velocity is that of the position. Radii are in no order of size: each keeps to its axis through time. */
    wlt_stream radii;        /* float[3] */
    wlt_stream orientations; /* float[4]: a unit quaternion's x, y, z and w, which never jumps to its negative */
} wlt_buffers;

typedef struct wlt_frame {
    /* Both are 0 if no stream, index or part was asked for. */
    uint32_t vertex_count;
    uint32_t triangle_count;
    /* The stored frame that this was made from. While it stays, so do a changing mesh's triangles and channel. */
    uint32_t number;
    /* 0 or 1. */
    uint32_t is_visible;
    /* Three rows of four, from the object's space to the world. */
    double transform[12];
} wlt_frame;

/* The object at any `time`, in seconds, in any order. `buffers` may be null. After a failure they hold nothing of
 * use, and the player can go on to other times. */
wlt_status wlt_play(wlt_player* player, double time, void* scratch, size_t scratch_size, const wlt_buffers* buffers,
                    wlt_frame* frame);

/* The same, but a mesh of pieces or a skin is left at rest, for a GPU to move by its matrices. */
wlt_status wlt_play_at_rest(wlt_player* player, double time, void* scratch, size_t scratch_size,
                            const wlt_buffers* buffers, wlt_frame* frame);

/* NOLINTEND(modernize-use-using, readability-identifier-naming) */

#ifdef __cplusplus
}
#endif

#endif
