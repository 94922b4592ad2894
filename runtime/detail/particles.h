#pragma once

#include "output.h"

/// Point caches and ellipsoids. Each particle is predicted from what it was on the frame before. See "Points" in
/// docs/wlt.md.
namespace wlt {

/// In the order in which they are coded.
enum Column : uint32_t {
    velocity_column = 0,
    position_column = 3,
    color_column = 6,
    size_column = 10,
    lifetime_column = 11,
    age_column = 12,
    channel_column = 13,
    column_count = 14,
    /// Ellipsoids have these in place of colour, size, lifetime and age.
    radius_column = 6,
    turn_column = 9,
};

/// Velocities, positions and all the rest are coded apart.
constexpr uint32_t group_of(uint32_t column) { return least(column / 3, 2U); }

/// Whether an object with these flags stores a column.
constexpr bool has_column(uint32_t flags, uint32_t column) {
    if (column < position_column) return (flags & WLT_HAS_MOTION) != 0;
    if (column < ((flags & WLT_HAS_RADII) != 0 ? channel_column : color_column)) return true;
    const uint32_t flag = column < size_column        ? WLT_HAS_COLORS
                          : column == size_column     ? WLT_HAS_SIZES
                          : column == lifetime_column ? WLT_HAS_LIFETIMES
                          : column == age_column      ? WLT_HAS_AGES
                                                      : WLT_HAS_CHANNEL;
    return (flags & flag) != 0;
}

/// Frames whose number is a multiple of this need no other.
inline constexpr uint32_t particle_key_interval = 16;

struct Particle {
    uint64_t id;
    /// Its place on the frame before, or `none`.
    uint32_t link;
    /// Each in its own steps. Those that are not stored are zero.
    int32_t columns[column_count];
};

/// What 1 is in an ellipsoid's quaternion.
inline constexpr int32_t whole_turn = 1 << 20;

constexpr bool is_turn(uint32_t flags, uint32_t column) {
    return (flags & WLT_HAS_RADII) != 0 && column >= turn_column && column < channel_column;
}

/// What the misses of an ellipsoid's quaternion are multiples of: the smaller it is, the less its turn matters.
inline int32_t turn_stride(const Particle& ellipsoid) {
    const int32_t* const radii = ellipsoid.columns + radius_column;
    return whole_turn / (clamped(greatest(greatest(radii[0], radii[1]), radii[2]), 0, whole_turn / 2) + 8);
}

/// What the particles of one frame have in common.
struct ParticleTrend {
    /// How far the sum of two velocities carries a particle, in parts of 65,536.
    int32_t carry = 0;
    /// The usual change of each column, beside that.
    int32_t drift[column_count] = {};

    /// Predicts a column of `now`, whose earlier columns are known, from what it was `before`.
    [[nodiscard]] int32_t expected(const Particle& before, const Particle& now, uint32_t column) const {
        const int32_t value = plus(before.columns[column], drift[column]);
        if (column < position_column || column >= color_column) return value;
        const int64_t speed = plus(before.columns[column - position_column], now.columns[column - position_column]);
        return plus(value, int32_t((speed * carry + 32768) >> 16));
    }
    /// `unrest` is the last code of the same particle.
    static uint32_t level(uint32_t column, bool is_predicted, uint32_t unrest) {
        return is_predicted ? 3 * column + uint32_t(unrest > 1) + uint32_t(unrest > 8) : 3 * column_count + column;
    }
};

class ParticlePlayer {
public:
    template <class Memory>
    void lay_out(Memory& memory, const Object& object) {
        for (Frame& frame : frames_) frame.particles = memory.template take<Particle>(object.most.points);
    }
    /// What `play` borrows from its scratch memory, beside a chunk and `list_scratch`.
    [[nodiscard]] static uint64_t scratch_size(const Object& object) {
        return 3 * Arena::room<uint32_t>(object.most.points) +
               Levels::room(uint64_t(column_count) * object.most.points) + 2 * Levels::room(0);
    }

    [[nodiscard]] bool play(Request& request, Arena scratch);

private:
    struct Frame {
        uint32_t number = none;
        uint32_t count = 0;
        Particle* particles = nullptr;
    };

    bool read_steps(Request& request, Arena scratch);
    bool seek(Request& request, uint32_t number, Arena scratch);
    bool read_frame(Request& request, uint32_t number, Arena scratch);
    void write(const Request& request, const Frame& frame, const Particle* const* later, const Moment& moment) const;
    bool write_ellipsoids(Request& request, const Frame& frame, const Frame& next, const Particle* const* later,
                          const Moment& moment, Arena scratch) const;

    bool has_steps_ = false;
    float steps_[column_count] = {};
    /// Even frames, and odd ones.
    Frame frames_[2];
};

}  // namespace wlt
