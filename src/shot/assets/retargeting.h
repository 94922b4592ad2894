#pragma once

#include "shot/assets/clips.h"
#include "shot/assets/joint_pairs.h"
#include "solvers/crowd/asset.h"

namespace welter {

namespace retarget {
struct Build;
}

/// Throws InputError unless `table` gives joints a joint, a list of them, or false. Reads no file.
void check_joint_map(const Value& table);

/// Plays clips on models that have other skeletons, and keeps account of how it paired their joints.
class Retargeter {
public:
    /// A clip of a file, and what bears on how it is paired.
    struct Job {
        const Model& source;
        const Clip& clip;
        const ClipChoice& choice;
        const Asset& asset;
        /// The asset's `joint_map`, or null.
        const Value* joint_map = nullptr;
    };

    /// The models must outlive it. Throws InputError, naming the joints that have no match, if the builds differ.
    [[nodiscard]] Motion motion(const Job& job, const MotionSettings& settings, Reporter& reporter);

    /// One for each asset and clip, in the order in which they were asked for.
    [[nodiscard]] const std::vector<JointPairs>& pairs() const { return pairs_; }

private:
    [[nodiscard]] const retarget::Build& build_of(const Model& model);

    std::map<const Model*, std::shared_ptr<const retarget::Build>> builds_;
    std::vector<JointPairs> pairs_;
};

}  // namespace welter
