// Reads a file's header and directory.
#include "detail/cache.h"

namespace wlt {
namespace {

wlt_status read_header(const wlt_source* source, Header& header) {
    if (source == nullptr || (source->bytes == nullptr && source->read == nullptr && source->size > 0))
        return WLT_BAD_ARGUMENT;
    header = {};
    const auto size = size_t(least<uint64_t>(source->size, sizeof header));
    if (size == 0) return WLT_CUT_SHORT;
    if (const wlt_status status = read_bytes(*source, 0, &header, size); status != WLT_OK) return status;
    if (header.signature != (size < 8 ? low_bits(signature, unsigned(8 * size)) : signature)) return WLT_NOT_A_CACHE;
    if (size < sizeof header) return WLT_CUT_SHORT;
    if (checksum(reinterpret_cast<const uint8_t*>(&header), offsetof(Header, checksum)) != header.checksum)
        return WLT_DAMAGED;
    if (header.version > WLT_FORMAT_VERSION) return WLT_NEWER_FORMAT;
    if (header.file_size > source->size) return WLT_CUT_SHORT;
    // Each of these takes at least a byte of the directory.
    const uint64_t entries = uint64_t(header.objects) + header.chunks + header.timelines + header.blocks + header.parts;
    const bool is_sound = header.version > 0 && header.directory_size >= entries + sizeof(uint32_t) &&
                          sizeof header + header.directory_size <= header.file_size && header.times <= most_elements;
    return is_sound ? WLT_OK : WLT_DAMAGED;
}

/// What is not yet used of an array.
template <class T>
struct Stock {
    T* next = nullptr;
    uint32_t left = 0;

    /// Reads a count, and sets that many aside.
    T* take(Reader& in, uint32_t& count) {
        count = in.count(left);
        left -= count;
        next += count;
        return next - count;
    }
};

class Directory {
public:
    template <class Memory>
    Directory(const Header& header, Memory& memory)
        : cache(memory.template take<wlt_cache>(1)),
          header_(header),
          objects_(memory.template take<Object>(header.objects)),
          chunks_(memory.template take<Chunk>(header.chunks)),
          timelines_(memory.template take<wlt_times>(header.timelines)),
          times_{memory.template take<double>(header.times), header.times},
          blocks_{memory.template take<Block>(header.blocks), header.blocks},
          parts_{memory.template take<const char*>(header.parts), header.parts},
          bytes_(memory.template take<uint8_t>(header.directory_size)) {}

    wlt_status read(const wlt_source& source) {
        if (bytes_ == nullptr) return WLT_TOO_SMALL;
        const size_t size = header_.directory_size - sizeof(uint32_t);
        const wlt_status status = read_bytes(source, sizeof header_, bytes_, header_.directory_size);
        if (status != WLT_OK) return status;
        in_ = {bytes_, size};
        in_.require(checksum(bytes_, size) == load_as<uint32_t>(bytes_ + size));
        *cache = {source, {}, chunks_, objects_};
        read_info(cache->info);
        for (uint32_t i = 0; i < header_.timelines && in_.ok(); ++i) read_timeline(timelines_[i]);
        uint64_t offset = sizeof header_ + header_.directory_size;
        for (uint32_t i = 0; i < header_.chunks && in_.ok(); offset += chunks_[i++].size) {
            chunks_[i] = {offset, in_.count(INT32_MAX) + uint32_t(sizeof(uint32_t))};
        }
        in_.require(offset == header_.file_size);
        for (uint32_t i = 0; i < header_.objects && in_.ok(); ++i) read_object(objects_[i]);
        return in_.ok() ? WLT_OK : WLT_DAMAGED;
    }

    wlt_cache* const cache;

private:
    const char* text() {
        const uint8_t* const start = in_.next();
        while (in_.plain<uint8_t>() != 0) {
        }
        return in_.ok() ? reinterpret_cast<const char*>(start) : "";
    }
    template <class T>
    T positive() {
        const T value = in_.finite<T>();
        return in_.require(value > T(1e-37)) ? value : 1;
    }

