#pragma once

#include <string>
#include <vector>

namespace welter {

/// How the joints of a clip were paired with those of an asset's model, to retarget it.
struct JointPairs {
    struct Pair {
        /// Of the clip.
        std::string joint;
        /// Those of the model that follow it.
        std::vector<std::string> followers;

        friend bool operator==(const Pair&, const Pair&) = default;
    };

    std::string asset;
    std::string clip;
    std::vector<Pair> pairs;

    friend bool operator==(const JointPairs&, const JointPairs&) = default;
};

}  // namespace welter
