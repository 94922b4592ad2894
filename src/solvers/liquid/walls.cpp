#include "solvers/liquid/walls.h"

#include <numeric>

namespace welter::liquid {
namespace {

float extent_along(const Vec3f& normal) { return std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z); }

/// Calls `visit` with each cell of a tile whose surroundings, one cell each way, the panel may cut or bury.
template <class Visit>
void for_cells_near(const Panel& panel, const Visit& visit) {
    const auto within = [](const Vec3f& place) { return whole_below(min(max(place, {-1, -1, -1}), {8, 8, 8})); };
    const Boundsf box = panel.bounds.grown(1).moved({-0.5F, -0.5F, -0.5F});
    const float reach = extent_along(Panel::normal(panel.start));
    if (!box.overlaps({{-1, -1, -1}, {8, 8, 8}})) return;
    for_box(within(box.low), within(box.high + Vec3f{0.01F, 0.01F, 0.01F}), [&](const Int3& cell) {
        const Bearing at = Panel::bearing(panel.start, Walls::center_of(cell));
        if ((panel.is_endless ? at.height() : std::abs(at.height())) < reach && at.aside() < 1.7F) visit(cell);
    });
}

/// A panel as a cell's centre sees it.
struct Sight {
    const Panel* panel;
    float distance;
    /// From its nearest point; and its own normal, on the centre's side.
    Vec3f away;
    Vec3f normal;
    float height;
};

Sight sight_of(const Panel& panel, const Vec3f& center) {
    const Bearing at = Panel::bearing(panel.start, center);
    const Vec3f normal = Panel::normal(panel.start) * (at.height() < 0 ? -1.0F : 1.0F);
    const float height = std::abs(at.height());
    if (at.aside() <= 1e-3F) return {&panel, height, normal, normal, height};
    const Vec3f away = center - nearest_on_rim(panel.corners, center);
    return {&panel, length(away), normalized(away, normal), normal, height};
}

/// Takes the planes of the nearest panels, leaving out those that add little to the ones already taken.
Room room_about(const Vec3f& center, std::span<const Panel* const> near) {
    constexpr float slack = 0.1F, parallel = 0.95F;
    thread_local std::vector<Sight> sights;
    sights.clear();
    for (const Panel* panel : near) sights.push_back(sight_of(*panel, center));
    std::ranges::sort(sights, {}, [](const Sight& sight) { return std::pair(sight.distance, sight.panel); });
    Room room;
    int count = 0;
    for (Sight sight : sights) {
        // One that goes on from a wall already taken, as in a hollow, counts with its own plane.
        if (count > 0 && room.clearance(center - sight.away * sight.distance) < slack) {
            sight.away = sight.normal;
            sight.distance = sight.height;
        }
        const Corners& corners = sight.panel->corners;
        const Four before =
            greater(greater(room.heights(corners[0]), room.heights(corners[1])), room.heights(corners[2]));
        const bool is_hidden = !sight.panel->is_endless && most_of(-before) > -slack;
        const float likeness = most_of(room.x * sight.away.x + room.y * sight.away.y + room.z * sight.away.z);
        if (is_hidden || likeness > parallel || sight.distance >= extent_along(sight.away)) continue;
        room.x[count] = sight.away.x;
        room.y[count] = sight.away.y;
        room.z[count] = sight.away.z;
        room.offsets[count] = dot(sight.away, center) - sight.distance;
        if (++count == 4) break;
    }
    return room;
}

/// What a cell would gather from liquid that filled its room, with the shares of neighbours outside it.
Walls::Hold hold_of(const Room& room, const Int3& cell) {
    const Vec3f middle = Vec3f(cell) + Vec3f{0.5F, 0.5F, 0.5F};
    std::array<float, 27> is_seen{};
    for (int way = 0; way < 27; ++way) is_seen[way] = room.clearance(Walls::center_of(cell + step_of(way))) > 0 ? 1 : 0;
    // Each eighth of the surroundings has eight samples, as two fours.
    const Four along_x{0.25F, 0.75F, 0.25F, 0.75F}, along_y{0.25F, 0.25F, 0.75F, 0.75F};
    Four volume{}, lean_x{}, lean_y{}, lean_z{};
    for (int eighth = 0; eighth < 8; ++eighth) {
        const Int3 sign{(eighth & 1) * 2 - 1, (eighth & 2) - 1, (eighth >> 2) * 2 - 1};
        const auto seen_in = [&](int z) {
            const auto row = [&](int y) {
                return (1 - along_x) * is_seen[way_of({0, y, z})] + along_x * is_seen[way_of({sign.x, y, z})];
            };
            return (1 - along_y) * row(0) + along_y * row(sign.y);
        };
        const Four low = seen_in(0), high = seen_in(sign.z), heights = room.heights(middle);
        for (const float along_z : {0.25F, 0.75F}) {
            Four cover = all_four(1);
            for (int i = 0; i < 4 && heights[i] < 4; ++i) {
                const Four height = heights[i] + along_x * (room.x[i] * float(sign.x)) +
                                    along_y * (room.y[i] * float(sign.y)) + along_z * room.z[i] * float(sign.z);
                cover *= lesser(greater(height * 2 + 0.5F, Four{}), all_four(1));
            }
            const Four seen = greater(low + (high - low) * along_z, all_four(1e-6F));
            const Four own = cover * (1 - along_x) * (1 - along_y) * (1 - along_z) / seen;
            volume += own;
            lean_x += own * along_x * float(sign.x);
            lean_y += own * along_y * float(sign.y);
            lean_z += own * (along_z * float(sign.z));
        }
    }
    const float sum = std::max(sum_of(volume), 1e-6F);
    return {index_of(cell), sum / 8, Vec3f{sum_of(lean_x), sum_of(lean_y), sum_of(lean_z)} / sum};
}

void add_gates(const Int3& cell, std::span<const Panel* const> near, std::vector<Gate>& gates) {
    const Vec3f center = Walls::center_of(cell);
    std::array<std::pair<float, const Panel*>, 6> nearest{};
    for (const Panel* panel : near) {
        const Bearing at = Panel::bearing(panel->start, center);
        for (int side = 0; side < 6; ++side) {
            const Four change = panel->start[side / 2] * float(side % 2 * 2 - 1);
            if ((at.height() < 0) == (at.height() + change[3] < 0)) continue;
            const float distance = -at.height() / change[3];
            if (Bearing{at.distances + change * distance}.aside() > 1e-3F) continue;
            if (nearest[side].second == nullptr || distance < nearest[side].first) nearest[side] = {distance, panel};
        }
    }
    for (int side = 0; side < 6; ++side) {
        const auto [distance, panel] = nearest[side];
        if (panel == nullptr) continue;
        Vec3f crossing = center;
        crossing[side / 2] += distance * float(side % 2 * 2 - 1);
        const bool is_behind = Panel::bearing(panel->start, center).height() < 0;
        const Vec3f normal = Panel::normal(panel->start) * (is_behind ? -1.0F : 1.0F);
        gates.push_back({std::uint16_t(index_of(cell)),
                         std::uint8_t(side),
                         is_behind,
                         distance,
                         {normal, panel->move_at(crossing), panel->friction}});
    }
}

}  // namespace

