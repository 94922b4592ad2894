#include "scene/curves.h"

#include <gtest/gtest.h>

#include "scene/summary.h"
#include "scene/views.h"
#include "support/rarities.h"

namespace welter::testing {
namespace {

Curves cubic(CurveBasis basis, const Array<Vec3f>& positions, bool is_periodic = false) {
    return {positions, {}, {std::int32_t(positions.size())}, {}, CurveType::cubic, basis, is_periodic};
}

void expect_line(const Curves& curves, int steps, const std::vector<Vec3f>& wanted) {
    const Curves lines = polylines(curves, steps);
    ASSERT_EQ(lines.positions.size(), wanted.size());
    for (std::size_t i = 0; i < wanted.size(); ++i) EXPECT_LT(length(lines.positions[i] - wanted[i]), 1e-6) << i;
}

TEST(Curves, EachBasisPassesWhereItShould) {
    const Array<Vec3f> arch{{0, 0, 0}, {0, 6, 0}, {6, 6, 0}, {6, 0, 0}};
    expect_line(cubic(CurveBasis::bezier, arch), 2, {{0, 0, 0}, {3, 4.5, 0}, {6, 0, 0}});
    expect_line(cubic(CurveBasis::b_spline, arch), 2, {{1, 5, 0}, {3, 5.75, 0}, {5, 5, 0}});
    expect_line(cubic(CurveBasis::catmull_rom, arch), 2, {{0, 6, 0}, {3, 6.75, 0}, {6, 6, 0}});
    expect_line(cubic(CurveBasis::hermite, arch), 2, {{0, 0, 0}, {2.25, 3.75, 0}, {6, 6, 0}});
    expect_line(cubic(CurveBasis::power, arch), 2, {{6, 0, 0}, {9, 4.5, 0}, {12, 12, 0}});
    Curves clamped = cubic(CurveBasis::b_spline, arch);
    clamped.knots = {0, 0, 0, 0, 1, 1, 1, 1};
    expect_line(clamped, 2, {{0, 0, 0}, {3, 4.5, 0}, {6, 0, 0}});
}

TEST(Curves, ALoopIsTheSameWithItsFirstPointsListedAgain) {
    const Vec3f a{0, 0, 0}, b{0, 6, 0}, c{6, 6, 0}, d{6, 0, 0};
    const std::vector<Vec3f> square{{1, 5, 0}, {5, 5, 0}, {5, 1, 0}, {1, 1, 0}};
    expect_line(cubic(CurveBasis::b_spline, {a, b, c, d}, true), 1, square);
    expect_line(cubic(CurveBasis::b_spline, {a, b, c, d, a, b, c}, true), 1, square);
}

TEST(Curves, WeightsMakeACircle) {
    const Curves arc{.positions = {{1, 0, 0}, {1, 1, 0}, {0, 1, 0}},
                     .counts = {3},
                     .type = CurveType::variable_order,
                     .orders = {3},
                     .knots = {0, 0, 0, 1, 1, 1},
                     .weights = {1, std::sqrt(0.5F), 1}};
    const Curves lines = polylines(arc, 7);
    EXPECT_EQ(lines.counts, Array{8});
    for (const Vec3f& point : lines.positions) EXPECT_NEAR(length(point), 1, 1e-6);
}

TEST(Curves, AttributesFollowOntoPolylines) {
    Curves curves = cubic(CurveBasis::bezier, {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}});
    curves.attributes = {{"widths", Scope::corner, Meaning::plain, 1, Array<float>{4, 0}},
                         {"id", Scope::point, Meaning::plain, 1, Array<std::int32_t>{7, 9}, {0, 0, 0, 1}}};
    const Curves lines = polylines(curves, 2);
    EXPECT_EQ(lines.attributes[0], (Attribute{"widths", Scope::point, Meaning::plain, 1, Array<float>{4, 2, 0}}));
    EXPECT_EQ(lines.attributes[1].values, Attribute::Values(Array<std::int32_t>{7, 7, 9}));
}

TEST(Curves, AnyCountGivesWholePolylines) {
    for (int code = 0; code < 3 * 6 * 2 * 9 * 6; ++code) {
        const int count = code / 36 % 9;
        Curves curves{std::vector<Vec3f>(count + 5),
                      {},
                      {5, count},
                      {},
                      CurveType(code % 3),
                      CurveBasis(code / 3 % 6),
                      code / 18 % 2 == 1};
        curves.orders = {4, std::uint8_t(code / 324)};
        curves.attributes = {
            {"u", Scope::corner, Meaning::plain, 1, Array(std::vector<float>(curves.segment_end_count(), 1))}};
        const Curves lines = polylines(curves, 4);
        ASSERT_EQ(lines.positions.size(), std::size_t(lines.counts[0] + lines.counts[1])) << code;
        ASSERT_EQ(lines.attributes.at(0).element_count(), lines.positions.size()) << code;
        for (std::size_t i = 0; i < lines.positions.size(); ++i)
            ASSERT_NEAR(lines.attributes[0].number(i), 1, 1e-6) << code;
    }
}

TEST(Curves, GoThroughEveryView) {
    const ScenePtr source = std::make_shared<Rarities>();
    const ScenePtr view = picked(grouped({{"all", retimed(rescaled(source, 2), {.speed = 4})}}), {"hair", "lens"});
    const Curves curves = view->curves(2, 0.375);
    EXPECT_EQ(curves.positions[1], Vec3f(2, 3, 2));
    EXPECT_EQ(curves.velocities[1], Vec3f(8, 12, 8));
    EXPECT_EQ(find_attribute(curves.attributes, "widths")->number(0), 1);
    EXPECT_EQ(view->attributes_at(1, 0.375), source->attributes_at(Rarities::top, 1));
    EXPECT_EQ(view->camera(3, 0).focus_distance, 14);
    Reporter silent;
    const SceneSummary summary = summarize(*source, silent);
    EXPECT_EQ(summary.objects[Rarities::hair].curves, 2U);
    EXPECT_EQ(summary.objects[Rarities::cage].subdivision, "loop");
}

}  // namespace
}  // namespace welter::testing
