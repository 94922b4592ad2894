#pragma once

#include <utility>

#include "solvers/crowd/crowd.h"
#include "solvers/crowd/exposure.h"
#include "solvers/crowd/impacts.h"
#include "solvers/crowd/ties.h"

namespace welter {

/// One agent: its parts, what ties them together, and what befalls them. Its bodies are in an assembly that the crowd
/// keeps, since the rigid solver takes them all side by side.
class Agent {
public:
    /// All that it is given must outlive it.
    Agent(const AgentSettings& settings, Venue& venue, Assembly& assembly);

    /// Puts it in its initial state.
    void start(const Collider& collider, const Moment& first, int preroll);

    /// Makes it follow `script` in the next frame.
    void replay(const Script& script) { script_ = &script; }
    void begin_frame();
    void end_frame();

    /// The first part of a step: its parts set out along their clips or tense their muscles, and cues are followed.
    void set_out(const Collider& collider, const Moment& moment);
    /// In place of a step that is frozen. Only a script moves it.
    void stand_still(const Collider& collider, const Moment& moment);
    /// Sees whether it is about to be struck. It changes no assembly, so all agents can look at once.
    void watch(const RigidWorld& world, std::size_t index, const Collider& collider, bool is_fixed,
               const Moment& moment);
    /// Goes over to physics where `watch` saw a reason.
    void react(const Moment& moment);
    /// The last part of a step: notes what it met and bore, and its driven parts arrive.
    void arrive(const Sweep& sweep, std::size_t index, const Moment& moment);

    [[nodiscard]] const std::string& name() const { return settings_->name; }
    /// When the first of its parts left its clip; if none has one, when it started.
    [[nodiscard]] double trigger_frame() const;
    [[nodiscard]] bool is_replaying() const { return state_.is_replaying != 0; }
    /// Whether its pose now lies straight between those of the last whole frame and the next.
    [[nodiscard]] bool is_coasting() const { return parts_[0].is_coasting() && !assembly_->has_simulated_body(); }
    [[nodiscard]] const Footprint& footprint() const { return footprint_; }
    /// What has happened since this was last called, in order.
    [[nodiscard]] std::vector<Event> take_events() { return std::exchange(events_, {}); }
    void get_pose(PuppetPose& pose) const;

    void save(ByteWriter& out) const;
    void load(ByteReader& in);

private:
    struct State {
        std::uint32_t is_replaying = 0;
        /// How many of `detachments_` have been made.
        std::uint32_t detached = 0;
    };
    struct Planned {
        std::size_t part = 0;
        const Detachment* detachment = nullptr;
    };
    /// What splits have made of its assets.
    struct Remains {
        std::vector<Asset> assets;
        Physique physique;
    };

    [[nodiscard]] double gravity() const { return length(rules_->gravity); }
    [[nodiscard]] const Asset& asset_of(std::size_t part) const {
        return remains_ ? remains_->assets[part] : *settings_->part(part).asset;
    }
    [[nodiscard]] bool has_clips() const { return !std::ranges::all_of(parts_, &Part::is_towed); }
    [[nodiscard]] bool has_part_on_clip() const { return std::ranges::any_of(parts_, &Part::is_on_clip); }
    [[nodiscard]] bool has_team() const {
        return std::ranges::count_if(parts_, [](const Part& part) { return part.walks() && part.is_on_clip(); }) > 1;
    }
    /// Whether a trigger of that part could still take anything off its clip.
    [[nodiscard]] bool is_armed(const Part& part) const;
    /// In the first frame what is towed takes up the strain, which is no load that the shot puts on it.
    [[nodiscard]] bool is_taking_strain(const Moment& moment) const {
        return moment.frame < rules_->first_frame + 1 && parts_.size() > 1 &&
               std::ranges::any_of(parts_, &Part::walks) && std::ranges::any_of(parts_, &Part::is_towed);
    }
    void note(const Moment& moment, const char* kind, std::string part, const Occasion& cause);
    void follow_changes(const Collider& collider, const Moment& moment);
    void set_out_walkers(const Collider& collider, const Moment& moment);
    /// Fires the parts that have `causes_`, and those to which that passes.
    void fire(const Moment& moment);
    [[nodiscard]] std::vector<bool> reached_by(std::size_t origin) const;
    void note_meetings(const Sweep& sweep, std::size_t index);
    void note_loads(const Moment& moment);

    /// These are in agent_breaking.cpp. Those that return a flag tell whether the ties have changed.
    void set_strengths(bool may_break = true);
    bool follow_cues(const Moment& moment);
    bool break_joint(std::size_t part, int constraint, const Moment& moment, const char* cause, double strength);
    /// Throws a part that rides off, if the joint was its seat.
    void unseat(std::size_t joint);
    bool break_what_gave_way(const Moment& moment);
    bool make_detachments(const Moment& moment);
    void detach_part(std::size_t index, const Moment& moment);
    void detach_joint(std::size_t index, const Detachment& detachment, const Moment& moment);
    void split(std::size_t index, const Detachment::Split& split);
    /// Makes the physique fit the detachments that have been made.
    void take_remains();

    /// These are in agent_surroundings.cpp. The first fires all that has a cause, and then pushes what is simulated.
    void meet_surroundings(const Moment& moment);
    [[nodiscard]] std::optional<Occasion> blow_of_kicks(const Part& part, const Moment& moment) const;
    [[nodiscard]] std::optional<Occasion> blow_of_surroundings(std::size_t index);

    /// These are in agent_replay.cpp.
    void set_out_on_script(const Collider& collider, const Moment& moment);
    void arrive_on_script(const Moment& moment);
    void climb_out(const Collider& collider);
    void leave_script(const Collider& collider);

    const AgentSettings* settings_;
    const CrowdSettings* rules_;
    const Surroundings* surroundings_;
    const Physique* physique_;
    std::unique_ptr<const Remains> remains_;
    Assembly* assembly_;
    std::vector<Part> parts_;
    /// The parts, each after any that it rides.
    std::vector<std::size_t> order_;
    /// By frame, and then by part.
    std::vector<Planned> detachments_;

    State state_;
    Ties ties_;
    ImpactWatch impacts_;
    Exposure exposure_;

    /// Within a frame.
    const Script* script_ = nullptr;
    Footprint footprint_;
    std::vector<Event> events_;
    /// Within a step: for each part, why its trigger is to fire.
    std::vector<std::optional<Occasion>> causes_;
};

}  // namespace welter
