#pragma once

#include "solvers/crowd/footing.h"
#include "solvers/crowd/settings.h"

namespace welter {

/// Carries an agent along its clip and over the ground.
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

    Walker(const AgentSettings& settings, const Role& role, const Placing& placing);

    /// Stands it on the ground as the collider's step begins, `preroll` steps like `first` before it is at the place it
    /// was given. Returns whether there is ground for it, or it wants none.
    bool start(const Collider& collider, const Moment& first, int preroll);
    /// Only goes back by those steps.
    void rewind(const Moment& first, int preroll);
    /// Takes it to the end of the collider's step. Returns whether it has kept its support.
    bool advance(const Collider& collider, const Moment& moment, double gravity);
    /// Takes it along its clip over the level, with no pose and no look at the ground.
    void glide(const Moment& moment);
    /// Only the clip goes on, for muscles to follow.
    void play(const Moment& moment, double trigger_frame);
    /// Puts its clip at that time of the same cycle.
    void skip_to(double time) { progress_.play_time += time - clip_time(); }
    void step_aside(const Vec3d& shift) { progress_.base += shift; }
    /// Moves it over the level until one of its bodies is in line with `place`.
    void align_with(std::size_t body, const Vec3d& place);

    [[nodiscard]] const Progress& progress() const { return progress_; }
    /// The pose that `start` or `advance` made, measured from `progress().base`. It is not saved.
    [[nodiscard]] std::span<const Rigidf> pose() const { return pose_; }
    /// Around the places in which `start` or `advance` looked for ground.
    [[nodiscard]] const Boundsd& reach() const { return reach_; }
    [[nodiscard]] double clip_time() const { return role_->motion->clip_time(progress_.play_time); }

    void save(ByteWriter& out) const;
    void load(ByteReader& in);

private:
    /// The way over level ground as the clip plays from one time to another.
    [[nodiscard]] Vec3d way(double from, double to, const Moment& moment) const;
    [[nodiscard]] Stride stride(const Collider& collider, bool is_at_end, float duration, float distance);
    bool take_pose(const Stride& stride, const Vec3f& base);

    const AgentSettings* settings_;
    const Role* role_;
    Placing placing_;
    /// From the space of the clip's track to the world.
    Quatd track_turn_;
    Progress progress_;
    Footing footing_;
    std::vector<Rigidf> pose_;
    Boundsd reach_;
};

}  // namespace welter
