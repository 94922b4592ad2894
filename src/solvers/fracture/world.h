#pragma once

#include "solvers/fracture/direction.h"
#include "solvers/fracture/meetings.h"
#include "solvers/fracture/snapshot.h"
#include "solvers/fracture/stress.h"

namespace welter::fracture {

class Cracker;
struct Crack;

/// A solve that gave no numbers. The message names the solid and the frame.
class SolveError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Simulates one solid frame by frame, on the threads of the current oneTBB arena. Its bits do not depend on those.
class World {
public:
    /// Changes whenever the same settings would give other bits, or checkpoints or snapshots change their layout.
    static constexpr int version = 1;

    /// Both must outlive it. Throws as `Direction` does. It must then be started or resumed.
    World(const Rock& rock, const Settings& settings, Reporter& reporter);

    /// Settles it on the first frame, and gives the greatest ratio of stress to strength. Throws InputError, with no
    /// place, if its strength is a margin and it has no stress.
    double start(std::span<const Tread> treads);
    void resume(int frame, std::span<const std::byte> checkpoint);
    /// Takes one of the steps of a frame, under the crowds' weights at the end of that. Throws SolveError.
    void step(std::span<const Tread> treads);

    /// With a fraction between the steps of one.
    [[nodiscard]] double frame() const { return settings_.first_frame + double(steps_taken_) / settings_.steps; }
    [[nodiscard]] const State& state() const { return state_; }
    /// Pascals, before what is painted or seeded.
    [[nodiscard]] double strength() const;
    /// With velocities in the shot's time.
    [[nodiscard]] Snapshot snapshot() const;

    /// Since they were last cleared.
    std::vector<Event> events;
    Tally tally;

private:
    /// The forces on one loose piece.
    struct Trial;
    /// Loose pieces find their contacts at least so many times a second.
    static constexpr double contact_rate = 96;

    void set_collider(double from, double to);
    [[nodiscard]] std::vector<Mat3d> settle_pinned(const Indices& grains);
    void settle_loose();
    void step_pinned();
    /// One of so many `parts` of the step.
    void step_loose(int part, int parts);
    void carry_burdens();
    [[nodiscard]] std::vector<Trial> trials() const;
    [[nodiscard]] Cracker try_loose(Trial& trial, const Indices& grains);
    void break_loose(std::span<const Piece> before);
    void record(std::span<const Crack> cracks, const char* cause);
    void relax();
    void check_finite() const;

    const Rock& rock_;
    const Settings& settings_;
    const Direction direction_;
    Collider collider_;
    Surroundings surroundings_;
    const MeetingFinder finder_;
    State state_;
    std::int64_t steps_taken_ = 0;

    /// What follows from the state and the loads, and scratch memory for bodies.
    Indices leaders_;
    std::vector<double> burdens_;
    Indices numbers_;
    /// The step that is being taken.
    Moment moment_;
    /// The time that is reached by what is now being done. Seconds.
    double time_ = 0;
};

}  // namespace welter::fracture
