#pragma once

#include "solvers/crowd/physique.h"
#include "solvers/crowd/settings.h"

namespace welter::bench {

/// A physics engine with a scene in it: ragdolls of one asset, each body one capsule about its centre of mass, on one
/// still mesh.
class Engine {
public:
    virtual ~Engine() = default;
    /// Goes on by one frame. This alone is timed.
    virtual void advance() = 0;
    /// Every body's centre of mass and rotation, agent after agent.
    [[nodiscard]] virtual std::vector<Rigidd> poses() const = 0;
};

/// What a peer may trade between speed and accuracy.
struct Tuning {
    /// Steps in a second.
    int rate = 60;
    int iterations = 10;
    /// Jolt's passes over positions.
    int position_iterations = 2;
    /// The share of an error that a step corrects: Baumgarte's factor, or Bullet's ERP.
    float correction = 0.2F;
    /// How far ahead contacts are made, in metres.
    float look_ahead = 0.02F;
    /// Leaves everything as the engine ships it.
    bool is_default = false;
};

/// The scene as every engine is given it.
struct Stage {
    explicit Stage(CrowdSettings settings);

    CrowdSettings crowd;
    Physique physique;
    /// At the start.
    std::vector<Assembly> assemblies;
    std::vector<Corners> triangles;

    /// Whether two bodies of one ragdoll hit each other.
    [[nodiscard]] bool collide(int a, int b) const;
    /// How many steps at `rate` bring an engine from frame `frame` to the next.
    [[nodiscard]] int steps_after(int frame, int rate) const;
};

[[nodiscard]] std::unique_ptr<Engine> make_welter(const Stage& stage, const Tuning& unused);
[[nodiscard]] std::unique_ptr<Engine> make_jolt(const Stage& stage, const Tuning& tuning);
[[nodiscard]] std::unique_ptr<Engine> make_bullet(const Stage& stage, const Tuning& tuning);

}  // namespace welter::bench
