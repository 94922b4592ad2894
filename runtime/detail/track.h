#pragma once

#include "cache.h"

/// Matrices through time, as a place, a turn about a pivot and, where there is any, a stretch. See "Tracks" in
/// docs/wlt.md.
namespace wlt {

struct Matrix {
    double rows[3][4];
};

struct Pivot {
    float position[3];
    /// The parts into which 1 is cut, for its turn and its stretch.
    uint32_t steps;
};

/// The numbers of one matrix on one frame: three for the place, a quaternion's x, y, z and w, and nine for a stretch.
constexpr uint32_t key_size(bool stretches) { return stretches ? 16 : 7; }

/// The matrix at `weight` of the way from one key to another.
[[nodiscard]] Matrix matrix_between(const Track& track, const Pivot& pivot, const int32_t* from, const int32_t* to,
                                    double weight);

/// Predicts one number from frame to frame, as if it kept its speed.
class Trend {
public:
    /// `group` is 0, 1 or 2, and keeps apart the levels of unlike numbers.
    explicit Trend(uint32_t group) : group_(group) {}

    [[nodiscard]] int32_t expected() const { return plus(last_, speed_); }
    [[nodiscard]] uint32_t level() const {
        return 21 * group_ + (frames_ < 3 ? 20 - frames_ : least(level_of(unrest_), 17U));
    }
    void take(int32_t value) {
        const uint32_t miss = least(folded(minus(value, expected())), 1U << 20);
        unrest_ = frames_ < 2 ? 0 : frames_ == 2 ? 2 * miss : unrest_ / 2 + miss;
        speed_ = frames_++ > 0 ? minus(value, last_) : 0;
        last_ = value;
    }

    /// Reads the next value.
    int32_t read(Levels& levels) {
        take(plus(expected(), levels.next_signed(level())));
        return last_;
    }

private:
    uint32_t group_;
    uint32_t frames_ = 0;
    uint32_t unrest_ = 0;
    int32_t last_ = 0;
    int32_t speed_ = 0;
};

constexpr uint32_t group_in_key(uint32_t number) { return uint32_t(number >= 3) + uint32_t(number >= 7); }

/// Holds one block of a track.
class TrackPlayer {
public:
    template <class Memory>
    void lay_out(Memory& memory, const Track& track) {
        track_ = &track;
        pivots_ = memory.template take<Pivot>(track.count);
        keys_ = memory.template take<int32_t>(block_size(track));
    }
    /// What `seek` borrows from its scratch memory, beside a chunk and `list_scratch`.
    [[nodiscard]] static uint64_t scratch_size(const Track& track) { return Levels::room(block_size(track)); }

    [[nodiscard]] bool seek(Fetcher& fetcher, const Moment& moment, Arena scratch);
    /// At `weight` of the way between the frames that were sought.
    [[nodiscard]] Matrix matrix(uint32_t index, double weight) const {
        const size_t size = key_size(track_->stretches);
        const int32_t* const key = keys_ + (size_t(frame_) * track_->count + index) * size;
        return matrix_between(*track_, pivots_[index], key, key + track_->count * size, weight);
    }

private:
    static uint64_t block_size(const Track& track) {
        return uint64_t(track.series.longest) * track.count * key_size(track.stretches);
    }
    bool read_pivots(Fetcher& fetcher, Arena scratch);

    const Track* track_ = nullptr;
    Pivot* pivots_ = nullptr;
    int32_t* keys_ = nullptr;
    /// Null until one has been read.
    const Block* block_ = nullptr;
    /// Within the block.
    uint32_t frame_ = 0;
};

}  // namespace wlt
