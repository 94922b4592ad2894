#include "store/pose_chunk.h"

#include <gtest/gtest.h>

namespace welter::testing {
namespace {

TEST(PoseChunk, GivesBackPosesThatGrow) {
    std::vector<PuppetPose> poses(5, {{1, 2, 3}, 0.5, {{{4, 5, 6}, {}}}});
    for (std::size_t i = 2; i < poses.size(); ++i) {
        poses[i].joints.resize(i);
        poses[i].loose = {{1, 1, 7, 0, 0.25}};
    }
    poses[2].fade = {0.125, 0.75};
    poses[3].parts = {poses[0], poses[2]};
    PoseChunk chunk;
    for (std::size_t count = 1; count <= poses.size(); ++count) {
        chunk.append(poses[count - 1]);
        EXPECT_EQ(chunk.bytes().size(), count * chunk.stride());
        EXPECT_EQ(chunk.stride() == 60, count <= 2);
        for (std::size_t i = 0; i < count; ++i)
            EXPECT_TRUE(same_bits(pose_in(chunk.bytes(), i, count), poses[i])) << i << " of " << count;
    }
}

}  // namespace
}  // namespace welter::testing
