#include "shot/layers/chronicle.h"

#include "shot/layers/locks.h"
#include "store/reach.h"
#include "store/scene_layer.h"

namespace welter {

FrameRange spell_after(int frame, int last_frame) {
    constexpr int length = 8;
    return {frame, std::min(last_frame, frame + length - (frame % length + length) % length)};
}

void note_simulated(const FrameRange& frames, Reuse& reuse) {
    reuse.simulated_frames = {reuse.simulated_frames.value_or(frames).first, frames.last};
    reuse.simulated_agent_frames += frames.last - frames.first;
    reuse.simulated_agents = 1;
}

std::optional<std::pair<Value, int>> read_whole_lock(const Value& table, std::string_view noun, LayerGraph& graph) {
    const Value* list = table.find("lock");
    if (list == nullptr || list->items().empty()) return std::nullopt;
    if (list->items().size() > 1) list->reject(fmt::format("give a {} one lock, as it has one history", noun));
    const Value& lock = list->items().front();
    const int take = read_locked_take(lock, graph.past().store());
    if (const Value* agents = lock.find("agents"))
        agents->reject(fmt::format("remove it, as a {} is locked whole", noun));
    return std::pair(lock, take);
}

Memo memo_of_layer(const Take& take, const std::string& layer, const Hash& key) {
    std::ignore = take.find_layer(layer);
    const std::vector<Memo>& memos = take.manifest().memos;
    const auto memo = std::ranges::find(memos, key, &Memo::key);
    if (memo == memos.end())
        throw InputError(take.place(), fmt::format("has a layer {} of another kind; lock to a later take", layer));
    return *memo;
}

void check_locked(const Take& take, const Memo& memo, const FrameRate& own, const FrameRate& shot,
                  bool are_spells_whole) {
    if (own.fps() != shot.fps())
        throw InputError(take.place(),
                         fmt::format("is at {:g} fps, and the shot at {:g}; set fps back, or remove the lock",
                                     own.fps(), shot.fps()));
    if (!are_spells_whole || !is_whole(*take.chunks(), memo))
        throw InputError(take.place(),
                         "is damaged; restore the store from a copy, or mend it by running the shot once without the "
                         "lock, as it was for that take");
}

Tenure::Tenure(const FrameRange& own, const ShotSettings& shot)
    : recorded{std::clamp(shot.frames.first, own.first, own.last), std::clamp(shot.frames.last, own.first, own.last)},
      last_frame(recorded.last + int(std::ceil(std::max(0.0, shot.samples.back())))),
      rate(shot.rate),
      span(TakeInfo{.frames = recorded, .rate = shot.rate, .sample_offsets = shot.samples}.span()) {}

void Tenure::put_layer(LayerInfo info, const Hash& root, const Scene& scene, LayerRun& run) const {
    const std::vector<double> times = scene.all_sample_times();
    const bool has_more =
        !times.empty() && (times.front() < span.first - time_tolerance || times.back() > span.last + time_tolerance);
    Memo cropped{key_of("cropped", root, span), MemoForm::scene, root};
    if (has_more) {
        const auto known = run.past.recall(cropped.key);
        cropped.chunk =
            known ? known->memo.chunk
                  : write_scene_layer(run.take->sink(), scene, {span}, rate, "recording " + info.name, run.reporter);
    }
    info.element_count = 1;
    run.take->put_layer(std::move(info), {LayerForm::scene, cropped.chunk});
    run.take->put_memo(std::move(cropped));
}

}  // namespace welter
