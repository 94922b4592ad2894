#include "store/compression.h"

#include <gtest/gtest.h>

#include <random>

namespace welter {
namespace {

TEST(Compression, KeepsEveryBitAtAnySizeAndStride) {
    std::mt19937 random(1);
    for (std::size_t size = 0; size < 200; ++size) {
        Bytes bytes(size);
        for (std::byte& byte : bytes) byte = std::byte(random());
        for (const std::size_t stride : {0, 1, 4, 12, 30, 1000}) {
            EXPECT_EQ(decompressed(compressed(bytes, stride), size), bytes) << size << " " << stride;
        }
    }
}

TEST(Compression, AStrideShrinksSmoothNumbers) {
    std::vector<float> values;
    for (int i = 0; i < 3000; ++i) values.insert(values.end(), {100 + 0.0013F * float(i), 7 - 0.0007F * float(i), 2});
    const std::span<const std::byte> bytes = std::as_bytes(std::span(values));
    EXPECT_LT(compressed(bytes, 12).size(), compressed(bytes, 0).size() / 4);
}

TEST(Compression, CutDataGivesNothing) {
    const Bytes stored = compressed(Bytes(100, std::byte(7)), 4);
    for (std::size_t size = 0; size < stored.size(); ++size) {
        EXPECT_FALSE(decompressed(std::span(stored).first(size), 100));
    }
}

}  // namespace
}  // namespace welter
