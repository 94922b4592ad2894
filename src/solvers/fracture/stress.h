#pragma once

#include "solvers/fracture/body.h"
#include "solvers/fracture/state.h"

namespace welter::fracture {

/// How the solves have gone.
struct Tally {
    double solves = 0;
    double iterations = 0;
    double unconverged = 0;

    void add(int taken) { add({1, double(taken), double(taken == most_iterations)}); }
    void add(const Tally& more) {
        *this = {solves + more.solves, iterations + more.iterations, unconverged + more.unconverged};
    }
};

/// What acts on the pinned piece, besides gravity and the state's pushes.
struct Bearing {
    /// As `Direction::burdens` gives them.
    std::span<const double> burdens;
    /// Where it meets colliders, and the most that each of those, or all pushes on a grain, can give. Newtons.
    std::span<const Meeting> props;
    double crushing_force = infinity;
};

/// Bends the pinned piece, which is a `Body` of `grains`, and keeps the result in the state.
class Pinned {
public:
    Pinned(const Rock& rock, const Settings& settings, const Body& body, const Indices& grains, const Bearing& bearing,
           State& state, Tally& tally);

    /// To where it would come to rest, or until a node has gone `reach` metres. Each gives the stress of every element.
    [[nodiscard]] std::vector<Mat3d> settle(double reach);
    /// By a step of backward Euler, which lets nothing ring.
    [[nodiscard]] std::vector<Mat3d> step(double duration);
    /// Whether settling stopped at its reach; and whether either found nothing more to move it.
    [[nodiscard]] bool has_gone_far() const { return has_gone_far_; }
    [[nodiscard]] bool is_at_rest() const { return is_at_rest_; }

private:
    struct Prop {
        Body::Spring spring;
        /// With its node where that is at rest.
        double gap = 0;
    };

    /// The shifts that balance `forces`, as far as the stiffness at this strain tells. The energy of `shares` is a
    /// share of the strain's.
    [[nodiscard]] Vectors respond(const Body::Strain& strain, const Vectors& forces, double inertia,
                                  const Vectors& expected, const Accuracy& shares);
    [[nodiscard]] std::vector<Mat3d> keep(Body::Strain strain, const Vectors& speeds);

    const Rock& rock_;
    const Body& body_;
    const Indices& grains_;
    State& state_;
    Tally& tally_;
    /// A prop that is wrong by less than this is not worth another solve. Newtons.
    double slight_force_;
    Vectors shifts_;
    Vectors loads_;
    std::vector<Prop> props_;
    bool is_at_rest_ = false;
    bool has_gone_far_ = false;
};

/// The stress of each element of a loose piece under forces on its nodes, along its axes at rest. What they would do
/// to it as a whole is left out.
[[nodiscard]] std::vector<Mat3d> loose_stresses(const Body& body, const Settings& settings, const Piece& piece,
                                                Vectors forces, Tally& tally);

/// Adds a force at a place of a grain to the nodes about it.
void spread_force(const Rock& rock, const Body& body, const Push& push, Vectors& forces);

}  // namespace welter::fracture
