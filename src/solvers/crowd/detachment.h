#pragma once

#include "solvers/crowd/asset.h"

namespace welter {

/// A joint that comes off with all that lies below it.
struct Detachment {
    /// Stands for the whole of a part in `joint`.
    static constexpr int whole = -1;

    /// For a joint that no body drives: one that is split from the body that carried it.
    struct Split {
        int host = 0;
        AssetBody body;
        /// What is left of the host.
        double host_mass = 0;
        std::vector<Shape> host_shapes;
    };

    double frame = 0;
    /// Of the asset's `Rig`.
    int joint = whole;
    /// As its event gives it, within its part.
    std::string name;
    std::optional<Split> split;
};

/// Works out any split from the asset's skin, or from its bones if it has none. `joint` may be `Detachment::whole`.
[[nodiscard]] Detachment plan_detachment(const Asset& whole, std::span<const Detachment> earlier, int joint,
                                         double frame);

/// The asset with a split's body as its last. The host keeps its centre of mass.
[[nodiscard]] Asset with_split(Asset asset, const Detachment::Split& split);

/// For each body of an asset that has the joint's split, whether it goes with the joint. Those that drive joints below
/// it do, and those that hang from them, as a foot may that is rigged under the root.
[[nodiscard]] std::vector<bool> bodies_below(const Asset& asset, int joint);

/// A number for each joint of the asset's `Rig`, the same for those that stay together when the detachments are made
/// and the constraints in `cued` let go. Empty if all stay together.
[[nodiscard]] std::vector<int> parting_regions(const Asset& asset, std::span<const Detachment> detachments,
                                               std::span<const int> cued);

}  // namespace welter
