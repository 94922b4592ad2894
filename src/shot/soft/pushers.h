#pragma once

#include <map>
#include <set>

#include "solvers/soft/world.h"

namespace welter::passes {

/// Around all the places that a mesh has in some frames.
[[nodiscard]] Boundsd sweep_of(const soft::Shape& shape, const FrameRange& leg, const soft::Clock& clock);

/// The elements whose passes are over, which push those of later ones. They are numbered as they are added.
class Pushers {
public:
    explicit Pushers(const soft::Clock& clock) : clock_(clock) {}

    void add(std::vector<soft::ObstacleSource> meshes) { elements_.push_back(std::move(meshes)); }
    /// Those that come into a box during a leg.
    [[nodiscard]] std::set<std::size_t> within(const Boundsd& box, const FrameRange& leg);
    /// Those that a body of a resumed world lacks.
    [[nodiscard]] std::set<std::size_t> missed_by(const soft::World& world, std::size_t body) const;
    /// `others`, and then the meshes of those chosen.
    [[nodiscard]] std::vector<soft::ObstacleSource> after(std::vector<soft::ObstacleSource> others,
                                                          const std::set<std::size_t>& chosen) const;

private:
    soft::Clock clock_;
    std::vector<std::vector<soft::ObstacleSource>> elements_;
    /// By the first and last frame of a leg, for as many as there were when it was last asked about.
    std::map<std::pair<int, int>, std::vector<Boundsd>> sweeps_;
};

}  // namespace welter::passes
