#include "shot/soft/legs.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <set>

#include "shot/inputs/key.h"
#include "shot/inputs/prints.h"
#include "shot/soft/holds.h"
#include "store/scene_layer.h"

namespace welter::passes {

Legs::Legs(const Schedule& schedule, std::span<const Part> parts, std::string layer, LayerRun& run)
    : schedule_(schedule),
      parts_(parts),
      run_(run),
      pushers_(schedule.clock),
      arena_(schedule, std::move(layer), pushers_, chunks()) {}

Legs::~Legs() = default;

const ChunksPtr& Legs::chunks() const { return run_.take != nullptr ? run_.take->sink().chunks() : run_.past.chunks(); }

void Legs::make_all() {
    if (!elements_.empty()) return;
    elements_.resize(parts_.size());
    std::vector<std::exception_ptr> faults(parts_.size());
    tbb::parallel_for(std::size_t(0), parts_.size(), [&](std::size_t i) {
        try {
            if (parts_[i].make) elements_[i] = parts_[i].role->table.blamed(parts_[i].make);
        } catch (const InputError&) {
            faults[i] = std::current_exception();
        }
    });
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        if (faults[i]) std::rethrow_exception(faults[i]);
        const auto& pin = parts_[i].settings.pin;
        if (!pin || pin->empty() || std::ranges::count(elements_[i].body.pins, true) > 0) continue;
        run_.reporter.warn(fmt::format(
            "{}: the pin holds no point of {} on the first frame; move it, or give that element pin = false",
            parts_[i].value("pin").place().text(), parts_[i].role->name));
    }
}

Hash Legs::start_key(const FrameRange& leg, std::span<const Runner> runners) const {
    const soft::Clock& clock = schedule_.clock;
    // The first step is looked at even by a leg that takes none, for the speed to start with.
    const TimeSpan span{clock.rate.time_of(leg.first), clock.rate.time_of(std::max(leg.last, leg.first + 1))};
    ByteWriter all;
    all.put(key_of("soft leg", soft::World::version, clock.rate, clock.first_frame, clock.steps, leg));
    all.put_list(schedule_.samples_in(leg));
    for (const Runner& runner : runners) {
        all.put(std::array{runner.part->print, runner.state});
        for (const soft::Shape& driver : runner.part->drivers)
            all.put(print_of(*driver.scene, driver.id, span, driver.object().kind != ObjectKind::transform));
        for (int i = 0; i <= (leg.last - leg.first) * clock.steps; ++i)
            all.put_list(values_at(runner.part->settings, leg.first + double(i) / clock.steps));
    }
    return hash_of(all.bytes());
}

const SurroundingsPrint& Legs::surroundings_in(const FrameRange& leg) {
    const std::vector<Moment> steps = schedule_.surroundings.time_scale.moments(
        schedule_.clock.rate, {leg.first, std::max(leg.last, leg.first + 1)}, schedule_.clock.steps);
    return surroundings_.try_emplace({leg.first, leg.last}, schedule_.surroundings, steps).first->second;
}

Hash Legs::full_key(const Hash& start, const FrameRange& leg, std::span<const Runner> runners,
                    std::span<const Boundsd> reaches) {
    const soft::Clock& clock = schedule_.clock;
    const double first = clock.rate.time_of(clock.first_frame);
    Hash key = start;
    for (std::size_t i = 0; i < runners.size(); ++i) {
        std::set<Hash> near;
        for (const auto& [name, shape, floor, friction] :
             pushers_.after(runners[i].obstacles, pushers_.within(reaches[i], leg))) {
            if (floor && reaches[i].low.y <= *floor) near.insert(key_of(name, *floor, friction));
            if (floor) continue;
            const auto [entry, is_new] = sweeps_.try_emplace(key_of(name, shape.scene.get(), leg));
            auto& [sweep, print] = entry->second;
            if (is_new) sweep = sweep_of(shape, leg, clock);
            if (!sweep.overlaps(reaches[i])) continue;
            if (!print)
                print = key_of(print_of(*shape.scene, shape.id, {first, first}, true),
                               print_of(*shape.scene, shape.id,
                                        {clock.rate.time_of(leg.first), clock.rate.time_of(leg.last)}, true));
            near.insert(key_of(name, *print, friction));
        }
        if (const Hash around = surroundings_in(leg).within(reaches[i]); around != Hash{}) near.insert(around);
        key = key_of(key, reaches[i]);
        for (const Hash& each : near) key = key_of(key, each);
    }
    return key;
}

