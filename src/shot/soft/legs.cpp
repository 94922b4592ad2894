#include "shot/soft/legs.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <set>

#include "shot/inputs/key.h"
#include "shot/inputs/prints.h"
#include "shot/soft/holds.h"
#include "store/scene_layer.h"

namespace welter::passes {
namespace {

/// With room for where it may go next.
Boundsd widened(const Boundsd& box) { return box.empty() ? box : box.grown(length(box.size()) / 2); }

Hash cast_key(int frame, std::span<const Runner> runners, std::span<const Passage> later = {}) {
    Hash key = key_of(frame);
    for (std::size_t i = 0; i < runners.size(); ++i) {
        key = key_of(key, runners[i].part, later.empty() ? runners[i].state : later[i].state);
        for (const soft::ObstacleSource& obstacle : runners[i].obstacles)
            key = key_of(key, obstacle.name, obstacle.shape.scene.get());
    }
    return key;
}

}  // namespace

std::span<const double> Schedule::samples_in(const FrameRange& leg) const {
    return {leg.first == clock.first_frame ? samples.begin() : std::ranges::upper_bound(samples, leg.first),
            std::ranges::upper_bound(samples, leg.last)};
}

TimeSpan Schedule::span_of(const FrameRange& leg) const {
    return {clock.rate.time_of(leg.first) + (leg.first == clock.first_frame ? 0 : 1.5 * time_tolerance),
            clock.rate.time_of(leg.last)};
}

Legs::Legs(const Schedule& schedule, std::span<const Part> parts, std::string layer, LayerRun& run)
    : schedule_(schedule), parts_(parts), layer_(std::move(layer)), run_(run), pushers_(schedule.clock) {}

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

Legs::Company Legs::likely_company(const FrameRange& leg, std::span<const Runner> runners) {
    Company company;
    for (const Runner& runner : runners) company.push_back(pushers_.within(widened(last_reaches_[runner.part]), leg));
    return company;
}

void Legs::set_world(const FrameRange& leg, std::span<const Runner> runners, const Company& company) {
    if (world_ && world_key_ == cast_key(leg.first, runners) &&
        std::ranges::equal(world_company_, company, std::ranges::includes))
        return;
    world_company_ = company;
    make_all();
    std::vector<soft::ObstacleSource> obstacles;
    std::map<std::string, std::size_t> places;
    std::vector<soft::Actor> actors;
    std::vector<Bytes> states;
    for (const Runner& runner : runners) {
        soft::Actor& actor = actors.emplace_back(&elements_[runner.part - parts_.data()].body);
        for (const soft::ObstacleSource& obstacle : pushers_.after(runner.obstacles, company[actors.size() - 1])) {
            const auto [place, is_new] = places.try_emplace(obstacle.name, obstacles.size());
            if (is_new) obstacles.push_back(obstacle);
            actor.obstacles.push_back(place->second);
        }
        if (runner.state != Hash{}) states.push_back(chunks()->read(runner.state));
    }
    world_ = std::make_unique<soft::World>(schedule_.clock, actors, std::move(obstacles), schedule_.surroundings);
    if (!states.empty()) runners[0].part->role->table.blamed([&] { world_->resume(leg.first, states); });
}

bool Legs::has_foreseen(const FrameRange& leg, std::span<const Boundsd> reaches, Company& company) {
    Company needed;
    for (std::size_t i = 0; i < reaches.size(); ++i)
        needed.emplace_back(pushers_.within(reaches[i], leg)).merge(pushers_.missed_by(*world_, i));
    if (std::ranges::equal(world_company_, needed, std::ranges::includes)) return true;
    company = world_company_;
    for (std::size_t i = 0; i < reaches.size(); ++i) {
        company[i].merge(needed[i]);
        company[i].merge(pushers_.within(widened(reaches[i]), leg));
    }
    world_.reset();
    return false;
}

std::optional<Legs::Attempt> Legs::attempt(const FrameRange& leg, std::span<const Runner> runners, Company& company,
                                           const std::function<void(int)>& frame_done) {
    set_world(leg, runners, company);
    Attempt attempt{std::vector<std::vector<soft::Pose>>(runners.size()), std::vector<Boundsd>(runners.size())};
    std::vector<Boundsd> starts(runners.size());
    for (std::size_t i = 0; i < runners.size() && leg.first == schedule_.clock.first_frame; ++i)
        starts[i] = soft::bounds_of(attempt.poses[i].emplace_back(world_->first_pose(i)).points);
    if (!has_foreseen(leg, starts, company)) return std::nullopt;
    while (world_->frame() < leg.last && !attempt.failure) {
        try {
            const auto from = std::ranges::upper_bound(schedule_.samples, world_->frame());
            std::vector<std::vector<soft::Pose>> more =
                world_->advance({from, std::ranges::upper_bound(schedule_.samples, world_->frame() + 1)});
            for (std::size_t i = 0; i < more.size(); ++i)
                std::ranges::move(more[i], std::back_inserter(attempt.poses[i]));
            frame_done(world_->frame());
        } catch (const soft::SolveError& error) {
            attempt.failure =
                std::make_exception_ptr(soft::SolveError(fmt::format("in the layer {}, {}", layer_, error.what())));
        }
        for (std::size_t i = 0; i < runners.size(); ++i) attempt.reaches[i].add(world_->take_reach(i));
        if (!has_foreseen(leg, attempt.reaches, company)) return std::nullopt;
    }
    return attempt;
}

Outcome Legs::simulate(const Hash& start, const FrameRange& leg, std::span<const Runner> runners,
                       const std::function<void(int)>& frame_done) {
    Company company = likely_company(leg, runners);
    std::optional<Attempt> attempted;
    while (!attempted) attempted = attempt(leg, runners, company, frame_done);
    const auto& [poses, reaches, failure] = *attempted;
    Outcome outcome{.reaches = reaches, .failure = failure};
    ChunkSink& sink = run_.take->sink();
    const FrameRange done{leg.first, world_->frame()};
    for (std::size_t i = 0; i < runners.size() && !poses[i].empty(); ++i) {
        const soft::Element& element = elements_[runners[i].part - parts_.data()];
        const std::shared_ptr<soft::ElementScene> scene = element.scene(poses[i]);
        scene->happenings = world_->take_events(i);
        Reporter quiet;
        outcome.passages.push_back(
            {done.last, write_scene_layer(sink, *scene, {schedule_.span_of(done)}, schedule_.clock.rate, "", quiet),
             outcome.failure ? Hash{}
                             : sink.write([&](ChunkSink::Batch& batch) { return batch.put(world_->checkpoint(i)); })});
        outcome.tetrahedra.push_back(element.tetrahedra);
    }
    outcome.tally = world_->take_tally();
    if (outcome.failure) return outcome;
    world_key_ = cast_key(leg.last, runners, outcome.passages);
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
