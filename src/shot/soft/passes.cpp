#include "shot/soft/passes.h"

#include <fmt/format.h>

#include <ranges>
#include <set>
#include <utility>

#include "core/text.h"
#include "shot/diff/comparison.h"
#include "shot/layers/preview.h"
#include "shot/values/globs.h"
#include "store/scene_layer.h"

namespace welter::passes {
namespace {

/// Frames between checkpoints.
constexpr int leg_frames = 8;

/// An element of a pass.
struct Member {
    /// Null if only a lock keeps it in the layer.
    const Part* part = nullptr;
    std::span<const Hold> holds;
    Reel reel;
    /// The lock that it replays, if any.
    const Hold* replayed = nullptr;
    bool has_strayed = false;

    [[nodiscard]] const Hold* hold_over(const FrameRange& leg) const {
        for (const Hold& hold : std::views::reverse(holds)) {
            if (hold.frames.first <= leg.first + 1 && leg.last <= hold.frames.last) return &hold;
        }
        return nullptr;
    }
};

std::vector<FrameRange> legs_of(std::span<const Member> members, const Schedule& schedule) {
    const int first = schedule.clock.first_frame, last = schedule.last_frame();
    std::set<int> ends{last};
    for (int frame = first + 1; frame < last; ++frame) {
        if (frame % leg_frames == 0) ends.insert(frame);
    }
    for (const Member& member : members) {
        for (const Hold& hold : member.holds) {
            for (const int frame : {hold.frames.first - 1, hold.frames.last})
                ends.insert(frame > first && frame < last ? frame : last);
        }
    }
    std::vector<FrameRange> legs;
    legs.reserve(ends.size());
    for (const int end : ends) legs.push_back({legs.empty() ? first : legs.back().last, end});
    return legs;
}

std::vector<soft::ObstacleSource> meshes_of(const std::string& name, const ScenePtr& scene, double friction) {
    std::vector<soft::ObstacleSource> meshes;
    for (const ObjectId id : objects_of_kind(*scene, ObjectKind::mesh)) {
        // With the name of the element, it keeps the contacts that others had with it while it was simulated.
        if (scene->visible(id, 0)) meshes.push_back({name, {scene, id}, std::nullopt, friction});
    }
    return meshes;
}

class Passes {
public:
    Passes(std::span<const Part> parts, const Schedule& schedule, bool meet_each_other, LayerRun& run,
           LayerResult& result)
        : schedule_(schedule),
          meet_each_other_(meet_each_other),
          run_(run),
          result_(result),
          legs_(schedule, parts, result.name, run) {}

    void run(std::vector<Member> members, const std::string& task) {
        for (const FrameRange& leg : legs_of(members, schedule_)) {
            if (production.is_known && !production.failure) run_leg(members, leg, task);
            if (!production.is_known) note_work(members, leg);
            if (run_.take != nullptr && run_.take->is_draft_due()) run_.take->save_draft();
            if (production.is_known && !production.failure)
                preview_.offer(run_, result_, leg.last, [&] { return scene_so_far(members); });
        }
        for (Member& member : members) {
            result_.locked_agents += std::size_t(!member.holds.empty());
            result_.replayed_agents += std::size_t(member.has_strayed);
            if (member.reel.passages.empty() || !production.is_known) continue;
            if (meet_each_other_)
                legs_.add_pusher(
                    meshes_of(member.reel.name,
                              reel_scene(legs_.chunks(), {member.reel}, schedule_.samples, schedule_.clock.rate),
                              friction_of(member)));
            production.reels.push_back(std::move(member.reel));
        }
    }

    Production production;
    std::set<int> takes;

private:
    static double friction_of(const Member& member) {
        return member.part != nullptr ? member.part->settings.friction : soft::Settings().friction;
    }

    void note_work(std::span<const Member> members, const FrameRange& leg) {
        Reuse& reuse = result_.reuse;
        for (const Member& member : members) {
            if (member.replayed != nullptr || member.part == nullptr ||
                !worked_.emplace(member.reel.name, leg.last).second)
                continue;
            reuse.simulated_agent_frames += leg.last - leg.first;
            const FrameRange before = reuse.simulated_frames.value_or(leg);
            reuse.simulated_frames = {std::min(before.first, leg.first), std::max(before.last, leg.last)};
            if (stale_.insert(member.reel.name).second)
                reuse.stale.push_back(
                    {member.reel.name, double(leg.first), run_.take != nullptr ? "was simulated" : "is out of date"});
        }
        reuse.simulated_agents = reuse.stale.size();
    }

