#include "store/garbage.h"

#include "core/files.h"
#include "menagerie.h"

namespace welter::testing {
namespace {

namespace fs = std::filesystem;

/// Takes 1 to 5 of a crowd, each with one more agent changed.
class Garbage : public ::testing::Test {
protected:
    Garbage() {
        for (int take = 1; take <= 5; ++take) {
            TakeWriter writer = s.writer({.frames = {1, 40}});
            crowd_of(take).record(writer);
            if (take == 1) add_scene(writer, {"ground", "import"}, Menagerie());
            if (take == 4) writer.add_locked_take(2);
            writer.commit();
        }
    }

    static NoisyCrowd crowd_of(int take) {
        NoisyCrowd crowd(6);
        for (int i = 0; i < take; ++i) crowd.seeds[i] = 100 * take + i;
        return crowd;
    }

    /// The takes that are left, each checked.
    std::vector<int> collect(const GarbageOptions& options = {}) {
        result = collect_garbage(s.store, options, s.warnings);
        for (const int take : s.store.takes()) EXPECT_TRUE(crowd_of(take).is_in(Take(s.store, take))) << take;
        return s.store.takes();
    }

    ScratchStore s;
    GarbageResult result;
};

TEST_F(Garbage, IsAllButWhatTheLatestTakeNeeds) {
    const double before = s.bytes();
    EXPECT_EQ(collect({.dry_run = true}).size(), 5);
    EXPECT_EQ(s.bytes(), before);
    const std::uint64_t foretold = result.freed_bytes;
    EXPECT_EQ(collect(), std::vector{5});
    EXPECT_EQ(result.removed_takes, (std::vector{1, 2, 3, 4}));
    EXPECT_EQ(before - s.bytes(), foretold);
    EXPECT_EQ(s.bytes(), result.remaining_bytes);
    ScratchStore alone;
    crowd_of(5).record(alone, {.frames = {1, 40}});
    EXPECT_LT(s.bytes(), alone.bytes() * 1.02);
    EXPECT_EQ(crowd_of(6).record(s, {}), 6);
}

TEST_F(Garbage, IsNotWhatIsKeptLockedOrRead) {
    keep_take(s.store, 4);
    const fs::path reader = s.folder.write("lighting/shot.toml", "");
    EXPECT_TRUE(pin_takes(s.store, {3}, reader, true) && pin_takes(s.store, {1}, reader, true) &&
                pin_takes(s.store, {5}, reader, false));
    EXPECT_EQ(collect({.wanted = {3}}), (std::vector{1, 2, 3, 4, 5}));
    expect_menagerie(*Take(s.store, 1).scene(1), 1, 5);
    fs::remove(reader);
    EXPECT_EQ(collect(), (std::vector{2, 4, 5}));
    release_take(s.store, 4);
    EXPECT_EQ(collect(), std::vector{5});
}

TEST_F(Garbage, IsNotWhatAnotherShotOrADraftNeeds) {
    const Store other(s.folder.path() / "other.toml");
    for (const bool is_draft : {false, true}) {
        TakeWriter writer(Past(is_draft ? s.store : other, true, s.warnings), {.frames = {1, 40}}, s.warnings);
        crowd_of(is_draft ? 3 : 2).record(writer);
        is_draft ? writer.save_draft() : void(writer.commit());
    }
    EXPECT_EQ(collect(), std::vector{5});
    EXPECT_TRUE(crowd_of(2).is_in(Take(other)));
    const std::size_t packs = s.packs().size();
    crowd_of(3).record(s, {.frames = {1, 40}});
    EXPECT_EQ(s.packs().size(), packs);
}

TEST_F(Garbage, IsLeftWhileTheStoreIsInUse) {
    const ScenePtr scene = Take(s.store, 1).scene(0);
    EXPECT_THROW(collect({.patience = {}}), std::runtime_error);
    EXPECT_EQ(s.store.takes().size(), 5);
}

TEST_F(Garbage, IsLeftWhileDamageHidesWhatATakeNeeds) {
    const Hash root = Take(s.store).root(0).history.value();
    spoil(s.store, root);
    const std::size_t packs = s.packs().size();
    EXPECT_EQ(collect().size(), 5);
    EXPECT_CONTAINS(s.warnings.text, "5.take: what this take needs cannot be told");
    EXPECT_EQ(s.packs().size(), packs);
}

TEST_F(Garbage, IsNotTheLatestTakeOfTheWholeShot) {
    crowd_of(6).record(s, {.is_partial = true});
    EXPECT_EQ(collect(), (std::vector{5, 6}));
}

TEST_F(Garbage, TakesInAnUnreadablePackThatNothingNeeds) {
    const fs::path stray = s.folder.write(".welter/packs/stray.pack", "cut");
    collect();
    EXPECT_FALSE(fs::exists(stray));
}

TEST_F(Garbage, TakesInDamagedCopies) {
    const Hash poses = Take(s.store).history(0)->pages(0)->passages[5].poses;
    spoil(s.store, poses);
    keep_take(s.store, 1);
    crowd_of(6).record(s, {.frames = {1, 40}});
    crowd_of(5).record(s, {.frames = {1, 40}});
    collect_garbage(s.store, {}, s.warnings);
    EXPECT_TRUE(crowd_of(1).is_in(Take(s.store, 1)));
    int copies = 0;
    std::ignore = Shelf(s.store).any_copy(poses, [&](const Pack&, std::size_t) { return ++copies < 0; });
    EXPECT_EQ(copies, 1);
}

TEST_F(Garbage, NamesMoveAndLeaveTheirTakesKept) {
    EXPECT_EQ(keep_take(s.store, 1, "Approved"), std::nullopt);
    EXPECT_EQ(keep_take(s.store, 3, "approved"), 1);
    EXPECT_EQ(find_take(s.store, "APPROVED", {}), 3);
    EXPECT_EQ(collect(), (std::vector{1, 3, 5}));
    EXPECT_CONTAINS(input_error_of([&] { std::ignore = find_take(s.store, "final", {}); }),
                    "choose one of: approved, 5, 3, 1");
    for (const char* name : {"../up", "3", "a b", "a/b"})
        EXPECT_CONTAINS(input_error_of([&] { keep_take(s.store, 1, name); }), "cannot be called");
    EXPECT_CONTAINS(input_error_of([&] { keep_take(s.store, 2); }), "there is no take 2");
}

}  // namespace
}  // namespace welter::testing