    void read_info(wlt_info& info) {
        info.version = header_.version;
        info.object_count = header_.objects;
        info.start = in_.finite<double>();
        info.end = in_.finite<double>();
        info.frames_per_second = positive<double>();
        info.unit = positive<double>();
        info.up_axis = in_.count(2);
        info.channel = text();
        for (float& value : info.channel_range) value = in_.finite<float>();
    }

    void read_timeline(wlt_times& timeline) {
        double* const times = times_.take(in_, timeline.count);
        timeline.at = times;
        const auto period = in_.finite<double>();
        for (uint32_t i = 0; i < timeline.count && in_.ok(); ++i) {
            times[i] = i > 0 && period > 0 ? times[0] + i * period : in_.finite<double>();
            in_.require(i == 0 || times[i] > times[i - 1]);
        }
    }

    wlt_times timeline() {
        const uint32_t number = in_.count(header_.timelines);
        return number > 0 ? timelines_[number - 1] : wlt_times{};
    }

    uint32_t chunk(Object& object, uint32_t earlier = 0) {
        const uint32_t number = earlier + uint32_t(in_.signed_number());
        if (!in_.require(number < header_.chunks)) return 0;
        object.largest_chunk = greatest(object.largest_chunk, chunks_[number].size);
        return number;
    }

    /// With `spans`, its blocks hold several frames. Either it is empty or it covers all `frames`.
    void read_series(Object& object, Series& series, uint32_t frames, bool spans) {
        Block* const blocks = blocks_.take(in_, series.count);
        series.blocks = blocks;
        uint32_t first = 0;
        for (uint32_t i = 0; i < series.count && in_.require(first < frames); ++i) {
            const uint32_t number = chunk(object, i > 0 ? blocks[i - 1].chunk : 0);
            const uint32_t span = spans ? in_.count(most_block_frames - 1) : 0;
            in_.require(!spans || span > 0);
            blocks[i] = {number, first, span + 1};
            series.longest = greatest(series.longest, span + 1);
            first += spans ? span : 1;
        }
        in_.require(series.count == 0 || first + uint32_t(spans) == frames);
    }

    void read_track(Object& object, Track& track, uint32_t most) {
        track.count = in_.count(most);
        if (track.count == 0) return;
        track.times = timeline();
        track.stretches = in_.count(1) != 0;
        track.step = positive<float>();
        track.scale = positive<float>();
        track.pivots_chunk = chunk(object);
        read_series(object, track.series, track.times.count, true);
        in_.require(track.series.count > 0);
    }

    void read_sizes(Object& object) {
        Counts& most = object.most;
        most.points = in_.count(most_elements);
        most.triangles = in_.count(2 * most_elements);
        most.fillers = in_.count(3 * most.triangles);
        most.steps = in_.count(3 * most.triangles + most.fillers);
        object.info.most_vertices = most.points + in_.count(most_elements - most.points);
        object.info.most_triangles = most.triangles;
        object.info.influence_count = in_.count(most_influences);
        object.most_fields = in_.count(most_block_frames);
        object.most_corrections = in_.count(most_elements);
    }

    void read_object(Object& object) {
        object = {};
        wlt_object& info = object.info;
        info.path = text();
        info.kind = wlt_kind(in_.count(header_.version < 2 ? WLT_POINTS : WLT_ELLIPSOIDS));
        object.flags = in_.count(UINT32_MAX);
        info.has = object.flags & 0xFFFF;
        info.frames = timeline();
        info.blinks = timeline();
        object.step = positive<float>();
        object.normal_step = object.has(WLT_HAS_NORMALS) ? positive<float>() : 0;
        read_sizes(object);
        const char** const names = parts_.take(in_, info.part_count);
        for (uint32_t i = 0; i < info.part_count; ++i) names[i] = text();
        info.part_names = names;
        for (float& value : info.bounds) value = in_.finite<float>();
        for (int row = 0; row < 3; ++row) {
            for (int i = 0; i < 3; ++i)
                object.transform[row][i] = object.has(has_linear) ? in_.finite<float>() : double(i == row);
            object.transform[row][3] = object.has(has_origin) ? in_.finite<double>() : 0;
        }
        info.mesh_number = object.rest_chunk = chunk(object);
        read_series(object, object.frames, info.frames.count, false);
        read_series(object, object.shapes, info.frames.count, true);
        read_track(object, object.placement, 1);
        read_track(object, object.joints, most_matrices);
        info.moves = object.placement.times;
        info.matrix_count = object.joints.count;
        if (in_.require(suits_kind(object))) note_needs(object);
    }