    /// The passage of a lock's take, cut to the leg if it has none just like it.
    Passage replayed(const Hold& hold, const FrameRange& leg) {
        const std::vector<Passage>& all = hold.reel.passages;
        const auto same = std::ranges::find(all, leg.last, &Passage::last_frame);
        const int start = same == all.begin()
                              ? int(std::lround(schedule_.clock.rate.frame_of(hold.scene->all_sample_times().front())))
                              : std::prev(same)->last_frame;
        Passage passage = same != all.end() ? *same : Passage{leg.last};
        if (same == all.end() || start != leg.first ||
            (same == all.begin()) != (leg.first == schedule_.clock.first_frame)) {
            Reporter quiet;
            production.is_known &= run_.take != nullptr;
            if (run_.take != nullptr)
                passage.scene = write_scene_layer(run_.take->sink(), *hold.scene, {schedule_.span_of(leg)},
                                                  schedule_.clock.rate, "", quiet);
        }
        if (run_.take != nullptr) keep_passage(passage, *run_.take);
        takes.insert(hold.take);
        return passage;
    }

    [[nodiscard]] bool gives_its_take(const Passage& passage, const Hold& hold, const FrameRange& leg) const {
        if (std::ranges::count(hold.reel.passages, passage.scene, &Passage::scene) > 0) return true;
        const FrameRate& rate = schedule_.clock.rate;
        return compare_objects(*read_scene_layer(legs_.chunks(), passage.scene), *hold.scene,
                               {rate.time_of(schedule_.samples_in(leg).front()), rate.time_of(leg.last)}, rate)
            .empty();
    }

    void start_replaying(Member& member, const Hold& hold) {
        if (std::exchange(member.replayed, &hold) == &hold) return;
        if (member.part == nullptr || member.part->print != hold.reel.print) {
            run_.reporter.warn(fmt::format(
                "{}: {} is locked to take {}, so {}", hold.place.text(), member.reel.name, hold.take,
                member.part != nullptr ? "the changes to it have no effect on those frames" : "it stays in the layer"));
        }
        if (member.reel.passages.empty()) {
            std::tie(member.reel.print, member.reel.tetrahedra) = std::tie(hold.reel.print, hold.reel.tetrahedra);
            return;
        }
        const ScenePtr own = read_scene_layer(legs_.chunks(), member.reel.passages[0].scene);
        bool fits = own->objects().size() == hold.scene->objects().size();
        for (ObjectId id = 0; fits && id < ObjectId(own->objects().size()); ++id)
            fits = own->mesh(id, 0).corners == hold.scene->mesh(id, 0).corners;
        if (!fits)
            throw InputError(hold.place,
                             fmt::format("{} has another mesh than in take {}; lock all its frames, or remove the lock",
                                         member.reel.name, hold.take));
    }

    std::vector<Runner> runners_of(const std::vector<Member*>& live, std::span<const Member> members) const {
        std::vector<soft::ObstacleSource> replays;
        for (const Member& member : members) {
            if (member.replayed != nullptr && meet_each_other_)
                std::ranges::move(meshes_of(member.reel.name, member.replayed->scene, friction_of(member)),
                                  std::back_inserter(replays));
        }
        std::vector<Runner> runners;
        for (const Member* member : live) {
            const std::vector<Passage>& passages = member->reel.passages;
            Runner& runner = runners.emplace_back(member->part, passages.empty() ? Hash{} : passages.back().state,
                                                  member->part->obstacles);
            runner.obstacles.insert(runner.obstacles.end(), replays.begin(), replays.end());
            if (!passages.empty() && runner.state == Hash{})
                throw InputError(
                    member->holds.back().place,
                    fmt::format("the take has no checkpoint of {} at the end of the lock; lock fewer frames",
                                member->reel.name));
        }
        return runners;
    }

    void run_leg(std::vector<Member>& members, const FrameRange& leg, const std::string& task) {
        const bool is_all_held =
            std::ranges::all_of(members, [&](const Member& member) { return member.hold_over(leg) != nullptr; });
        for (Member& member : members) {
            const Hold* const hold = member.hold_over(leg);
            if (hold == nullptr) member.replayed = nullptr;
            if (hold != nullptr && (is_all_held || member.replayed != nullptr || member.part == nullptr))
                start_replaying(member, *hold);
        }
        const auto frame_done = [&](int frame) {
            run_.reporter.progress(task, frame - schedule_.clock.first_frame,
                                   schedule_.last_frame() - schedule_.clock.first_frame);
        };
        for (bool is_settled = false; !is_settled;) {
            std::vector<Member*> live;
            for (Member& member : members) {
                if (member.replayed == nullptr && member.part != nullptr) live.push_back(&member);
            }
            if (live.empty()) break;
            const std::optional<Outcome> outcome = legs_.get(leg, runners_of(live, members), frame_done);
            production.is_known = outcome.has_value();
            if (!outcome) return;
            if (!outcome->take) note_work(members, leg);
            is_settled = true;
            for (std::size_t i = 0; i < live.size(); ++i) {
                const Hold* const hold = live[i]->hold_over(leg);
                if (hold == nullptr || (!outcome->failure && gives_its_take(outcome->passages[i], *hold, leg)))
                    continue;
                start_replaying(*live[i], *hold);
                live[i]->has_strayed = true;
                is_settled = false;
            }
            if (is_settled) accept(*outcome, live);
        }
        for (Member& member : members) {
            if (member.replayed != nullptr && !production.failure)
                member.reel.passages.push_back(replayed(*member.replayed, leg));
        }
    }

