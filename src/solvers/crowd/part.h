#pragma once

#include "solvers/crowd/muscles.h"
#include "solvers/crowd/script.h"
#include "solvers/crowd/walker.h"
#include "solvers/rigid/world.h"

namespace welter {

/// Why and where something befalls a part, such as going over to physics.
struct Occasion {
    const char* name = nullptr;
    Vec3d position;
    double strength = 0;
};

/// The bodies of an agent's own asset, or those of one of its parts. Until its trigger it walks along its clip, or
/// rides a joint of another. With neither to do it is simulated from the start, and may be towed.
///
/// Whatever changes which of its bodies are driven must be followed by `Ties::update`.
class Part {
public:
    /// `index` is as in `AgentSettings::part`. All that it is given must outlive it.
    Part(const AgentSettings& agent, std::size_t index, const Role& role, const Physique& physique, Assembly& assembly,
         double fps);

    /// Lets it ride. The leader stays where it is in memory.
    void follow(const Part& leader);
    /// After a split, which gives the agent another physique.
    void take_physique(const Physique& physique);

    [[nodiscard]] const AgentSettings& settings() const { return *settings_; }
    /// As `Event::part` names it, or something in it.
    [[nodiscard]] std::string path(std::string_view within = {}) const;
    [[nodiscard]] const Physique::Share& share() const { return physique_->shares[index_]; }
    [[nodiscard]] std::span<BodyState> bodies() const {
        return std::span(assembly_->bodies).subspan(share().first_body, share().body_count);
    }
    [[nodiscard]] bool walks() const { return walker_ && !rides(); }
    /// One that has fallen off and recovered is on foot.
    [[nodiscard]] bool rides() const { return leader_ != nullptr && !has_recovered(); }
    [[nodiscard]] bool is_towed() const { return !walker_ && leader_ == nullptr; }
    [[nodiscard]] bool is_on_clip() const { return state_.trigger_frame == infinity; }
    /// Whether it goes straight from its last whole frame to the next, and has yet to get there.
    [[nodiscard]] bool is_coasting() const { return is_on_clip() && walker_ && walker_->steps_to_coast() > 0; }
    [[nodiscard]] double trigger_frame() const { return state_.trigger_frame; }
    /// The same, but that it stays as it is when the part recovers.
    [[nodiscard]] double first_trigger_frame() const {
        return std::min(programme_.first_trigger, state_.trigger_frame);
    }
    /// When its trigger fired, or if it is towed passed through it; infinite until then.
    [[nodiscard]] double fired_frame() const { return state_.fired_frame; }
    /// For each of its bodies, 0 or the piece with which it has come off.
    [[nodiscard]] std::span<const std::int32_t> pieces() const { return pieces_; }
    /// The point of the ground under one that walks.
    [[nodiscard]] const Vec3d& base() const { return walker_.value().progress().base; }
    /// Where its clip has its origin, in the agent's space. A part stays where the asset has it at rest.
    [[nodiscard]] Rigidd clip_origin() const { return index_ == 0 ? placing_ : placing_ * Rigidd{rest_offset(), {}}; }
    [[nodiscard]] Vec3d rest_offset() const { return role_->rest_offset * scale_; }
    /// The body that carries one that rides.
    [[nodiscard]] std::size_t carrier() const { return assembly_->blueprint->joints[share().weight_joint].parent; }

    /// Puts it in its initial state, but for `take_seat`. Returns whether it found any ground that it needs.
    bool start(const Collider& collider, const Moment& first, int preroll, double gravity, Boundsd& reach);
    /// Puts one that rides where its leader now is, and gives it the velocity with which that goes on.
    void take_seat(double duration);

    /// The first part of a step: sets out along its clip, and gives the cause of any trigger.
    [[nodiscard]] std::optional<Occasion> set_out(const Collider& collider, const Moment& moment, double gravity,
                                                  Boundsd& reach);
    /// Moves one that walks, over the step for which it has set out or with no `duration` at once. `shift` is level and
    /// lasts; `sway` is for that step alone.
    void give_way(const Vec3f& shift, const Vec3f& sway, double duration);
    /// Any trigger of a frame or a region.
    [[nodiscard]] std::optional<Occasion> place_or_time_trigger(const Moment& moment) const;
    /// `is_fixed` if the collider never changes.
    [[nodiscard]] std::optional<Occasion> collider_blow(const Sweep& sweep, const Collider& collider, bool is_fixed,
                                                        double duration) const;
    /// If it is on its clip, it leaves that.
    void fire(const Moment& moment);
    /// Once its joints have been admitted.
    void take_over_muscles(double clip_time);
    void tense(const Moment& moment);
    /// The last part of a step: if it is driven, it arrives, having been pulled by `pull`. N.
    void arrive(const Vec3f& pull, double duration, double gravity);

    /// Makes a new piece of some bodies, and hands them to physics.
    void let_go(std::span<const std::size_t> bodies);
    /// Notes that its last body was split from `host` to drive `joint`.
    void add_split(int joint, int host);
    /// A joint of its `Rig`, in the world.
    [[nodiscard]] Rigidd joint_in_world(int joint) const;
    /// Where its clip has got to, which it may have left.
    [[nodiscard]] double clip_time() const { return walker_ ? walker_->clip_time() : 0; }
    [[nodiscard]] double detail_time() const { return state_.detail_time; }
    /// Leaves `pose.parts` as they are.
    void get_pose(PuppetPose& pose) const;

