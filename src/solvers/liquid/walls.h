#pragma once

#include "solvers/liquid/barrier.h"
#include "solvers/liquid/blocks.h"

namespace welter::liquid {

/// The open space about a cell's centre: all that lies before four planes. It never reaches through a wall.
struct Room {
    Four x{}, y{}, z{};
    Four offsets = all_four(-1e6F);

    [[nodiscard]] Four heights(const Vec3f& point) const { return x * point.x + y * point.y + z * point.z - offsets; }
    /// How far a point is from the nearest plane; negative outside.
    [[nodiscard]] float clearance(const Vec3f& point) const { return -most_of(-heights(point)); }
    /// Roughly how far across a box of those extents is, towards each plane.
    [[nodiscard]] Four widths(const Vec3f& extents) const {
        return greater(x * x * extents.x + y * y * extents.y + z * z * extents.z, all_four(1e-3F));
    }
    /// How much of such a box about a point is inside.
    [[nodiscard]] float cover(const Vec3f& point, const Vec3f& extents) const {
        const Four shares = lesser(greater(heights(point) / widths(extents) + 0.5F, Four{}), all_four(1));
        return shares[0] * shares[1] * shares[2] * shares[3];
    }
};

/// A wall between the centre of a cell and that of the next.
struct Gate {
    std::uint16_t cell = 0;
    std::uint8_t side = 0;
    /// Whether the cell sees the back of it.
    bool is_behind = false;
    /// From the centre. Cells.
    float distance = 0;
    Touch touch;
};

/// The weights with which a point is shared among the eight cells whose centres lie around it.
struct Shares {
    /// In a `Tile`, of the lowest. The others follow by `offsets`.
    int first = 0;
    /// For the four that are lower in Z, and the four that are higher.
    std::array<Four, 2> weights{};
    static constexpr std::array<int, 8> offsets{0, 1, 10, 11, 100, 101, 110, 111};

    /// `along` is how far the point is from the lowest.
    Shares(int lowest, Four along) : first(lowest) {
        const Four across = (Four{1, 0, 1, 0} + Four{-1, 1, -1, 1} * spread<0>(along)) *
                            (Four{1, 1, 0, 0} + Four{-1, -1, 1, 1} * spread<1>(along));
        weights[1] = across * spread<2>(along);
        weights[0] = across - weights[1];
    }
    [[nodiscard]] static Shares of(const Vec3f& point) {
        const Vec3f from_center = point - Vec3f{0.5F, 0.5F, 0.5F};
        return {Tile::index(whole_below(from_center)), four_of(from_center - Vec3f(whole_below(from_center)))};
    }

    [[nodiscard]] float sample(const std::array<float, Tile::count>& tile) const {
        const float* at = &tile[first];
        return sum_of(weights[0] * load_pairs(at, at + offsets[2]) +
                      weights[1] * load_pairs(at + offsets[4], at + offsets[6]));
    }
    void add(float amount, std::array<float, Tile::count>& tile) const {
        float* at = &tile[first];
        add_to_pairs(at, at + offsets[2], weights[0] * amount);
        add_to_pairs(at + offsets[4], at + offsets[6], weights[1] * amount);
    }
};

/// What colliders and bounds mean to the cells of one block during a step. Walls have two sides and no thickness, and
/// each cell belongs to the side that its centre is on.
class Walls {
public:
    explicit Walls(std::vector<Panel> panels);

    /// Where a cell's centre is taken to be: a little off, since modelled faces often pass through the true one.
    [[nodiscard]] static Vec3f center_of(const Int3& cell) { return Vec3f(cell) + Vec3f{0.50137F, 0.50291F, 0.50173F}; }

    /// For a cell of a `Tile`; null in the open.
    [[nodiscard]] const Room* room(int at) const {
        return rooms_.empty() || room_numbers_[at] == 0 ? nullptr : &rooms_[room_numbers_[at] - 1];
    }
    /// Whether any of those cells has a room.
    [[nodiscard]] bool is_near(const Shares& shares) const { return !rooms_.empty() && near_[shares.first] != 0; }
    /// Gives the shares of cells behind walls to the others. All are zero if none can see the point.
    void confine(const Vec3f& point, Shares& shares) const;

    Barrier barrier;
    /// In order of cell.
    std::vector<Gate> gates;
    /// What one of the block's own cells that has a room gathers when it is under liquid.
    struct Hold {
        int cell = 0;
        float volume = 0;
        /// The middle of that, from the cell's centre.
        Vec3f lean;
    };
    std::vector<Hold> holds;

private:
    void furnish(const Int3& cell, std::span<const Panel* const> near);

    std::vector<Room> rooms_;
    std::vector<std::uint16_t> room_numbers_;
    /// By the lowest of eight cells: a bit for each that has a room, and then one for each that is buried.
    std::vector<std::uint16_t> near_;
};

}  // namespace welter::liquid
