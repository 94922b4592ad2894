#pragma once

#include <bit>

#include "solvers/liquid/blocks.h"

namespace welter::liquid {

/// The volume of a whole particle, in cells.
inline constexpr float particle_volume = 0.125F;

struct Particle {
    Vec3f place;
    /// Less than `particle_volume` if a fill's boundary cut it.
    float volume = particle_volume;
    /// Cells a second.
    Vec3f velocity;
    /// The gradient of each part of the velocity, as the upper halves of floats. The last is zero.
    std::array<std::uint16_t, 10> slopes{};

    /// Its last lane means nothing.
    [[nodiscard]] Four slope(int axis) const {
        Halves halves{};
        std::memcpy(&halves, &slopes[3 * axis], 8);
        return std::bit_cast<Four>(__builtin_shufflevector(Halves{}, halves, 0, 8, 1, 9, 2, 10, 3, 11));
    }
    void set_slope(int axis, const Vec3f& slope) {
        for (int i = 0; i < 3; ++i)
            slopes[3 * axis + i] = std::uint16_t((std::bit_cast<std::uint32_t>(slope[i]) + 0x8000) >> 16);
    }

private:
    using Halves = std::uint16_t __attribute__((vector_size(16)));
};
static_assert(sizeof(Particle) == 48, "checkpoints hold particles as they are");

/// The particles in one block.
struct Parcel {
    BlockKey key = 0;
    std::vector<Particle> particles;

    [[nodiscard]] Boundsf bounds() const;
};

/// In order of their keys.
using Parcels = std::vector<Parcel>;

[[nodiscard]] std::size_t count_of(const Parcels& parcels);
/// Adds empty ones for those of `keys` that it lacks.
void add_parcels(Parcels& parcels, std::vector<BlockKey> keys);
[[nodiscard]] Parcel& parcel_of(Parcels& parcels, BlockKey key);
/// The blocks that lie within `margin` of any particle's.
[[nodiscard]] Blocks blocks_around(const Parcels& parcels, float margin);
/// For each block its parcel, or null.
[[nodiscard]] std::vector<const Parcel*> parcels_by_block(const Parcels& parcels, const Blocks& blocks);

/// Moves a place that has left its block into the next one's space, and gives the way there.
[[nodiscard]] int cross_border(Vec3f& place);
/// Hands on the particles that have left their blocks, and drops those with no volume, and empty parcels.
void migrate(Parcels& parcels);

}  // namespace welter::liquid
