#include "solvers/rigid/shape.h"

#include <gtest/gtest.h>

#include "solvers/rigid/shape_contacts.h"
#include "support/dice.h"

namespace welter::testing {
namespace {

Shape random_shape(Dice& dice, int kind) {
    return {ShapeKind(kind),
            {dice.within(0.6), Quatd::from_turn(dice.within(2))},
            dice.between(0.1, 0.3),
            dice.between(0.1, 1),
            Vec3d{0.6, 0.6, 0.6} + dice.within(0.4)};
}

bool contains(const Shape& shape, const Vec3d& point) {
    const Vec3d p = inverse(shape.pose) * point;
    if (shape.kind == ShapeKind::box) return Boundsd{shape.size / -2, shape.size / 2}.contains(p);
    const double half = shape.kind == ShapeKind::capsule ? shape.length / 2 : 0;
    return length(p - Vec3d{0, std::clamp(p.y, -half, half), 0}) <= shape.radius;
}

TEST(Shape, MassPropertiesAgreeWithCountingCells) {
    Dice dice(1);
    const std::array shapes{random_shape(dice, 0), random_shape(dice, 1), random_shape(dice, 2)};
    const Volume volume = volume_of(shapes);
    constexpr int cells = 120;
    constexpr double cell = 3.0 / cells;
    double count = 0;
    Vec3d offset;
    Mat3d inertia = Mat3d{} * 0.0;
    for (int i = 0; i < cells * cells * cells; ++i) {
        const Vec3d point =
            Vec3d(Vec3<int>{i % cells, i / cells % cells, i / cells / cells}) * cell - Vec3d{1.5, 1.5, 1.5};
        const auto inside =
            double(std::ranges::count_if(shapes, [&](const Shape& shape) { return contains(shape, point); }));
        const Vec3d d = point - volume.center;
        count += inside;
        offset += d * inside;
        inertia = inertia + (Mat3d{} * length_squared(d) - Mat3d{d * d.x, d * d.y, d * d.z}) * inside;
    }
    EXPECT_NEAR(count * cell * cell * cell / volume.size, 1, 0.005);
    EXPECT_LT(length(offset / count), 0.002);
    for (int axis = 0; axis < 3; ++axis) {
        EXPECT_LT(length(inertia[axis] / count - volume.inertia_per_mass[axis]),
                  0.01 * length(volume.inertia_per_mass[axis]));
    }
}

TEST(Shape, MeshIsClosedAndWoundOutward) {
    Dice dice(2);
    for (int kind = 0; kind < 3; ++kind) {
        const std::array shapes{random_shape(dice, kind)};
        const Mesh mesh = mesh_of(shapes);
        double enclosed = 0;
        for (const FaceTriangle& face : triangulate(mesh)) {
            const auto at = [&](int i) { return Vec3d(mesh.positions[mesh.corners[face.corners[i]]]); };
            enclosed += dot(at(0), cross(at(1), at(2))) / 6;
        }
        EXPECT_NEAR(enclosed / volume_of(shapes).size, 0.9, 0.101);
        EXPECT_EQ(mesh.attributes.at(0).element_count(), mesh.corners.size());
    }
}

TEST(Shape, ContactsPartEveryPairOfShapesByTheirTrueGap) {
    Dice dice(3);
    for (int trial = 0; trial < 900; ++trial) {
        std::array shapes{random_shape(dice, trial % 3), random_shape(dice, trial / 3 % 3)};
        // Set the two a known way apart along some direction, nearest points facing.
        const Vec3d direction = normalized(dice.within(1));
        const double gap = dice.between(0.001, 0.05);
        shapes[0].pose.position += support(shapes[1], direction) + direction * gap - support(shapes[0], -direction);
        Blueprint blueprint;
        blueprint.add_body(1, {}, shapes);
        PlacedShape first = place(blueprint.shapes[0], {});
        first.slack = 0.06F;
        Manifold points;
        find_contacts(first, place(blueprint.shapes[1], {}), points);
        ASSERT_FALSE(points.empty()) << trial;
        const ContactPoint nearest = *std::ranges::min_element(points, {}, &ContactPoint::separation);
        const bool both_boxes = trial % 9 == 8;
        EXPECT_NEAR(nearest.separation, gap, both_boxes ? 0.05 : 1e-4) << trial;
        const Vec3d normal(nearest.normal);
        EXPECT_GT(dot(support(shapes[0], -normal) - support(shapes[1], normal), normal), -1e-3) << trial;
    }
}

}  // namespace
}  // namespace welter::testing
