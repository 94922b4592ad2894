#include "bake/motion/velocity_scale.h"

#include "bake/motion/body.h"
#include "bake/motion/mark_finder.h"

namespace welter::baking {
namespace {

constexpr std::size_t most_probes = 5;
constexpr std::size_t samples_in_probe = 150;

/// Two frames in a row, both with velocities.
struct Probe {
    Body from, to;

    /// About how far apart they are when both have moved halfway: a mean in spacings, each counted as 1 at most.
    [[nodiscard]] double misfit(double scale) const;
};

}  // namespace

bool lacks_velocities(const Snapshot& frame) {
    return frame.velocities.size() != frame.mesh.positions.size() ||
           std::ranges::none_of(frame.velocities,
                                [](const Vec3f& velocity) { return is_finite(velocity) && velocity != Vec3f{}; });
}

float velocity_scale(std::size_t, const std::function<Snapshot(std::size_t)>&) { return 1; }

}  // namespace welter::baking
