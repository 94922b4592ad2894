#include <gtest/gtest.h>

#include <random>

#include "core/keyed.h"
#include "core/transform.h"
#include "core/units.h"

namespace welter {
namespace {

class Maths : public ::testing::Test {
protected:
    Vec3d any_vector() { return {spread_(random_), spread_(random_), spread_(random_)}; }
    Quatd any_rotation() { return Quatd::from_turn(any_vector()); }
    static double angle_between(const Quatd& a, const Quatd& b) { return length((inverse(a) * b).turn()); }

private:
    std::mt19937 random_{1};
    std::uniform_real_distribution<double> spread_{-3, 3};
};

TEST_F(Maths, TrigonometryAgreesWithTheLibrary) {
    for (int i = 0; i < 200; ++i) {
        const Vec3d v = any_vector();
        EXPECT_NEAR(trig::sin(100 * v.x), std::sin(100 * v.x), 1e-15);
        EXPECT_NEAR(trig::cos(v.x), std::cos(v.x), 1e-15);
        EXPECT_NEAR(trig::atan2(v.y, v.z), std::atan2(v.y, v.z), 1e-15);
    }
    EXPECT_EQ(trig::acos(1.0001), 0);
}

TEST_F(Maths, TurnsAreRightHandedAndGoAboutXThenYThenZ) {
    EXPECT_LT(length(Quatd::about({0, 1, 0}, pi / 2) * Vec3d(0, 0, 1) - Vec3d(1, 0, 0)), 1e-15);
    EXPECT_LT(length(Quatd::from_euler({pi / 2, pi / 2, 0}) * Vec3d(0, 1, 0) - Vec3d(1, 0, 0)), 1e-15);
}

TEST_F(Maths, EveryFormOfARotationLeadsBackToIt) {
    for (int i = 0; i < 500; ++i) {
        const Quatd q = any_rotation();
        const Vec3d v = any_vector();
        EXPECT_LT(length(Mat3d::from(q) * v - q * v), 1e-13);
        EXPECT_LT(angle_between(Mat3d::from(q).rotation(), q), 1e-12);
        EXPECT_LT(angle_between(Quatd::from_turn(q.turn()), q), 1e-12);
        EXPECT_LT(angle_between(Quatd::from_euler(euler_angles(q)), q), 1e-10);
        EXPECT_LT(angle_between(rotation_of(Mat3d::from(q) * Mat3d::diagonal({0.01, 2, 50})), q), 1e-9);
    }
}

TEST_F(Maths, EulerAnglesSurviveGimbalLock) {
    for (const double about_y : {pi / 2, -pi / 2}) {
        const Quatd q = Quatd::from_euler({0.3, about_y, 1.1});
        EXPECT_LT(angle_between(Quatd::from_euler(euler_angles(q)), q), 1e-7);
    }
}

TEST_F(Maths, TheTurnBetweenOppositeVectorsIsAHalfTurn) {
    for (int i = 0; i < 100; ++i) {
        const Vec3d from = normalized(any_vector()), to = normalized(any_vector());
        EXPECT_LT(length(Quatd::between(from, to) * from - to), 1e-9);
        EXPECT_LT(length(Quatd::between(from, -from) * from + from), 1e-9);
    }
}

TEST_F(Maths, InversesUndo) {
    for (int i = 0; i < 100; ++i) {
        const Rigidd rigid{any_vector(), any_rotation()};
        const Affine affine = Affine::from(rigid) * Affine{Mat3d::diagonal({-1, 2, 3}), any_vector()};
        const Vec3d point = any_vector();
        EXPECT_LT(length(inverse(rigid) * rigid * point - point), 1e-12);
        EXPECT_LT(length(inverse(affine) * (affine * point) - point), 1e-12);
    }
}

TEST_F(Maths, ABlendTurnsEvenlyAndKeepsSizeAndMirror) {
    for (const double mirror : {1.0, -1.0}) {
        const auto at = [&](double angle) {
            return Affine{Mat3d::from(Quatd::about({0, 0, 1}, angle)) * Mat3d::diagonal({2 * mirror, 1, 3}),
                          {angle, 0, 0}};
        };
        EXPECT_LT(length(interpolate(at(0), at(2), 0.25) * Vec3d(1, 1, 1) - at(0.5) * Vec3d(1, 1, 1)), 1e-9);
    }
}

TEST_F(Maths, ABlendTowardsNoSizeDoesNotTurn) {
    const Affine turned{Mat3d::from(Quatd::about({0, 0, 1}, 2)), {}};
    EXPECT_LT(length(interpolate(turned, Affine::scaling(0), 0.5) * Vec3d(2, 0, 0) - turned * Vec3d(1, 0, 0)), 1e-12);
}

TEST_F(Maths, ATransformedBoxIsThatOfItsCorners) {
    const Affine affine{{any_vector(), any_vector(), any_vector()}, any_vector()};
    Boundsd corners;
    for (int i = 0; i < 8; ++i) corners.add(affine * Vec3d(i & 1, i & 2, i & 4));
    const Boundsd box = transformed(affine, {{0, 0, 0}, {1, 2, 4}});
    EXPECT_LT(length(box.low - corners.low) + length(box.high - corners.high), 1e-12);
    EXPECT_TRUE(transformed(affine, {}).empty());
}

TEST(Time, ABracketHoldsAtTheEndsAndForgivesRounding) {
    const std::vector<double> times{1, 2, 4};
    const auto at = [&](double time) {
        const Bracket found = bracket(times, time);
        return std::tuple(int(found.before), int(found.after), found.weight);
    };
    EXPECT_EQ(at(0), std::tuple(0, 0, 0.0));
    EXPECT_EQ(at(2 - 1e-6), std::tuple(1, 1, 0.0));
    EXPECT_EQ(at(2.5), std::tuple(1, 2, 0.25));
    EXPECT_EQ(at(9), std::tuple(2, 2, 0.0));
}

TEST(Time, MergedTimesHaveNoNearRepeats) {
    std::vector<double> times{1, 3};
    merge_times(times, std::vector{1 + 1e-6, 2.0});
    EXPECT_EQ(times, (std::vector<double>{1, 2, 3}));
}

TEST(Time, KeysAreLinearAndMayCountFromATrigger) {
    EXPECT_EQ(Keyed::constant(3).at(100), 3);
    EXPECT_EQ((Keyed{{10, 20}, {1, 0}}.at(15, 7)), 0.5);
    EXPECT_EQ((Keyed{{0, 20}, {1, 0}, true}.at(105, 100)), 0.75);
}

TEST(Units, AreNamesOrNumbers) {
    EXPECT_EQ(parse_unit(" Centimeters "), 0.01);
    EXPECT_EQ(parse_unit("0.056444"), 0.056444);
    for (const char* bad : {"", "0", "-1", "ms", "nan"}) EXPECT_FALSE(parse_unit(bad)) << bad;
    EXPECT_EQ(parse_up_axis("Z"), UpAxis::z);
    EXPECT_EQ(from_file_space(2, UpAxis::z) * Vec3d(1, 2, 3), Vec3d(2, 6, -4));
}

}  // namespace
}  // namespace welter
