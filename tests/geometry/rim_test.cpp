#include <gtest/gtest.h>

#include "geometry/facets.h"

namespace welter {
namespace {

/// A turned unit cube whose first sides are cut into as many squares a side as `cuts` say, so that few edges meet.
Facets patchwork(const std::vector<int>& cuts, const Vec3f& place = {}, float rounding = 0) {
    std::vector<Vec3f> points;
    std::vector<std::int32_t> corners;
    const Quatf turn = normalized(Quatf{0.1F, 0.5F, 0.3F, 0.8F});
    for (std::size_t side = 0; side < cuts.size(); ++side) {
        const int count = cuts[side], axis = int(side / 2), is_high = int(side % 2);
        for (int square = 0; square < count * count; ++square) {
            const int row = square / count, column = square % count;
            for (const auto& [u, v] : {std::pair(0, 0), {is_high, 1 - is_high}, {1, 1}, {1 - is_high, is_high}}) {
                Vec3f point;
                point[axis] = float(is_high);
                point[(axis + 1) % 3] = float(row + u) / float(count);
                point[(axis + 2) % 3] = float(column + v) / float(count);
                corners.push_back(std::int32_t(points.size()));
                point = place + turn * point;
                for (int i = 0; i < 3 && rounding > 0; ++i) point[i] = std::round(point[i] / rounding) * rounding;
                points.push_back(point);
            }
        }
    }
    Mesh mesh{.positions = points};
    mesh.face_sizes = std::vector<std::int32_t>(corners.size() / 4, 4);
    mesh.corners = corners;
    return facets_of(mesh);
}

TEST(Rim, JunctionsInTheMiddleOfEdgesAreNoHoles) {
    for (const Vec3f& place : {Vec3f{}, Vec3f{100, -50, 20}}) {
        const Facets cube = patchwork({1, 2, 3, 7, 5, 16}, place);
        EXPECT_EQ(rim_length(cube), 0);
        EXPECT_TRUE(is_closed(cube));
        EXPECT_NEAR(volume_within(cube).size, 1, 1e-4);
    }
}

TEST(Rim, AllowsForTheRoundingOfFiles) {
    EXPECT_TRUE(is_closed(patchwork({37, 38, 39, 40, 41, 43}, {3, 2, 3}, 1e-5F)));
    EXPECT_TRUE(is_closed(patchwork({1, 2, 3, 4, 5, 7}, {}, 1e-4F)));
}

TEST(Rim, GoesRoundAMissingSide) {
    const Facets cup = patchwork({1, 2, 3, 7, 5});
    EXPECT_NEAR(rim_length(cup), 4, 1e-5);
    EXPECT_FALSE(is_closed(cup));
}

}  // namespace
}  // namespace welter
