#include "bake/motion/velocity_scale.h"

#include "bake/motion/body.h"
#include "bake/motion/mark_finder.h"

namespace welter::baking {
namespace {

constexpr std::size_t most_probes = 5;
constexpr std::size_t samples_in_probe = 150;
/// A misfit that meshing alone can cause. In spacings.
constexpr double meshing_misfit = 0.1;

/// Two frames in a row, both with velocities.
struct VelocityProbe {
    Body from, to;
    MarkFinder finder{marks_of(to)};

    static std::vector<Mark> marks_of(const Body& body) {
        std::vector<Mark> marks(body.size());
        for (std::uint32_t i = 0; i < marks.size(); ++i) marks[i] = {body.positions[i], {}, i};
        return marks;
    }

    /// The mean root of how far the samples land from the next surface, in spacings. Roots mute the few that have
    /// nowhere to land.
    [[nodiscard]] double root_misfit(double scale) const {
        const auto time = float((to.time - from.time) * scale);
        double sum = 0, count = 0;
        for (std::size_t i = 0; i < from.size(); i += 1 + from.size() / samples_in_probe, ++count) {
            const Vec3f& last_velocity = to.velocities[finder.nearest({from.positions[i] + from.velocities[i] * time})];
            const Vec3f end = from.positions[i] + (from.velocities[i] + last_velocity) * (time / 2);
            const std::uint32_t j = finder.nearest({end});
            const Vec3f gap = gap_to_surface(to.positions[j] - end, from.normals[i] + to.normals[j], to.radii[j]).gap;
            sum += std::sqrt(length(gap) / to.spacing);
        }
        return sum / count;
    }

    /// In spacings.
    [[nodiscard]] double rms_travel() const {
        Errors speeds;
        for (const Vec3f& velocity : from.velocities) speeds.add(length(Vec3d(velocity)));
        return speeds.rms() * (to.time - from.time) / to.spacing;
    }
};

}  // namespace

float velocity_scale(std::span<const std::size_t> intervals, const std::function<Snapshot(std::size_t)>& frame) {
    std::vector<VelocityProbe> probes;
    const std::size_t count = std::min(intervals.size(), most_probes);
    double travel = 0;
    for (std::size_t k = 0; k < count; ++k) {
        const std::size_t i = intervals[(2 * k + 1) * intervals.size() / (2 * count)];
        probes.push_back({body_of(frame(i)), body_of(frame(i + 1))});
        travel += probes.back().rms_travel() / double(count);
    }
    if (!(travel > 0)) return 1;
    const auto misfit = [&](double scale) {
        double sum = 0;
        for (const VelocityProbe& probe : probes) sum += probe.root_misfit(scale);
        return squared(sum / double(count));
    };
    const double held = misfit(0), given = misfit(1);
    if (given < 0.2 * held) return 1;

    double best = 1, least = given;
    const auto consider = [&](double scale) {
        const double own = misfit(scale);
        if (!(own < least)) return;
        least = own;
        best = scale;
    };
    constexpr double rung = 1.2;
    // From 0.02 to 200 times the travel, and then to within 0.6%.
    double tried = 0.02 / travel, factor = rung;
    for (int i = 0; i < 51; ++i, tried *= rung) {
        consider(tried);
        consider(-tried);
    }
    for (int i = 0; i < 5; ++i) {
        factor = std::sqrt(factor);
        for (const double scale : {best * factor, best / factor}) consider(scale);
    }
    if (least < 0.6 * held) return given < 1.5 * least ? 1 : float(best);
    // A steady stream keeps its shape, and so does not show its velocities.
    return std::max(held, given / 2) < meshing_misfit ? 1 : 0;
}

}  // namespace welter::baking
