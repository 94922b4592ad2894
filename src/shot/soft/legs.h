#pragma once

#include "shot/soft/casting.h"
#include "shot/soft/pushers.h"
#include "shot/soft/reel.h"
#include "solvers/surroundings/print.h"

namespace welter::passes {

/// When a layer is simulated, and in what.
struct Schedule {
    soft::Clock clock;
    /// Frames, increasing, from the clock's first to a whole one. Every whole frame is among them.
    std::vector<double> samples;
    SurroundingSettings surroundings;

    [[nodiscard]] int last_frame() const { return int(samples.back()); }
    /// Those after the first frame up to the last; and the first too, if the layer starts there.
    [[nodiscard]] std::span<const double> samples_in(const FrameRange& leg) const;
    /// The times for which a passage has samples and events.
    [[nodiscard]] TimeSpan span_of(const FrameRange& leg) const;
};

/// An element that is simulated.
struct Runner {
    const Part* part = nullptr;
    /// Where it carries on from; zero on the layer's first frame.
    Hash state;
    /// Its part's, and the elements of its pass that replay a take.
    std::vector<soft::ObstacleSource> obstacles;
};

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
///
/// Nothing beyond that reach changes a bit. So a runner is given only the pushers that it is likely to come near, and
/// the leg starts again with more if it comes near another.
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
    /// For each runner, some of `pushers_`.
    using Company = std::vector<std::set<std::size_t>>;
    struct Attempt {
        std::vector<std::vector<soft::Pose>> poses;
        std::vector<Boundsd> reaches;
        std::exception_ptr failure;
    };

    [[nodiscard]] Hash start_key(const FrameRange& leg, std::span<const Runner> runners) const;
    [[nodiscard]] Hash full_key(const Hash& start, const FrameRange& leg, std::span<const Runner> runners,
                                std::span<const Boundsd> reaches);
    [[nodiscard]] std::optional<Outcome> recall(const Hash& start, const FrameRange& leg,
                                                std::span<const Runner> runners);
    [[nodiscard]] Outcome simulate(const Hash& start, const FrameRange& leg, std::span<const Runner> runners,
                                   const std::function<void(int)>& frame_done);
    [[nodiscard]] const SurroundingsPrint& surroundings_in(const FrameRange& leg);
    [[nodiscard]] Company likely_company(const FrameRange& leg, std::span<const Runner> runners);
    void set_world(const FrameRange& leg, std::span<const Runner> runners, const Company& company);
    /// Whether the world has every pusher that is within `reaches` or in a checkpoint. If not, it is dropped, and
    /// `company` grows.
    [[nodiscard]] bool has_foreseen(const FrameRange& leg, std::span<const Boundsd> reaches, Company& company);
    /// Nothing if `company` had to grow.
    [[nodiscard]] std::optional<Attempt> attempt(const FrameRange& leg, std::span<const Runner> runners,
                                                 Company& company, const std::function<void(int)>& frame_done);

    const Schedule& schedule_;
    std::span<const Part> parts_;
    std::string layer_;
    LayerRun& run_;
    Pushers pushers_;
    /// In the last leg that each ran.
    std::map<const Part*, Boundsd> last_reaches_;
    /// As `parts_`, once they are needed.
    std::vector<soft::Element> elements_;
    std::unique_ptr<soft::World> world_;
    /// Stands for who is in that, what they meet, and where they are.
    Hash world_key_;
    Company world_company_;
    /// By obstacle and leg: around all that it sweeps, and its print.
    std::map<Hash, std::pair<Boundsd, std::optional<Hash>>> sweeps_;
    /// By the first and last frame of a leg.
    std::map<std::pair<int, int>, SurroundingsPrint> surroundings_;
};

}  // namespace welter::passes
