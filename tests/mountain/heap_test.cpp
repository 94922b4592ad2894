#include "formats/formats.h"
#include "solvers/fit/fit.h"
#include "support/files.h"
#include "support/show.h"

namespace welter::testing {
namespace {

TEST(Heap, OfHorsesAndMenComesToRest) {
    SKIP_WITHOUT_SAMPLE_DATA();
    Reporter quiet;
    const auto fitted = [&](const std::string& rig, double height) {
        return std::make_shared<const Asset>(
            fit_asset(read_model(sample_data() / rig, {}, quiet), {"", height}, quiet).asset);
    };
    const std::array assets{fitted("rigs/horse.glb", 2.1), fitted("rigs/knight.glb", 1.8),
                            fitted("motion/cmu_02_01_walk.bvh", 1.6), fitted("motion/accad_Male1_B3_Walk.bvh", 1.8),
                            fitted("rigs/swat.glb", 1.8)};
    const auto hollow = [](double x, double z) {
        return 0.75 * std::sqrt(x * x + z * z + 9) + 0.3 * hill_height(3 * x, 3 * z);
    };
    Dice dice(6);
    std::vector<AgentSettings> agents;
    for (int i = 0; i < 144; ++i) {
        const int row = i / 12;
        const double x = 2.2 * (i % 12 - 5.5), z = 2.8 * (row - 5.5);
        agents.push_back({.name = std::to_string(i),
                          .asset = assets[i % 7 == 0 ? 0 : 1 + i % 4],
                          .position = {x, hollow(x, z) + 1.5, z},
                          .velocity = dice.within(1)});
    }
    Show show(crowd_of(agents, {still_ground(terrain(50, 1.2, hollow))}));
    show.run_to(288);
    int still = 0;
    for (std::size_t i = 0; i < agents.size(); ++i) still += show.unrest(i) < 1e-3 ? 1 : 0;
    EXPECT_GE(still, 140);
    EXPECT_LT(show.quality().worst_joint_gap, 0.005);
}

}  // namespace
}  // namespace welter::testing