std::optional<Outcome> Legs::recall(const Hash& start, const FrameRange& leg, std::span<const Runner> runners) {
    // Runs that began alike may have reached differently, so each one's reach is tried.
    std::set<Bytes> tried;
    for (const Past::Run& past : run_.past.runs()) {
        const auto reach = std::ranges::lower_bound(past.manifest.memos, start, {}, &Memo::key);
        if (reach == past.manifest.memos.end() || reach->key != start || !tried.insert(reach->note).second) continue;
        const std::vector<Boundsd> reaches = ByteReader(reach->note, {past.path}).get_list<Boundsd>();
        const auto found = run_.past.recall(full_key(start, leg, runners, reaches));
        if (!found) continue;
        ByteReader in(found->memo.note, {past.path});
        Outcome outcome{{}, reaches, in.get_list<std::uint64_t>(), in.get<soft::World::Tally>(), found->take};
        while (in.remaining() > 0) outcome.passages.push_back({leg.last, in.get<Hash>(), in.get<Hash>()});
        if (!std::ranges::all_of(outcome.passages,
                                 [&](const Passage& passage) { return is_whole(passage, *chunks()); }))
            continue;
        if (run_.take != nullptr) {
            run_.take->put_memo(*reach);
            run_.take->put_memo(found->memo);
        }
        return outcome;
    }
    return std::nullopt;
}

Outcome Legs::simulate(const Hash& start, const FrameRange& leg, std::span<const Runner> runners,
                       const std::function<void(int)>& frame_done) {
    make_all();
    const auto element_of = [&](const Runner& runner) -> const soft::Element& {
        return elements_[runner.part - parts_.data()];
    };
    std::vector<Arena::Entry> entries;
    for (const Runner& runner : runners) entries.push_back({&element_of(runner).body, last_reaches_[runner.part]});
    const auto [poses, reaches, failure] = arena_.run(leg, runners, entries, frame_done);
    soft::World& world = arena_.world();
    Outcome outcome{.reaches = reaches, .failure = failure};
    ChunkSink& sink = run_.take->sink();
    const FrameRange done{leg.first, world.frame()};
    for (std::size_t i = 0; i < runners.size() && !poses[i].empty(); ++i) {
        const soft::Element& element = element_of(runners[i]);
        const std::shared_ptr<soft::ElementScene> scene = element.scene(poses[i]);
        scene->happenings = world.take_events(i);
        Reporter quiet;
        outcome.passages.push_back(
            {done.last, write_scene_layer(sink, *scene, {schedule_.span_of(done)}, schedule_.clock.rate, "", quiet),
             outcome.failure ? Hash{}
                             : sink.write([&](ChunkSink::Batch& batch) { return batch.put(world.checkpoint(i)); })});
        outcome.tetrahedra.push_back(element.tetrahedra);
    }
    outcome.tally = world.take_tally();
    if (outcome.failure) return outcome;
    arena_.mark(runners, outcome.passages);
    ByteWriter reach, note;
    reach.put_list(reaches);
    note.put_list(outcome.tetrahedra);
    note.put(outcome.tally);
    for (const Passage& passage : outcome.passages) note.put(std::array{passage.scene, passage.state});
    run_.take->put_memo({start, MemoForm::note, {}, reach.take()});
    run_.take->put_memo({full_key(start, leg, runners, reaches), MemoForm::note, {}, note.take()});
    return outcome;
}

std::optional<Outcome> Legs::get(const FrameRange& leg, std::span<const Runner> runners,
                                 const std::function<void(int)>& frame_done) {
    const Hash start = start_key(leg, runners);
    std::optional<Outcome> outcome = recall(start, leg, runners);
    if (run_.take == nullptr) return outcome;
    if (!outcome) outcome = simulate(start, leg, runners, frame_done);
    for (std::size_t i = 0; i < outcome->passages.size(); ++i) {
        keep_passage(outcome->passages[i], *run_.take);
        last_reaches_[runners[i].part] = outcome->reaches[i];
    }
    return outcome;
}

}  // namespace welter::passes
