#include <thread>

#include "core/files.h"
#include "fixtures.h"
#include "scene/memory_scene.h"

namespace welter::testing {
namespace {

namespace fs = std::filesystem;

TEST(Blocks, AreFixedToAbsoluteFrames) {
    EXPECT_EQ(block_of(0), 0);
    EXPECT_EQ(block_of(15.75), 0);
    EXPECT_EQ(block_of(16), 1);
    EXPECT_EQ(block_of(-0.25), -1);
    EXPECT_EQ(block_of(-16), -1);
    EXPECT_EQ(block_of(-17), -2);
}

TEST(Take, KeepsWhatItSaysOfItself) {
    ScratchStore s;
    const TakeInfo info{"wider", "", "[shot]\n", {"a=1"}, {-3, 4}, {24000, 1001}, {-0.25, 0.25}};
    MemoryScene camera;
    camera.add_camera(no_object, "lens", {.focal_length = 50});
    TakeWriter writer = s.writer(info);
    NoisyCrowd(3).record(writer);
    add_scene(writer, {"ground", "import", false}, MemoryScene());
    writer.set_camera(camera);
    EXPECT_EQ(writer.commit(false), 1);

    const Take take(s.store);
    EXPECT_EQ(take.info().comment, "wider");
    EXPECT_EQ(take.info().date.size(), std::string("2026-03-01T09:30:00Z").size());
    EXPECT_EQ(take.info().shot_text, info.shot_text);
    EXPECT_EQ(take.info().overrides, info.overrides);
    EXPECT_EQ(take.info().frames, info.frames);
    EXPECT_EQ(take.info().rate, info.rate);
    EXPECT_EQ(take.info().sample_offsets, info.sample_offsets);
    EXPECT_FALSE(take.info().complete);
    EXPECT_EQ(take.layers().at(0).kind, "crowd");
    EXPECT_EQ(take.layers().at(0).element_count, 3);
    EXPECT_EQ(take.layers().at(0).quality, (Quality{{"worst_joint_gap", 0.002}}));
    EXPECT_FALSE(take.layers().at(take.find_layer("ground")).exported);
    EXPECT_EQ(take.camera()->camera(0, 0).focal_length, 50);
    EXPECT_CONTAINS(input_error_of([&] { (void)take.find_layer("arny"); }), "use one of: army, ground");
}

TEST(Take, ShotsInOneStoreCountTheirOwnTakesAndShareChunks) {
    const ScratchFolder folder;
    Reporter quiet;
    const auto record = [&](const char* shot) {
        return TakeWriter(Past(Store(folder.path() / shot, folder.path() / "store"), true, quiet), {}, quiet).commit();
    };
    EXPECT_EQ(record("a/shot.toml"), 1);
    EXPECT_EQ(record("b/shot.toml"), 1);
    EXPECT_EQ(record("a/other.toml"), 1);
    EXPECT_EQ(record("b/../a/shot.toml"), 2);
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path() / "store" / "packs"), {}), 1);
}

TEST(Take, MovesWithItsProject) {
    const ScratchFolder folder;
    Reporter quiet;
    const auto store_in = [&](const char* top) {
        return Store(folder.path() / top / "fx/shot.toml", folder.path() / top / "store");
    };
    TakeWriter(Past(store_in("old"), true, quiet), {.comment = "kept"}, quiet).commit();
    fs::rename(folder.path() / "old", folder.path() / "new");
    EXPECT_EQ(Take(store_in("new")).info().comment, "kept");
}

TEST(Take, AMissingOneIsNamed) {
    ScratchStore s;
    EXPECT_CONTAINS(input_error_of([&] { Take{s.store}; }), "shot.toml: there are no takes");
    NoisyCrowd(1).record(s, {});
    EXPECT_CONTAINS(input_error_of([&] { Take(s.store, 7); }), "there is no take 7; choose one of: 1");
}

TEST(Take, RunsAtOnceGetDifferentNumbers) {
    ScratchStore s;
    const NoisyCrowd crowd(4);
    {
        std::array<std::jthread, 8> runs;
        for (std::jthread& run : runs) run = std::jthread([&] { crowd.record(s, {.frames = {1, 20}}); });
    }
    EXPECT_EQ(s.store.takes(), (std::vector{1, 2, 3, 4, 5, 6, 7, 8}));
    for (const int number : s.store.takes()) EXPECT_TRUE(crowd.is_in(Take(s.store, number)));
}

TEST(Take, AnAbandonedWriterLeavesNothingAndHarmsNoOther) {
    ScratchStore s;
    const NoisyCrowd crowd(4);
    std::optional<TakeWriter> first(std::in_place, Past(s.store, true, s.warnings), TakeInfo{}, s.warnings);
    const ScenePtr outlives = crowd.record(*first);
    TakeWriter second = s.writer();
    crowd.record(second);
    first.reset();
    EXPECT_TRUE(s.packs().empty() && fs::is_empty(s.store.take_folder()));
    EXPECT_EQ(outlives->mesh(1, 0).positions.size(), 36);
    second.commit();
    EXPECT_TRUE(crowd.is_in(Take(s.store)));
}

TEST(Take, AStoreThatCannotBeMadeIsRefused) {
    const ScratchFolder folder;
    Reporter quiet;
    const Store store(folder.path() / "shot.toml", folder.write("file", ""));
    EXPECT_CONTAINS(input_error_of([&] { TakeWriter(Past(store, true, quiet), {}, quiet); }), "--store");
}

