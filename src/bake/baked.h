#pragma once

#include <memory>

#include "bake/bake.h"
#include "bake/coding/writer.h"
#include "runtime/detail/cache.h"

/// Objects as they will be stored, before they are gathered in a file.
namespace welter::baking {

struct Chunk {
    Bytes bytes;
    StreamBytes streams;
};
using ChunkPtr = std::shared_ptr<const Chunk>;

class ChunkWriter : public Writer {
public:
    /// Counts towards `stream` all that was written since this was last called.
    void count_as(Stream stream) { streams_[stream] += lap(); }
    /// After a field: all but its last `channel_bytes` are positions.
    void count_field(std::size_t channel_bytes) {
        streams_[Stream::positions] += lap() - channel_bytes;
        streams_[Stream::channel] += channel_bytes;
    }
    [[nodiscard]] ChunkPtr finish(Stream rest) {
        count_as(rest);
        return std::make_shared<const Chunk>(take(), streams_);
    }

private:
    StreamBytes streams_;
};

/// Frames from one to `span` later, both included.
struct Block {
    ChunkPtr chunk;
    std::uint32_t span = 0;
};

struct Track {
    /// 0 for none.
    std::uint32_t count = 0;
    Array<double> times;
    bool stretches = false;
    float step = 1;
    float scale = 1;
    ChunkPtr pivots;
    std::vector<Block> blocks;
};

/// From an object's space to the world: the track, if there is one, and then `fixed`.
struct Placement {
    Affine fixed;
    Track track;
};

/// The fields are those of `wlt::Object`.
struct BakedObject {
    std::string path;
    wlt_kind kind = WLT_RIGID;
    std::uint32_t flags = 0;
    Array<double> times;
    Array<double> blinks;
    float step = 1;
    float normal_step = 0;
    wlt::Counts most;
    std::uint32_t most_copies = 0;
    std::uint32_t influences = 0;
    std::uint32_t most_fields = 0;
    std::uint32_t most_corrections = 0;
    std::vector<std::string> parts;
    Boundsd bounds;
    ChunkPtr rest;
    std::vector<Block> frames;
    std::vector<Block> shapes;
    Placement placement;
    Track joints;

    /// Not stored: for each stored point, the source's. One list for each frame, or one for all.
    std::vector<Array<std::uint32_t>> orders;
    bool is_simplified = false;
    /// Of ellipsoids: what they were fitted to, in its own space, and how many ids there are.
    double fitted_error = 0;
    std::uint64_t id_count = 0;
};

/// What a file says of itself.
struct FileFacts {
    double frames_per_second = 24;
    double unit = 1;
    UpAxis up = UpAxis::y;
    std::string channel;
    std::array<double, 2> channel_range{0, 1};
};

struct Assembly {
    Bytes file;
    /// For each object, and for all with the directory.
    std::vector<StreamBytes> by_object;
    StreamBytes streams;
};

/// Equal chunks are stored once, and all lie in the order in which playing needs them.
[[nodiscard]] Assembly assemble(const FileFacts& facts, std::span<const BakedObject> objects);

}  // namespace welter::baking
