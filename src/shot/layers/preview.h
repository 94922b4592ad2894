#pragma once

#include <chrono>

#include "shot/layers/layer.h"
#include "store/scene_layer.h"

namespace welter {

/// The figure of a layer in a draft that tells the last frame of its preview.
inline constexpr const char* previewed_frame = "previewed_frame";

/// Puts the finished frames of a running layer into the draft, for the viewer. It takes at most a twentieth of the
/// time, and no room to speak of if the store already has the scene's arrays.
class Preview {
public:
    /// `make_scene` is called only if a preview is due.
    template <class MakeScene>
    void offer(LayerRun& run, const LayerResult& layer, int last_frame, const MakeScene& make_scene) {
        const Clock::time_point start = Clock::now();
        if (run.take == nullptr || start < due_) return;
        const TakeInfo& take = run.take->info();
        if (last_frame <= take.frames.first || last_frame >= layer.frames.last) return;
        Reporter quiet;
        const TimeSpan span{take.span().first, take.rate.time_of(last_frame)};
        const Hash root = write_scene_layer(run.take->sink(), *make_scene(), {span}, take.rate, "", quiet);
        run.take->put_layer({.name = layer.name, .kind = layer.kind, .quality = {{previewed_frame, last_frame}}},
                            {LayerForm::scene, root});
        run.take->save_draft();
        due_ = Clock::now() + std::max<Clock::duration>(least_wait, 20 * (Clock::now() - start));
    }

private:
    using Clock = std::chrono::steady_clock;
    static constexpr std::chrono::seconds least_wait{2};
    Clock::time_point due_ = Clock::now() + least_wait;
};

}  // namespace welter
