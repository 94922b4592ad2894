#pragma once

#include "shot/soft/arena.h"
#include "solvers/surroundings/print.h"

namespace welter::passes {

/// What some runners did together between two checkpoints.
struct Outcome {
    std::vector<Passage> passages;
    /// For each, around all the places in which it looked for obstacles.
    std::vector<Boundsd> reaches;
    std::vector<std::uint64_t> tetrahedra;
    soft::World::Tally tally;
    /// The take that had it, 0 for a draft; or nothing if it was simulated.
    std::optional<int> take;
    /// If a solve failed, why. The passages then end early, and may be none.
    std::exception_ptr failure;
};

/// Finds legs in earlier takes, or else simulates and records them. A leg is known by where its runners start, by all
/// that drives them, and by the obstacles, liquids and forces within their reach.
class Legs {
public:
    Legs(const Schedule& schedule, std::span<const Part> parts, std::string layer, LayerRun& run);
    ~Legs();

    /// Nothing if it would have to be simulated in a dry run. `frame_done` is called after each frame that is.
    [[nodiscard]] std::optional<Outcome> get(const FrameRange& leg, std::span<const Runner> runners,
                                             const std::function<void(int)>& frame_done);
    /// An element that pushes all later runners, and is not pushed.
    void add_pusher(std::vector<soft::ObstacleSource> meshes) { pushers_.add(std::move(meshes)); }
    /// Makes every part's element, which finds any fault in its input. Warns of pins that hold nothing.
    void make_all();
    [[nodiscard]] const ChunksPtr& chunks() const;

private:
    [[nodiscard]] Hash start_key(const FrameRange& leg, std::span<const Runner> runners) const;
    [[nodiscard]] Hash full_key(const Hash& start, const FrameRange& leg, std::span<const Runner> runners,
                                std::span<const Boundsd> reaches);
    [[nodiscard]] std::optional<Outcome> recall(const Hash& start, const FrameRange& leg,
                                                std::span<const Runner> runners);
    [[nodiscard]] Outcome simulate(const Hash& start, const FrameRange& leg, std::span<const Runner> runners,
                                   const std::function<void(int)>& frame_done);
    [[nodiscard]] const SurroundingsPrint& surroundings_in(const FrameRange& leg);

    const Schedule& schedule_;
    std::span<const Part> parts_;
    LayerRun& run_;
    Pushers pushers_;
    /// In the last leg that each ran.
    std::map<const Part*, Boundsd> last_reaches_;
    /// As `parts_`, once they are needed.
    std::vector<soft::Element> elements_;
    Arena arena_;
    /// By obstacle and leg: around all that it sweeps, and its print.
    std::map<Hash, std::pair<Boundsd, std::optional<Hash>>> sweeps_;
    /// By the first and last frame of a leg.
    std::map<std::pair<int, int>, SurroundingsPrint> surroundings_;
};

}  // namespace welter::passes
