#include "bake/coding/connectivity.h"

#include <gtest/gtest.h>

#include <set>

#include "support/dice.h"

namespace welter::baking {
namespace {

std::vector<Triple> torus_triangles(std::uint32_t around) {
    std::vector<Triple> triangles;
    const auto at = [=](std::uint32_t row, std::uint32_t column) { return row % around * around + column % around; };
    for (std::uint32_t i = 0; i < around * around; ++i) {
        const std::uint32_t row = i / around, column = i % around;
        triangles.push_back({at(row, column), at(row, column + 1), at(row + 1, column + 1)});
        triangles.push_back({at(row, column), at(row + 1, column + 1), at(row + 1, column)});
    }
    return triangles;
}

/// Checks that each triangle is read once, wound as it was given. Returns the bytes.
std::size_t connect_and_read(const std::vector<Triple>& triangles, std::size_t points) {
    const Connectivity stored = connect(triangles, points);
    const wlt::Counts& counts = stored.counts;
    const std::vector<std::uint8_t> bytes = padded(stored.bytes);
    wlt::Reader in(bytes.data(), stored.bytes.size());
    std::vector<std::byte> scratch(wlt::list_scratch + wlt::connectivity_scratch(counts));
    std::vector<std::uint32_t> corners(3 * std::size_t(counts.triangles + counts.fillers));
    std::vector<wlt::Neighbours> neighbours(counts.points);
    EXPECT_TRUE(
        wlt::read_connectivity(in, counts, corners.data(), neighbours.data(), {scratch.data(), scratch.size()}));
    EXPECT_EQ(std::set(stored.points.begin(), stored.points.end()).size(), points);

    const auto least_first = [](const Triple& t) {
        return std::min({t, Triple{t[1], t[2], t[0]}, Triple{t[2], t[0], t[1]}});
    };
    std::multiset<Triple> given, read;
    for (const Triple& triangle : triangles) given.insert(least_first(triangle));
    for (std::size_t i = 0; i < 3 * std::size_t(counts.triangles); i += 3) {
        read.insert(least_first(
            {stored.points.at(corners[i]), stored.points.at(corners[i + 1]), stored.points.at(corners[i + 2])}));
    }
    EXPECT_EQ(read, given);
    for (std::uint32_t point = 1; point < counts.points; ++point)
        EXPECT_LT(std::ranges::max(neighbours[point].points), point);
    return stored.bytes.size();
}

TEST(Connectivity, of_a_regular_surface_is_nearly_free) {
    EXPECT_LT(connect_and_read(torus_triangles(100), 10'000), 100U);
}

TEST(Connectivity, keeps_any_soup_of_triangles) {
    for (std::uint32_t seed = 0; seed < 2000 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        testing::Dice dice(seed);
        const auto points = std::uint32_t(dice.between(1, 12));
        std::vector<Triple> triangles(std::size_t(dice.between(0, 40)));
        for (Triple& triangle : triangles) {
            for (std::uint32_t& corner : triangle) corner = std::uint32_t(dice.between(0, points));
        }
        connect_and_read(triangles, points);
    }
}

TEST(Connectivity, keeps_a_surface_that_is_holed_flipped_doubled_and_pinched) {
    for (std::uint32_t seed = 0; seed < 400 && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        testing::Dice dice(seed);
        const double harm = squared(dice.between(0, 0.5));
        std::vector<Triple> triangles;
        for (Triple triangle : torus_triangles(12)) {
            if (dice.between(0, 1) < harm) continue;
            if (dice.between(0, 4) < harm) std::swap(triangle[0], triangle[1]);
            if (dice.between(0, 4) < harm) triangle[2] = std::uint32_t(dice.between(0, 144));
            triangles.insert(triangles.end(), dice.between(0, 4) < harm ? 2 : 1, triangle);
        }
        connect_and_read(triangles, 144);
    }
}

}  // namespace
}  // namespace welter::baking
