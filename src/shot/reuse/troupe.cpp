#include "shot/reuse/troupe.h"

#include <tbb/parallel_for.h>

#include <unordered_map>

namespace welter {
namespace {

template <class Work>
void for_each_index(std::size_t count, const Work& work) {
    tbb::parallel_for(std::size_t(0), count, work);
}

void add_meeting(std::vector<Meeting>& meetings, std::uint64_t partner, std::uint32_t bit, bool pressed) {
    auto found = std::ranges::lower_bound(meetings, partner, {}, &Meeting::partner);
    if (found == meetings.end() || found->partner != partner) found = meetings.insert(found, {partner});
    found->near |= bit;
    if (pressed) found->pressed |= bit;
}

}  // namespace

Troupe::Troupe(const Production& production, std::shared_ptr<Venue> venue, const Chapter& chapter,
               std::span<const std::size_t> agents, std::vector<Bytes> checkpoints)
    : production_(production),
      venue_(std::move(venue)),
      chapter_(chapter),
      frame_(chapter.frames.first),
      checkpoints_(std::move(checkpoints)),
      is_saved_(!checkpoints_.empty()) {
    for (const std::size_t agent : agents) {
        logs_.push_back({agent});
        keys_.push_back(agent_key(production.cast[agent].look.name));
    }
    restore();
    for (std::size_t member = 0; member < size(); ++member) {
        Log& log = logs_[member];
        log.passage.reach = enclosing(crowd_->footprint(member).reach);
        log.passage.is_stranded = crowd_->footprint(member).is_stranded ? 1 : 0;
        log.passage.trigger_frame = crowd_->trigger_frame(member);
    }
    log_samples();
}

const Phase& Troupe::phase(std::size_t member) const {
    const Recipe& recipe = performer(member).recipe;
    return recipe.phases[recipe.phase_at(frame_)];
}

void Troupe::save() {
    if (std::exchange(is_saved_, true)) return;
    checkpoints_.resize(size());
    for_each_index(size(), [&](std::size_t member) { checkpoints_[member] = crowd_->checkpoint(member); });
}

void Troupe::restore() {
    std::vector<const AgentSettings*> agents(size());
    for (std::size_t member = 0; member < size(); ++member)
        agents[member] = &performer(member).orders_at(frame_).settings;
    crowd_.emplace(venue_, agents, frame_, checkpoints_);
}

const std::vector<Footprint>& Troupe::attempt(bool may_join) {
    bool has_new_orders = false;
    for (std::size_t member = 0; member < size(); ++member) has_new_orders |= phase(member).first_frame == frame_;
    if (has_new_orders) save();
    if (has_new_orders || !crowd_) restore();

    // A locked agent is simulated until that fails to give its take, and has another try when a phase begins.
    std::vector<std::size_t> watched;
    replaying_.clear();
    for (std::size_t member = 0; member < size(); ++member) {
        if (phase(member).take == 0) continue;
        (crowd_->is_replaying(member) && phase(member).first_frame != frame_ ? replaying_ : watched).push_back(member);
    }
    if (may_join || !watched.empty()) save();

    footprints_.resize(size());
    for (Footprint& footprint : footprints_) footprint.clear();
    advance_once();
    while (find_strays(watched)) {
        restore();
        advance_once();
    }
    for (std::uint32_t member = 0; member < size(); ++member) {
        for (const Encounter& encounter : footprints_[member].encounters)
            footprints_[encounter.other].meet(member, encounter.pressed);
    }
    return footprints_;
}

/// What an agent met in a try that is taken back has had its say in who replays, so footprints gather all tries.
void Troupe::advance_once() {
    for (const std::size_t member : replaying_) crowd_->replay(member, *performer(member).orders_at(frame_).script);
    crowd_->advance();
    for_each_index(size(), [&](std::size_t member) {
        Footprint& all = footprints_[member];
        const Footprint& last = crowd_->footprint(member);
        all.bounds.add(last.bounds);
        all.reach.add(last.reach);
        for (Encounter& encounter : all.encounters) encounter.pressed = false;
        for (const Encounter& encounter : last.encounters) all.meet(encounter.other, encounter.pressed);
        all.quality = last.quality;
        all.loads = last.loads;
    });
    events_.assign(size(), {});
    if (crowd_->events().empty()) return;
    std::unordered_map<std::uint64_t, std::size_t> members;
    for (std::size_t member = 0; member < size(); ++member) members.emplace(keys_[member], member);
    for (const Event& event : crowd_->events()) events_[members.at(agent_key(event.element))].push_back(event);
}

/// Older locks go first. A take was made with those already in force, so an agent that is locked to it strays only
/// until they have been honoured.
bool Troupe::find_strays(std::vector<std::size_t>& watched) {
    constexpr int faithful = std::numeric_limits<int>::max();
    std::vector<int> origins(watched.size());
    for_each_index(watched.size(), [&](std::size_t i) {
        const std::size_t member = watched[i];
        const TakeScript& script = *performer(member).orders_at(frame_).script;
        origins[i] = script.is_reproduced(*crowd_, member, events_[member]) ? faithful : phase(member).origin;
    });
    const int oldest = origins.empty() ? faithful : std::ranges::min(origins);
    if (oldest == faithful) return false;
    std::vector<std::size_t> rest;
    for (std::size_t i = 0; i < watched.size(); ++i) (origins[i] == oldest ? replaying_ : rest).push_back(watched[i]);
    watched = std::move(rest);
    return true;
}

void Troupe::accept() {
    for (const std::size_t member : replaying_) {
        events_[member] = performer(member).orders_at(frame_).script->events_after(frame_);
        logs_[member].passage.replayed_from = std::min<double>(logs_[member].passage.replayed_from, frame_);
    }
    for_each_index(size(), [&](std::size_t member) { log_frame(member); });
    ++frame_;
    is_saved_ = false;
    log_samples();
}

void Troupe::log_frame(std::size_t member) {
    Log& log = logs_[member];
    const Footprint& footprint = footprints_[member];
    log.trace.bounds.push_back(enclosing(footprint.bounds));
    for (const Encounter& encounter : footprint.encounters) {
        add_meeting(log.trace.meetings, keys_[encounter.other], 1U << (frame_ - chapter_.frames.first),
                    encounter.pressed);
    }
    if (frame_ >= production_.rules.placed_frame) add_loads(log.trace.loads, footprint.loads);
    Passage& passage = log.passage;
    passage.bounds.add(log.trace.bounds.back());
    passage.reach.add(enclosing(footprint.reach));
    passage.trigger_frame = crowd_->trigger_frame(member);
    passage.worst_joint_gap = std::max(passage.worst_joint_gap, footprint.quality.worst_joint_gap);
    passage.joint_frames += std::uint32_t(footprint.quality.joint_frames);
    passage.joint_frames_over_5mm += std::uint32_t(footprint.quality.joint_frames_over_5mm);
    log.events.insert(log.events.end(), events_[member].begin(), events_[member].end());
}

void Troupe::log_samples() {
    for (; next_sample_ < chapter_.samples.size() && chapter_.samples[next_sample_] <= frame_; ++next_sample_) {
        const double sample = chapter_.samples[next_sample_];
        for_each_index(size(), [&](std::size_t member) {
            Log& log = logs_[member];
            PuppetPose pose = crowd_->pose(member, frame_ - sample);
            const TakeScript* script = performer(member).orders_at(frame_ - 1).script.get();
            std::optional<PuppetPose> approved = script != nullptr ? script->sample_at(sample) : std::nullopt;
            if (approved && !same_bits(pose, *approved)) {
                log.passage.replayed_from = std::min<double>(log.passage.replayed_from, frame_);
                pose = std::move(*approved);
            }
            log.poses.append(pose);
        });
    }
}

void Troupe::join(std::vector<Log> logs) {
    save();
    crowd_.reset();
    for (Log& log : logs) {
        checkpoints_.push_back(std::move(log.checkpoint));
        keys_.push_back(agent_key(production_.cast[log.agent].look.name));
        logs_.push_back(std::move(log));
    }
}

std::vector<Log> Troupe::take_logs() {
    save();
    for (std::size_t member = 0; member < size(); ++member) logs_[member].checkpoint = std::move(checkpoints_[member]);
    return std::move(logs_);
}

}  // namespace welter
