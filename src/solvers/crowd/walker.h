#pragma once

#include "solvers/crowd/settings.h"
#include "solvers/crowd/transition.h"

namespace welter {

/// Carries an agent along its clips and any path, and over the ground.
class Walker {
public:
    /// Where the agent has got to. Saved as it lies in memory.
    struct Progress {
        /// The point of the ground under it.
        Vec3d base;
        /// How long its clip has played. Seconds.
        double play_time = 0;
        /// The velocity of the ground that it has had time to take on. m/s.
        Vec3d ground_velocity;
    };

    /// In the world, as `AgentSettings` has them for an agent.
    struct Placing {
        Vec3d position;
        double heading = 0;
        double scale = 1;
    };

    /// Those of its role, but for any that have come off.
    using Bodies = std::vector<std::optional<BodyState>>;
    /// The ground that it gets up from.
    struct Bed {
        double height = 0;
        Vec3d velocity;
    };

    Walker(const AgentSettings& settings, const Role& role, const Placing& placing);

    /// Stands it on the ground as the collider's step begins, `preroll` steps like `first` before it is at the place it
    /// was given. Returns whether there is ground for it, or it wants none.
    bool start(const Collider& collider, const Moment& first, int preroll);
    /// Only goes back by those steps.
    void rewind(const Moment& first, int preroll);
    /// Takes it to the end of the collider's step. Returns whether it has kept its support.
    bool advance(const Collider& collider, const Moment& moment, double gravity);
    /// One that is on a path over still ground finds its footing only once in a frame. If this is the first step of
    /// such a frame, `pose` becomes that at `coasting_goal`, and `coast` takes the place of `advance` up to there.
    void try_coasting(const Collider& collider, const Moment& moment, double gravity);
    bool coast();
    [[nodiscard]] int steps_to_coast() const { return coast_.steps_left; }
    [[nodiscard]] const Vec3d& coasting_goal() const { return coast_.goal.base; }
    /// Takes it through its sequence over the level, with no pose and no look at the ground.
    void glide(const Moment& moment);
    /// Only the clip goes on, for muscles to follow.
    void play(const Moment& moment, double trigger_frame);
    void step_aside(const Vec3d& shift) { progress_.base += shift; }
    /// Moves it over the level until one of its bodies is in line with `place`.
    void align_with(std::size_t body, const Vec3d& place);

    /// These are in walker_changes.cpp. Each but the last takes up an act of its role as a step begins: on a seat,
    /// as it walks, and from wherever physics has left it.
    void change_seated(std::size_t act, const Moment& moment);
    void change(std::size_t act, const Collider& collider, const Moment& moment, const Bodies& bodies);
    void get_up(std::size_t act, const Collider& collider, const Moment& moment, const Bodies& bodies,
                const Bed& ground);
    /// Puts it at that time of its puppet's clip: in the same cycle, if that is in the same act.
    void skip_to(double time);

    /// Its pose in the space of its clip, with no look at the ground.
    void sample(std::span<Rigidf> pose) const;
    [[nodiscard]] std::size_t act() const { return course_.act; }
    /// How much is left of the pose that it had before this act.
    [[nodiscard]] double fade() const { return transition_.weight(); }
    [[nodiscard]] const Progress& progress() const { return progress_; }
    /// The pose that `start` or `advance` made, measured from `progress().base`. It is not saved.
    [[nodiscard]] std::span<const Rigidf> pose() const { return pose_; }
    /// Around the places in which `start` or `advance` looked for ground.
    [[nodiscard]] const Boundsd& reach() const { return reach_; }
    /// Whether all the triangles that it then saw in a box of the world were still, and fit to stand on.
    [[nodiscard]] bool is_on_still_ground(const Boundsd& box) const;
    /// In its puppet's clip.
    [[nodiscard]] double clip_time() const { return clip_time(progress_.play_time); }
    [[nodiscard]] double clip_time(double play_time) const {
        return role_->acts[course_.act].start + motion().clip_time(play_time);
    }

    void save(ByteWriter& out) const;
    void load(ByteReader& in);
    /// What only paths, changes and animation in the world add to that.
    [[nodiscard]] bool has_course() const { return settings_->path || course_.act > 0 || is_in_world(); }
    void save_course(ByteWriter& out) const;
    void load_course(ByteReader& in);

private:
    /// Saved as it lies in memory.
    struct Course {
        std::uint32_t act = 0;
        std::uint16_t has_recovered = 0;
        /// Whether there was ground under one that is animated in the world.
        std::uint16_t had_ground = 0;
        /// With which its act began. Radians.
        double heading = 0;
        /// On a path: how far it has got, and how long its clip would have played in the middle lane.
        double along = 0;
        double pace_time = 0;
        /// How much faster it went than its act does, in the space of `way`. It fades. m/s.
        Vec3d drift;
    };

    /// Within a frame.
    struct Coast {
        int steps_left = 0;
        bool is_supported = false;
        Progress goal;
        double along = 0;
        double pace_time = 0;
    };

    [[nodiscard]] const Motion& motion() const { return *role_->acts[course_.act].motion; }
    [[nodiscard]] const ClipChange& change() const { return settings_->changes[course_.act - 1]; }
    [[nodiscard]] double first_play_time() const { return course_.act == 0 ? settings_->clip_offset : change().offset; }
    [[nodiscard]] const Keyed& speed() const { return course_.act == 0 ? settings_->clip_speed : change().speed; }
    /// Null if its clip carries it.
    [[nodiscard]] const Keyed* travel() const;
    [[nodiscard]] bool is_on_path() const { return settings_->path && course_.has_recovered == 0; }
    [[nodiscard]] bool is_in_world() const { return motion().is_in_world(); }
    [[nodiscard]] bool snaps() const {
        return settings_->snap || (course_.act > 0 && role_->motion != nullptr && role_->motion->is_in_world());
    }
    [[nodiscard]] double heading() const;
    void aim_track();
    void take_up(std::size_t act, double heading);
    void change_unseen(std::size_t act, const Moment& moment);
    void blend_from(const Collider& collider, const Moment& moment, const Bodies& bodies);
    /// Plays some steps, or with a `sense` of -1 takes one back, and gives the way that it goes.
    Vec3d go(const Moment& first, double sense, int steps = 1);
    bool walk_over(const Stride& now, const Vec3d& walked, const Moment& moment, double gravity);
    /// The way over level ground as the clip plays from one time to another. On a path it is along Z.
    [[nodiscard]] Vec3d way(double from, double to, const Moment& moment) const;
    [[nodiscard]] Stride stride(const Collider& collider, bool is_at_end, float duration, float distance);
    bool take_pose(const Stride& stride, const Vec3f& base);

    const AgentSettings* settings_;
    const Role* role_;
    Placing placing_;
    /// From the space of the clip's track to the world.
    Quatd track_turn_;
    /// Its lane of any path.
    double aside_ = 0;
    Progress progress_;
    Course course_;
    Transition transition_;
    Coast coast_;
    Footing footing_;
    std::vector<Rigidf> pose_;
    Boundsd reach_;
    bool saw_still_ground_ = false;
};

}  // namespace welter
