#include "shot/reuse/take_script.h"

namespace welter {
namespace {

void describe_agent(const ApprovedLayer& layer, std::size_t agent, int block, ByteWriter& out) {
    const std::vector<Chapter>& chapters = layer.history->chapters();
    for (int near = block - 1; near <= block + 1; ++near) {
        const int index = near - chapters.front().block;
        if (index < 0 || index >= std::ssize(chapters)) continue;
        out.put_list(chapters[index].samples);
        out.put(layer.poses[index][agent]);
    }
    out.put(layer.trigger_frames[agent]);
    for (const auto& [time, kind, element, cause, position, strength, part] : layer.events[agent]) {
        out.put(std::array{time, strength, position.x, position.y, position.z});
        out.put_list(kind);
        out.put_list(cause);
        out.put_list(part);
    }
}

}  // namespace

ApprovedLayer::ApprovedLayer(const Take& from, std::size_t layer)
    : take(from),
      history(take.history(layer)),
      crowd(take.crowd(layer).value()),
      trigger_frames(crowd.agents.size()),
      events(crowd.agents.size()) {
    for (const Chapter& chapter : history->chapters()) {
        samples.insert(samples.end(), chapter.samples.begin(), chapter.samples.end());
        const std::shared_ptr<const Pages> pages = history->pages(chapter.block);
        poses.emplace_back();
        for (std::size_t agent = 0; agent < pages->passages.size(); ++agent) {
            poses.back().push_back(pages->passages[agent].poses);
            trigger_frames[agent] = pages->passages[agent].trigger_frame;
        }
    }
    for (const Event& event : crowd.events) events[history->find(event.element).value()].push_back(event);
}

TakeScript::TakeScript(std::shared_ptr<const ApprovedLayer> layer, std::size_t agent, int origin)
    : layer_(std::move(layer)),
      agent_(agent),
      driver_(layer_->origins.contains(origin) ? layer_->origins.at(origin).get() : layer_.get()),
      driven_agent_(driver_->history->find(layer_->crowd.agents[agent].name).value()) {}

PuppetPose TakeScript::pose_at(double frame) const {
    const std::vector<double>& samples = driver_->samples;
    const PoseSource& poses = *driver_->crowd.poses;
    if (samples.size() == 1 || frame <= samples.front()) return poses.pose(driven_agent_, 0);
    const std::size_t after =
        std::min<std::size_t>(std::ranges::lower_bound(samples, frame) - samples.begin(), samples.size() - 1);
    if (frame == samples[after]) return poses.pose(driven_agent_, after);
    return blended(poses.pose(driven_agent_, after - 1), poses.pose(driven_agent_, after),
                   (frame - samples[after - 1]) / (samples[after] - samples[after - 1]));
}

double TakeScript::frame_of(std::string_view kind, std::string_view part, double from) const {
    for (const Event& event : driver_->events[driven_agent_]) {
        if (event.kind != kind || event.part != part) continue;
        if (const double frame = driver_->take.info().rate.frame_of(event.time); frame >= from - 1e-6) return frame;
    }
    return infinity;
}

std::optional<PuppetPose> TakeScript::sample_at(double frame) const {
    const auto found = std::ranges::lower_bound(layer_->samples, frame);
    if (found == layer_->samples.end() || *found != frame) return std::nullopt;
    return layer_->crowd.poses->pose(agent_, found - layer_->samples.begin());
}

std::vector<Event> TakeScript::events_after(int frame) const {
    const FrameRate& rate = layer_->take.info().rate;
    std::vector<Event> events = layer_->events[agent_];
    std::erase_if(events, [&](const Event& event) {
        return event.time < rate.time_of(frame) || event.time >= rate.time_of(frame + 1);
    });
    return events;
}

bool TakeScript::is_reproduced(const Crowd& crowd, std::size_t agent, std::span<const Event> events) const {
    const std::vector<double>& samples = layer_->samples;
    const int frame = crowd.frame();
    for (auto at = std::ranges::upper_bound(samples, frame - 1); at != samples.end() && *at <= frame; ++at) {
        if (!same_bits(crowd.pose(agent, frame - *at), layer_->crowd.poses->pose(agent_, at - samples.begin())))
            return false;
    }
    return std::ranges::equal(events, events_after(frame - 1));
}

void TakeScript::describe(int block, ByteWriter& out) const {
    describe_agent(*layer_, agent_, block, out);
    if (driver_ != layer_.get()) describe_agent(*driver_, driven_agent_, block, out);
}

}  // namespace welter