    static bool suits_kind(const Object& object) {
        const wlt_object& info = object.info;
        const bool is_jointed = info.kind == WLT_PIECES || info.kind == WLT_SKINNED;
        const bool needs_frames = info.kind == WLT_CHANGING || !object.is_mesh() ||
                                  (info.kind == WLT_DEFORMING && object.has(WLT_HAS_NORMALS));
        return (object.frames.count > 0 || !needs_frames) && object.is_mesh() == (info.part_count > 0) &&
               (info.kind == WLT_ELLIPSOIDS) == object.has(WLT_HAS_RADII) &&
               (info.kind == WLT_DEFORMING) == (object.shapes.count > 0) && is_jointed == (info.matrix_count > 0) &&
               is_jointed == (info.influence_count > 0);
    }

    void note_needs(Object& object) {
        const Needs needs = needs_of(object);
        const auto fitted = [](uint64_t bytes) { return size_t(least<uint64_t>(bytes, SIZE_MAX)); };
        object.info.pose_player_size = fitted(needs.pose_player);
        object.info.player_size = fitted(needs.player);
        object.scratch_size = fitted(needs.scratch);
        cache->info.scratch_size = greatest(cache->info.scratch_size, object.scratch_size);
    }

    const Header header_;
    Object* objects_;
    Chunk* chunks_;
    wlt_times* timelines_;
    Stock<double> times_;
    Stock<Block> blocks_;
    Stock<const char*> parts_;
    uint8_t* bytes_;
    Reader in_{nullptr, 0};
};

}  // namespace
}  // namespace wlt

const char* wlt_status_text(wlt_status status) {
    switch (status) {
        case WLT_OK:
            return "no error";
        case WLT_NOT_A_CACHE:
            return "not a .wlt cache";
        case WLT_NEWER_FORMAT:
            return "made by a newer welter";
        case WLT_CUT_SHORT:
            return "cut short";
        case WLT_DAMAGED:
            return "damaged";
        case WLT_UNREADABLE:
            return "unreadable";
        case WLT_TOO_SMALL:
            return "given too little memory";
        case WLT_BAD_ARGUMENT:
            break;
    }
    return "given a bad argument";
}

wlt_status wlt_cache_size(const wlt_source* source, size_t* size) {
    if (size == nullptr) return WLT_BAD_ARGUMENT;
    wlt::Header header;
    if (const wlt_status status = wlt::read_header(source, header); status != WLT_OK) return status;
    wlt::ArenaSize memory;
    const wlt::Directory directory(header, memory);
    *size = size_t(wlt::least<uint64_t>(memory.bytes, SIZE_MAX));
    return WLT_OK;
}

wlt_status wlt_open(const wlt_source* source, void* memory, size_t size, const wlt_cache** cache) {
    if (cache == nullptr) return WLT_BAD_ARGUMENT;
    *cache = nullptr;
    wlt::Header header;
    if (const wlt_status status = wlt::read_header(source, header); status != WLT_OK) return status;
    wlt::Arena arena(memory, size);
    wlt::Directory directory(header, arena);
    const wlt_status status = directory.read(*source);
    if (status == WLT_OK) *cache = directory.cache;
    return status;
}

const wlt_info* wlt_cache_info(const wlt_cache* cache) { return cache != nullptr ? &cache->info : nullptr; }

const wlt_object* wlt_object_info(const wlt_cache* cache, uint32_t object) {
    return cache != nullptr && object < cache->info.object_count ? &cache->objects[object].info : nullptr;
}
