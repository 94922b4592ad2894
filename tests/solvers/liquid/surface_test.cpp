#include <map>

#include "basins.h"
#include "core/disjoint_sets.h"
#include "solvers/liquid/cloud.h"

namespace welter::testing {
namespace {

/// In cells of 1 m.
Mesh skin_of(const std::vector<Vec3d>& positions, int detail = 2) {
    const liquid::Settings settings{.cell_size = 1};
    const liquid::Cloud cloud{positions, std::vector(positions.size(), Vec3f{1, 2, 3})};
    return liquid::surface_of(cloud, {}, detail, liquid::Scenery(settings, {}));
}

int shells_of(const Mesh& mesh) {
    DisjointSets sets;
    sets.reset(mesh.positions.size());
    for (std::size_t i = 0; i < mesh.corners.size(); ++i) sets.join(mesh.corners[i], mesh.corners[i - i % 3]);
    int count = 0;
    for (std::uint32_t i = 0; i < mesh.positions.size(); ++i) count += int(sets.find(i) == i);
    return count;
}

double mean_mask(const Mesh& mesh) {
    double sum = 0;
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) sum += find_attribute(mesh.attributes, "mask")->number(i);
    return sum / double(mesh.positions.size());
}

TEST(LiquidSurface, IsClosedAndManifoldAroundAnyParticles) {
    Dice dice(7);
    for (int detail = 1; detail <= 4; ++detail) {
        std::vector<Vec3d> positions(1500);
        for (Vec3d& at : positions) at = {dice.between(-9, 9), dice.between(-6, 6), dice.between(-6, 6)};
        const Mesh mesh = skin_of(positions, detail);
        std::map<std::pair<int, int>, int> edges;
        for (std::size_t i = 0; i < mesh.corners.size(); ++i)
            ++edges[{mesh.corners[i], mesh.corners[i - i % 3 + (i + 1) % 3]}];
        for (const auto& [edge, count] : edges)
            ASSERT_TRUE(count == 1 && edges.contains({edge.second, edge.first})) << detail;
        EXPECT_GT(volume_of(mesh), 0);
        for (const Vec3f& velocity : mesh.velocities) ASSERT_LT(length(velocity - Vec3f{1, 2, 3}), 1e-3);
        std::ranges::reverse(positions);
        EXPECT_EQ(skin_of(positions, detail).positions, mesh.positions);
    }
    EXPECT_TRUE(skin_of({}).positions.empty());
}

TEST(LiquidSurface, ABallIsRoundThickAndOfItsVolume) {
    Dice dice(3);
    std::vector<Vec3d> positions;
    liquid::for_box({-14, -14, -14}, {14, 14, 14}, [&](const liquid::Int3& sample) {
        const Vec3d at =
            (Vec3d(sample) + Vec3d{dice.between(-0.4, 0.4), dice.between(-0.4, 0.4), dice.between(-0.4, 0.4)}) / 2;
        if (length(at) < 6) positions.push_back(at);
    });
    const Mesh mesh = skin_of(positions);
    double error = 0;
    for (const Vec3f& point : mesh.positions) error += squared(length(point) - 6.0);
    EXPECT_LT(std::sqrt(error / double(mesh.positions.size())), 0.12);
    EXPECT_EQ(shells_of(mesh), 1);
    EXPECT_GT(mean_mask(mesh), 0.7);
}

TEST(LiquidSurface, SparseParticlesMakeAnEvenStrandAndAWholeSheetWhereverTheyLie) {
    Dice dice(5);
    for (int trial = 0; trial < 8; ++trial) {
        const Vec3d start{dice.between(0, 8), dice.between(0, 8), dice.between(0, 8)};
        const Vec3d along = normalized(Vec3d{dice.between(-1, 1), dice.between(-1, 1), dice.between(-1, 1)}),
                    across = perpendicular(along);
        std::vector<Vec3d> strand, sheet;
        for (int i = -10; i <= 10; ++i) {
            strand.push_back(start + along * (0.8 * i));
            for (int j = -10; j <= 10; ++j) sheet.push_back(strand.back() + across * (0.8 * j));
        }
        const Mesh thread = skin_of(strand), film = skin_of(sheet);
        EXPECT_EQ(shells_of(thread), 1);
        for (const Vec3f& point : thread.positions) EXPECT_LT(length(cross(Vec3d(point) - start, along)), 0.6);
        // Euler's formula for a surface with no holes.
        EXPECT_EQ(2 * film.positions.size(), film.face_sizes.size() + 4);
        for (const Vec3f& point : film.positions)
            EXPECT_LT(std::abs(dot(Vec3d(point) - start, cross(along, across))), 0.5);
        EXPECT_LT(mean_mask(film), 0.1);
    }
}

TEST(LiquidSurface, NeitherADropNorABlobFlickersAsItCrossesTheGrid) {
    Dice dice(9);
    for (const auto& [count, ratio] : {std::pair(1, 3.0), {200, 1.15}}) {
        std::vector<Vec3d> positions(count);
        for (Vec3d& at : positions) at = {dice.between(0, 3), dice.between(0, 3), dice.between(0, 3)};
        std::vector<double> volumes;
        for (int frame = 0; frame < 40; ++frame) {
            for (Vec3d& at : positions) at += Vec3d{0.13, 0.07, 0.29};
            volumes.push_back(volume_of(skin_of(positions)));
        }
        EXPECT_LT(std::ranges::max(volumes), ratio * std::ranges::min(volumes)) << count;
    }
}

}  // namespace
}  // namespace welter::testing
