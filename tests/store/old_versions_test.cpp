#include "menagerie.h"
#include "store/file_header.h"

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

void record_sample(const Store& store) {
    Reporter quiet;
    TakeWriter writer(store, sample_info, quiet);
    NoisyCrowd(3).record(writer, sample_info);
    writer.add_scene({"ground", "import", false}, Menagerie());
    writer.set_camera(Menagerie());
    writer.commit();
}

TEST(OldVersions, EveryOneStillReads) {
    if (kept_store(store_version).takes().empty()) {
        record_sample(kept_store(store_version));
        ADD_FAILURE() << "wrote a store of the new version; commit " << kept_store(store_version).folder();
    }
    const NoisyCrowd crowd(3);
    for (std::uint32_t version = 1; version <= store_version; ++version) {
        const Take take(kept_store(version));
        EXPECT_EQ(take.info().comment, sample_info.comment);
        EXPECT_EQ(take.info().date, sample_info.date);
        EXPECT_EQ(take.info().shot_text, sample_info.shot_text);
        EXPECT_EQ(take.info().frames, sample_info.frames);
        EXPECT_TRUE(crowd.is_in(take));
        EXPECT_EQ(take.checkpoint(0, crowd.agents[1].name, 16), crowd.checkpoint(1, 16));
        EXPECT_EQ(take.events(0).at(2), crowd.event(2, 18));
        const Vec3f point = crowd.pose(0, 15).joints[1] * (grid(5).positions[7] * 0.5F);
        EXPECT_LT(length(take.scene(0)->mesh(2, 15 / 24.0).positions[7] - point), 1e-5);
        expect_menagerie(*take.scene(take.find_layer("ground")), 15, 18.5);
        expect_menagerie(*take.camera(), 15, 18.5);
    }
}

}  // namespace
}  // namespace welter::testing
