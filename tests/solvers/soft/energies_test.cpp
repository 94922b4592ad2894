#include <gtest/gtest.h>

#include "solvers/soft/arm.h"
#include "solvers/soft/minimize.h"
#include "support/soft.h"

namespace welter::testing {
namespace {

Vectors shaken(Vectors nodes, double reach, std::uint32_t seed) {
    Dice dice(seed);
    for (Vec3d& node : nodes) node += dice.within(reach);
    return nodes;
}

/// A crumpled sheet, a ribbon about a bent chain, and a block with cells that are part full.
std::vector<soft::Element> one_of_each() {
    const auto chain = std::make_shared<MemoryScene>();
    std::vector<ObjectId> joints;
    joints.reserve(4);
    for (int i = 0; i < 4; ++i)
        joints.push_back(chain->add_transform(i - 1, "joint",
                                              {Affine::from(Rigidd{{0.3, 0, 0}, Quatd::from_euler({0.2, 0.3, 0.1})})}));
    std::vector all{soft::make_strip("sheet", shape_of({flag_at(0.3, 6)}), {},
                                     {.stretch_stiffness = 3, .shear_stiffness = 1, .bend_stiffness = 2}, 0),
                    soft::make_arm("ribbon", {chain, joints}, {}, {},
                                   {.pin = std::vector<soft::Area>(), .stretch_stiffness = 30}, 0),
                    soft::make_flesh("block",
                                     shape_of({moved(soft_box({{}, {1, 1, 1}}),
                                                     [](const Vec3d& p) { return Vec3d(p.x * (1 + p.y), p.y, p.z); })}),
                                     {}, {}, {.cell_size = 0.4}, 0)};
    for (const soft::Element& element : all) element.body.material->set_time(0, 0);
    return all;
}

Vectors gradient_at(const soft::Body& body, const Vectors& nodes) {
    Vectors gradient(nodes.size());
    body.material->energy(nodes, gradient);
    return gradient;
}

TEST(SoftEnergies, have_the_gradients_that_differences_give_even_inverted) {
    for (const soft::Element& element : one_of_each()) {
        const soft::Body& body = element.body;
        for (const double reach : {0.003, body.hull.is_solid ? 0.6 : 0.006}) {
            const Vectors nodes = shaken(body.rest, reach, 1), way = shaken(Vectors(nodes.size()), 1e-7, 2);
            Vectors ahead = nodes, behind = nodes, unused(nodes.size());
            soft::add_scaled(ahead, way, 1);
            soft::add_scaled(behind, way, -1);
            const double change = (body.material->energy(ahead, unused) - body.material->energy(behind, unused)) / 2;
            EXPECT_NEAR(soft::inner(gradient_at(body, nodes), way), change, 1e-5 * std::abs(change)) << body.name;
        }
    }
}

TEST(SoftEnergies, are_at_rest_however_they_are_turned) {
    for (const soft::Element& element : one_of_each()) {
        Vectors nodes = element.body.rest;
        for (Vec3d& node : nodes) node = tumble(1, 3) * node;
        const Vectors still = gradient_at(element.body, nodes),
                      strained = gradient_at(element.body, shaken(nodes, 0.003, 1));
        EXPECT_LT(soft::inner(still, still), 1e-16 * soft::inner(strained, strained)) << element.body.name;
    }
}

TEST(SoftEnergies, of_cloth_factor_their_true_hessian_at_rest) {
    for (const soft::Element& element : one_of_each()) {
        const soft::Body& body = element.body;
        if (!body.material->follows_pose()) continue;
        const Vectors way = shaken(Vectors(body.rest.size()), 1e-9, 2);
        Vectors nodes = body.rest;
        soft::add_scaled(nodes, way, 1);
        Vectors force = gradient_at(body, nodes);
        soft::add_scaled(force, way, 1);
        body.material->factor(body.rest, std::vector<Mat3d>(way.size()));
        body.material->solve(force);
        soft::add_scaled(force, way, -1);
        EXPECT_LT(soft::inner(force, force), 1e-5 * soft::inner(way, way)) << body.name;
    }
}

TEST(SoftEnergies, bring_flesh_back_from_inside_out_and_from_flat) {
    for (const Vec3d& squash : {Vec3d(1, -0.5, 1), Vec3d(1, 0, 1)}) {
        soft::Element block = soft::make_flesh("block", shape_of({soft_box({{}, {0.2, 0.2, 0.2}})}), {}, {},
                                               {.gravity = {}, .self_collide = false, .cell_size = 0.05}, 0);
        block.body.targets = [&, rest = block.body.rest](double) {
            Vectors nodes = shaken(rest, 0.01, 4);
            for (Vec3d& node : nodes) node = Mat3d::diagonal(squash) * node;
            return nodes;
        };
        SoftRun run({block}, {}, 3);
        const Vectors& points = run.advance(24);
        double volume = 0;
        for (const auto& [a, b, c] : soft::triangles_of(soft_box({{}, {1, 1, 1}})))
            volume += dot(points[a], cross(points[b], points[c])) / 6;
        EXPECT_NEAR(volume, 0.008, 1e-4);
    }
}

}  // namespace
}  // namespace welter::testing
