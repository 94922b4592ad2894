#include "solvers/crowd/treads.h"

#include <tbb/parallel_for.h>

namespace welter {

Treads::Treads(CrowdSettings settings) : venue_(std::move(settings)), frame_(venue_.settings.first_frame) {
    const Moment first = enter_frame();
    for (const AgentSettings& agent : venue_.settings.agents) {
        Tread& tread = treads_.emplace_back(agent.position);
        for (const Physique::Share& share : venue_.physique(agent).shares) tread.mass += share.mass;
        std::optional<Walker>& walker = walkers_.emplace_back();
        for (std::size_t i = 0; i <= agent.parts.size() && !walker; ++i) {
            const AgentSettings& part = agent.part(i);
            if (!part.motion || part.mount.leader >= 0) continue;
            walker.emplace(part, venue_.role(part),
                           Walker::Placing{agent.position, agent.heading, agent.scale * (i == 0 ? 1 : part.scale)});
            walker->rewind(first, agent.placed_frame.value_or(venue_.settings.placed_frame) - frame_);
        }
    }
    find_places();
}

const std::vector<Tread>& Treads::at(int frame) {
    while (frame_ < frame) {
        const Moment moment = enter_frame();
        for (std::optional<Walker>& walker : walkers_) {
            if (walker && !moment.is_frozen) walker->glide(moment);
        }
        ++frame_;
        find_places();
    }
    return treads_;
}

Moment Treads::enter_frame() {
    const FrameRate& rate = venue_.settings.rate;
    venue_.collider.set_step(rate.time_of(frame_), rate.time_of(frame_ + 1), 1);
    return venue_.settings.surroundings.time_scale.moment(rate, frame_, 0, 1);
}

void Treads::find_places() {
    tbb::parallel_for(std::size_t(0), walkers_.size(), [&](std::size_t i) {
        Vec3d& place = treads_[i].place;
        if (walkers_[i]) place = {walkers_[i]->progress().base.x, place.y, walkers_[i]->progress().base.z};
        const AgentSettings& agent = venue_.settings.agents[i];
        if (walkers_[i] && !agent.snap && !(agent.motion && agent.motion->is_in_world())) return;
        if (const std::optional<Ground> ground = find_ground(venue_.collider, place)) place.y += ground->height;
    });
}

}  // namespace welter
