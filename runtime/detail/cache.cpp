#include "cache.h"

namespace wlt {

uint32_t checksum(const uint8_t* bytes, size_t size) {
    uint64_t sum = size;
    const auto stir = [&](uint64_t word) {
        sum = (sum ^ word) * 0x9E3779B97F4A7C15;
        sum ^= sum >> 32;
    };
    size_t done = 0;
    for (; done + 8 <= size; done += 8) stir(load_as<uint64_t>(bytes + done));
    for (; done < size; ++done) stir(bytes[done]);
    return uint32_t(sum);
}

const Block& Series::holding(uint32_t frame) const {
    uint32_t low = 0, high = count;
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        (blocks[middle].first_frame <= frame ? low : high) = middle;
    }
    return blocks[low];
}

Moment::Moment(const wlt_times& times, double time) {
    if (times.count < 2) return;
    after = times.count - 1;
    is_outside = time < times.at[0] - time_tolerance || time > times.at[after] + time_tolerance;
    while (after - before > 1) {
        const uint32_t middle = before + (after - before) / 2;
        (times.at[middle] <= time + time_tolerance ? before : after) = middle;
    }
    interval = times.at[after] - times.at[before];
    if (time >= times.at[after] - time_tolerance) {
        weight = 1;
    } else if (time > times.at[before] + time_tolerance) {
        weight = (time - times.at[before]) / interval;
    }
}

wlt_status read_bytes(const wlt_source& source, uint64_t offset, void* into, size_t size) {
    if (offset > source.size || size > source.size - offset) return WLT_CUT_SHORT;
    if (source.bytes == nullptr) return source.read(source.user, offset, into, size) == 0 ? WLT_OK : WLT_UNREADABLE;
    WLT_COPY(into, static_cast<const uint8_t*>(source.bytes) + offset, size);
    return WLT_OK;
}

Reader Fetcher::fetch(uint32_t chunk, Arena& arena) {
    const Chunk& place = cache.chunks[chunk];
    auto* const bytes = arena.take<uint8_t>(uint64_t(place.size) + padding);
    const size_t size = place.size - sizeof(uint32_t);
    const wlt_status status =
        bytes == nullptr ? WLT_TOO_SMALL : read_bytes(cache.source, place.offset, bytes, place.size);
    Reader in(bytes, size);
    if (!in.require(status == WLT_OK)) {
        failure = status;
        return in;
    }
    for (size_t i = 0; i < padding; ++i) bytes[place.size + i] = 0;
    in.require(checksum(bytes, size) == load_as<uint32_t>(bytes + size));
    return in;
}

}  // namespace wlt
