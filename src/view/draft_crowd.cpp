#include "view/draft_crowd.h"

#include "scene/slot_cache.h"
#include "shot/reuse/production.h"
#include "solvers/crowd/puppet_maker.h"
#include "store/pose_chunk.h"
#include "store/puppet_layer.h"

namespace welter::view {
namespace {

class DraftPoses : public PoseSource {
public:
    explicit DraftPoses(const History& history) : chunks_(history.chunks()), cache_(history.cast().size()) {}

    void add_chapter(std::size_t samples, const Pages& pages) {
        starts_.push_back(starts_.back() + samples);
        std::ranges::transform(pages.passages, std::back_inserter(poses_.emplace_back()), &Passage::poses);
    }

    [[nodiscard]] PuppetPose pose(std::size_t agent, std::size_t sample) const override {
        const std::size_t chapter = std::ranges::upper_bound(starts_, sample) - starts_.begin() - 1;
        const auto bytes = cache_[agent].get(chapter, [&] { return chunks_->read(poses_[chapter][agent]); });
        return pose_in(*bytes, sample - starts_[chapter], starts_[chapter + 1] - starts_[chapter]);
    }

private:
    ChunksPtr chunks_;
    std::vector<std::size_t> starts_{0};
    /// For each chapter, each agent's chunk.
    std::vector<std::vector<Hash>> poses_;
    std::vector<SlotCache<Bytes, 2>> cache_;
};

/// Whether the poses of one fit the puppets of the other.
bool has_same_build(const Recipe& a, const Recipe& b) {
    const auto joints = [](const Recipe& recipe) {
        std::vector<int> all;
        std::ranges::transform(recipe.detachments, std::back_inserter(all), &Detachment::joint);
        return all;
    };
    return a.asset == b.asset && a.motion == b.motion && a.scale == b.scale && joints(a) == joints(b) &&
           std::ranges::equal(a.changes, b.changes, is_same_change) &&
           std::ranges::equal(a.parts, b.parts, has_same_build);
}

std::vector<PuppetAgent> draft_looks(const History& history, const std::string& layer,
                                     const std::optional<Take>& earlier) {
    std::shared_ptr<const History> old_history;
    std::optional<PuppetCrowd> old_crowd;
    for (std::size_t i = 0; earlier && i < earlier->layers().size(); ++i) {
        if (earlier->layers()[i].name != layer) continue;
        old_crowd = earlier->crowd(i);
        if (old_crowd) old_history = earlier->history(i);
    }
    Parts parts;
    PuppetCache puppets;
    std::vector<PuppetAgent> looks;
    for (const auto& [name, bytes] : history.cast()) {
        const Recipe recipe = read_recipe(bytes);
        const std::optional<std::size_t> old = old_history ? old_history->find(name) : std::nullopt;
        const bool is_known = old && has_same_build(recipe, read_recipe(old_history->cast()[*old].recipe));
        looks.push_back(is_known ? old_crowd->agents[*old]
                                 : puppets.look_of(settings_of(name, recipe, 0, parts, *history.chunks())));
    }
    return looks;
}

}  // namespace

std::optional<PuppetCrowd> draft_crowd(const std::shared_ptr<const History>& history, const FrameRate& rate,
                                       const std::string& layer, const std::optional<Take>& earlier) {
    const auto poses = std::make_shared<DraftPoses>(*history);
    std::vector<double> times;
    std::vector<Event> events;
    for (const Chapter& chapter : history->chapters()) {
        const std::shared_ptr<const Pages> pages = history->pages(chapter.block);
        events.insert(events.end(), pages->events.begin(), pages->events.end());
        if (!chapter.samples.empty()) poses->add_chapter(chapter.samples.size(), *pages);
        for (const double frame : chapter.samples) times.push_back(rate.time_of(frame));
    }
    if (times.empty()) return std::nullopt;
    sort_events(events);
    return PuppetCrowd{draft_looks(*history, layer, earlier), std::move(times), poses, std::move(events)};
}

}  // namespace welter::view
