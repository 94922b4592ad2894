#pragma once

#include "../wlt.h"
#include "connectivity.h"

/// A file's directory, as it lies in memory once open. See "File" in docs/wlt.md.
namespace wlt {

inline constexpr uint64_t signature = 0x0A1A0A0D544C5789;
inline constexpr uint32_t none = UINT32_MAX;

/// Stored as it lies in memory.
struct Header {
    uint64_t signature;
    uint32_t version;
    /// With its checksum.
    uint32_t directory_size;
    uint64_t file_size;
    uint32_t objects;
    uint32_t chunks;
    uint32_t timelines;
    /// Over all timelines, and over all objects.
    uint32_t times;
    uint32_t blocks;
    uint32_t parts;
    uint32_t reserved;
    uint32_t checksum;
};

/// Follows the header, the directory and each chunk.
[[nodiscard]] uint32_t checksum(const uint8_t* bytes, size_t size);

struct Chunk {
    uint64_t offset;
    /// With its checksum.
    uint32_t size;
};

/// Some frames of an object, and the chunk that holds them.
struct Block {
    uint32_t chunk;
    uint32_t first_frame;
    /// A block of several frames also holds the next one's first, so that it can be played up to that.
    uint32_t frame_count;
};

struct Series {
    const Block* blocks;
    uint32_t count;
    /// The greatest `frame_count`.
    uint32_t longest;

    /// The last that starts at or before `frame`. There must be one.
    [[nodiscard]] const Block& holding(uint32_t frame) const;
};

/// The most frames in a block.
inline constexpr uint32_t most_block_frames = 256;
/// The most matrices of an object, and the most of them that move one point.
inline constexpr uint32_t most_matrices = 65535;
inline constexpr uint32_t most_influences = 32;

/// Matrices through time.
struct Track {
    /// 0 if there is no such track.
    uint32_t count;
    wlt_times times;
    bool stretches;
    double step;
    double scale;
    uint32_t pivots_chunk;
    Series series;
};

/// An object's flags, after those of `wlt_object::has`.
enum ObjectFlag : uint32_t {
    starts_hidden = 1U << 16,
    has_origin = 1U << 17,
    has_linear = 1U << 18,
};

struct Object {
    wlt_object info;
    uint32_t flags;
    /// Positions are multiples of this, and the misses of normals of that.
    float step;
    float normal_step;
    Counts most;
    /// Of a deforming mesh, in any one block.
    uint32_t most_fields;
    uint32_t most_corrections;
    /// Rows of a matrix that comes after any that `placement` gives.
    double transform[3][4];
    /// What does not change.
    uint32_t rest_chunk;
    /// One block for each frame.
    Series frames;
    /// Of a deforming mesh.
    Series shapes;
    Track placement;
    Track joints;
    uint32_t largest_chunk;
    size_t scratch_size;

    [[nodiscard]] bool has(uint32_t flag) const { return (flags & flag) != 0; }
    [[nodiscard]] bool is_mesh() const { return info.kind < WLT_POINTS; }
};

/// Two neighbouring frames. They are the same only where there is just one.
struct Moment {
    uint32_t before = 0;
    uint32_t after = 0;
    /// Of the later, from 0 to 1; exactly one of those on a frame and outside them all.
    double weight = 0;
    /// Seconds between them, or 1 where they are the same.
    double interval = 1;
    bool is_outside = true;

    Moment(const wlt_times& times, double time);
    /// The last that has been reached.
    [[nodiscard]] uint32_t reached() const { return weight < 1 ? before : after; }
};

/// Times this close, in seconds, are one time.
inline constexpr double time_tolerance = 1e-5;

/// Fetches chunks, and keeps the reason for a failure.
struct Fetcher {
    const wlt_cache& cache;
    wlt_status failure = WLT_DAMAGED;

    /// The chunk in memory that it takes, checked and padded. On failure the reader is not `ok`.
    [[nodiscard]] Reader fetch(uint32_t chunk, Arena& arena);
};

/// The memory that playing an object needs.
struct Needs {
    uint64_t pose_player;
    uint64_t player;
    uint64_t scratch;
};
[[nodiscard]] Needs needs_of(const Object& object);

[[nodiscard]] wlt_status read_bytes(const wlt_source& source, uint64_t offset, void* into, size_t size);

}  // namespace wlt

struct wlt_cache {  // NOLINT(readability-identifier-naming)
    wlt_source source;
    wlt_info info;
    const wlt::Chunk* chunks;
    const wlt::Object* objects;
};
