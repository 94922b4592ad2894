#include "solvers/liquid/barrier.h"

namespace welter::liquid {
namespace {

constexpr std::size_t few_panels = 6;
/// How far past its edges a triangle stops a path, so that none slips between two that bend as they move. Cells.
constexpr float still_lip = 0.01F, moving_lip = 0.08F;

std::array<Four, 4> scaled_planes(const Triangle& triangle, double scale) {
    return {triangle.planes[0], triangle.planes[1], triangle.planes[2], triangle.planes[3] * float(scale)};
}

}  // namespace

Panel Panel::endless(const Vec3f& normal, float offset, float friction) {
    constexpr float far = 1e6F;
    const std::array planes{Four{0, 0, 0, normal.x}, Four{0, 0, 0, normal.y}, Four{0, 0, 0, normal.z},
                            Four{far, far, far, offset}};
    Boundsf bounds = Boundsf{{}, {}}.grown(64);
    for (int axis = 0; axis < 3; ++axis) {
        if (normal[axis] == 1) bounds.high[axis] = offset;
        if (normal[axis] == -1) bounds.low[axis] = -offset;
    }
    return {.start = planes, .end = planes, .bounds = bounds, .friction = friction, .is_endless = true};
}

Panel Panel::of(const Triangle& triangle, double scale, float friction) {
    const auto factor = float(scale);
    if (triangle.is_floor) return endless({0, 1, 0}, triangle.corners[0].y * factor, friction);
    Panel panel{.start = scaled_planes(triangle, scale),
                .bounds = {triangle.bounds.low * factor, triangle.bounds.high * factor},
                .friction = friction,
                .is_moving = triangle.wander > 0};
    std::array<Vec3d, 3> ends;
    for (int i = 0; i < 3; ++i) {
        panel.corners[i] = triangle.corners[i] * factor;
        panel.moves[i] = triangle.moves[i] * factor;
        ends[i] = Vec3d(triangle.corners[i]) + Vec3d(triangle.moves[i]);
    }
    Triangle later;
    panel.end = panel.is_moving && later.set_corners(ends) ? scaled_planes(later, scale) : panel.start;
    return panel;
}

bool Panel::is_like(const Panel& other) const {
    using Bits = std::array<std::uint32_t, 16>;
    return std::bit_cast<Bits>(start) == std::bit_cast<Bits>(other.start) && corners == other.corners &&
           moves == other.moves && bounds == other.bounds && friction == other.friction && is_moving == other.is_moving;
}

Barrier::Barrier(std::vector<Panel> panels) : panels_(std::move(panels)) {
    if (panels_.size() <= few_panels) return;
    std::vector<Boundsf> boxes(panels_.size());
    std::ranges::transform(panels_, boxes.begin(), &Panel::bounds);
    tree_.build(boxes);
}

Boundsf Barrier::clear_box() const {
    const auto part_of_block = [](const Boundsf& box) {
        const Vec3f size = max(min(box.high, {9, 9, 9}) - max(box.low, {-1, -1, -1}), {});
        return size.x * size.y * size.z;
    };
    Boundsf clear = Boundsf{{}, {}}.grown(32);
    for (const Panel& panel : panels_) {
        const Boundsf taken = panel.bounds.grown(panel.is_endless ? wall_gap / 2 : 2 * moving_lip + wall_gap);
        if (!clear.overlaps(taken)) continue;
        Boundsf best{{}, {}};
        for (int side = 0; side < 6; ++side) {
            Boundsf rest = clear;
            (side % 2 == 0 ? rest.low : rest.high)[side / 2] =
                side % 2 == 0 ? taken.high[side / 2] + 1e-4F : taken.low[side / 2] - 1e-4F;
            if (part_of_block(rest) > part_of_block(best)) best = rest;
        }
        if (part_of_block(best) == 0) return {};
        clear = best;
    }
    return clear;
}

inline Barrier::Hit Barrier::first_hit(const Vec3f& from, const Vec3f& to, float clearance) const {
    const auto reach = [&] { return Boundsf{min(from, to), max(from, to)}.grown(2 * moving_lip); };
    Hit first;
    const auto test = [&](const Panel& panel) {
        const Bearing after = Panel::bearing(panel.end, to);
        if (panel.is_endless) {
            if (after.height() < clearance && first.panel == nullptr) first = {&panel, 1, 1, after.height()};
            return;
        }
        const Bearing before = Panel::bearing(panel.start, from);
        const float side = before.height() < 0 ? -1 : 1, start = side * before.height(), end = side * after.height();
        if (end >= clearance || !panel.bounds.overlaps(reach())) return;
        const float lip = panel.is_moving ? moving_lip : still_lip, time = end < 0 ? start / (start - end) : 1;
        // Bearings are in the triangle's own frame, so between them lies the path as the triangle sees it.
        Hit hit{&panel, side, time, end};
        if (Bearing{before.distances + (after.distances - before.distances) * time}.aside() > lip) {
            if (end >= 0 || end < -clearance || after.aside() > lip) return;
            // It went round an edge, and ends too near the other side.
            hit = {&panel, -side, 1, -end};
        }
        if (hit.time < first.time || (hit.time == first.time && hit.panel < first.panel)) first = hit;
    };
    if (panels_.size() <= few_panels) {
        for (const Panel& panel : panels_) test(panel);
    } else {
        tree_.query(reach(), [&](std::uint32_t index) { test(panels_[index]); });
    }
    return first;
}

bool Barrier::sweep(const Vec3f& from, Vec3f& to, float gap, Touches& touches) const {
    touches.count = 0;
    while (touches.count < most_touches) {
        const Hit hit = first_hit(from, to, gap / 2);
        if (hit.panel == nullptr) return true;
        const Vec3f normal = Panel::normal(hit.panel->end) * hit.side;
        touches.list[touches.count++] = {normal, hit.panel->move_at(from), hit.panel->friction};
        to += normal * (gap - hit.height);
    }
    // In a wedge. It may stay where it got to, or else go with one of the walls.
    const auto is_clear = [&] { return first_hit(from, to, gap / 16).panel == nullptr; };
    if (is_clear()) return true;
    return std::ranges::any_of(touches.list, [&](const Touch& touch) {
        to = from + touch.move;
        return is_clear();
    });
}

}  // namespace welter::liquid
