#include "geometry/tetrahedra.h"

#include <gtest/gtest.h>

#include <map>
#include <set>

#include "core/disjoint_sets.h"
#include "core/rotation.h"
#include "formats/obj/statements.h"
#include "support/dice.h"
#include "support/files.h"

namespace welter {
namespace {

struct Hide {
    std::vector<Vec3d> points;
    std::vector<std::array<std::uint32_t, 3>> triangles;

    void add_quad(const Vec3d& a, const Vec3d& b, const Vec3d& c, const Vec3d& d) {
        const auto first = std::uint32_t(points.size());
        points.insert(points.end(), {a, b, c, d});
        triangles.insert(triangles.end(), {{first, first + 1, first + 2}, {first, first + 2, first + 3}});
    }
    Hide& add_box(const Vec3d& low, const Vec3d& high) {
        return add_blocks({{{low.x, high.x}, {low.y, high.y}, {low.z, high.z}}}, {{0, 0, 0}});
    }
    /// The outside of some blocks of a grid with these planes.
    Hide& add_blocks(const std::array<std::vector<double>, 3>& planes, const std::set<std::array<int, 3>>& blocks) {
        for (const std::array<int, 3>& block : blocks) {
            for (int face = 0; face < 6; ++face) {
                const int axis = face / 2, side = face % 2;
                std::array<int, 3> next = block;
                next[axis] += 2 * side - 1;
                if (blocks.contains(next)) continue;
                const auto corner = [&](int u, int v) {
                    std::array<int, 3> at = block;
                    at[axis] += side;
                    at[(axis + 1) % 3] += u;
                    at[(axis + 2) % 3] += v;
                    return Vec3d{planes[0][at[0]], planes[1][at[1]], planes[2][at[2]]};
                };
                add_quad(corner(0, 0), corner(side, 1 - side), corner(1, 1), corner(1 - side, side));
            }
        }
        return *this;
    }
    /// A torus, or with no `ring` a sphere.
    static Hide round(double ring, double radius) {
        constexpr int steps = 32;
        const auto at = [&](int i, int j) {
            const double around = 2 * pi * (i % steps) / steps;
            const double up = ring > 0 ? 2 * pi * (j % steps) / steps : pi * j / steps - pi / 2;
            const double out = ring + radius * trig::cos(up);
            return Vec3d{out * trig::cos(around), out * trig::sin(around), radius * trig::sin(up)};
        };
        Hide hide;
        for (int i = 0; i < steps; ++i) {
            for (int j = 0; j < steps; ++j) hide.add_quad(at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1));
        }
        return hide;
    }

    [[nodiscard]] Hide moved(const Vec3d& turn, const Vec3d& offset = {}) const {
        Hide hide = *this;
        for (Vec3d& point : hide.points) point = Quatd::from_turn(turn) * point + offset;
        return hide;
    }
    /// Halves edges until none is much over `size`, unevenly, so as to leave T-junctions.
    [[nodiscard]] Hide bisected(double size) const {
        Hide hide = *this;
        testing::Dice dice(3);
        for (std::size_t i = 0; i < hide.triangles.size(); ++i) {
            for (int side = 0; side < 3; ++side) {
                const auto [a, b, c] = hide.triangles[i];
                const auto span = [&](std::uint32_t p, std::uint32_t q) {
                    return length(hide.points[p] - hide.points[q]);
                };
                hide.triangles[i] = {b, c, a};
                if (span(a, b) < std::max({span(b, c), span(c, a), size * dice.between(0.7, 1.5)})) continue;
                const auto middle = std::uint32_t(hide.points.size());
                hide.points.push_back((hide.points[a] + hide.points[b]) / 2);
                hide.triangles[i] = {a, middle, c};
                hide.triangles.push_back({middle, b, c});
                side = -1;
            }
        }
        return hide;
    }
    [[nodiscard]] double volume() const {
        double sum = 0;
        for (const auto& [a, b, c] : triangles) sum += dot(points[a], cross(points[b], points[c])) / 6;
        return sum;
    }
};

struct Flesh : Tetrahedra {
    double volume = 0;
    /// Of tetrahedra that are joined through faces.
    std::size_t body_count = 0;

