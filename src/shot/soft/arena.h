#pragma once

#include "shot/soft/casting.h"
#include "shot/soft/pushers.h"
#include "shot/soft/reel.h"
#include "shot/soft/schedule.h"

namespace welter::passes {

/// An element that is simulated.
struct Runner {
    const Part* part = nullptr;
    /// Where it carries on from; zero on the layer's first frame.
    Hash state;
    /// Its part's, and the elements of its pass that replay a take.
    std::vector<soft::ObstacleSource> obstacles;
};

/// Steps runners through legs. Nothing beyond a runner's reach changes a bit, so each is given only the pushers that it
/// is likely to come near, and the leg starts again with more if it comes near another.
class Arena {
public:
    /// One leg, for each runner.
    struct Heat {
        std::vector<std::vector<soft::Pose>> poses;
        std::vector<Boundsd> reaches;
        /// If a solve failed, why. The poses then end early.
        std::exception_ptr failure;
    };
    /// What a runner enters with.
    struct Entry {
        const soft::Body* body = nullptr;
        /// That of its last leg, if it ran one.
        Boundsd reach;
    };

    /// `schedule`, `pushers` and `chunks` must outlive it.
    Arena(const Schedule& schedule, std::string layer, Pushers& pushers, const ChunksPtr& chunks)
        : schedule_(schedule), layer_(std::move(layer)), pushers_(pushers), chunks_(chunks) {}

    /// `frame_done` is called after each frame that is simulated.
    [[nodiscard]] Heat run(const FrameRange& leg, std::span<const Runner> runners, std::span<const Entry> entries,
                           const std::function<void(int)>& frame_done);
    /// As the last heat left it.
    [[nodiscard]] soft::World& world() const { return *world_; }
    /// Tells it the runners' checkpoints there, so that a leg which starts from those needs no new world.
    void mark(std::span<const Runner> runners, std::span<const Passage> passages);

private:
    /// For each runner, some of `pushers_`.
    using Company = std::vector<std::set<std::size_t>>;

    void make_world(int frame, std::span<const Runner> runners, std::span<const Entry> entries);
    /// Adds to `company_` any pusher that it lacks within `reaches` or in a checkpoint, and says whether it did.
    [[nodiscard]] bool enlarge_company(const FrameRange& leg, std::span<const Boundsd> reaches);
    /// Nothing if `company_` had to grow.
    [[nodiscard]] std::optional<Heat> attempt(const FrameRange& leg, const std::function<void(int)>& frame_done);

    const Schedule& schedule_;
    std::string layer_;
    Pushers& pushers_;
    const ChunksPtr& chunks_;
    std::unique_ptr<soft::World> world_;
    /// Stands for who is in that, what they meet, and where they are.
    Hash world_key_;
    Company company_;
};

}  // namespace welter::passes
