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
    std::array<float, 8> weights{};
    static constexpr std::array<int, 8> offsets{0, 1, 10, 11, 100, 101, 110, 111};

    explicit Shares(const Vec3f& point) {
        const Int3 low = whole_below(point - Vec3f{0.5F, 0.5F, 0.5F});
        const Vec3f f = point - Vec3f{0.5F, 0.5F, 0.5F} - Vec3f(low);
        const Four across = Four{1 - f.x, f.x, 1 - f.x, f.x} * Four{1 - f.y, 1 - f.y, f.y, f.y};
        first = Tile::index(low);
        store(&weights[0], across * (1 - f.z));
        store(&weights[4], across * f.z);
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
    [[nodiscard]] bool has_rooms() const { return !rooms_.empty(); }
    /// Whether any of those cells has a room.
    [[nodiscard]] bool is_near(const Shares& shares) const { return !rooms_.empty() && is_near_[shares.first] != 0; }
    /// Gives the shares of cells behind walls to the others. All are zero if none can see the point.
    void confine(const Vec3f& point, Shares& shares) const;

    Barrier barrier;
    /// In order of cell.
    std::vector<Gate> gates;
    /// For each of the block's own cells that has a room, the volume that it gathers when it is under liquid.
    std::vector<std::pair<std::uint16_t, float>> volumes;

private:
    void furnish(const Int3& cell, std::span<const Panel* const> near);

    std::vector<Room> rooms_;
    std::vector<std::uint16_t> room_numbers_;
    std::vector<std::uint8_t> is_near_;
};

}  // namespace welter::liquid
