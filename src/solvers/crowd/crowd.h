#pragma once

#include "core/bytes.h"
#include "solvers/crowd/script.h"
#include "solvers/crowd/settings.h"

namespace welter {

class Venue;

/// How well simulated agents have held together.
struct CrowdQuality {
    /// Joints times frames measured.
    std::int64_t joint_frames = 0;
    /// How many of those were more than 5 mm open.
    std::int64_t joint_frames_over_5mm = 0;
    /// Metres.
    double worst_joint_gap = 0;

    void add(const CrowdQuality& more) {
        joint_frames += more.joint_frames;
        joint_frames_over_5mm += more.joint_frames_over_5mm;
        worst_joint_gap = std::max(worst_joint_gap, more.worst_joint_gap);
    }
};

/// Another agent that came within contact range of one.
struct Encounter {
    std::uint32_t other = 0;
    /// Whether either pressed on the other or struck it.
    bool pressed = false;
};

/// All that one agent had to do with in one frame. Nothing outside it has borne on the agent's motion.
struct Footprint {
    /// Around all that it swept, in the world. Two agents can meet only if theirs overlap.
    Boundsd bounds;
    /// Around all the places in which it looked for colliders.
    Boundsd reach;
    /// Each other agent once. An encounter may be listed by only one of the two.
    std::vector<Encounter> encounters;
    CrowdQuality quality;
    /// For each of its constraints, in the order of `PuppetAgent::constraint_names`; none if nothing was simulated.
    std::vector<PeakLoad> loads;
    /// Whether it started with no ground to stand on.
    bool is_stranded = false;

    /// Empties it, and keeps its memory.
    void clear() {
        encounters.clear();
        loads.clear();
        *this = {.encounters = std::move(encounters), .loads = std::move(loads)};
    }
    void meet(std::uint32_t other, bool pressed) {
        const auto known = std::ranges::find(encounters, other, &Encounter::other);
        (known != encounters.end() ? *known : encounters.emplace_back(Encounter{other})).pressed |= pressed;
    }
};

/// An agent that is inside something.
struct Intrusion {
    std::uint32_t agent = 0;
    /// A later agent, or nothing for a collider.
    std::optional<std::uint32_t> other;
    /// Metres.
    double depth = 0;
};

/// An agent's motion has stopped being finite.
class MotionError : public std::runtime_error {
public:
    MotionError(const std::string& message, int last_frame) : std::runtime_error(message), frame(last_frame) {}

    /// The last that was finished.
    int frame;
};

/// Simulates agents frame by frame. Agents are numbered as in the settings.
///
/// An agent's motion depends only on its own settings and on what touches it, to the bit. So any agents that touch
/// no others can be put in a crowd of their own, restored from their checkpoints and advanced to the same result.
class Crowd {
public:
    /// Changes whenever the same settings would give other bits, or checkpoints change their layout.
    static constexpr int version = 5;

    /// The crowd at its first frame.
    explicit Crowd(const CrowdSettings& settings);
    /// Some agents at `frame`, from one checkpoint each, or with none at the first frame. They take the place of the
    /// venue's own, and must outlive the crowd.
    Crowd(std::shared_ptr<Venue> venue, std::span<const AgentSettings* const> agents, int frame,
          std::span<const Bytes> checkpoints);
    ~Crowd();

    [[nodiscard]] int frame() const;
    /// Goes on by one frame, on the threads of the current oneTBB arena. Throws MotionError, naming the agent and the
    /// frame.
    void advance();

    /// In the next advance the agent follows `script` as driven bodies. In the first advance for which this is not
    /// called it carries on from there, on its clip or simulated as the script left it.
    void replay(std::size_t agent, const Script& script);
    /// Whether it replayed in the last advance, be that before its checkpoint.
    [[nodiscard]] bool is_replaying(std::size_t agent) const;
    /// When it, or the first of its parts, went over to physics; infinite while all are on their clips.
    [[nodiscard]] double trigger_frame(std::size_t agent) const;

    /// The pose at `frame() - frames_ago`, for `frames_ago` from 0 to 1; before any advance, the pose now.
    /// Safe on many threads, like every const function here.
    [[nodiscard]] PuppetPose pose(std::size_t agent, double frames_ago = 0) const;
    /// All that advancing changes in an agent.
    [[nodiscard]] Bytes checkpoint(std::size_t agent) const;
    /// What happened during the last advance, by time and then by agent's name.
    [[nodiscard]] const std::vector<Event>& events() const;
    /// How deep agents are in the colliders and in each other, before any advance.
    [[nodiscard]] std::vector<Intrusion> intrusions();
    /// Of the last advance; before any, of starting.
    [[nodiscard]] const Footprint& footprint(std::size_t agent) const;

private:
    struct State;
    explicit Crowd(const std::shared_ptr<Venue>& venue);

    std::unique_ptr<State> state_;
};

}  // namespace welter
