#include <fmt/format.h>

#include <map>

#include "shot/diff/comparison.h"
#include "shot/diff/evidence.h"
#include "shot/reuse/precedent.h"

namespace welter {
namespace {

/// Two agents within contact range in either history, on the way to `frame`.
struct Brush {
    int frame = 0;
    /// From 0 for one that only came near, to 2 for one that presses in the later history.
    int weight = 0;
    std::size_t partner = 0;

    friend auto operator<=>(const Brush&, const Brush&) = default;
};

/// An agent that differs, and has no cause yet.
struct Suspect {
    std::size_t agent = 0;
    std::vector<Brush> brushes;
};

/// Explains agents in the order in which they begin to differ, each by one that has been explained before it.
class Inquiry {
public:
    Inquiry(const History& before, const History& after, const FrameRate& rate, const ChangedSources& sources,
            LayerDiff& layer)
        : histories_{&before, &after},
          sources_(sources),
          agents_(layer.agents),
          evidence_(gather_evidence(before, after, rate, layer)) {
        for (std::size_t agent = 0; agent < agents_.size(); ++agent)
            places_.emplace(agent_key(agents_[agent].name), agent);
    }

    void run() {
        const std::string rules = changed_rules(histories_[0]->premise(), histories_[1]->premise());
        std::map<double, std::vector<std::size_t>> by_onset;
        for (std::size_t agent = 0; agent < agents_.size(); ++agent) {
            const Evidence& evidence = evidence_[agent];
            if (evidence.edit && evidence.edit->frame <= std::max(evidence.onset - time_tolerance, start())) {
                agents_[agent].cause = evidence.edit;
            } else if (!rules.empty() && agents_[agent].departure) {
                agents_[agent].cause = Cause{CauseKind::rule, start(), "ran after " + rules};
            } else if (evidence.onset != infinity) {
                by_onset[evidence.onset].push_back(agent);
            }
        }
        for (const auto& [onset, group] : by_onset) explain(group, int(onset));
        // Where there are no samples, an agent may pass a change on before that shows in its own trace.
        for (const auto& [onset, group] : by_onset) spread(unexplained(group, int(onset)), -infinity, infinity);
        drop_idle_causes();
    }

private:
    [[nodiscard]] double start() const { return histories_[1]->chapters().front().frames.first; }

    /// Those of an agent in the chapter that leads to `last`, up to there. The latest and then the hardest come first.
    [[nodiscard]] std::vector<Brush> brushes_of(std::size_t agent, int last) const {
        std::vector<Brush> brushes;
        for (const int side : {0, 1}) {
            const History& history = *histories_[side];
            const Chapter* chapter = history.chapter(block_of(last - 1));
            if (chapter == nullptr) continue;
            const std::size_t place = (side == 0 ? evidence_[agent].before : evidence_[agent].after).value();
            for (const Meeting& meeting :
                 read_trace(*history.chunks(), history.pages(chapter->block)->passages[place].trace).meetings) {
                for (int frame = chapter->frames.first + 1; frame <= last; ++frame) {
                    const std::uint32_t bit = 1U << (frame - 1 - chapter->frames.first);
                    if ((meeting.near & bit) != 0)
                        brushes.push_back(
                            {frame, (meeting.pressed & bit) != 0 ? 1 + side : 0, places_.at(meeting.partner)});
                }
            }
        }
        std::ranges::sort(brushes, std::greater());
        return brushes;
    }

    /// Returns whether a brush of at least that weight from `first` on, with an agent that had a cause at most `grace`
    /// frames after it, gives this one its own.
    bool explain_by_brush(const Suspect& suspect, double first, double grace, int weight) {
        for (const Brush& brush : suspect.brushes) {
            const std::optional<Cause>& theirs = agents_[brush.partner].cause;
            if (brush.weight < weight || brush.frame < first || !theirs || theirs->frame > brush.frame + grace)
                continue;
            const char* verb = std::array{"came near", "no longer hits", "hit"}.at(brush.weight);
            agents_[suspect.agent].cause = Cause{CauseKind::meeting, double(brush.frame), verb, brush.partner};
            return true;
        }
        return false;
    }

    [[nodiscard]] std::vector<Suspect> unexplained(const std::vector<std::size_t>& group, int onset) const {
        std::vector<Suspect> suspects;
        for (const std::size_t agent : group) {
            if (!agents_[agent].cause) suspects.push_back({agent, brushes_of(agent, onset)});
        }
        return suspects;
    }

    /// Blows are followed as far as they go before any agent is explained by one that only came near.
    void spread(const std::vector<Suspect>& suspects, double first, double grace = 0) {
        const auto explains = [&](int weight) {
            return [=, this](const Suspect& suspect) {
                return !agents_[suspect.agent].cause && explain_by_brush(suspect, first, grace, weight);
            };
        };
        while (std::ranges::count_if(suspects, explains(1)) > 0 || std::ranges::count_if(suspects, explains(0)) > 0)
            continue;
    }

    [[nodiscard]] Cause cause_of(const GroundChange& change, double frame) const {
        using enum CauseKind;
        Cause cause{std::array{rule, ground, liquid, force}.at(std::size_t(change.kind)), frame, change.what()};
        if (cause.kind == ground) cause.layers = sources_.colliders;
        if (cause.kind == liquid) cause.layers = sources_.liquids;
        return cause;
    }

    void explain(const std::vector<std::size_t>& group, int onset) {
        const std::vector<Suspect> suspects = unexplained(group, onset);
        spread(suspects, onset);
        for (const std::size_t agent : group) {
            const Evidence& evidence = evidence_[agent];
            std::optional<Cause>& cause = agents_[agent].cause;
            if (!cause && evidence.has_changed_region)
                cause = Cause{CauseKind::edit, double(onset), "has a region that changed"};
            if (!cause && evidence.near_changed_ground <= onset) cause = cause_of(evidence.changed_ground, onset);
            if (!cause && evidence.lock && evidence.lock->frame <= onset)
                cause = Cause{CauseKind::lock, double(onset), evidence.lock->what};
        }
        spread(suspects, onset);
        // A nudge may take some frames to show, and between samples only a checkpoint shows it.
        spread(suspects, -infinity);
    }

    /// An agent that moves the same is of interest only if it was edited or held, or lies on another's chain.
    void drop_idle_causes() {
        std::vector<bool> matters(agents_.size());
        for (std::size_t agent = 0; agent < agents_.size(); ++agent) {
            const AgentDiff& end = agents_[agent];
            if (!end.departure && !end.is_held && (!end.cause || end.cause->kind != CauseKind::edit)) continue;
            for (std::optional link = agent; link && !matters[*link];) {
                matters[*link] = true;
                const std::optional<Cause>& cause = agents_[*link].cause;
                link = cause ? cause->by : std::nullopt;
            }
        }
        for (std::size_t agent = 0; agent < agents_.size(); ++agent) {
            if (!matters[agent]) agents_[agent].cause.reset();
        }
    }

    std::array<const History*, 2> histories_;
    const ChangedSources& sources_;
    std::vector<AgentDiff>& agents_;
    std::vector<Evidence> evidence_;
    std::unordered_map<std::uint64_t, std::size_t> places_;
};

}  // namespace

void find_causes(const History& before, const History& after, const FrameRate& rate, const ChangedSources& sources,
                 LayerDiff& layer) {
    Inquiry(before, after, rate, sources, layer).run();
    layer.has_causes = true;
}

}  // namespace welter