/// Reads most chunks of a take of `crowd`.
bool reads_whole(const Store& store, int number, const NoisyCrowd& crowd) {
    const Take take(store, number);
    return crowd.is_in(take) && take.history(0)->pages(0)->passages.size() == 1 &&
           same_mesh(take.crowd(0)->agents[0].puppet->model->meshes[0].mesh, grid(5));
}

TEST(Damage, AnyChangedByteOrCutGivesTheTruthOrAnError) {
    ScratchStore s;
    const NoisyCrowd crowd(1, 1);
    crowd.record(s, {});
    for (const fs::path& path : {s.packs().at(0), s.store.manifest_path(1)}) {
        const std::string whole = read_file(path);
        const auto outcome = [&](const std::string& content) {
            std::ofstream(path, std::ios::binary) << content;
            return input_error_of([&] { EXPECT_TRUE(reads_whole(s.store, 1, crowd)); });
        };
        for (std::size_t i = 0; i < whole.size(); i += 3) {
            std::string changed = whole;
            changed[i] = char(changed[i] ^ 0x10);
            const std::string message = outcome(changed);
            if (message != "no error") {
                EXPECT_CONTAINS(message, path.string());
            }
            EXPECT_CONTAINS(outcome(whole.substr(0, i)), path.string());
        }
        EXPECT_EQ(outcome(whole), "no error");
    }
}

TEST(Damage, TheNextRunStoresADamagedChunkAgainAndSoMendsBothTakes) {
    ScratchStore s;
    const NoisyCrowd crowd(1, 1);
    crowd.record(s, {});
    const fs::path pack = s.packs().at(0);
    std::fstream(pack, std::ios::in | std::ios::out | std::ios::binary).seekp(100) << std::string(200, 'x');
    EXPECT_CONTAINS(input_error_of([&] { reads_whole(s.store, 1, crowd); }), "is damaged; run the shot again");
    crowd.record(s, {});
    EXPECT_CONTAINS(s.warnings.text, pack.string() + ": holds ");
    EXPECT_TRUE(reads_whole(s.store, 1, crowd));
    EXPECT_TRUE(reads_whole(s.store, 2, crowd));
}

TEST(Damage, IsFoundBeforeAnyChunkIsReused) {
    ScratchStore s;
    const NoisyCrowd crowd(3);
    crowd.record(s, {.frames = {1, 40}});
    const Passage passage = Take(s.store).history(0)->pages(1)->passages[2];
    const auto is_whole = [&](int block) {
        return Take(Past(s.store, true, s.warnings), 1).history(0)->is_whole(block);
    };
    EXPECT_TRUE(is_whole(1));
    spoil(s.store, passage.end);
    EXPECT_FALSE(is_whole(1));
    EXPECT_TRUE(is_whole(0));
    EXPECT_CONTAINS(s.warnings.text, "holds 1 damaged chunk;");
}

TEST(Damage, ThatCameWithNoWriteIsFoundByTheRunAfterAReader) {
    ScratchStore s;
    NoisyCrowd(3).record(s, {});
    const Hash poses = Take(s.store).history(0)->pages(0)->passages[0].poses;
    const fs::file_time_type sealed = fs::last_write_time(s.packs().at(0));
    spoil(s.store, poses);
    fs::last_write_time(s.packs().at(0), sealed);
    EXPECT_THROW(std::ignore = Chunks(s.store).read(poses), DamagedChunk);
    EXPECT_FALSE(Past(s.store, true, s.warnings).chunks()->has(poses));
}

TEST(Drafts, AreFoundUntilARunEnds) {
    ScratchStore s;
    const NoisyCrowd crowd(3);
    {
        TakeWriter killed = s.writer();
        crowd.record(killed);
        killed.save_draft();
    }
    EXPECT_TRUE(s.store.takes().empty());
    EXPECT_EQ(Past(s.store, true, s.warnings).runs().at(0).manifest.layers.at(0).name, "army");
    EXPECT_TRUE(Past(s.store, false, s.warnings).runs().empty());
    s.writer().commit();
    EXPECT_EQ(s.store.drafts().size(), 1) << "a run of other layers leaves it";
    crowd.record(s, {});
    EXPECT_TRUE(s.store.drafts().empty());
    EXPECT_EQ(s.packs().size(), 1);
}

TEST(Damage, AMissingPackIsReported) {
    ScratchStore s;
    NoisyCrowd(1).record(s, {});
    fs::remove(s.packs().at(0));
    EXPECT_CONTAINS(input_error_of([&] { Take{s.store}; }), "is missing from the store's packs");
}

TEST(Versions, ANewerOneIsRefusedByName) {
    ScratchStore s;
    NoisyCrowd(1).record(s, {});
    const auto set_version = [](const fs::path& path, char version) {
        std::fstream(path, std::ios::in | std::ios::out | std::ios::binary).seekp(12) << version;
    };
    set_version(s.packs().at(0), 7);
    EXPECT_CONTAINS(input_error_of([&] { Take{s.store}; }), ".pack: is in version 7");
    EXPECT_CONTAINS(input_error_of([&] { NoisyCrowd(1).record(s, {}); }), "use a newer welter");
    set_version(s.store.manifest_path(1), 9);
    EXPECT_CONTAINS(input_error_of([&] { Take{s.store}; }), "1.take: is in version 9");
}

}  // namespace
}  // namespace welter::testing
