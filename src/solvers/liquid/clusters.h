#pragma once

#include "core/rotation.h"
#include "solvers/liquid/particles.h"

namespace welter::liquid {

/// The particles of each cell, summed. A neighbourhood is read from 64 of these, and not from some 500 particles.
class Clusters {
public:
    /// Both must outlive it.
    Clusters(const Parcels& parcels, const Blocks& blocks);

    /// The liquid near a point.
    struct Crowding {
        /// Weighed by nearness, in whole particles.
        float count = 0;
        /// From the point.
        Vec3f mean;
        /// About that.
        Mat3f covariance;
        Vec3f velocity;
    };

    /// Those in and around one block.
    class View {
    public:
        View(const Clusters& clusters, int block);

        /// For a cell up to two outside the block.
        [[nodiscard]] float count_in(const Int3& cell) const { return values_[count][Wide::index(cell)]; }
        /// For a point of the block. The first gives no velocity. The second gives no covariance, and looks farther.
        [[nodiscard]] Crowding shape_at(const Vec3f& point) const;
        [[nodiscard]] Crowding motion_at(const Vec3f& point) const;

    private:
        using Wide = Tiling<2>;
        template <class Visit>
        void each_row(const Vec3f& point, float radius, const Visit& visit) const;

        std::array<std::array<float, Wide::count>, 13> values_;
    };

private:
    /// Where each of a cluster's numbers lies: its count, mean place in its cell, velocity and covariance.
    enum Part { count, mean, velocity = mean + 3, spread = velocity + 3, part_count = spread + 6 };
    using Cluster = std::array<float, part_count>;
    /// Only cells with particles have one.
    struct Sums {
        std::vector<std::uint16_t> cells;
        std::vector<Cluster> clusters;
    };
    [[nodiscard]] static Sums sum_up(const Parcel& parcel);

    const Blocks& blocks_;
    std::vector<Sums> sums_;
};

}  // namespace welter::liquid
