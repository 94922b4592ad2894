#include "shot/fracture/spells.h"

#include "shot/inputs/key.h"

namespace welter::fracture_layer {

Spells::Spells(const Brief& brief, const Job& job, bool keeps_every_step, LayerRun& run, Reuse& reuse)
    : brief_(brief), job_(job), keeps_every_step_(keeps_every_step), run_(run), reuse_(reuse) {}

const fracture::Rock& Spells::rock() {
    if (!rock_)
        rock_ = brief_.table.find("solid")->blamed(
            [&] { return std::make_unique<fracture::Rock>(job_.shaping, run_.reporter); });
    return *rock_;
}

fracture::World& Spells::world() {
    const fracture::Rock& own = rock();
    if (!world_)
        world_ =
            brief_.table.blamed([&] { return std::make_unique<fracture::World>(own, job_.settings, run_.reporter); });
    return *world_;
}

double Spells::try_start() {
    fracture::World& own = world();
    const std::vector<Tread> treads = Crowds(brief_.crowds, job_).at(job_.settings.first_frame);
    return brief_.table.blamed([&] { return own.start(treads); });
}

bool Spells::extend(std::vector<Spell>& spells, int last_frame) {
    Crowds crowds(brief_.crowds, job_);
    while (!failure && (spells.empty() || spells.back().last_frame() < last_frame)) {
        const int first = spells.empty() ? job_.settings.first_frame : spells.back().last_frame();
        const FrameRange frames = spell_after(first, last_frame);
        const Hash from = spells.empty() ? Hash{} : spells.back().state;
        Hash key = key_of(job_.print, from, frames, keeps_every_step_, job_.print_of(frames));
        Weights weights;
        for (int frame = frames.first; frame <= frames.last; ++frame)
            key = key_of(key, hash_of(std::as_bytes(std::span(weights.emplace_back(crowds.at(frame))))));
        std::optional<Spell> spell = recall_spell<Spell>(key, run_.past, reuse_);
        if (!spell) {
            note_simulated({first, run_.take != nullptr ? frames.last : last_frame}, reuse_);
            if (run_.take == nullptr) return false;
            spell = simulate(frames, from, weights, last_frame);
        }
        if (spell->frames.empty()) break;
        spells.push_back(*spell);
        if (run_.take != nullptr && !failure) remember_spell(key, *spell, *run_.take);
    }
    return true;
}

Spell Spells::simulate(const FrameRange& frames, const Hash& from, const Weights& weights, int last_frame) {
    fracture::World& own = world();
    ChunkSink& sink = run_.take->sink();
    const fracture::Settings& settings = job_.settings;
    Spell spell;
    std::vector<fracture::Snapshot> snapshots;
    const auto take_snapshot = [&] {
        spell.frames.push_back(own.frame());
        snapshots.push_back(own.snapshot());
    };
    try {
        if (from == Hash{}) {
            spell.figures.overload = brief_.table.blamed([&] { return own.start(weights[0]); });
            take_snapshot();
        } else {
            // Even where it has just been, so that every run goes the way of one that is resumed.
            own.resume(frames.first, sink.chunks()->read(from));
        }
        for (int frame = frames.first + 1; frame <= frames.last; ++frame) {
            for (int step = 1; step <= settings.steps; ++step) {
                own.step(weights[frame - frames.first]);
                if (keeps_every_step_ || step == settings.steps) take_snapshot();
            }
            run_.reporter.progress("simulating " + job_.shaping.name, frame - settings.first_frame,
                                   last_frame - settings.first_frame);
        }
        spell.state =
            sink.write([&](ChunkSink::Batch& batch) { return batch.put(own.state().bytes(), sizeof(double)); });
    } catch (const fracture::SolveError&) {
        failure = std::current_exception();
    }
    spell.film = write_film(sink, own.events, snapshots);
    const std::vector<std::uint32_t>& pieces = own.state().piece_of;
    spell.figures = {rock().tetrahedra, own.state().pieces.size() - std::size_t(std::ranges::count(pieces, 0) == 0),
                     own.events.size(), spell.figures.overload, own.tally};
    own.events.clear();
    own.tally = {};
    return spell;
}

}  // namespace welter::fracture_layer
