#pragma once

#include <stdexcept>

#include "core/bytes.h"
#include "solvers/soft/obstacle.h"
#include "solvers/soft/pose.h"
#include "solvers/surroundings/surroundings.h"

namespace welter::soft {

/// A solve that gave no numbers. The message names the body and the frame.
class SolveError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct Actor {
    /// Must outlive the world, and be in no other that is being stepped.
    const Body* body = nullptr;
    /// Those of the world's that it meets.
    std::vector<std::size_t> obstacles;
};

struct Clock {
    FrameRate rate;
    int first_frame = 0;
    /// In each frame, >= 1.
    int steps = 1;
};

/// Bodies of one kind that meet each other. Only those that touch are solved together, so the others keep their bits.
/// The result is the same on any number of threads.
class World {
public:
    /// Raised by any change that alters the bits.
    static constexpr int version = 3;

    struct Tally {
        std::int64_t solves = 0;
        std::int64_t iterations = 0;
        /// Solves that stopped short of the tolerance.
        std::int64_t unconverged = 0;
    };

    World(const Clock& clock, std::span<const Actor> actors, std::vector<ObstacleSource> obstacles,
          SurroundingSettings surroundings = {});
    ~World();

    [[nodiscard]] int frame() const;
    /// Goes on by a frame. For each body, it gives its poses at `samples`, which are increasing frames after this one
    /// and no later than the next. Throws SolveError, after which it is of no use.
    std::vector<std::vector<Pose>> advance(std::span<const double> samples);
    /// Only before it has advanced or resumed.
    [[nodiscard]] Pose first_pose(std::size_t body) const;

    /// All that a body needs to carry on from this frame.
    [[nodiscard]] Bytes checkpoint(std::size_t body) const;
    /// Takes one checkpoint for each body. Throws InputError, with no place, if one is of another mesh.
    void resume(int frame, std::span<const Bytes> checkpoints);
    /// Whether a body touched or held that obstacle in its checkpoint, and does not meet it here.
    [[nodiscard]] bool misses(std::size_t body, const ObstacleSource& obstacle) const;

    /// These three give what has built up since they were last asked.
    [[nodiscard]] std::vector<Event> take_events(std::size_t body);
    /// Around all the places in which it has looked for obstacles, liquids and forces.
    [[nodiscard]] Boundsd take_reach(std::size_t body);
    [[nodiscard]] Tally take_tally();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace welter::soft