    /// These are in part_changes.cpp, and come before it sets out. The first gives the occasion of any recovery.
    [[nodiscard]] std::optional<Occasion> follow_changes(const Collider& collider, const Moment& moment,
                                                         Boundsd& reach);
    /// `recovered_frame` is that of the script's latest recovery so far, or minus infinity.
    void follow_changes_on_script(const Collider& collider, const Moment& moment, double recovered_frame,
                                  Boundsd& reach);
    /// Whether it has any state beyond what `save` writes.
    [[nodiscard]] bool has_programme() const;
    void save_programme(ByteWriter& out) const;
    void load_programme(ByteReader& in);

    /// These are in part_replay.cpp. The script's poses are this part's own.
    void take_pose(const PuppetPose& pose);
    void take_velocity(const PuppetPose& from, const PuppetPose& to, double duration);
    /// Lets its clip go on unseen, for it to walk on with or for its muscles to follow.
    void set_out_on_script(const Collider& collider, const Moment& moment, double gravity, const PuppetPose& next,
                           double trigger, Boundsd& reach);
    void keep_clip_in_step();
    /// Returns whether it is simulated from here on.
    bool leave_script();

    void save(ByteWriter& out) const;
    void load(ByteReader& in);

private:
    struct State {
        /// Infinite while it is on its clip.
        double trigger_frame = infinity;
        double fired_frame = infinity;
        /// The time of the clip that poses the joints with no body of their own. It stops at the trigger.
        double detail_time = 0;
        /// For one that walks, the speed that pulls would have given it beyond what it can resist. For one that
        /// rides, as much of its carrier's velocity as it has had time to take on. m/s.
        Vec3d strain;
    };

    /// How far it has got through its changes.
    struct Programme {
        /// How many have come due, and the act of a recovery that it has yet to settle for, or 0.
        std::uint32_t due = 0;
        std::uint32_t awaited = 0;
        /// Of its latest recovery.
        double recovered_frame = -infinity;
        /// The frame of the trigger before its first recovery, and that of the one which is to follow the latest.
        double first_trigger = infinity;
        double next_trigger = infinity;
        /// One that gets up within a region of its triggers must leave it first.
        std::uint64_t has_left_regions = 1;
        DetailFade fade;
    };

    [[nodiscard]] bool has_recovered() const { return programme_.recovered_frame > -infinity; }
    [[nodiscard]] bool is_in_region(const Moment& moment) const;
    [[nodiscard]] Vec3f& travel() const { return assembly_->travels[index_]; }
    [[nodiscard]] Rigidd body_in(const PuppetPose& pose, std::size_t body) const;
    void take_pose(const Vec3d& base, std::span<const Rigidf> pose);
    void approach_pose(const Vec3d& base, std::span<const Rigidf> pose, float share);
    /// Gives the bodies the velocities that take them to a pose, blended with those they have.
    void aim_at(const Vec3d& base, std::span<const Rigidf> pose, double duration, float weight);
    [[nodiscard]] std::optional<Occasion> walk(const Collider& collider, const Moment& moment, double gravity);
    void drop_lifting_speed(const Moment& moment);
    void index_pieces();

    /// These are in part_scenery.cpp.
    /// Hands one of its bodies to physics; a static one stops where it is.
    void release(std::size_t body);
    void give_first_velocities();
    /// `strength` multiplies their torques.
    void set_drives(double strength);

    /// These are in part_changes.cpp.
    [[nodiscard]] Walker::Bodies kept_bodies() const;
    [[nodiscard]] bool can_get_up() const;
    /// The first body that has not come off, and the ground under it.
    [[nodiscard]] std::pair<BodyState, std::optional<Ground>> look_down(const Collider& collider, Boundsd& reach) const;
    [[nodiscard]] std::optional<Walker::Bed> find_bed(const Collider& collider, const Moment& moment,
                                                      Boundsd& reach) const;
    void begin_fade();
    void change_clip(std::size_t act, const Collider& collider, const Moment& moment, Boundsd& reach);
    void follow_sequence(const Collider& collider, const Moment& moment, Boundsd& reach);
    void get_up(std::size_t act, const Collider& collider, const Moment& moment, const Walker::Bed& bed,
                Boundsd& reach);

    /// These are in part_riding.cpp.
    [[nodiscard]] std::optional<Occasion> ride(const Moment& moment, double gravity);
    /// Where its origin is, after its carrier has gone on for `duration`.
    [[nodiscard]] Rigidd seat_after(double duration) const;
    /// Its clip's pose on a seat, measured from that.
    [[nodiscard]] std::span<const Rigidf> seated_pose(const Rigidd& seat) const;
    void aim_at_seat(double duration);

    const AgentSettings* settings_;
    std::size_t index_;
    const Role* role_;
    const Physique* physique_;
    Assembly* assembly_;
    /// In the agent's space, with the agent's scale.
    Rigidd placing_;
    double scale_;
    Keyed muscle_;
    const Part* leader_ = nullptr;
    /// In the space of the leader's joint.
    Rigidd seat_;

    State state_;
    Programme programme_;
    std::optional<Walker> walker_;
    Muscles muscles_;
    std::vector<LooseBody> loose_;
    std::vector<std::int32_t> pieces_;
    /// Within a step: where the walker was when it began.
    Walker::Progress departure_;
    /// Within a step: how far it is to arrive from its walker's pose.
    Vec3d sway_;
};

}  // namespace welter
