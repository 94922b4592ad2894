#include "menagerie.h"
#include "scene/views.h"
#include "store/file_header.h"
#include "store/garbage.h"
#include "store/model_memo.h"
#include "support/rarities.h"

namespace welter::testing {
namespace {

/// Holds the take that `record_sample` made in one version of the format. Never make one again.
Store kept_store(std::uint32_t version) {
    const auto folder =
        std::filesystem::path(WELTER_SOURCE_DIR) / "tests/store" / ("version_" + std::to_string(version));
    return Store(folder / "shot.toml", folder);
}

const TakeInfo sample_info{"a sample", "2026-01-01T00:00:00Z", "[shot]\n", {"shot.fps=24"}, {15, 18}, {24, 1},
                           {0, 0.5}};

/// Within the sample's frames.
constexpr Timing rare_timing{.shot_start = 15 / 24.0, .speed = 16};
ScenePtr late_rarities() { return retimed(std::make_shared<Rarities>(), rare_timing); }

void record_sample(const Store& store) {
    Reporter quiet;
    TakeWriter writer(Past(store, true, quiet), sample_info, quiet);
    NoisyCrowd(3).record(writer);
    add_scene(writer, {"ground", "import", false}, Menagerie());
    add_scene(writer, {"rarities", "import", false}, *late_rarities());
    writer.set_camera(Menagerie());
    const Hash model = write_model_memo(writer.sink(), *chain_puppet(2)->model);
    writer.put_memo({hash_of("rig"), MemoForm::model, model, Bytes(5)});
    keep_take(store, writer.commit(), "approved");
    std::filesystem::remove(store.folder() / "lock");
}

TEST(OldVersions, EveryOneStillReads) {
    if (kept_store(store_version).takes().empty()) {
        record_sample(kept_store(store_version));
        ADD_FAILURE() << "wrote a store of the new version; commit " << kept_store(store_version).folder();
    }
    const NoisyCrowd crowd(3);
    for (std::uint32_t version = 1; version <= store_version; ++version) {
        // A copy, as garbage is collected first: that must leave all that the take needs.
        const ScratchFolder folder;
        std::filesystem::copy(kept_store(version).folder(), folder.path(), std::filesystem::copy_options::recursive);
        const Store store(folder.path() / "shot.toml", folder.path());
        Warnings warnings;
        collect_garbage(store, {}, warnings);
        EXPECT_EQ(warnings.text, "");
        const Take take(store);
        EXPECT_EQ(take.info().comment, sample_info.comment);
        EXPECT_EQ(take.info().date, sample_info.date);
        EXPECT_EQ(take.info().shot_text, sample_info.shot_text);
        EXPECT_EQ(take.info().frames, sample_info.frames);
        EXPECT_TRUE(crowd.is_in(take));
        EXPECT_EQ(take.events(0).at(2), crowd.event(2, 18));
        const Vec3f point = crowd.pose(0, 15).joints[1] * (grid(5).positions[7] * 0.5F);
        EXPECT_LT(length(take.scene(0)->mesh(2, 15 / 24.0).positions[7] - point), 1e-5);
        expect_menagerie(*take.scene(take.find_layer("ground")), 15, 18.5);
        expect_menagerie(*take.camera(), 15, 18.5);
        ASSERT_EQ(take.history(0) != nullptr, version >= 2);
        if (version < 2) continue;
        EXPECT_EQ(find_take(store, "approved", {}), 1);
        EXPECT_EQ(take.history(0)->cast().at(2).name, crowd.agents[2].name);
        EXPECT_EQ(read_trace(*take.chunks(), take.history(0)->pages(1)->passages.at(1).trace).meetings,
                  std::vector{crowd.meeting(1)});
        const Past past(store, true, warnings);
        EXPECT_EQ(read_model_memo(*past.chunks(), past.recall(hash_of("rig")).value().memo.chunk).meshes.size(), 2);
        if (version < 4) continue;
        expect_rarities(*retimed(take.scene(take.find_layer("rarities")),
                                 {.source_start = rare_timing.shot_start, .speed = 1 / rare_timing.speed}));
    }
}

}  // namespace
}  // namespace welter::testing
