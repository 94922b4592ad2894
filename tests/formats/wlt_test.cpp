#include "../runtime/seals.h"
#include "formats/wlt/skin.h"
#include "sample_scenes.h"

namespace welter::testing {
namespace {

TEST(CacheFiles, ASmallOneCannotAskForGigabytes) {
    wlt::testing::File file = wlt::testing::kept_file("rigid");
    std::memcpy(&file[offsetof(wlt::Header, times)], &wlt::most_elements, sizeof wlt::most_elements);
    wlt::testing::reseal(file, {0, sizeof(wlt::Header)});
    const ScratchFolder folder;
    EXPECT_CONTAINS(load_error(folder.write("a.wlt", std::string(file.begin(), file.end()))), "taken for damaged");
}

TEST(CacheFiles, OneVastEllipsoidGetsASkinOfModestSize) {
    Played ball;
    ball.positions = {{0, 0, 0}};
    ball.radii = {{10, 10, 10}};
    ball.orientations = {Quatf{}};
    const Played skin = skin_over(ball, 1e-4F);
    EXPECT_LT(skin.positions.size(), 200'000U);
    EXPECT_NEAR(length(skin.positions.at(0)), 10, 0.02);
}

}  // namespace
}  // namespace welter::testing
