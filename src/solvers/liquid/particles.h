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
    /// How the velocity changes along X, Y and Z, as the upper halves of floats. The last is zero.
    std::array<std::uint16_t, 10> slopes{};

    /// Its last lane means nothing.
    [[nodiscard]] Four slope(int axis) const {
        using Two = std::uint64_t __attribute__((vector_size(16)));
        std::uint64_t word = 0;
        std::memcpy(&word, &slopes[3 * axis], sizeof word);
        return std::bit_cast<Four>(
            __builtin_shufflevector(Halves{}, std::bit_cast<Halves>(Two{word, 0}), 0, 8, 1, 9, 2, 10, 3, 11));
    }
    /// In order of axis, each with zero in its last lane.
    void set_slope(int axis, Four slope) {
        using Words = std::uint32_t __attribute__((vector_size(16)));
        using Short = std::uint16_t __attribute__((vector_size(8)));
        const Short upper = __builtin_convertvector((std::bit_cast<Words>(slope) + 0x8000) >> 16, Short);
        std::memcpy(&slopes[3 * axis], &upper, sizeof upper);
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
