#include "solvers/rigid/world.h"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include "solvers/rigid/contact_finder.h"
#include "solvers/rigid/group_solver.h"
#include "solvers/rigid/settle.h"
#include "solvers/rigid/shape_contacts.h"

namespace welter {

struct RigidWorld::State {
    struct Scratch {
        ContactFinder finder;
        GroupSolver solver;
        std::vector<Triangle> triangles;
    };

    const Collider* collider = nullptr;
    StepSettings settings;
    Neighbourhood world;
    Islands islands;
    std::vector<std::uint32_t> first_bodies;
    tbb::enumerable_thread_specific<Scratch> scratch;
    /// For the groups that all threads solve together.
    GroupSolver shared_solver;
};

RigidWorld::RigidWorld() : state_(std::make_unique<State>()) {}
RigidWorld::~RigidWorld() = default;

void RigidWorld::begin_step(std::span<Assembly> assemblies, const Collider& collider, const StepSettings& settings) {
    state_->collider = &collider;
    state_->settings = settings;
    state_->world.update(assemblies, settings);
}

const Sweep& RigidWorld::sweep_of(std::size_t assembly) const { return state_->world.sweeps[assembly]; }

void RigidWorld::find_blows(std::size_t index, std::span<const float> least_speeds, std::span<Blow> blows) const {
    const Neighbourhood& world = state_->world;
    const Assembly& struck = world.assemblies[index];
    const Sweep& sweep = world.sweeps[index];
    thread_local std::vector<std::uint32_t> neighbours;
    world.find_neighbours(index, neighbours);
    const float least_of_all = std::ranges::min(least_speeds);
    Manifold points;
    for (const std::uint32_t other : neighbours) {
        const Assembly& striker = world.assemblies[other];
        // Limbs that swing past each other in the ranks are no blow; whole agents that run into each other are.
        if (struck.travels.size() + striker.travels.size() == 2 && !striker.has_simulated_body() &&
            length(striker.travels[0] - struck.travels[0]) < least_of_all)
            continue;
        world.for_near_shapes(
            index, other, [&](std::uint32_t mine, std::uint32_t /*theirs*/, const PlacedShape& shape) {
                const std::uint16_t own = sweep.shapes[mine].solid->body;
                const BodyState& body = striker.bodies[shape.solid->body];
                const Vec3f approach = (body.is_driven != 0 ? striker.travel_of(shape.solid->body) : body.velocity) -
                                       struck.travel_of(own);
                const Vec3f spin = body.is_driven != 0 ? Vec3f{} : body.spin;
                if (length(approach) + length(spin) * shape.solid->arm < least_speeds[own]) return;
                Blow& hardest = blows[struck.blueprint->bodies[own].part];
                find_contacts(sweep.shapes[mine], shape, points);
                for (const ContactPoint& point : points) {
                    if (point.separation > dot(shape.travel - sweep.shapes[mine].travel, point.normal)) continue;
                    const Vec3f arm = point.on_second - Vec3f(body.position - sweep.origin);
                    const double speed = dot(approach + cross(spin, arm), point.normal);
                    if (speed >= least_speeds[own] && speed > hardest.speed)
                        hardest = {speed, sweep.origin + Vec3d(point.on_first), other};
                }
            });
    }
}

void RigidWorld::finish_step() {
    State& state = *state_;
    Neighbourhood& world = state.world;
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, world.sweeps.size()), [&](const auto& range) {
        ContactFinder& finder = state.scratch.local().finder;
        for (std::size_t i = range.begin(); i < range.end(); ++i)
            finder.find(world, i, *state.collider, state.settings);
    });

    const std::vector<Group>& groups = state.islands.find(world);
    state.first_bodies.resize(world.sweeps.size());
    const GroupSolver::Job job{world, state.islands, state.settings, state.first_bodies,
                               [&](std::uint32_t index, std::span<const packs::Motion> motions) {
                                   remember_contacts(world.sweeps[index], world.assemblies[index]);
                                   settle(world.assemblies[index], world.sweeps[index], motions, *state.collider,
                                          state.settings, state.scratch.local().triangles);
                               }};
    // A group that would keep one thread busy long after the rest is shared among them all.
    const int threads = tbb::this_task_arena::max_concurrency();
    std::size_t total = 0;
    for (const Group& group : groups) total += group.cost;
    const auto is_shared = [&](const Group& group) {
        return threads > 1 && group.cost > 4 * Islands::batch_cost && group.cost > total / (4 * threads);
    };
    for (const Group& group : groups) {
        if (is_shared(group))
            state.shared_solver.solve(group, job,
                                      int(std::min<std::size_t>(threads, group.cost / (2 * Islands::batch_cost))));
    }
    tbb::parallel_for(
        tbb::blocked_range<std::size_t>(0, groups.size(), 1),
        [&](const auto& range) {
            for (std::size_t i = range.begin(); i < range.end(); ++i) {
                if (!is_shared(groups[i])) state.scratch.local().solver.solve(groups[i], job, 1);
            }
        },
        tbb::simple_partitioner());
}

}  // namespace welter
