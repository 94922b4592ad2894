#pragma once

#include <functional>

#include "core/bytes.h"
#include "solvers/liquid/sources.h"
#include "solvers/liquid/spray.h"

/// FLIP liquid on a sparse grid. See docs/liquid.md.
namespace welter::liquid {

/// The liquid has blown up, or outgrown the memory.
class SolveError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// What solving has taken.
struct Tally {
    double steps = 0;
    double iterations = 0;
    double unconverged = 0;
    /// Summed over steps.
    double particle_steps = 0;
};

/// Where the grid of those settings lies: with a cell's corner on the low one of the bounds, and near the sources.
[[nodiscard]] Frame frame_of(const Settings& settings);

class World {
public:
    /// Raised by any change that alters the bits.
    static constexpr int version = 2;

    /// The settings must outlive it. It is empty until it starts or resumes.
    explicit World(const Settings& settings);

    /// Makes the initial state, and tells what became of each fill.
    std::vector<Filling> start();
    /// Simulates the next frame. Throws SolveError, after which it is of no use.
    void advance();

    /// Hands over a checkpoint in parts of a few megabytes, so that it never has to be in memory twice. Each comes with
    /// the number of bytes after which its numbers repeat their meaning.
    void save(const std::function<void(std::span<const std::byte> part, std::size_t stride)>& put) const;
    /// From those parts, in their order.
    void resume(const std::function<Bytes()>& get);

    [[nodiscard]] int frame_number() const { return int(clock_.frame); }
    [[nodiscard]] const Frame& frame() const { return frame_; }
    [[nodiscard]] const Parcels& parcels() const { return parcels_; }
    /// With velocities in the shot's time, from the frame's origin.
    [[nodiscard]] Mesh surface();
    /// The same. They have "widths" about 1, "age" and "life".
    [[nodiscard]] Points spray() const;

    Tally tally;
    /// The simulated seconds of each step of the last frame.
    std::vector<double> step_lengths;

private:
    struct Clock {
        std::int64_t frame = 0;
        std::uint64_t steps = 0;
        std::uint64_t drops = 0;
        /// Of the last step, at whose middle the velocities are.
        double seconds = 0;
    };

    [[nodiscard]] std::optional<Nozzle> nozzle(std::size_t emitter, double from, double to, double seconds) const;
    [[nodiscard]] double seconds_between(double from, double to) const;
    /// The most simulated seconds that a step may take, whatever the liquid's speed.
    [[nodiscard]] double longest_step();
    [[nodiscard]] double fastest_speed() const;
    [[nodiscard]] Step plan(double from, double to, double longest) const;
    void emit(double from, double to, double seconds);
    void take_step(double from, double to, double longest, Grid& grid);
    [[noreturn]] void fail(const std::string& message) const;

    const Settings& settings_;
    Frame frame_;
    Scenery scenery_;
    Surroundings surroundings_;
    Clock clock_;
    Parcels parcels_;
    std::vector<Drop> drops_;
    /// For each emitter, how far its stream has gone. Cells.
    std::vector<Vec3d> travels_;
};

}  // namespace welter::liquid
