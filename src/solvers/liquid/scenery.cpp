#include "solvers/liquid/scenery.h"

#include "geometry/collider_piece.h"
#include "solvers/liquid/zone.h"

namespace welter::liquid {
namespace {

/// With no bounds, liquid is dropped this far under all that it came from or could land on. Cells.
constexpr double longest_fall = 200;

Boundsf block_reach() { return Boundsf{{}, {block_side, block_side, block_side}}.grown(longest_move + 0.5F); }

/// Of some sources and the colliders, in cells, less the longest fall.
double floor_under(const Boundsd& sources, const Settings& settings, const Frame& frame, double time) {
    double lowest = sources.low.y;
    for (const ColliderSource& source : settings.colliders) lowest = std::min(lowest, source.floor.value_or(infinity));
    for (const auto& [source, id] : meshes_of(settings.colliders)) {
        const Boundsd box = bounds_of(source->scene->positions(id, time));
        if (!box.empty()) lowest = std::min(lowest, transformed(source->scene->world(id, time), box).low.y);
    }
    return frame.to_cells({0, lowest, 0}).y - longest_fall;
}

}  // namespace

Boundsd limits_of(const Settings& settings, const Frame& frame) {
    Boundsd limits = Boundsd{{}, {}}.grown(double(farthest_block) * block_side);
    if (settings.bounds)
        return {max(limits.low, frame.to_cells(settings.bounds->low)),
                min(limits.high, frame.to_cells(settings.bounds->high))};
    const double lowest =
        floor_under(reach_of_sources(settings), settings, frame, settings.rate.time_of(settings.first_frame));
    if (std::isfinite(lowest)) limits.low.y = std::max(limits.low.y, lowest);
    return limits;
}

Scenery::Scenery(const Settings& settings, const Frame& frame)
    : settings_(settings),
      frame_(frame),
      collider_(settings.colliders),
      limits_(limits_of(settings, frame)),
      first_floor_(limits_.low.y) {}

void Scenery::make_room(const Boundsd& emitters, double time) {
    if (settings_.bounds || (emitters.empty() && collider_.never_changes())) {
        limits_.low.y = first_floor_;
        return;
    }
    limits_.low.y =
        std::clamp(floor_under(emitters, settings_, frame_, time), -double(farthest_block) * block_side, first_floor_);
}

void Scenery::set_step(double start, double end) { collider_.set_step(start, end, 1); }

void Scenery::gather(BlockKey key, std::vector<Triangle>& found) const {
    const Boundsf box = block_reach();
    const auto size = float(frame_.cell_size);
    collider_.gather(frame_.to_world(corner_of(key)), {box.low * size, box.high * size}, found);
}

std::vector<Panel> Scenery::panels(BlockKey key) const {
    thread_local std::vector<Triangle> found;
    gather(key, found);
    std::vector<Panel> panels;
    panels.reserve(found.size());
    const Boundsf box = block_reach();
    for (const Triangle& triangle : found) {
        const auto friction = float(std::sqrt(settings_.friction * triangle.friction));
        const Panel panel = Panel::of(triangle, 1 / frame_.cell_size, friction);
        // A large one that leans may have a box over the block, and yet pass far from it.
        const Vec3f normal = Panel::normal(panel.start), half = box.size() / 2;
        const float reach = dot(max(normal, -normal), half) + float(triangle.wander / frame_.cell_size);
        if (panel.is_endless || std::abs(Panel::bearing(panel.start, box.center()).height()) < reach)
            panels.push_back(panel);
    }
    const Boundsf bounds = limits(key);
    for (int side = 0; side < 6 && settings_.bounds; ++side) {
        const int axis = side / 2;
        const bool is_near = side % 2 == 0 ? bounds.low[axis] > box.low[axis] : bounds.high[axis] < box.high[axis];
        if (settings_.open[side] || !is_near) continue;
        Vec3f normal;
        normal[axis] = side % 2 == 0 ? 1 : -1;
        panels.push_back(
            Panel::endless(normal, side % 2 == 0 ? bounds.low[axis] : -bounds.high[axis], float(settings_.friction)));
    }
    return panels;
}

std::vector<WallsPtr> Scenery::walls(const Blocks& blocks) {
    std::vector<WallsPtr> all(blocks.size());
    const bool is_still = collider_.never_changes();
    blocks.each([&](int block) {
        const int old = known_blocks_.find(blocks.key(block));
        WallsPtr known = old != 0 ? std::move(known_[old]) : nullptr;
        if (old == 0 || !is_still) {
            std::vector<Panel> now = panels(blocks.key(block));
            if (!known || !std::ranges::equal(now, known->barrier.panels(), &Panel::is_like))
                known = now.empty() ? nullptr : std::make_shared<Walls>(std::move(now));
        }
        all[block] = std::move(known);
    });
    known_blocks_ = blocks;
    return known_ = all;
}

float Scenery::farthest_move(std::span<const BlockKey> keys) const {
    if (collider_.never_changes() || keys.empty()) return 0;
    std::vector<float> moves(keys.size());
    tbb::parallel_for(std::size_t(0), keys.size(), [&](std::size_t i) {
        thread_local std::vector<Triangle> found;
        gather(keys[i], found);
        for (const Triangle& triangle : found) moves[i] = std::max(moves[i], triangle.wander);
    });
    return float(std::ranges::max(moves) / frame_.cell_size);
}

Boundsf Scenery::limits(BlockKey key) const { return limits_.moved(-corner_of(key)).as<float>(); }

}  // namespace welter::liquid
