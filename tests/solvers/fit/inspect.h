#pragma once

#include <gtest/gtest.h>

#include "solvers/fit/fit.h"

/// Measures an asset as the solver sees it, apart from how it was fitted.
namespace welter::testing {

inline FittedAsset fitted(Model model, std::optional<double> height = {}) {
    Reporter quiet;
    return fit_asset(std::move(model), {"creature", height}, quiet);
}

/// The body that each joint goes with.
inline std::vector<int> owners_of(const Asset& asset) {
    const std::vector<Joint>& joints = asset.model->skeleton.joints;
    std::vector<int> owners(joints.size(), -1);
    for (int b = 0; b < int(asset.bodies.size()); ++b) {
        owners[asset.bodies[b].joint] = b;
        for (const int joint : asset.bodies[b].carried_joints) owners[joint] = b;
    }
    for (std::size_t j = 0; j < joints.size(); ++j) {
        if (owners[j] < 0) owners[j] = joints[j].parent < 0 ? 0 : owners[joints[j].parent];
    }
    return owners;
}

inline const AssetBody& body_of(const Asset& asset, std::string_view joint) {
    return asset.bodies[owners_of(asset).at(asset.model->skeleton.find(joint))];
}

/// The constraint above the body that a joint goes with.
inline const AssetConstraint& constraint_of(const Asset& asset, std::string_view joint) {
    return asset.constraints.at(owners_of(asset).at(asset.model->skeleton.find(joint)) - 1);
}

inline double mass_of(const Asset& asset) {
    double mass = 0;
    for (const AssetBody& body : asset.bodies) mass += body.mass;
    return mass;
}

inline int hinge_count(const Asset& asset) {
    return int(std::ranges::count(asset.constraints, ConstraintKind::hinge, &AssetConstraint::kind));
}

/// Every shape at rest, in the asset's space.
inline std::vector<Shape> shapes_at_rest(const Asset& asset) {
    const std::vector<Rigidf> rest = asset.model->skeleton.rest_pose();
    std::vector<Shape> shapes;
    for (const AssetBody& body : asset.bodies) {
        for (const Shape& shape : body.shapes)
            shapes.emplace_back(shape).pose = rest[body.joint].as<double>() * shape.pose;
    }
    return shapes;
}

/// How far the shapes reach along a direction.
inline double reach_of(std::span<const Shape> shapes, const Vec3d& direction) {
    double reach = -infinity;
    for (const Shape& shape : shapes) reach = std::max(reach, dot(support(shape, direction), direction));
    return reach;
}

inline std::vector<Vec3d> skin_at_rest(const Model& model) {
    std::vector<Vec3d> points;
    for (const SkinnedMesh& skin : model.meshes) {
        for (const Vec3f& point : skin.posed(model.skeleton.rest_pose())) points.emplace_back(point);
    }
    return points;
}

/// The mean gap between skin and shapes, were the figure laid on a floor on each of many sides.
inline double mean_floor_gap(const Asset& asset) {
    const std::vector<Shape> shapes = shapes_at_rest(asset);
    const std::vector<Vec3d> skin = skin_at_rest(*asset.model);
    constexpr int sides = 100;
    double sum = 0;
    for (int i = 0; i < sides; ++i) {
        const Vec3d down = Quatd::from_euler({trig::acos((2 * i + 1.0) / sides - 1), 2.4 * i, 0}) * Vec3d{0, 1, 0};
        double reach = -infinity;
        for (const Vec3d& point : skin) reach = std::max(reach, dot(point, down));
        sum += std::abs(reach - reach_of(shapes, down));
    }
    return sum / sides;
}

/// Whether a constraint's limits let its second body turn so from rest, against its first.
inline bool admits(const AssetConstraint& constraint, const Quatd& turn) {
    const Quatd child = Quatd::between({1, 0, 0}, constraint.axis);
    const Quatd parent = Quatd::between(constraint.axis, constraint.swing_center.value_or(constraint.axis)) * child;
    const Quatd relative = inverse(parent) * turn * child;
    const double twist = 2 * trig::atan2(relative.w < 0 ? -relative.x : relative.x, std::abs(relative.w));
    const double swing = trig::acos((relative * Vec3d{1, 0, 0}).x);
    return twist >= constraint.limits->low - 1e-9 && twist <= constraint.limits->high + 1e-9 &&
           swing <= constraint.swing.value_or(pi);
}

inline bool admits(const AssetConstraint& constraint, const Vec3d& axis, double degrees) {
    return admits(constraint, Quatd::about(axis, to_radians(degrees)));
}

/// A constraint's turn from rest in every frame of the model's clips.
inline std::vector<Quatd> turns_in_clips(const Asset& asset, const AssetConstraint& constraint) {
    const std::vector<Rigidf> rest = asset.model->skeleton.rest_pose();
    std::vector<Quatd> turns;
    for (const Clip& clip : asset.model->clips) {
        for (std::size_t f = 0; f < clip.frame_count(); ++f) {
            std::vector<Rigidf> pose(clip.frame(f).begin(), clip.frame(f).end());
            asset.model->skeleton.to_model_space(pose);
            const auto from_rest = [&](int side) {
                const int joint = asset.bodies[constraint.bodies[side]].joint;
                return Quatd(pose[joint].rotation * inverse(rest[joint].rotation));
            };
            turns.push_back(normalized(inverse(from_rest(0)) * from_rest(1)));
        }
    }
    return turns;
}

/// What holds for every ragdoll.
inline void expect_sound(const Asset& asset) {
    ASSERT_EQ(asset.constraints.size() + 1, asset.bodies.size());
    for (int i = 0; i < int(asset.constraints.size()); ++i) {
        const AssetConstraint& constraint = asset.constraints[i];
        SCOPED_TRACE(constraint.name);
        ASSERT_EQ(constraint.bodies[1], i + 1);
        ASSERT_TRUE(constraint.bodies[0] >= 0 && constraint.bodies[0] <= i);
        const double ratio = asset.bodies[constraint.bodies[0]].mass / asset.bodies[i + 1].mass;
        EXPECT_TRUE(ratio > 0.1 && ratio < 10) << ratio;
        EXPECT_NEAR(length(constraint.axis), 1, 1e-12);
        EXPECT_GT(constraint.friction, 0);
        EXPECT_LT(constraint.swing.value_or(0), to_radians(150));
        EXPECT_TRUE(admits(constraint, Quatd{}));
        const std::vector<Quatd> turns = turns_in_clips(asset, constraint);
        EXPECT_EQ(std::ranges::count_if(turns, [&](const Quatd& turn) { return !admits(constraint, turn); }), 0);
    }
    const std::vector<Shape> shapes = shapes_at_rest(asset);
    const double height = reach_of(shapes, {0, 1, 0});
    EXPECT_NEAR(reach_of(shapes, {0, -1, 0}), 0, 0.005 * height + 0.001);
    for (const Shape& shape : shapes) {
        EXPECT_NE(shape.kind, ShapeKind::box);
        EXPECT_GT(shape.radius, 0.013 * height);
    }
}

}  // namespace welter::testing
