#include "random_shot.h"
#include "studio.h"

namespace welter::testing {
namespace {

using Note = RandomShot::Note;

/// How much of what matters the random shots have tried.
struct Coverage {
    int partial_reuses = 0;
    int agents_spared = 0;
    int chains_of_three = 0;
    std::map<CauseKind, int> causes;
    int replays = 0;
    int near_misses = 0;
    /// Of events, such as "break force", in takes that reused some of an earlier one.
    std::map<std::string, int> events;
};

std::vector<Vec3d> places_of(const Take& take, const std::string& name, double frame) {
    const PuppetCrowd crowd = take.crowd(1).value();
    const auto agent = std::ranges::find(crowd.agents, name, &PuppetAgent::name);
    if (agent == crowd.agents.end()) return {};
    const PuppetPose pose = crowd.poses->pose(agent - crowd.agents.begin(), bracket(crowd.times, frame / 24).before);
    std::vector<Vec3d> places;
    for (std::size_t i = 0; i <= pose.parts.size(); ++i) {
        for (const Rigidf& joint : pose.part(i).joints) places.push_back(pose.part(i).origin + Vec3d(joint.position));
    }
    return places;
}

/// Judged by their poses alone.
bool were_close(const Take& take, const std::string& one, const std::string& other, double frame) {
    const std::vector<Vec3d> others = places_of(take, other, frame);
    return std::ranges::any_of(places_of(take, one, frame), [&](const Vec3d& a) {
        return std::ranges::any_of(
            others, [&](const Vec3d& b) { return frame < take.info().frames.first || length(a - b) < 2.5; });
    });
}

class RandomNotes : public Studio {
protected:
    void check_chains(const Take& before, const Take& after, Note note, const std::set<std::string>& named,
                      bool had_locks) {
        const LayerDiff diff = army_diff(before, after);
        const std::map<std::string, double> changed = first_differences(before, after);
        for (std::size_t i = 0; i < diff.agents.size(); ++i) {
            const AgentDiff& agent = diff.agents[i];
            SCOPED_TRACE(chain_text(diff, i, 100));
            ASSERT_EQ(agent.verdict == Verdict::changed, changed.contains(agent.name));
            seen.agents_spared += int(agent.verdict == Verdict::same && !changed.empty());
            if (agent.verdict != Verdict::changed) continue;
            ASSERT_TRUE(agent.cause) << "changed from " << changed.at(agent.name);
            EXPECT_EQ(agent.departure.value().first_frame, changed.at(agent.name));
            EXPECT_LE(agent.cause->frame, std::ceil(changed.at(agent.name))) << "it changed before it was reached";
            if (agent.cause->by) {
                const std::string& other = diff.agents[*agent.cause->by].name;
                EXPECT_TRUE(were_close(before, agent.name, other, agent.cause->frame) ||
                            were_close(after, agent.name, other, agent.cause->frame));
            }
            const std::vector<std::size_t> chain = chain_of(diff, i);
            const AgentDiff& origin = diff.agents[chain.front()];
            const CauseKind kind = origin.cause.value().kind;
            seen.chains_of_three += int(chain.size() >= 3);
            ++seen.causes[kind];
            // A lock that comes, goes or ends brings out the notes that it has overruled.
            if (!had_locks) {
                static const std::map<Note, CauseKind> kinds{{Note::ground, CauseKind::ground},
                                                             {Note::liquid, CauseKind::liquid},
                                                             {Note::force, CauseKind::force},
                                                             {Note::time_scale, CauseKind::rule}};
                EXPECT_TRUE(kinds.contains(note) ? kind == kinds.at(note) : named.contains(origin.name));
            }
        }
    }

    void count_near_misses(const Take& take) {
        const auto history = take.history(1);
        for (const Passage& passage : history->pages(history->chapters().back().block)->passages) {
            const std::vector<Meeting> meetings = read_trace(*take.chunks(), passage.trace).meetings;
            seen.near_misses += int(std::ranges::count(meetings, 0U, &Meeting::pressed));
        }
    }

    void try_seed(unsigned seed) {
        std::filesystem::remove_all(store().folder());
        RandomShot random(seed, folder);
        Take before = run(random.write());
        count_near_misses(before);
        for (int i = 0; i < 8 && !HasFailure(); ++i) {
            const bool is_forced = i == 3 ? seed % 2 == 0 : i == 1 && seed % 4 < 2;
            const Note note = !is_forced ? Note(random.pick(int(Note::count))) : i == 3 ? Note::lock : Note::recovery;
            SCOPED_TRACE(fmt::format("seed {}, note {} of kind {}", seed, i, int(note)));
            const bool had_locks = random.has_locks();
            const std::set<std::string> named = random.take(note, before.number());
            const std::string text = random.write();
            dry_run(text);
            const Reuse foretold = reuse();
            const Take after = checked_run(text);
            EXPECT_LE(foretold.simulated_agents, reuse().simulated_agents);
            EXPECT_EQ(foretold.is_total, reuse().is_total);
            if (note == Note::reorder) {
                EXPECT_TRUE(reuse().is_total);
            }
            seen.partial_reuses += int(!reuse().is_total && reuse().simulated_agent_frames * 2 < reuse().agent_frames);
            for (const Event& event : after.events(1))
                seen.events[event.kind + " " + event.cause] += int(!reuse().takes.empty());
            seen.replays += int(layer().replayed_agents > 0);
            check_chains(before, after, note, named, had_locks || random.has_locks());
            before = after;
        }
        if (HasFailure()) return;
        const std::string last = random.write();
        for (const char* agents : {"*", "[a-h]*"}) {
            const std::string lock = fmt::format("{{ take = {}, agents = ['{}'] }}]\nagents.", before.number(), agents);
            EXPECT_EQ(checked_run(edited(last, "]\nagents.", lock)).root(1).chunk, before.root(1).chunk)
                << "a lock alone changed seed " << seed;
        }
    }

    Coverage seen;
};

TEST_F(RandomNotes, GiveTheBitsOfAFullRunAndChangeOnlyWhatTheyReach) {
    const auto [first, last] = seeds_to_try(1, 24);
    for (unsigned seed = first; seed <= last && !HasFailure(); ++seed) try_seed(seed);
    for (const int count :
         {seen.partial_reuses, seen.agents_spared, seen.chains_of_three, seen.causes[CauseKind::ground],
          seen.causes[CauseKind::liquid], seen.causes[CauseKind::force], seen.causes[CauseKind::rule], seen.replays,
          seen.near_misses, seen.events["break frame"], seen.events["break force"], seen.events["detach frame"],
          seen.events["trigger constraint"], seen.events["recover frame"]})
        EXPECT_GE(count, 10);
}

}  // namespace
}  // namespace welter::testing
