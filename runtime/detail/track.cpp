#include "track.h"

namespace wlt {

Matrix matrix_between(const Track& track, const Pivot& pivot, const int32_t* from, const int32_t* to, double weight) {
    const auto number = [&](int i) { return from[i] + (double(to[i]) - from[i]) * weight; };
    const double x = number(3), y = number(4), z = number(5), w = number(6);
    const double size = x * x + y * y + z * z + w * w, twice = size > 0 ? 2 / size : 0;
    const double turn[3][3] = {{1 - twice * (y * y + z * z), twice * (x * y - z * w), twice * (x * z + y * w)},
                               {twice * (x * y + z * w), 1 - twice * (x * x + z * z), twice * (y * z - x * w)},
                               {twice * (x * z - y * w), twice * (y * z + x * w), 1 - twice * (x * x + y * y)}};
    Matrix matrix;
    for (int row = 0; row < 3; ++row) {
        double* const out = matrix.rows[row];
        out[3] = number(row) * track.step;
        for (int column = 0; column < 3; ++column) {
            double entry = turn[row][column];
            for (int k = 0; track.stretches && k < 3; ++k)
                entry += turn[row][k] * number(7 + 3 * k + column) / pivot.steps;
            out[column] = entry * track.scale;
            out[3] -= out[column] * pivot.position[column];
        }
    }
    return matrix;
}

bool TrackPlayer::read_pivots(Fetcher& fetcher, Arena scratch) {
    Reader in = fetcher.fetch(track_->pivots_chunk, scratch);
    for (uint32_t i = 0; i < track_->count; ++i) {
        for (float& value : pivots_[i].position) value = in.finite<float>();
        pivots_[i].steps = 1U << in.count(30);
    }
    return in.ok();
}

bool TrackPlayer::seek(Fetcher& fetcher, const Moment& moment, Arena scratch) {
    const Block& block = track_->series.holding(moment.before);
    frame_ = moment.before - block.first_frame;
    if (&block == block_) return true;
    if (block_ == nullptr && !read_pivots(fetcher, scratch)) return false;
    block_ = nullptr;
    Reader in = fetcher.fetch(block.chunk, scratch);
    const uint32_t size = key_size(track_->stretches), numbers = track_->count * size;
    Levels levels;
    if (!in.ok() || !levels.read(in, numbers * block.frame_count, scratch)) return false;
    for (uint32_t number = 0; number < numbers; ++number) {
        Trend trend(group_in_key(number % size));
        for (size_t frame = 0; frame < block.frame_count; ++frame) keys_[frame * numbers + number] = trend.read(levels);
    }
    if (levels.is_spent()) block_ = &block;
    return block_ != nullptr;
}

}  // namespace wlt
