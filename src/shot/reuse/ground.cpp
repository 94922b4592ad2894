#include "shot/reuse/ground.h"

#include "solvers/surroundings/print.h"

namespace welter {

bool GroundChange::reaches(const Passage& passage) const {
    const Boundsf& own = kind == Kind::collider ? passage.reach : passage.bounds;
    return std::ranges::any_of(boxes, [&](const Boundsf& box) { return box.overlaps(own); });
}

const char* GroundChange::what() const {
    return std::array{"runs at another time_scale", "is near a collider that changed", "is near a liquid that changed",
                      "is in a force that changed"}
        .at(std::size_t(kind));
}

std::vector<GroundChange> ground_changes(const Bytes& before, const Bytes& after) {
    const auto surroundings_in = [](const Bytes& bytes) {
        ByteReader in(bytes, {"the print of a layer's surroundings"});
        std::ignore = in.get_list<ColliderPrint::Cell>();
        return SurroundingsPrint(in);
    };
    const SurroundingsPrint old = surroundings_in(before), now = surroundings_in(after);
    using enum GroundChange::Kind;
    return {{time_scale, now.differences(old, SurroundingsPrint::time_scale)},
            {collider, ColliderPrint(after).differences(ColliderPrint(before))},
            {liquid, now.differences(old, SurroundingsPrint::liquids)},
            {force, now.differences(old, SurroundingsPrint::forces)}};
}

bool GroundWatch::is_as_in(const Precedent& precedent) const {
    return precedent.run.history->premise().ground == production_.ground;
}

const Bytes& GroundWatch::print(const FrameRange& frames) {
    const CrowdSettings& rules = production_.rules;
    if (rules.surroundings.is_plain()) return print_colliders(frames);
    if (frames_ == frames) return print_;
    const auto steps_in = [&](const FrameRange& some) {
        return rules.surroundings.time_scale.moments(rules.rate, some, rules.steps_in_frame());
    };
    // Agents that start go back by all of the preroll, and try one step.
    const int paced = frames.first == rules.first_frame ? std::max(rules.placed_frame, frames.first + 1) : frames.first;
    ByteWriter out;
    out.append(std::span(print_colliders(frames)));
    SurroundingsPrint(rules.surroundings, steps_in(frames), steps_in({frames.first, paced})).save(out);
    frames_ = frames;
    return print_ = out.take();
}

const Bytes& GroundWatch::print_colliders(const FrameRange& frames) {
    const CrowdSettings& rules = production_.rules;
    const int steps = rules.steps_in_frame();
    // Agents that start look one step ahead, even in a chapter that has none.
    const int count = std::max((frames.last - frames.first) * steps, frames.first == rules.first_frame ? 1 : 0);
    static const Bytes nothing = ColliderPrint({}, std::array{0.0, 1.0}, 1).bytes();
    if (count == 0) return nothing;
    if (collider_frames_ == frames || (collider_frames_ && ColliderPrint::is_still(rules.colliders))) return colliders_;
    std::vector<double> times;
    for (int step = 0; step <= count; ++step) {
        const int frame = frames.first + step / steps;
        times.push_back(rules.rate.time_of(frame + double(step % steps) / steps));
    }
    collider_frames_ = frames;
    return colliders_ = ColliderPrint(rules.colliders, times, rules.substeps).bytes();
}

std::vector<GroundChange> GroundWatch::changes_from(const Precedent& precedent) {
    if (!production_.ground || is_as_in(precedent)) return {};
    const Bytes& now = print(precedent.chapter.frames);
    if (hash_of(now) == precedent.chapter.ground) return {};
    return ground_changes(precedent.run.history->chunks()->read(precedent.chapter.ground), now);
}

Hash GroundWatch::store(const Chapter& chapter, const Precedent* precedent, ChunkSink& sink) {
    if (precedent != nullptr && is_as_in(*precedent) && precedent->chapter.frames == chapter.frames)
        return precedent->chapter.ground;
    return sink.write([&](ChunkSink::Batch& batch) { return batch.put(print(chapter.frames)); });
}

}  // namespace welter