Walls::Walls(std::vector<Panel> panels) : barrier(std::move(panels)) {
    thread_local std::vector<std::pair<int, const Panel*>> pairs;
    thread_local std::vector<const Panel*> by_cell;
    pairs.clear();
    std::array<std::uint32_t, Tile::count + 1> starts{};
    for (const Panel& panel : barrier.panels()) {
        for_cells_near(panel, [&](const Int3& cell) {
            pairs.emplace_back(Tile::index(cell), &panel);
            ++starts[Tile::index(cell) + 1];
        });
    }
    if (pairs.empty()) return;
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    by_cell.resize(pairs.size());
    auto next = starts;
    for (const auto& [at, panel] : pairs) by_cell[next[at]++] = panel;

    room_numbers_.resize(Tile::count);
    near_.resize(Tile::count);
    // The first is that of every cell behind an endless plane.
    rooms_.push_back({.offsets = all_four(1e6F)});
    for_box({-1, -1, -1}, {8, 8, 8}, [&](const Int3& cell) {
        const int at = Tile::index(cell);
        if (starts[at] == starts[at + 1]) return;
        furnish(cell, std::span(by_cell).subspan(starts[at], starts[at + 1] - starts[at]));
        for (int i = 0; i < 8 && room_numbers_[at] != 0; ++i) {
            if (at >= Shares::offsets[i]) near_[at - Shares::offsets[i]] |= (room_numbers_[at] == 1 ? 256 : 1) << i;
        }
    });
    rooms_.shrink_to_fit();
    gates.shrink_to_fit();
}

void Walls::furnish(const Int3& cell, std::span<const Panel* const> near) {
    const Vec3f center = center_of(cell);
    const auto buries = [&](const Panel* panel) {
        return panel->is_endless && Panel::bearing(panel->start, center).height() < 0;
    };
    if (std::ranges::any_of(near, buries)) {
        room_numbers_[Tile::index(cell)] = 1;
        return;
    }
    const bool is_own = std::min({cell.x, cell.y, cell.z}) >= 0 && std::max({cell.x, cell.y, cell.z}) < block_side;
    if (is_own) add_gates(cell, near, gates);
    const Room room = room_about(center, near);
    if (room.clearance(center) > 4) return;
    rooms_.push_back(room);
    room_numbers_[Tile::index(cell)] = std::uint16_t(rooms_.size());
    if (is_own) holds.push_back(hold_of(room, cell));
}

void Walls::confine(const Vec3f& point, Shares& shares) const {
    unsigned hidden = near_[shares.first] >> 8;
    for (unsigned left = near_[shares.first] & 255; left != 0; left &= left - 1) {
        const int i = std::countr_zero(left);
        hidden |= unsigned(is_any(rooms_[room_numbers_[shares.first + Shares::offsets[i]] - 1].heights(point) <= 0))
                  << i;
    }
    const FourTruths bits = FourTruths{} + std::int32_t(hidden);
    const Four low = (bits & FourTruths{1, 2, 4, 8}) == 0 ? shares.weights[0] : Four{};
    const Four high = (bits & FourTruths{16, 32, 64, 128}) == 0 ? shares.weights[1] : Four{};
    const float total = sum_of(low + high), scale = total > 1e-12F ? 1 / total : 0;
    shares.weights = {low * scale, high * scale};
}

}  // namespace welter::liquid
