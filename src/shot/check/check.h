#pragma once

#include "formats/formats.h"
#include "shot/shot.h"

namespace welter {

/// Something that would spoil a run, although it can be read.
struct Finding {
    /// "ground", "overlap", "units", "mass" or "input".
    std::string kind;
    /// Where, what, and how to mend it.
    std::string message;
};
using Findings = std::vector<Finding>;

struct CheckResult {
    /// "shot", "asset" or "geometry".
    std::string subject;
    Findings findings;
    /// Of the clips that are retargeted.
    std::vector<JointPairs> joint_pairs;
};

/// Reads a shot, an asset or a geometry file whole, and looks it over without simulating or writing. What reading would
/// warn of is a finding too. Throws InputError for what cannot be read.
[[nodiscard]] CheckResult check_input(const std::string& input, const ShotOverrides& overrides,
                                      const ReadOptions& reading, Reporter& reporter);

}  // namespace welter
