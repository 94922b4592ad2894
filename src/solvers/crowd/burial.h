#pragma once

#include "solvers/crowd/footing.h"

namespace welter {

/// A point of a body that is to stay some way clear of the ground.
struct Probe {
    std::size_t body = 0;
    Vec3f point;
    float margin = 0;
};

/// The middle of each body, and the soles. None asks for more room than it has in `pose`, over a floor at `floor`.
void list_probes(const Stride& stride, std::span<const Rigidf> pose, float floor, std::vector<Probe>& probes);

/// How far a pose must be raised for all its probes to be clear.
[[nodiscard]] float burial(const Stride& stride, const Vec3f& base, std::span<const Probe> probes,
                           std::span<const Rigidf> pose);

}  // namespace welter
