#pragma once

#include "bake/coding/writer.h"
#include "bake/motion/lattice.h"

namespace welter::baking {

/// Chooses the whole numbers that stand for a field on a lattice, trading error at the points against bits.
class NodeCoder {
public:
    /// A stored 1 in the finest tier, in units.
    static constexpr std::int32_t finest_stride = 64;
    [[nodiscard]] static std::int32_t stride(std::uint32_t tier);

    /// A field, ready to be coded many times.
    struct Target {
        /// For each node, the points' values summed by its share in them.
        std::vector<Vec3d> pulls;
        /// The sum of the values' squares.
        double squares = 0;
    };

    /// The lattice must outlive it.
    explicit NodeCoder(const Lattice& lattice);

    [[nodiscard]] Target target(const Vectors& at_points) const;
    /// Writes the field in multiples of `unit`, of which no value may be over 2^26. Returns the summed squared error.
    double write(Writer& out, const Target& target, double unit) const;

private:
    /// The product of two nodes' shares, summed over the points.
    struct Overlap {
        std::uint32_t node;
        double size;
    };

    const Lattice& lattice_;
    /// Each node's overlap with itself, and with the others of its tier.
    std::vector<double> masses_;
    std::vector<Overlap> overlaps_;
    std::vector<std::size_t> starts_;
};

}  // namespace welter::baking
