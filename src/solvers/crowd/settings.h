#pragma once

#include "core/keyed.h"
#include "geometry/collider.h"
#include "geometry/region.h"
#include "solvers/crowd/clip_change.h"
#include "solvers/crowd/detachment.h"
#include "solvers/crowd/path.h"
#include "solvers/surroundings/surroundings.h"

namespace welter {

/// What takes an agent from its clip over to physics: whichever comes first. With none, it never goes.
struct Triggers {
    /// The blow that "auto" stands for, along with `unsupported`. m/s.
    static constexpr double default_impact = 2;

    std::optional<double> frame;
    /// A blow of this speed. m/s, > 0.
    std::optional<double> impact;
    /// Ground that ends, drops, heaves or grows too steep to stand on.
    bool unsupported = false;
    /// Fires when the agent's feet or the centre of one of its bodies has a weight above a half.
    std::vector<Region> regions;

    [[nodiscard]] bool has_any() const { return frame || impact || unsupported || !regions.empty(); }
    static Triggers automatic() { return {.impact = default_impact, .unsupported = true}; }
};

/// When a constraint holds. One with no cue always does.
struct Cue {
    int constraint = 0;
    /// It breaks for good at this frame, or when its mean load over a step passes one of these. N and N m, > 0.
    double frame = infinity;
    double force = infinity;
    double torque = infinity;
    /// It holds while this is above a half. Coming on, it takes the bodies as they lie.
    Keyed enabled = Keyed::constant(1);
};

/// A velocity and a spin that are added at one frame, along world axes. It is a blow to what is on its clip.
struct Kick {
    static constexpr int whole = -1;

    /// It acts in the first step from here on. See `TimeScale::thawed`.
    double frame = 0;
    /// Of the part's asset, or all its bodies as one.
    int body = whole;
    /// m/s, and radians a second.
    Vec3d velocity;
    Vec3d spin;

    friend bool operator==(const Kick&, const Kick&) = default;
};

/// Where a part is in its agent.
struct Mount {
    /// The part that it is in: 0 for the agent's own bodies, and else one of its parts, counting from 1.
    int parent = 0;
    /// In the agent's space.
    Quatd rotation;
    /// The part whose joint it follows until its trigger, or -1. No part follows itself, by way of others or not.
    int leader = -1;
    /// Of the leader's `Rig`.
    int joint = 0;
};

/// Of an agent, or of one of its parts.
struct AgentSettings {
    /// Unlike any other's in the crowd. For a part its path, such as "horse/rider".
    std::string name;
    /// Agents that share an asset and a motion by pointer share all that is derived from them.
    std::shared_ptr<const Asset> asset;
    /// Made for the asset's model. Null for an agent with no clip, which is simulated from the first frame.
    std::shared_ptr<const Motion> motion;
    /// How far into its clip it is at `CrowdSettings::placed_frame`. Seconds.
    double clip_offset = 0;
    /// How fast the clip plays. >= 0.
    Keyed clip_speed = Keyed::constant(1);
    Vec3d position;
    /// Radians; 0 faces +Z, and pi / 2 faces +X.
    double heading = 0;
    /// Of lengths; masses grow with its cube. > 0.
    double scale = 1;
    /// Whether an agent with a clip goes to the ground and follows it, or keeps the height it was placed at.
    bool snap = true;
    /// Straight ahead, in place of the clip's root motion. m/s.
    std::optional<Keyed> travel;
    /// At the start, for an agent with no clip. m/s.
    Vec3d velocity;
    Triggers triggers = Triggers::automatic();
    /// 1 holds the clip's pose, or with no clip the rest pose; 0 is limp. By default an agent with a clip goes limp
    /// within 1.5 seconds of its trigger, and one with none is limp.
    std::optional<Keyed> muscle;
    /// In place of the crowd's, and no earlier.
    std::optional<int> placed_frame;
    /// In order of constraint.
    std::vector<Cue> cues;
    /// In order of frame.
    std::vector<Detachment> detachments;
    /// All its parts at any depth, each before those within it, and with none of their own. Their `position` and
    /// `scale` are in the agent's space, and `mount` stands for their `heading`.
    std::vector<AgentSettings> parts;
    Mount mount;
    std::vector<Kick> kicks;
    /// What it follows on its clips, as far beside it as it was placed, until it recovers from a fall; or null.
    std::shared_ptr<const Path> path;
    /// In order of frame.
    std::vector<ClipChange> changes;

    [[nodiscard]] Acts acts() const {
        Acts all{motion.get()};
        for (const ClipChange& change : changes) all.push_back(change.motion.get());
        return all;
    }

    /// Itself for 0, and else that part, counting from 1.
    [[nodiscard]] const AgentSettings& part(std::size_t index) const { return index == 0 ? *this : parts[index - 1]; }
    [[nodiscard]] AgentSettings& part(std::size_t index) { return index == 0 ? *this : parts[index - 1]; }
};

struct CrowdSettings {
    FrameRate rate;
    /// The frame of the initial state, with any preroll.
    int first_frame = 1;
    /// The frame at which agents on clips are where they were placed. At or after `first_frame`.
    int placed_frame = 1;
    /// m/s².
    Vec3d gravity{0, -9.81, 0};
    /// Times that contacts are found in each frame. >= 1; by default the fewest that make 60 a simulated second.
    std::optional<int> steps;
    /// In each step. >= 1.
    int substeps = 16;
    /// Blows from this speed up are events. m/s, > 0; infinite for none.
    double hard_impact = 3;
    /// In any order.
    std::vector<AgentSettings> agents;
    std::vector<ColliderSource> colliders;
    SurroundingSettings surroundings;

    [[nodiscard]] int steps_in_frame() const {
        constexpr double default_step_rate = 60;
        const double wanted = default_step_rate * surroundings.time_scale.haste() / rate.fps();
        return std::max(1, steps.value_or(int(std::ceil(wanted - 0.01))));
    }
};

}  // namespace welter
