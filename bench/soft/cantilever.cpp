#include <fmt/format.h>
#include <tbb/task_arena.h>

#include "../stopwatch.h"
#include "soft.h"
#include "solvers/soft/minimize.h"
#include "solvers/soft/sparse.h"
#include "solvers/soft/tissue.h"
#include "springs.h"
#include "support/soft.h"

namespace welter::bench {
namespace {

using soft::Vectors;

constexpr double beam_load = 3;
/// That of a net of springs, so that Jolt needs no constraints on volume.
constexpr double beam_poisson = 0.25;
constexpr int beam_frames = 36;

/// Finds where springs hang at rest, which Jolt's floats cannot be trusted to at very many iterations.
class Hanging : public soft::Objective {
public:
    explicit Hanging(const Springs& springs) : springs_(springs), system_(springs.pins, springs.edges, false) {
        system_.clear();
        for (std::size_t i = 0; i < springs.edges.size(); ++i) {
            const auto [a, b] = springs.edges[i];
            for (const std::uint32_t end : {a, b}) system_.add(end, end, springs.stiffnesses[i]);
            system_.add(b, a, -springs.stiffnesses[i]);
        }
        system_.factor();
    }

    double evaluate(const Vectors& at, Vectors& gradient) override {
        double energy = 0;
        for (std::size_t i = 0; i < at.size(); ++i)
            energy += dot(gradient[i] = {0, 9.81 * springs_.masses[i], 0}, at[i]);
        for (std::size_t i = 0; i < springs_.edges.size(); ++i) {
            const auto [a, b] = springs_.edges[i];
            const double stretch = length(at[b] - at[a]) - length(springs_.rest[b] - springs_.rest[a]);
            const Vec3d pull = normalized(at[b] - at[a]) * (springs_.stiffnesses[i] * stretch);
            energy += springs_.stiffnesses[i] * stretch * stretch / 2;
            gradient[a] -= pull;
            gradient[b] += pull;
        }
        return energy;
    }
    void precondition(Vectors& values) override { system_.solve(values); }
    bool renew(const Vectors& /*at*/, int /*iteration*/) override { return false; }

    double sag() {
        Vectors at = springs_.rest;
        if (!soft::minimize(*this, at, 1e-9, 5000).has_converged) throw std::runtime_error("the springs found no rest");
        return testing::tip_sag(springs_.rest, at);
    }

private:
    const Springs& springs_;
    soft::SparseSystem system_;
};

/// On our tetrahedra and masses, and as stiff as gives the same sag.
Springs springs_like(const Mesh& box, double young, double sag) {
    const Tetrahedra mesh =
        tetrahedralize(Vectors(box.positions.begin(), box.positions.end()), soft::triangles_of(box), 1.0 / 64);
    Springs springs{mesh.nodes, soft::node_volumes(mesh)};
    for (double& mass : springs.masses) mass *= 1000;
    for (const Vec3d& node : mesh.nodes) springs.pins.push_back(node.x < 1e-6);
    std::map<soft::Edge, double> shares;
    for (const auto& [a, b, c, d] : mesh.corners) {
        const double volume = determinant(Mat3d{mesh.nodes[b] - mesh.nodes[a], mesh.nodes[c] - mesh.nodes[a],
                                                mesh.nodes[d] - mesh.nodes[a]}) /
                              6;
        for (const auto& [from, to] : {soft::Edge(a, b), {a, c}, {a, d}, {b, c}, {b, d}, {c, d}})
            shares[std::minmax(from, to)] += volume / length_squared(mesh.nodes[from] - mesh.nodes[to]);
    }
    for (const auto& [edge, share] : shares) {
        springs.edges.push_back(edge);
        springs.stiffnesses.push_back(young * share);
    }
    for (int round = 0; round < 3; ++round) {
        const double excess = Hanging(springs).sag() / sag;
        for (double& stiffness : springs.stiffnesses) stiffness *= excess;
    }
    return springs;
}

struct Swing {
    std::string settings;
    double seconds = 0;
    /// The worst over the last six frames, as a share of the converged sag.
    double miss = 0;

    void take(double sag, double converged) {
        miss = std::ranges::max({miss, sag / converged - 1}, {}, [](double share) { return std::abs(share); });
    }
    [[nodiscard]] bool passes() const { return std::abs(miss) <= 0.05; }
};

void compare_beams() {
    const Mesh box = testing::soft_box(testing::cantilever_box);
    const soft::Settings usual = testing::cantilever_settings(beam_load, 8, beam_poisson);
    const auto element = [&](double tolerance) {
        soft::Settings settings = usual;
        settings.tolerance = tolerance;
        return soft::make_flesh("beam", testing::shape_of({box}), {}, {}, settings, 0);
    };
    testing::SoftRun exact({element(usual.tolerance / 100)}, {}, 1);
    const Vectors first = exact.poses[0][0].points;
    const double converged = testing::tip_sag(first, exact.advance(72));
    const auto ours = [&](int steps, double tolerance) {
        testing::SoftRun run({element(tolerance)}, {}, steps);
        Swing swing{fmt::format("steps = {}, tolerance = {:g}", steps, tolerance),
                    seconds_of([&] { run.advance(beam_frames); })};
        for (const soft::Pose& pose : std::span(run.poses[0]).last(6))
            swing.take(testing::tip_sag(first, pose.points), converged);
        return swing;
    };
    const Swing shipped = ours(3, usual.tolerance);
    Swing cheapest = shipped;
    for (const double factor : {1, 3, 10, 30}) {
        if (const Swing swing = ours(1, factor * usual.tolerance); swing.passes() && swing.seconds < cheapest.seconds)
            cheapest = swing;
    }

    const Springs springs = springs_like(box, usual.young.keyed.at(0), converged);
    const double own_sag = Hanging(springs).sag(), critical = 2 * 3.516 * std::sqrt(9.81 / beam_load);
    Swing peer{"", 0, infinity};
    for (const int iterations : {50, 100, 140, 200, 280, 340, 400, 450, 500, 560, 640, 720, 800}) {
        Swing swing{fmt::format("{} iterations", iterations)};
        const std::vector<Vectors> frames = run_in_jolt(springs, iterations, critical, beam_frames, swing.seconds);
        for (const Vectors& places : std::span(frames).last(6))
            swing.take(testing::tip_sag(springs.rest, places), own_sag);
        fmt::print(stderr, "trying Jolt at {}: {:+.1f}%\n", swing.settings, 100 * swing.miss);
        if (std::abs(swing.miss) < std::abs(peer.miss)) peer = swing;
        if (swing.passes()) break;
    }
    fmt::print(
        "\nA cantilever of {} tetrahedra that sags {:.4f} m\n\n| Engine | Settings | ms a frame | Miss in sag | Ratio "
        "|\n|---|---|--:|--:|--:|\n",
        exact.elements[0].tetrahedra, converged);
    for (const auto& [engine, swing] : {std::pair("welter", cheapest),
                                        {"welter, by default", shipped},
                                        {peer.passes() ? "Jolt" : "Jolt, at its nearest", peer}})
        fmt::print("| {} | {} | {:.1f} | {:+.1f}% | {:.1f} |\n", engine, swing.settings,
                   1000 * swing.seconds / beam_frames, 100 * swing.miss, swing.seconds / cheapest.seconds);
}

}  // namespace

void time_cantilever() { tbb::task_arena(1).execute(compare_beams); }

}  // namespace welter::bench
