#pragma once

#include "solvers/crowd/asset.h"

namespace welter {

/// How an asset's bodies move its model. The skeleton is the model's, and then a joint for each body that drives none.
struct Rig {
    explicit Rig(const Asset& asset);

    Skeleton skeleton;
    /// As in `Puppet`.
    std::vector<std::int32_t> driven_joints;
    std::vector<std::int32_t> owners;
};

/// The space of each of an asset's bodies in the asset's space, at rest.
[[nodiscard]] std::vector<Rigidd> rest_spaces(const Asset& asset);

}  // namespace welter
