#include "shot/run.h"
#include "support/ledge_shot.h"

namespace welter::testing {
namespace {

TEST(Ledge, CollapsesUnderAnArmyThatEndsOnAndAmongTheRubble) {
    const ScratchFolder folder;
    const std::filesystem::path shot = write_ledge_shot(folder, 20, 168);
    Reporter quiet;
    const ShotOverrides coarse{{"cliff.cell_size=1.4"}};
    EXPECT_GT(run_shot(read_shot(shot, coarse, quiet), {}, quiet).layers[1].pieces, 4);
    EXPECT_EQ(Aftermath(shot, 0).deepest, 0);
    const Aftermath end(shot, 167);
    EXPECT_GT(end.fallen, 170);
    EXPECT_EQ(end.swallowed, 0);
    EXPECT_LT(end.deepest, 0.1);
}

TEST(Ledge, ARagdollThatARockComesDownOnGetsOutOfIt) {
    const ScratchFolder folder;
    const std::filesystem::path shot = write_ledge_shot(folder, 10, 72);
    Reporter quiet;
    write_scene(*still_scene(block({0, -13, 0}, {6, -11, 6})), folder.path() / "ledge.obj", {}, quiet);
    folder.write("army.csv", "name,x,y,z,simulate\nunder,2,-16,3,{ frame = 1 }\n");
    const ShotOverrides slab{{"cliff.pin=false", "cliff.strength=1e9", "cliff.loads=[]"}};
    std::ignore = run_shot(read_shot(shot, slab, quiet), {}, quiet);
    EXPECT_LT(Aftermath(shot, 71).deepest, 0.03);
}

}  // namespace
}  // namespace welter::testing
