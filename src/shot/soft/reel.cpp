#include "shot/soft/reel.h"

#include "scene/slot_cache.h"
#include "store/scene_layer.h"

namespace welter::passes {
namespace {

class ReelScene : public SampledScene {
public:
    ReelScene(ChunksPtr chunks, std::vector<Reel> reels, std::span<const double> samples, const FrameRate& rate)
        : chunks_(std::move(chunks)),
          reels_(std::move(reels)),
          samples_(samples.begin(), samples.end()),
          open_(reels_.size()) {
        for (std::size_t reel = 0; reel < reels_.size(); ++reel) {
            const std::vector<Passage>& passages = reels_[reel].passages;
            std::vector<double> times;
            for (const double frame : samples) {
                if (frame <= passages.back().last_frame) times.push_back(rate.time_of(frame));
            }
            times_.emplace_back(std::move(times));
            const ScenePtr first = opened(reel, 0);
            const auto top = ObjectId(objects_.size());
            for (ObjectId id = 0; id < ObjectId(first->objects().size()); ++id) {
                Object object = first->objects()[id];
                object.parent = object.parent == no_object ? no_object : top + object.parent;
                object.change = Change::values;
                objects_.push_back(std::move(object));
                places_.push_back({reel, id, first->visible(id, 0)});
            }
            // It moves only if a lock splices takes in which it was placed differently.
            bool is_still = true;
            for (std::size_t i = 1; i < passages.size(); ++i)
                is_still &= opened(reel, i)->local(0, 0) == first->local(0, 0);
            if (is_still) objects_[top].change = Change::none;
        }
    }

    [[nodiscard]] const std::vector<Object>& objects() const override { return objects_; }
    [[nodiscard]] Array<double> sample_times(ObjectId id) const override {
        return objects_[id].change == Change::none ? Array<double>() : times_[places_[id].reel];
    }
    [[nodiscard]] bool visible(ObjectId id, double /*time*/) const override { return places_[id].is_visible; }
    [[nodiscard]] std::vector<Event> events() const override {
        std::vector<Event> all;
        for (const Reel& reel : reels_) {
            for (const Passage& passage : reel.passages)
                std::ranges::move(read_scene_events(*chunks_, passage.scene), std::back_inserter(all));
        }
        std::ranges::stable_sort(all, {}, &Event::time);
        return all;
    }

private:
    struct Place {
        std::size_t reel = 0;
        ObjectId id = no_object;
        bool is_visible = true;
    };

    [[nodiscard]] ScenePtr opened(std::size_t reel, std::size_t passage) const {
        return *open_[reel].get(passage,
                                [&] { return read_scene_layer(chunks_, reels_[reel].passages[passage].scene); });
    }

    [[nodiscard]] std::shared_ptr<const Sample> sample(ObjectId id, std::size_t index) const override {
        const Place& place = places_[id];
        const std::vector<Passage>& passages = reels_[place.reel].passages;
        const ScenePtr scene =
            opened(place.reel,
                   std::ranges::lower_bound(passages, samples_[index], {}, &Passage::last_frame) - passages.begin());
        const double time = times_[place.reel][index];
        if (objects_[id].kind == ObjectKind::mesh) return std::make_shared<Sample>(scene->mesh(place.id, time));
        return std::make_shared<Sample>(scene->local(place.id, time));
    }

    ChunksPtr chunks_;
    std::vector<Reel> reels_;
    std::vector<double> samples_;
    std::vector<Array<double>> times_;
    std::vector<Object> objects_;
    std::vector<Place> places_;
    std::vector<SlotCache<ScenePtr, 2>> open_;
};

}  // namespace

ScenePtr reel_scene(ChunksPtr chunks, std::vector<Reel> reels, std::span<const double> samples, const FrameRate& rate) {
    return std::make_shared<ReelScene>(std::move(chunks), std::move(reels), samples, rate);
}

}  // namespace welter::passes
