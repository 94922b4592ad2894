#include "shot/reuse/ground.h"

#include "geometry/collider_print.h"

namespace welter {

bool GroundWatch::is_as_in(const Precedent& precedent) const {
    return precedent.run.history->premise().ground == production_.ground;
}

const Bytes& GroundWatch::print(const FrameRange& frames) {
    const CrowdSettings& rules = production_.rules;
    const int steps = rules.steps_in_frame();
    // Agents that start look one step ahead, even in a chapter that has none.
    const int count = std::max((frames.last - frames.first) * steps, frames.first == rules.first_frame ? 1 : 0);
    static const Bytes nothing = ColliderPrint({}, std::array{0.0, 1.0}, 1).bytes();
    if (count == 0) return nothing;
    if (frames_ == frames || (frames_ && ColliderPrint::is_still(rules.colliders))) return print_;
    std::vector<double> times;
    for (int step = 0; step <= count; ++step) {
        const int frame = frames.first + step / steps;
        times.push_back(rules.rate.time_of(frame + double(step % steps) / steps));
    }
    frames_ = frames;
    return print_ = ColliderPrint(rules.colliders, times, rules.substeps).bytes();
}

std::vector<Boundsf> GroundWatch::changes_from(const Precedent& precedent) {
    if (!production_.ground || is_as_in(precedent)) return {};
    const Bytes& now = print(precedent.chapter.frames);
    if (hash_of(now) == precedent.chapter.ground) return {};
    return ColliderPrint(now).differences(
        ColliderPrint(precedent.run.history->chunks()->read(precedent.chapter.ground)));
}

Hash GroundWatch::store(const Chapter& chapter, const Precedent* precedent, ChunkSink& sink) {
    if (precedent != nullptr && is_as_in(*precedent) && precedent->chapter.frames == chapter.frames)
        return precedent->chapter.ground;
    return sink.write([&](ChunkSink::Batch& batch) { return batch.put(print(chapter.frames)); });
}

}  // namespace welter