    void accept(const Outcome& outcome, const std::vector<Member*>& live) {
        for (std::size_t i = 0; i < outcome.passages.size(); ++i) {
            live[i]->reel.passages.push_back(outcome.passages[i]);
            live[i]->reel.tetrahedra = outcome.tetrahedra[i];
        }
        soft::World::Tally& tally = production.tally;
        tally = {tally.solves + outcome.tally.solves, tally.iterations + outcome.tally.iterations,
                 tally.unconverged + outcome.tally.unconverged};
        production.failure = outcome.failure;
        if (outcome.take) takes.insert(*outcome.take);
    }

    [[nodiscard]] ScenePtr scene_so_far(std::span<const Member> members) const {
        std::vector<Reel> reels = production.reels;
        for (const Member& member : members) {
            if (!member.reel.passages.empty()) reels.push_back(member.reel);
        }
        return reel_scene(legs_.chunks(), std::move(reels), schedule_.samples, schedule_.clock.rate);
    }

    Preview preview_;
    const Schedule& schedule_;
    bool meet_each_other_;
    LayerRun& run_;
    LayerResult& result_;
    Legs legs_;
    std::set<std::pair<std::string, int>> worked_;
    std::set<std::string> stale_;
};

}  // namespace

std::vector<std::vector<std::string>> read_order(std::span<const Value> items, const std::vector<std::string>& names) {
    std::vector<Value> globs;
    for (const Value& item : items) std::ranges::copy(item.items(), std::back_inserter(globs));
    const std::vector<std::vector<std::size_t>> fitted = globs_in(globs, &Value::text).fitted_by(names);
    auto fitting = fitted.begin();
    std::vector<std::vector<std::string>> passes;
    std::vector<bool> is_placed(names.size());
    for (const Value& item : items) {
        // A list within the list is one pass.
        if (item.is_list()) passes.emplace_back();
        for (const Value& glob : item.items()) {
            if (fitting->empty()) fail_unknown_name(glob.text(), names, "element", glob);
            for (const std::size_t i : *fitting++) {
                if (!is_placed[i]) (item.is_list() ? passes.back() : passes.emplace_back()).push_back(names[i]);
                is_placed[i] = true;
            }
        }
    }
    passes.emplace_back();
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (!is_placed[i]) passes.back().push_back(names[i]);
    }
    for (std::vector<std::string>& pass : passes) std::ranges::sort(pass);
    std::erase(passes, std::vector<std::string>());
    return passes;
}

Production run_passes(const std::vector<std::vector<std::string>>& order, std::span<const Part> parts,
                      const Holds& holds, const Schedule& schedule, bool meet_each_other, LayerRun& run,
                      LayerResult& result) {
    Passes passes(parts, schedule, meet_each_other, run, result);
    std::map<std::string, const Part*> by_name;
    for (const Part& part : parts) {
        if (part.make) by_name.emplace(part.role->name, &part);
    }
    for (const std::vector<std::string>& names : order) {
        std::vector<Member> members;
        for (const std::string& name : names) {
            const Part* part = by_name[name];
            Member member{part,
                          holds.contains(name) ? std::span(holds.at(name)) : std::span<const Hold>(),
                          {name, part != nullptr ? part->print : Hash{}}};
            // One that is gone can stay only if a lock holds it from the start.
            const int first = schedule.clock.first_frame;
            if (member.part != nullptr || member.hold_over({first, first + 1}) != nullptr)
                members.push_back(std::move(member));
        }
        result.reuse.agent_frames += std::ssize(members) * (schedule.last_frame() - schedule.clock.first_frame);
        passes.run(std::move(members), "simulating " + result.name + (order.size() > 1 ? "/" + listed(names, 2) : ""));
    }
    result.reuse.takes.assign(passes.takes.begin(), passes.takes.end());
    result.reuse.is_total = result.reuse.stale.empty() && passes.production.is_known;
    if (passes.takes.empty()) result.reuse.stale.clear();
    std::ranges::sort(passes.production.reels, {}, &Reel::name);
    return std::move(passes.production);
}

}  // namespace welter::passes
