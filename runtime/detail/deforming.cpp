#include "deforming.h"

#include "track.h"

namespace wlt {

void blend_paths(const Int4* rest, uint32_t points, const Int4* weights, uint32_t fields, const Float4* paths,
                 Float4* positions) {
    const auto blend = [](Int4 whole, const Float4* three) {
        const Float4 weight = Float4::from(whole);
        return spread<0>(weight) * three[0] + spread<1>(weight) * three[1] + spread<2>(weight) * three[2];
    };
    for (uint32_t i = 0; i < points; ++i) positions[i] = paths[0] + blend(rest[i] - rest[0], paths + 1);
    for (uint32_t field = 0; field < fields; ++field, weights += points) {
        const Float4 three[3] = {paths[4 + 3 * field], paths[5 + 3 * field], paths[6 + 3 * field]};
        for (uint32_t i = 0; i < points; ++i) positions[i] += blend(weights[i], three);
    }
    for (uint32_t i = 0; i < points; ++i) positions[i] += Float4::from(rest[i]);
}

uint64_t DeformingPlayer::scratch_size(const Object& object) {
    const uint64_t paths = Levels::room(3 * uint64_t(object.shapes.longest) * path_count(object.most_fields));
    const uint64_t fields =
        Arena::room<Rule>(context_count) + greatest(rules_scratch, field_scratch(object.most.points));
    return greatest(greatest(paths, fields), 2 * Arena::room<uint32_t>(3 * uint64_t(object.most_corrections)));
}

bool DeformingPlayer::read_paths(Reader& in, uint32_t frames, Arena scratch) {
    const uint32_t count = path_count(fields_);
    Levels levels;
    if (!levels.read(in, 3 * count * frames, scratch)) return false;
    for (uint32_t path = 0; path < count; ++path) {
        const auto step = in.finite<float>();
        Trend x(0), y(0), z(0);
        for (uint32_t frame = 0; frame < frames; ++frame) {
            const int32_t first = x.read(levels), second = y.read(levels), third = z.read(levels);
            paths_[frame * count + path] = Float4::from(Int4::of(first, second, third, 0)) * step;
        }
    }
    return in.require(levels.is_spent());
}

bool DeformingPlayer::read_corrections(Reader& in, uint32_t frames, uint32_t most, uint32_t points, Arena scratch) {
    correction_step_ = in.finite<float>();
    first_corrections_[0] = 0;
    if (!read_list(in, frames, first_corrections_ + 1, scratch)) return false;
    for (uint32_t frame = 0; frame < frames; ++frame) {
        if (!in.require(first_corrections_[frame + 1] <= most - first_corrections_[frame])) return false;
        first_corrections_[frame + 1] += first_corrections_[frame];
    }
    const uint32_t* gap = take_list(in, first_corrections_[frames], scratch);
    const uint32_t* offset = take_list(in, 3 * first_corrections_[frames], scratch);
    for (uint32_t frame = 0; frame < frames && in.ok(); ++frame) {
        uint32_t point = 0;
        for (uint32_t i = first_corrections_[frame]; i < first_corrections_[frame + 1]; ++i, ++point, offset += 3) {
            point += *gap++;
            if (!in.require(point < points)) return false;
            corrections_[i] = {point, {unfolded(offset[0]), unfolded(offset[1]), unfolded(offset[2])}};
        }
    }
    return in.ok();
}

bool DeformingPlayer::seek(Fetcher& fetcher, const Object& object, const Block& block, const Surface& rest,
                           const Neighbours* neighbours, Arena scratch) {
    if (&block == block_) return true;
    block_ = nullptr;
    Reader in = fetcher.fetch(block.chunk, scratch);
    const uint32_t points = rest.topology.points;
    fields_ = in.count(object.most_fields);
    if (!in.ok() || !read_paths(in, block.frame_count, scratch) ||
        !read_corrections(in, block.frame_count, object.most_corrections, points, scratch)) {
        return false;
    }
    Rule* const rules = scratch.take<Rule>(context_count);
    if (!in.require(rules != nullptr) || (fields_ > 0 && !read_rules(in, rules, scratch))) return false;
    for (size_t field = 0; field < fields_; ++field) {
        if (!read_field(in, {}, neighbours, points, rules, weights_ + field * points, scratch)) return false;
    }
    block_ = &block;
    return true;
}

void DeformingPlayer::positions(uint32_t frame, const Surface& rest, Float4* positions) const {
    frame -= block_->first_frame;
    blend_paths(rest.grid, rest.topology.points, weights_, fields_, paths_ + size_t(frame) * path_count(fields_),
                positions);
    for (uint32_t i = first_corrections_[frame]; i < first_corrections_[frame + 1]; ++i) {
        Float4& position = positions[corrections_[i].point];
        position = corrected(position, corrections_[i], correction_step_);
    }
}

}  // namespace wlt
