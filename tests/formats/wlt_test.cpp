#include "../runtime/seals.h"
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

}  // namespace
}  // namespace welter::testing
