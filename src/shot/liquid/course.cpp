#include "shot/liquid/course.h"

#include <utility>

#include "shot/liquid/sizing.h"
#include "solvers/liquid/cloud.h"

namespace welter::liquid_layer {

bool Course::extend(std::vector<Spell>& spells, int last_frame) {
    while (!failure && (spells.empty() || spells.back().last_frame() < last_frame)) {
        const Spell* before = spells.empty() ? nullptr : &spells.back();
        const FrameRange frames =
            spell_after(before != nullptr ? before->last_frame() : job_.settings.first_frame, last_frame);
        const Hash from = before != nullptr ? hash_of(std::as_bytes(std::span(before->state))) : Hash{};
        const Hash key = key_of(job_.print, from, frames, job_.print_of(frames));
        std::optional<Spell> spell = recall_spell<Spell>(key, run_.past, reuse_);
        if (!spell) {
            if (!reuse_.simulated_frames) check_size(table_, job_.settings, last_frame);
            note_simulated({frames.first, run_.take != nullptr ? frames.last : last_frame}, reuse_);
            if (run_.take == nullptr) return false;
            spell = job_.particles ? surface({frames.first + int(before != nullptr), frames.last}, last_frame)
                                   : simulate(frames, before, last_frame);
        }
        if (spell->films.empty()) break;
        spells.push_back(*spell);
        if (run_.take != nullptr && !failure) remember_spell(key, *spell, *run_.take);
        preview_.offer(run_, result_, spell->last_frame(), [&] {
            return scene_of(run_.take->sink().chunks(), spells, job_.finish, job_.settings.rate, {},
                            spell->figures.drops > 0);
        });
    }
    return true;
}

void Course::report(const char* verb, int frame, int last_frame) const {
    const int first = job_.settings.first_frame;
    if (last_frame > first) run_.reporter.progress(verb + job_.settings.name, frame - first, last_frame - first);
}

Spell Course::simulate(const FrameRange& frames, const Spell* before, int last_frame) {
    ChunkSink& sink = run_.take->sink();
    const bool is_there = world_ && world_->frame_number() == frames.first;
    if (!world_) world_ = std::make_unique<liquid::World>(job_.settings);
    liquid::World& world = *world_;
    Spell spell{.figures = {.frame = job_.frame}};
    const auto record = [&] {
        Points spray = world.spray();
        spell.figures.particles = std::max<std::uint64_t>(spell.figures.particles, liquid::count_of(world.parcels()));
        spell.figures.drops = std::max<std::uint64_t>(spell.figures.drops, spray.positions.size());
        spell.films.push_back(write_film(sink, world.surface(), std::move(spray)));
        spell.figures.last_frame = world.frame_number();
        report("simulating ", world.frame_number(), last_frame);
    };
    try {
        if (before == nullptr) {
            spell.fillings = world.start();
            record();
        } else if (!is_there) {
            std::size_t next = 0;
            world.resume([&] { return sink.chunks()->read(before->state.at(next++)); });
        }
        while (world.frame_number() < frames.last) {
            world.advance();
            record();
        }
        world.save([&](std::span<const std::byte> part, std::size_t stride) {
            spell.state.push_back(sink.write([&](ChunkSink::Batch& batch) { return batch.put(part, stride); }));
        });
    } catch (const liquid::SolveError&) {
        failure = std::current_exception();
        spell.figures.has_failed = 1;
    }
    spell.figures.tally = std::exchange(world.tally, {});
    return spell;
}

Spell Course::surface(const FrameRange& frames, int last_frame) const {
    liquid::Scenery scenery(job_.settings, job_.frame);
    Spell spell{.figures = {.last_frame = frames.last, .frame = job_.frame}};
    for (int frame = frames.first; frame <= frames.last; ++frame) {
        const double time = job_.settings.rate.time_of(frame);
        const liquid::Cloud cloud = liquid::cloud_of(*job_.particles, time);
        scenery.set_step(time, time);
        spell.films.push_back(
            write_film(run_.take->sink(), liquid::surface_of(cloud, job_.frame, job_.settings.detail, scenery), {}));
        spell.figures.particles = std::max<std::uint64_t>(spell.figures.particles, cloud.positions.size());
        report("surfacing ", frame, last_frame);
    }
    return spell;
}

}  // namespace welter::liquid_layer
