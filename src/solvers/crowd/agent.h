#pragma once

#include <utility>

#include "solvers/crowd/crowd.h"
#include "solvers/crowd/muscles.h"
#include "solvers/crowd/walker.h"
#include "solvers/rigid/world.h"

namespace welter {

/// Why and where an agent goes over to physics.
struct Cause {
    const char* name = nullptr;
    Vec3d position;
    double strength = 0;
};

/// One agent: on its clip until a trigger fires, and simulated from then on. Its bodies are in an assembly that the
/// crowd keeps, since the rigid solver takes them all side by side.
class Agent {
public:
    /// All that it is given must outlive it.
    Agent(const AgentSettings& settings, const Physique& physique, const Role& role, Assembly& assembly, double fps);

    /// Puts it in its initial state.
    void start(const Collider& collider, const Moment& first, int preroll, double gravity);

    /// Makes it follow `script` in the next frame.
    void replay(const Script& script) { script_ = &script; }
    void begin_frame();
    void end_frame();

    /// The first part of a step: sets out along its clip unless a trigger fires, or tenses its muscles.
    void set_out(const Collider& collider, const Moment& moment, double gravity);
    /// Sees whether it is about to be struck. It changes no assembly, so all agents can look at once.
    void watch(const RigidWorld& world, std::size_t index, const Collider& collider, const Moment& moment);
    /// Goes over to physics if `watch` saw a reason.
    void react(const Moment& moment);
    /// The last part of a step: notes what it met, and if it is driven, it arrives.
    void arrive(const Sweep& sweep, std::size_t index, const Moment& moment);

    [[nodiscard]] const std::string& name() const { return settings_->name; }
    [[nodiscard]] double trigger_frame() const { return state_.trigger_frame; }
    [[nodiscard]] bool is_replaying() const { return state_.is_replaying != 0; }
    [[nodiscard]] const Footprint& footprint() const { return footprint_; }
    /// The trigger that fired since this was last called, if one did.
    [[nodiscard]] std::optional<Event> take_event() { return std::exchange(event_, std::nullopt); }
    void get_pose(PuppetPose& pose) const;

    void save(ByteWriter& out) const;
    void load(ByteReader& in);

private:
    struct State {
        /// Infinite while it is on its clip.
        double trigger_frame = infinity;
        /// The time of the clip that poses the joints with no body of their own. It stops at the trigger.
        double detail_time = 0;
        std::uint64_t is_replaying = 0;
    };

    [[nodiscard]] bool has_left_clip() const { return state_.trigger_frame < infinity; }
    [[nodiscard]] std::span<BodyState> bodies() const {
        return std::span(assembly_->bodies).first(physique_->rest.size());
    }
    void take_pose(const Walker& walker);
    /// Gives the bodies the velocities that take them to the walker's pose, blended with those they have.
    void aim_at(const Walker& walker, const Vec3d& from, double duration, float weight);
    [[nodiscard]] std::optional<Cause> place_or_time_trigger(const Moment& moment) const;
    [[nodiscard]] std::optional<Cause> collider_blow(const Sweep& sweep, const Collider& collider,
                                                     double duration) const;
    void drop_lifting_speed(const Moment& moment);
    void go_over(const Cause& cause, const Moment& moment);
    void hand_over();
    void tense(const Moment& moment);

    /// These are in agent_replay.cpp.
    [[nodiscard]] Rigidd body_in(const PuppetPose& pose, std::size_t body) const;
    void take_pose(const PuppetPose& pose);
    void take_velocity(const PuppetPose& from, const PuppetPose& to, double duration);
    void set_out_on_script(const Collider& collider, const Moment& moment, double gravity);
    void arrive_on_script(const Moment& moment);
    void climb_out(const Collider& collider);
    void leave_script(const Collider& collider);

    const AgentSettings* settings_;
    const Physique* physique_;
    const Role* role_;
    Assembly* assembly_;
    Keyed muscle_;
    State state_;
    std::optional<Walker> walker_;
    Muscles muscles_;

    /// Within a frame.
    const Script* script_ = nullptr;
    Footprint footprint_;

    /// Within a step: where the walker was when it began, and what `watch` saw.
    Walker::Progress departure_;
    std::optional<Cause> blow_;
    std::optional<Event> event_;
};

}  // namespace welter
