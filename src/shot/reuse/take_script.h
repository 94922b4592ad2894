#pragma once

#include <map>
#include "solvers/crowd/crowd.h"
#include "store/take.h"

namespace welter {

/// The layer of a take to which agents are locked.
struct ApprovedLayer {
    /// The layer must have a history, of which every chapter is whole.
    ApprovedLayer(const Take& from, std::size_t layer);

    Take take;
    std::shared_ptr<const History> history;
    /// Its agents are numbered as in the history.
    PuppetCrowd crowd;
    /// The frame of each of the crowd's samples.
    std::vector<double> samples;
    /// Each agent's trigger frame at the end, and its events.
    std::vector<double> trigger_frames;
    std::vector<std::vector<Event>> events;
    /// For each chapter, each agent's chunk of poses.
    std::vector<std::vector<Hash>> poses;
    /// The takes in which the motion of its own locked agents was simulated, as far as they are still there.
    std::map<int, std::shared_ptr<const ApprovedLayer>> origins;
};

/// One agent's motion in a take.
class TakeScript : public Script {
public:
    /// Where the take was itself locked to the take `origin`, that one drives the agent, as it did then.
    TakeScript(std::shared_ptr<const ApprovedLayer> layer, std::size_t agent, int origin);

    /// Straight between samples, held before the first, and carried on after the last.
    [[nodiscard]] PuppetPose pose_at(double frame) const override;
    [[nodiscard]] double trigger_frame() const override { return driver_->trigger_frames[driven_agent_]; }
    [[nodiscard]] double frame_of(std::string_view kind, std::string_view part, double from) const override;

    /// Nothing if the take has no sample at just that frame.
    [[nodiscard]] std::optional<PuppetPose> sample_at(double frame) const;
    /// Those on the way from `frame` to the next.
    [[nodiscard]] std::vector<Event> events_after(int frame) const;
    /// Whether an agent, with `events`, has done in a crowd's last advance just what the take has.
    [[nodiscard]] bool is_reproduced(const Crowd& crowd, std::size_t agent, std::span<const Event> events) const;
    /// Writes what stands for all that it can be asked during a block.
    void describe(int block, ByteWriter& out) const;

private:
    std::shared_ptr<const ApprovedLayer> layer_;
    std::size_t agent_;
    const ApprovedLayer* driver_;
    std::size_t driven_agent_;
};

}  // namespace welter