    /// Also checks all that holds for any surface.
    Flesh(const Hide& hide, double cell_size) : Tetrahedra(tetrahedralize(hide.points, hide.triangles, cell_size)) {
        DisjointSets bodies;
        bodies.reset(corners.size());
        std::map<std::array<std::uint32_t, 3>, std::uint32_t> faces;
        for (std::uint32_t i = 0; i < corners.size(); ++i) {
            auto four = corners[i];
            const auto side = [&](int j) { return nodes.at(four[j]) - nodes.at(four[0]); };
            const double size = dot(side(1), cross(side(2), side(3))) / 6;
            EXPECT_TRUE(size > 0 && fills[i] >= 0 && fills[i] <= 1);
            volume += size * fills[i];
            std::ranges::sort(four);
            const auto [a, b, c, d] = four;
            for (const auto& face : {std::array{a, b, c}, {a, b, d}, {a, c, d}, {b, c, d}})
                bodies.join(i, faces.try_emplace(face, i).first->second);
        }
        for (std::uint32_t i = 0; i < corners.size(); ++i) body_count += bodies.find(i) == i ? 1 : 0;
        double error = 0, least_weight = 0;
        for (std::size_t i = 0; i < hide.points.size(); ++i) {
            const auto& [tetrahedron, weights] = embeddings.at(i);
            Vec3d offset;
            for (int j = 0; j < 4; ++j) offset += (nodes[corners.at(tetrahedron)[j]] - hide.points[i]) * weights[j];
            error = std::max({error, length(offset), std::abs(weights[0] + weights[1] + weights[2] + weights[3] - 1)});
        }
        for (const auto& triangle : hide.triangles) {
            for (const std::uint32_t point : triangle)
                least_weight = std::min(least_weight, std::ranges::min(embeddings[point].weights));
        }
        EXPECT_LT(error, 1e-9);
        EXPECT_GT(least_weight, -1e-8);
    }
};

TEST(Tetrahedra, FitABoxExactlyHoweverItLies) {
    const Hide box = Hide().add_box({}, {1, 0.125, 0.125});
    testing::Dice dice(1);
    Hide rounded = box.bisected(0.03).moved(dice.within(2));
    for (Vec3d& point : rounded.points) point = Vec3d(Vec3f(point));
    for (const Hide& hide : {box, rounded, box.moved({0.01, 0, 0}), box.moved(dice.within(2)),
                             box.moved(dice.within(2), {1e4, -1e4, 1e4}), box.bisected(0.03).moved(dice.within(2))}) {
        const Flesh flesh(hide, 1.0 / 64);
        EXPECT_EQ(flesh.nodes.size(), 65 * 9 * 9);
        EXPECT_EQ(flesh.fills, std::vector<double>(64 * 8 * 8 * 5, 1));
        EXPECT_EQ(flesh.body_count, 1);
    }
}

TEST(Tetrahedra, AddNoLayerToFacesInPlanesOfTheLattice) {
    const Hide bend = Hide().add_blocks({{{0, 1, 2}, {0, 1, 2}, {0, 1}}}, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
    for (const Hide& hide : {bend, bend.bisected(0.25)})
        EXPECT_EQ(Flesh(hide, 0.25).fills, std::vector<double>(3 * 64 * 5, 1));
}

TEST(Tetrahedra, HoldTheVolumeOfASphereAndATorus) {
    for (const Hide& hide : {Hide::round(0, 1), Hide::round(0.7, 0.3), Hide::round(0.9, 0.1).moved({1, 2, 3})}) {
        for (const double cell_size : {0.25, 0.11}) {
            const Flesh flesh(hide, cell_size);
            EXPECT_NEAR(flesh.volume / hide.volume(), 1, 0.02);
            EXPECT_EQ(flesh.body_count, 1);
        }
    }
}

TEST(Tetrahedra, KeepCloseBarsApart) {
    testing::Dice dice(2);
    for (const double at : {0.2495, 0.27, 0.312, 0.349}) {
        Hide bars = Hide().add_box({}, {1, at, 0.3}).add_box({0, at + 0.001, 0}, {1, 0.6, 0.3});
        EXPECT_EQ(Flesh(bars, 0.1).body_count, 2);
        // This turns the lattice away from the bars.
        bars.add_box({2, 2, 2}, {2.1, 2.1, 2.1}).add_quad({3, 0, 0}, {3, 1, 1}, {4, 1, 2}, {4, 0, 1});
        const Flesh flesh(bars.bisected(0.1).moved(dice.within(2)), 0.1);
        EXPECT_EQ(flesh.body_count, 4);
        DisjointSets joined;
        joined.reset(flesh.nodes.size());
        for (const auto& four : flesh.corners) {
            for (const std::uint32_t node : four) joined.join(four[0], node);
        }
        const auto body = [&](int point) { return joined.find(flesh.corners[flesh.embeddings[point].tetrahedron][0]); };
        for (int point = 0; point < 48; ++point) EXPECT_EQ(body(point) == body(0), point < 24);
    }
}

TEST(Tetrahedra, KeepTheProngsOfOneSurfaceApart) {
    const Hide fork = Hide().add_blocks({{{0, 0.2, 1}, {0, 0.23, 0.231, 0.5}, {0, 0.2}}},
                                        {{0, 0, 0}, {0, 1, 0}, {0, 2, 0}, {1, 0, 0}, {1, 2, 0}});
    for (const Hide& hide : {fork, fork.bisected(0.1)}) {
        const Flesh flesh(hide, 0.1);
        EXPECT_EQ(flesh.body_count, 1);
        EXPECT_NEAR(flesh.volume / hide.volume(), 1, 0.01);
        std::map<std::uint32_t, bool> prong_of_node;
        for (std::size_t i = 0; i < hide.points.size(); ++i) {
            if (hide.points[i].x < 0.41) continue;
            const bool prong = hide.points[i].y > 0.2305;
            for (const std::uint32_t node : flesh.corners[flesh.embeddings[i].tetrahedron])
                EXPECT_EQ(prong_of_node.try_emplace(node, prong).first->second, prong);
        }
    }
}

TEST(Tetrahedra, SurviveHolesAndFlippedFaces) {
    const Hide torus = Hide::round(0.7, 0.3);
    Hide holed = torus, flipped = torus.bisected(0.1), inverted = torus;
    testing::Dice dice(4);
    std::erase_if(holed.triangles, [&](const auto& triangle) {
        return dice.between(0, 1) < 0.03 || length(torus.points[triangle[0]] - Vec3d{1, 0, 0}) < 0.2;
    });
    for (auto& triangle : flipped.triangles) {
        if (dice.between(0, 1) < 0.3) std::swap(triangle[0], triangle[1]);
    }
    for (auto& triangle : inverted.triangles) std::swap(triangle[0], triangle[1]);
    for (const Hide& hide : {holed, flipped, inverted}) {
        const Flesh flesh(hide, 0.1);
        EXPECT_NEAR(flesh.volume / torus.volume(), 1, 0.03);
        EXPECT_EQ(flesh.body_count, 1);
    }
}

TEST(Tetrahedra, JoinShellsThatOverlapOrTouch) {
    for (const double start : {0.53, 1.0}) {
        const Flesh flesh(Hide().add_box({}, {1, 1, 1}).add_box({start, 0.2, 0.2}, {2, 0.7, 0.7}), 0.125);
        EXPECT_NEAR(flesh.volume, 1.25, 0.01);
        EXPECT_EQ(flesh.body_count, 1);
    }
}

TEST(Tetrahedra, LeaveAHollowEmpty) {
    Hide hide = Hide().add_box({0.22, 0.22, 0.22}, {0.72, 0.72, 0.72});
    for (auto& triangle : hide.triangles) std::swap(triangle[0], triangle[1]);
    const Flesh flesh(hide.add_box({}, {1, 1, 1}), 0.125);
    EXPECT_NEAR(flesh.volume, 0.875, 0.01);
    EXPECT_EQ(flesh.body_count, 1);
}

TEST(Tetrahedra, FollowThinFinsAndWhiskers) {
    testing::Dice dice(5);
    for (int i = 0; i < 6; ++i) {
        Hide hide = Hide().add_box({0, -0.3, 0}, {1.5, 0.3, 0.002}).add_box({0, 0, 0.1}, {0.002, 1.5, 0.102});
        hide = hide.moved(dice.within(2)).add_box({-0.4, -0.4, -0.4}, {0.4, 0.4, 0.4});
        EXPECT_EQ(Flesh(i % 2 == 0 ? hide : hide.bisected(0.15), 0.15).body_count, 1);
    }
}

TEST(Tetrahedra, PadASheetAndReachUnusedPoints) {
    Hide sheet;
    sheet.add_quad({}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0});
    sheet.points.emplace_back(5, 0.1, 3);
    sheet.triangles.push_back({0, 0, 1});
    const Flesh flesh(sheet, 0.25);
    EXPECT_EQ(flesh.fills, std::vector<double>(16 * 5, 0));
    EXPECT_EQ(flesh.body_count, 1);
}

TEST(Tetrahedra, CostNothingForEmptySpace) {
    const Hide hide =
        Hide().add_box({}, {1, 1, 1}).add_box({9e3, 0, 0}, {9001, 1, 1}).add_box({0, 9e3, 0}, {1, 9001, 1});
    EXPECT_NEAR(Flesh(hide, 0.25).volume, 3, 0.1);
}

TEST(Tetrahedra, RefuseWhatCannotBeFilled) {
    const auto error_of = [](const Hide& hide, double cell_size) {
        return testing::input_error_of([&] { (void)tetrahedralize(hide.points, hide.triangles, cell_size); });
    };
    const Hide box = Hide().add_box({}, {1, 1, 1});
    EXPECT_CONTAINS(error_of({}, 1), "no area");
    EXPECT_CONTAINS(error_of({{{0, 0, 0}, {1, 1, 1}, {2, 2, 2}}, {{0, 1, 2}}}, 1), "no area");
    EXPECT_CONTAINS(error_of({{{0, 0, 0}}, {{0, 1, 2}}}, 1), "not there");
    EXPECT_CONTAINS(error_of(box.moved({}, {infinity, 0, 0}), 1), "not finite");
    EXPECT_CONTAINS(error_of(box, 0), "positive");
    for (const double cell_size : {0.009, 1e-5, 1e-300}) EXPECT_CONTAINS(error_of(box, cell_size), "larger cell size");
}

Hide sample_hide(const std::string& name) {
    Reporter reporter;
    const obj::Statements file = obj::parse(testing::sample_data() / "meshes" / (name + ".obj"), reporter);
    Hide hide{file.positions, {}};
    for (const obj::Part& part : file.parts) {
        const std::vector<std::uint32_t> corners(part.positions.begin(), part.positions.end());
        std::size_t first = 0;
        for (const std::int32_t size : part.face_sizes) {
            for (int i = 2; i < size; ++i)
                hide.triangles.push_back({corners[first], corners[first + i - 1], corners[first + i]});
            first += size;
        }
    }
    return hide;
}

TEST(Tetrahedra, FillSampleMeshes) {
    SKIP_WITHOUT_SAMPLE_DATA();
    for (const char* name : {"dirty_tentacle", "dirty_plane_holes", "fish", "scorpion", "spot"}) {
        SCOPED_TRACE(name);
        const Hide hide = sample_hide(name);
        Boundsd bounds;
        for (const Vec3d& point : hide.points) bounds.add(point);
        const Flesh coarse(hide, length(bounds.size()) / 20), fine(hide, length(bounds.size()) / 50);
        EXPECT_NEAR(coarse.volume / fine.volume, 1, 0.03);
        EXPECT_EQ(coarse.body_count, 1);
        EXPECT_EQ(fine.body_count, 1);
    }
}

}  // namespace
}  // namespace welter
