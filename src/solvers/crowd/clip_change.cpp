#include "solvers/crowd/clip_change.h"

namespace welter {

ActLayout::ActLayout(const Acts& acts) : rate(acts[0] != nullptr ? acts[0]->on_the_spot().rate : 120) {
    for (const Motion* act : acts) {
        const std::size_t frames = act == nullptr ? 1
                                   : starts.size() == 1
                                       ? act->on_the_spot().frame_count()
                                       : std::size_t(std::ceil(act->on_the_spot().duration() * rate)) + 1;
        // Its last pose is repeated, so that rounding cannot mix in the next act.
        starts.push_back(starts.back() + frames + (acts.size() > 1 ? 1 : 0));
    }
}

Clip clip_of(const Acts& acts, const Skeleton& rest) {
    const ActLayout layout(acts);
    Clip all = acts[0] != nullptr ? acts[0]->on_the_spot() : Clip::at_rest(rest);
    all.rate = layout.rate;
    const std::span<const Rigidf> last = all.frame(all.frame_count() - 1);
    std::vector<Rigidf> pose(last.begin(), last.end());
    if (acts.size() > 1) all.poses.insert(all.poses.end(), pose.begin(), pose.end());
    for (std::size_t act = 1; act < acts.size(); ++act) {
        for (std::size_t frame = 0; frame < layout.starts[act + 1] - layout.starts[act]; ++frame) {
            pose = acts[act]->on_the_spot().sample(double(frame) / all.rate);
            all.poses.insert(all.poses.end(), pose.begin(), pose.end());
        }
    }
    return all;
}

}  // namespace welter
