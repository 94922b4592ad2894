#include <sys/resource.h>

#include "random_shot.h"
#include "shot/piecework.h"
#include "store/compression.h"
#include "store/draft_hold.h"
#include "studio.h"

namespace welter::testing {
namespace {

/// Workers in this process, who know of a run only what it has left in the store.
class PlayCrew : public Crew {
public:
    PlayCrew(std::filesystem::path shot, std::size_t size) : shot_(std::move(shot)), size_(size) {}

    [[nodiscard]] std::size_t size() override { return size_; }
    [[nodiscard]] std::size_t least_share() const override { return 1; }
    [[nodiscard]] std::vector<Hash> carry_out(const std::string& layer, std::span<const Hash> orders,
                                              const std::function<void(double)>& /*on_progress*/) override {
        std::vector<Hash> answers;
        for (const Hash& order : orders) {
            Workshop& workshop = workshops_[order_count++ % workshops_.size()];
            if (!workshop) workshop = workshop_for(read_shot(shot_, {.set = set}, quiet_), layer, quiet_);
            answers.push_back(workshop(order));
        }
        ++rounds;
        return answers;
    }

    /// What the workers alone lay over the shot.
    std::vector<std::string> set;
    std::size_t order_count = 0;
    int rounds = 0;

private:
    std::filesystem::path shot_;
    std::size_t size_;
    Reporter quiet_;
    std::array<Workshop, 2> workshops_;
};

using SharedCrowds = Studio;

TEST_F(SharedCrowds, HaveTheBitsOfOneRunThroughRandomNotes) {
    const auto [first, last] = seeds_to_try(101, 106);
    int joins = 0, shared_notes = 0;
    for (unsigned seed = first; seed <= last && !HasFailure(); ++seed) {
        std::filesystem::remove_all(store().folder());
        RandomShot random(seed, folder);
        for (int i = 0; i < 4 && !HasFailure(); ++i) {
            SCOPED_TRACE(fmt::format("seed {}, run {}", seed, i));
            using Note = RandomShot::Note;
            if (i > 0)
                std::ignore = random.take(i == 2 ? Note::lock : Note(random.pick(int(Note::count))), result.take);
            const Shot read = shot(random.write(), {});
            PlayCrew crew(store().shot(), 2 + seed % 5);
            result = run_piece(read, {}, {.crew = &crew}, *this);
            const Take take(store(), result.take);
            expect_bits_of_full_run(take, {});
            joins += std::max(0, crew.rounds - int(take.history(1)->chapters().size()));
            shared_notes += int(i > 0 && crew.rounds > 0 && !reuse().takes.empty());
        }
    }
    EXPECT_GE(joins, 5);
    EXPECT_GE(shared_notes, 3);
}

TEST_F(SharedCrowds, AWorkerThatReadsAnotherShotIsRefused) {
    const Shot read = shot(RandomShot(1, folder).write(), {});
    PlayCrew crew(store().shot(), 2);
    crew.set = {"army.substeps=3"};
    EXPECT_THROW(run_piece(read, {}, {.crew = &crew}, *this), InputError);
    EXPECT_TRUE(store().takes().empty());
}

constexpr std::string_view two_walkers = R"(
[shot]
frames = [1, 4]
[layers.army]
kind = "crowd"
asset = "walker.toml"
clip = "walk"
simulate = { mesh = "near.obj" }
agents.a.position = [0, 0, 0]
agents.b.position = [3, 0, 0]
)";
constexpr std::string_view tetrahedron =
    "v -2 -2 -2\nv 9 -2 -2\nv -2 9 -2\nv -2 -2 9\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

TEST_F(SharedCrowds, AWorkerThatReadsAnotherRegionIsRefused) {
    folder.write("near.obj", tetrahedron);
    const Shot read = shot(two_walkers, {});
    folder.write("other.obj", edited(std::string(tetrahedron), "-2 9 -2", "-2 -1 -2"));
    PlayCrew crew(store().shot(), 2);
    crew.set = {"army.simulate.mesh='" + (folder.path() / "other.obj").string() + "'"};
    EXPECT_CONTAINS(input_error_of([&] { std::ignore = run_piece(read, {}, {.crew = &crew}, *this); }), "differently");
}

TEST_F(SharedCrowds, HeldDraftsOutliveAnotherRun) {
    folder.write("near.obj", tetrahedron);
    std::ignore = run_piece(shot(two_walkers, {}), {}, {.layers = std::set<std::string>{"army"}}, *this);
    {
        const DraftHold hold(store());
        run(std::string(two_walkers));
        EXPECT_EQ(store().drafts().size(), 1U);
    }
    run(std::string(two_walkers));
    EXPECT_TRUE(store().drafts().empty());
}

TEST_F(SharedCrowds, MayLeaveMorePacksThanFilesCanBeOpen) {
    rlimit usual{};
    ASSERT_EQ(getrlimit(RLIMIT_NOFILE, &usual), 0);
    const rlimit few{32, usual.rlim_max};
    ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &few), 0);
    EXPECT_NO_THROW({
        PackWriter worker(folder.path());
        PackWriter foreman(folder.path());
        for (int i = 0; i < 40; ++i) {
            const Bytes bytes(8, std::byte(i));
            std::vector<PackedChunk> chunks(2);
            chunks[0] = PackedChunk(hash_of(bytes), 8, compressed(bytes, 0));
            // Only a large pack is worth keeping open.
            chunks[1] = PackedChunk(hash_of(std::to_string(i)), 1, Bytes(1 << 20));
            worker.add(chunks);
            foreman.adopt(worker.commit());
            EXPECT_EQ(worker.read(hash_of(bytes)), bytes);
            EXPECT_EQ(foreman.read(hash_of(bytes)), bytes);
        }
    });
    EXPECT_EQ(setrlimit(RLIMIT_NOFILE, &usual), 0);
}

}  // namespace
}  // namespace welter::testing
