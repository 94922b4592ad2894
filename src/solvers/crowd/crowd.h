#pragma once

#include "core/bytes.h"
#include "core/reporter.h"
#include "scene/puppet.h"
#include "solvers/crowd/settings.h"

namespace welter {

/// How well the simulated agents have held together, over all frames advanced.
struct CrowdQuality {
    /// Joints times frames measured.
    std::int64_t joint_frames = 0;
    /// How many of those were more than 5 mm open.
    std::int64_t joint_frames_over_5mm = 0;
    /// Metres.
    double worst_joint_gap = 0;
};

/// Simulates agents frame by frame. Agents are numbered as in the settings.
///
/// An agent's motion depends only on its own settings and on what touches it, to the bit. So any agents that touch
/// no others can be put in a crowd of their own, restored from their checkpoints and advanced to the same result.
class Crowd {
public:
    /// Changes whenever the same settings would give other bits, or checkpoints change their layout.
    static constexpr int version = 1;

    /// The crowd at its first frame. Warns of agents that have no ground to stand on.
    Crowd(const CrowdSettings& settings, Reporter& reporter);
    /// The crowd at `frame`, from one checkpoint for each agent, taken at that frame.
    Crowd(const CrowdSettings& settings, int frame, std::span<const Bytes> checkpoints);
    ~Crowd();

    [[nodiscard]] int frame() const;
    /// Goes on by one frame, on the threads of the current oneTBB arena. Throws std::runtime_error, naming the agent
    /// and the frame, if motion stops being finite.
    void advance();

    /// The same pointer for agents of one asset and motion.
    [[nodiscard]] std::shared_ptr<const Puppet> puppet(std::size_t agent) const;
    /// The pose at `frame() - frames_ago`, for `frames_ago` from 0 to 1; before any advance, the pose now.
    /// Safe on many threads, like every const function here.
    [[nodiscard]] PuppetPose pose(std::size_t agent, double frames_ago = 0) const;
    /// All that advancing changes in an agent.
    [[nodiscard]] Bytes checkpoint(std::size_t agent) const;
    /// What happened during the last advance, by time and then by agent's name.
    [[nodiscard]] const std::vector<Event>& events() const;
    [[nodiscard]] CrowdQuality quality() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace welter
