#pragma once

#include "solvers/liquid/clusters.h"

namespace welter::liquid {

/// How far from its particle a kernel reaches, with the sample beyond that. Cells.
inline constexpr int kernel_reach = 3;

/// Samples of a field that is over `Samples::surface_level` in the liquid, at the centres of the parts of cells.
struct Samples {
    static constexpr float surface_level = 0.2F;

    /// Along a block.
    int side = 0;
    /// For each block, with X running fastest; none where all are zero.
    std::vector<std::vector<float>> blocks;
};

/// The sum of a kernel for each particle near the surface, stretched and moved to fit its neighbours, after Yu and
/// Turk (2013). `blocks` must reach `kernel_reach` past the particles.
[[nodiscard]] Samples sample_kernels(const Parcels& parcels, const Blocks& blocks, const Clusters& clusters,
                                     int detail);

}  // namespace welter::liquid
