#pragma once

#include "core/error.h"
#include "formats/writers/gltf_document.h"

namespace welter::writers {

/// Places and keys the nodes of a document.
class GltfTracks {
public:
    /// `shift` is added to all times, since none may be negative. Seconds.
    GltfTracks(GltfDocument& document, Place place, double shift)
        : document_(document), place_(std::move(place)), shift_(shift) {}

    /// An accessor of them. Throws InputError if floats cannot tell them apart.
    int add_times(std::span<const double> times);
    /// Gives a node the first of `poses`, and keys whatever changes. A translation within `slack` of that holds.
    void move(int node, std::span<const double> times, std::span<const Trs> poses, double slack = 0);
    /// The same for any matrices. Those that shear take a child as well; gives the node that ends up with them.
    int move(int node, const std::string& name, std::span<const double> times, std::span<const Affine> matrices);
    /// Gives a node a scale, and keys it to 0 where it is not shown.
    void show(int node, std::span<const double> times, const std::vector<bool>& is_shown, double scale);

private:
    GltfDocument& document_;
    Place place_;
    double shift_;
};

}  // namespace welter::writers
