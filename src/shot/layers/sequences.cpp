#include "shot/layers/sequences.h"

#include <fmt/format.h>

#include "shot/values/quantities.h"

namespace welter {
namespace {

/// How long a fallen agent takes to blend to its clip, unless it is told. Seconds.
constexpr double usual_recovery = 1;
constexpr Limits any_blend{0, 600};

/// One clip of a sequence, with whatever it says of its place in that.
ClipChange read_change(const Value& item, const LoadedAsset& asset, LayerGraph& graph) {
    static const std::vector<std::string> own_keys{"frame", "blend", "offset", "travel"};
    if (item.is_list()) item.reject("list clips or their tables, such as { name = \"run\", frame = 1040 }");
    const Playback& playback = graph.assets().playback(asset, item.is_table() ? item.without(own_keys) : item);
    ClipChange change{{.frame = read_number(item, "frame", any_frame, -infinity),
                       .blend = read_number(item, "blend", any_blend, ClipCue{}.blend),
                       .offset = read_number(item, "offset", {-1e6, 1e6}, 0),
                       .speed = playback.speed},
                      playback.motion};
    if (const Value* travel = item.find("travel")) change.travel = read_keyed(*travel, {-1e4, 1e4});
    return change;
}

std::vector<ClipChange> read_sequence(const Value& clip, const LoadedAsset& asset, LayerGraph& graph) {
    if (clip.items().empty()) clip.reject("name a clip, or use false for none");
    std::vector<ClipChange> changes;
    for (const Value& item : clip.items()) {
        if (!changes.empty() && item.find("frame") == nullptr)
            item.reject("say when each clip but the first begins, as in { name = \"run\", frame = 1040 }");
        ClipChange change = read_change(item, asset, graph);
        if (!change.motion && clip.items().size() > 1) item.reject("name a clip; to go over to physics, use simulate");
        if (!changes.empty() && change.frame <= changes.back().frame)
            item.find("frame")->reject(
                fmt::format("give a frame after that of the clip before, {:g}", changes.back().frame));
        changes.push_back(std::move(change));
    }
    return changes;
}

void check_count(const Value& where, const AgentSettings& settings) {
    if (settings.changes.size() <= most_clip_changes) return;
    where.fail(fmt::format("{} changes its clip more than {} times; join some clips in one file", settings.name,
                           most_clip_changes));
}

double next_trigger_frame(const Value* simulate, double after) {
    double next = infinity;
    for (const Value& trigger : simulate != nullptr ? simulate->items() : std::span<const Value>{}) {
        const double frame = read_number(trigger, "frame", any_frame, infinity);
        if (frame > after) next = std::min(next, frame);
    }
    return next;
}

}  // namespace

void read_clips(const Value& clip, const LoadedAsset& asset, int first_frame, LayerGraph& graph,
                AgentSettings& settings) {
    settings.changes = read_sequence(clip, asset, graph);
    const ClipChange& first = settings.changes.front();
    if (first.frame > first_frame) {
        clip.items().front().find("frame")->reject(fmt::format(
            "the first clip plays from the start, frame {}, so put another before it or leave its frame out",
            first_frame));
    }
    settings.motion = first.motion;
    settings.clip_speed = first.speed;
    settings.clip_offset += first.offset;
    const std::optional<Keyed> travel = first.travel;
    settings.changes.erase(settings.changes.begin());
    if (travel) {
        // That of the agent is left for the clips that follow.
        for (ClipChange& change : settings.changes) {
            if (!change.travel && !settings.travel)
                clip.items().front().find("travel")->reject("give the later clips a travel too, or give the agent one");
            if (!change.travel) change.travel = settings.travel;
        }
        settings.travel = travel;
    }
    check_count(clip, settings);
}

void read_recoveries(const Value& recover, const Value* simulate, const LoadedAsset& asset, LayerGraph& graph,
                     AgentSettings& settings) {
    static const Keys keys{"a recovery", {"frame", "clip", "blend"}};
    if (recover.as_flag() == false) return;
    for (const Value& item : recover.items()) {
        if (!item.is_table()) item.reject("use a table such as { frame = 1090, clip = \"get_up\" }");
        keys.check(item);
        const double frame = read_number(required(item, "frame", "1090"), any_frame);
        const Value& clip = required(item, "clip", "\"get_up\"");
        std::vector<ClipChange> changes = read_sequence(clip, asset, graph);
        const Value& first = clip.items().front();
        if (!changes.front().motion) clip.reject("name the clip that it recovers to");
        if (first.find("frame") != nullptr && changes.front().frame != frame)
            first.find("frame")->reject("leave it out, for the first clip begins with the recovery");
        if (changes.size() > 1 && changes[1].frame <= frame)
            clip.items()[1].find("frame")->reject(fmt::format("give a frame after that of the recovery, {:g}", frame));
        for (ClipChange& change : std::span(changes).subspan(1)) {
            change.kind = ClipCue::Kind::sequel;
            change.wait = change.frame - frame;
            change.frame = frame;
        }
        ClipChange& recovery = changes.front();
        recovery.kind = ClipCue::Kind::recovery;
        recovery.frame = frame;
        recovery.blend = read_number(item, "blend", any_blend, read_number(first, "blend", any_blend, usual_recovery));
        recovery.trigger_frame = next_trigger_frame(simulate, frame);
        std::ranges::move(changes, std::back_inserter(settings.changes));
    }
    std::ranges::stable_sort(settings.changes, {}, &ClipChange::frame);
    check_count(recover, settings);
}

}  // namespace welter
