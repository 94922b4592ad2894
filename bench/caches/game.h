#pragma once

#include "codec.h"
#include "formats/wlt/playback.h"

namespace welter::bench {

/// Plays the first object of a cache into buffers that it keeps, as a game would.
class GamePlayer {
public:
    explicit GamePlayer(const CacheFile& file) : file_(file), memory_(file.object(0).player_size) {
        file.check(wlt_start(file.cache(), 0, memory_.data(), memory_.size(), &player_));
    }

    wlt_frame play(double time, Bytes& scratch, const wlt_buffers& buffers) {
        wlt_frame frame;
        file_.check(wlt_play(player_, time, scratch.data(), scratch.size(), &buffers, &frame));
        return frame;
    }

private:
    const CacheFile& file_;
    Bytes memory_;
    wlt_player* player_ = nullptr;
};

struct Playing {
    /// Of one displayed frame.
    double worst_seconds = 0;
    double mean_seconds = 0;
    /// The caches' directories, the players and their scratch memory; and the vertex and index buffers.
    std::size_t own_bytes = 0;
    std::size_t buffer_bytes = 0;
};

/// Streams `count` copies of a cache from files and plays them in step at 60 frames a second, on one thread.
[[nodiscard]] Playing play_at_once(const Bytes& cache, int count);

}  // namespace welter::bench
