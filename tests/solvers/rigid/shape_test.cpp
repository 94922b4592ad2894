#include "solvers/rigid/shape.h"

#include <gtest/gtest.h>

#include "solvers/rigid/shape_contacts.h"
#include "support/vehicles.h"

namespace welter::testing {
namespace {

Shape random_shape(Dice& dice, int kind) {
    if (ShapeKind(kind) == ShapeKind::hull) {
        Shape rock = rock_shape(dice, int(dice.between(5, 60)), Vec3d{0.3, 0.3, 0.3} + dice.within(0.2));
        rock.pose = {dice.within(0.6), Quatd::from_turn(dice.within(2))};
        return rock;
    }
    return {ShapeKind(kind),
            {dice.within(0.6), Quatd::from_turn(dice.within(2))},
            dice.between(0.1, 0.3),
            dice.between(0.1, 1),
            Vec3d{0.6, 0.6, 0.6} + dice.within(0.4)};
}

bool contains(const Shape& shape, const Vec3d& point) {
    const Vec3d p = inverse(shape.pose) * point;
    if (shape.kind == ShapeKind::box) return Boundsd{shape.size / -2, shape.size / 2}.contains(p);
    if (shape.kind == ShapeKind::cylinder)
        return std::abs(p.y) <= shape.length / 2 && length(Vec3d{p.x, 0, p.z}) <= shape.radius;
    const double half = shape.kind == ShapeKind::capsule ? shape.length / 2 : 0;
    return length(p - Vec3d{0, std::clamp(p.y, -half, half), 0}) <= shape.radius;
}

TEST(Shape, MassPropertiesAgreeWithCountingCells) {
    Dice dice(1);
    const std::array shapes{random_shape(dice, 0), random_shape(dice, 1), random_shape(dice, 2), random_shape(dice, 3)};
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

void expect_volume(const Shape& shape, double size, const Vec3d& center, const Vec3d& inertia, double tolerance) {
    const Volume volume = volume_of({&shape, 1});
    EXPECT_NEAR(volume.size / size, 1, tolerance);
    EXPECT_LT(length(volume.center - center), tolerance);
    for (int axis = 0; axis < 3; ++axis)
        EXPECT_LT(length(volume.inertia_per_mass[axis] - Mat3d::diagonal(inertia)[axis]), tolerance * inertia[axis])
            << axis;
}

TEST(Shape, BoxesHullsAndConcaveMeshesHaveTheirExactMassProperties) {
    const Shape box = box_shape({1, 2, 3});
    const Vec3d of_box = Vec3d{13, 10, 5} / 12;
    expect_volume(box, 6, {}, of_box, 1e-9);
    std::vector<Vec3f> points = mesh_of({&box, 1}).positions.copy();
    points.emplace_back(0.1F, 0.2F, 0.3F);
    for (Vec3f& point : points) point += Vec3f{5, 0, 0};
    expect_volume(hull_shape(points), 6, {5, 0, 0}, of_box, 1e-5);
    expect_volume(scaled(hull_shape(points), 2), 48, {10, 0, 0}, of_box * 4, 1e-5);

    // Half a hollow ball between radii a and b.
    constexpr double a = 0.4, b = 0.5;
    const double cubes = std::pow(b, 3) - std::pow(a, 3), drop = 0.375 * (std::pow(b, 4) - std::pow(a, 4)) / cubes;
    const double about_middle = 0.4 * (std::pow(b, 5) - std::pow(a, 5)) / cubes, across = about_middle - drop * drop;
    Shape bowl = bowl_shape(a, b - a, pi / 2, 96);
    expect_volume(bowl, 2 * pi / 3 * cubes, {0, -drop, 0}, {across, about_middle, across}, 0.004);
    Facets inside_out = bowl.mesh->surface;
    for (auto& triangle : inside_out.triangles) std::swap(triangle[0], triangle[1]);
    expect_volume(concave_shape(inside_out), 2 * pi / 3 * cubes, {0, -drop, 0}, {across, about_middle, across}, 0.004);
    // An open surface is a sheet.
    expect_volume(bowl_shape(1, 0, pi / 2, 96), 2 * pi * Polyhedron::sheet_thickness, {0, -0.5, 0},
                  {5.0 / 12, 2.0 / 3, 5.0 / 12}, 0.004);
}

TEST(Shape, FlatPointsGiveAPlateAndManyKeepTheirSize) {
    const Shape plate = hull_shape(std::array<Vec3f, 3>{{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}}});
    EXPECT_NEAR(plate.mesh->volume.size, 0.5e-3, 2e-5);
    Dice dice(5);
    const Shape ball = rock_shape(dice, 5000, {1, 1, 1});
    EXPECT_NEAR(ball.mesh->volume.size / (4 * pi / 3), 1, 0.005);
    EXPECT_LE(ball.mesh->hull.corners.size(), Hull::most_corners);
    for (int i = 0; i < 200; ++i) {
        const Vec3d way = normalized(dice.within(1));
        EXPECT_GT(dot(support(ball, way), way), 0.975);
    }
}

TEST(Shape, OverlappingShapesArePartedTheShortestWay) {
    Dice dice(6);
    for (int trial = 0; trial < 2000; ++trial) {
        std::array shapes{random_shape(dice, 3 + trial % 2), random_shape(dice, trial / 2 % 5)};
        const Vec3d direction = normalized(dice.within(1));
        const double depth = dice.between(0, 0.01);
        shapes[0].pose.position += support(shapes[1], direction) - direction * depth - support(shapes[0], -direction);
        Blueprint blueprint;
        blueprint.add_body(1, {}, shapes);
        const float found = separation(place(blueprint.shapes[0], {}), place(blueprint.shapes[1], {}));
        // Another way out may be shorter than the one that they came by.
        EXPECT_GE(found, -depth - 1e-3) << trial;
        EXPECT_LE(found, 0.02) << trial;
    }
}

TEST(Shape, MeshIsClosedAndWoundOutward) {
    Dice dice(2);
    for (int kind = 0; kind < 5; ++kind) {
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
    for (int trial = 0; trial < 5000; ++trial) {
        std::array shapes{random_shape(dice, trial % 5), random_shape(dice, trial / 5 % 5)};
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
        const bool both_boxes = trial % 25 == 12;
        EXPECT_NEAR(nearest.separation, gap,
                    both_boxes                           ? 0.05
                    : trial % 5 > 2 || trial / 5 % 5 > 2 ? 6e-4
                                                         : 1e-4)
            << trial;
        const Vec3d normal(nearest.normal);
        EXPECT_GT(dot(support(shapes[0], -normal) - support(shapes[1], normal), normal), -1e-3) << trial;
    }
}

}  // namespace
}  // namespace welter::testing
