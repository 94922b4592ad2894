#pragma once

#include "formats/formats.h"
#include "formats/usd/prototype.h"

namespace welter::usd {

/// Which prims a scene becomes, and when each is sampled.
struct Plan {
    /// Each time from which an object shows or hides. Empty if it always shows.
    using Switches = std::vector<std::pair<double, bool>>;

    struct Prim {
        /// `no_object` for a transform that is added to hold a figure.
        ObjectId id = no_object;
        /// Earlier in the list, or -1.
        int parent = -1;
        std::string name;
        /// Follows its matrix.
        double scale = 1;
        /// Empty if it does not change.
        Array<double> times;
        /// Empty if they are its parent's.
        Switches switches;
    };
    /// A figure that is written as joints. Its meshes have no prims of their own.
    struct Instance {
        Figure figure;
        int prototype = 0;
        int prim = 0;
        Array<double> times;
        /// Metres in one unit of its prototype, at first.
        double size = 1;
    };

    Plan(const Scene& scene, const WriteOptions& options, Reporter& reporter);

    /// The first time of all and the last, in seconds. With no samples there is no last.
    double start = 0;
    std::optional<double> end;
    std::vector<Prim> prims;
    std::vector<Prototype> prototypes;
    std::vector<Instance> instances;
};

}  // namespace welter::usd
