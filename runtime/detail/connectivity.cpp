#include "connectivity.h"

#include "front.h"

namespace wlt {
namespace {

/// A list that is read in turn. Past its end it gives zeros.
struct Queue {
    const uint32_t* values = nullptr;
    uint32_t count = 0;
    uint32_t used = 0;

    bool read(Reader& in, uint32_t size, Arena& arena) {
        count = size;
        values = take_list(in, count, arena);
        return values != nullptr;
    }
    uint32_t next() { return used++ < count ? values[used - 1] : 0; }
};

/// What only splits, holes and points that are met twice need.
struct Oddities {
    Queue distances;
    Queue wedges;
    bool has_holes = false;
};

Neighbours lone(uint32_t point) {
    const uint32_t last = point > 0 ? point - 1 : 0;
    return {{last, last, last, last, last, last, last}, first_odd_context};
}

Neighbours neighbours_at(const Node* nodes, const Node& a, const Node& b, uint32_t valence) {
    const Node& before = nodes[a.before];
    const uint32_t group = (a.open > 2 ? 16 : 0) + (least(b.open - 2, 3U) << 2) + clamped(valence, 4U, 7U) - 4;
    return {{a.point, b.point, nodes[b.after].point, a.behind, before.point, before.behind, b.behind},
            9 * group + 3 * a.kind + b.kind};
}

class Walk {
public:
    Walk(const Counts& counts, Neighbours* neighbours, const uint32_t* steps, Oddities& oddities)
        : counts_(counts), neighbours_(neighbours), step_(steps), last_step_(steps + counts.steps), odd_(oddities) {}

    /// Returns the number of points that triangles reached, or `hole` on failure.
    uint32_t run(Front front, uint32_t* waiting, uint32_t* corner) {
        const uint32_t* const last_corner = corner + 3 * (uint64_t(counts_.triangles) + counts_.fillers);
        Node* const nodes = front.nodes;
        uint32_t waiting_count = 0, at = hole;
        for (; corner != last_corner; corner += 3) {
            if (at == hole) {
                if (!start(front, corner)) return hole;
                at = front.count - 3;
                continue;
            }
            if (nodes[at].open != 1 && nodes[nodes[at].after].open == 1) at = nodes[at].after;
            Node &a = nodes[at], &b = nodes[a.after];
            corner[0] = a.point;
            corner[1] = b.point;
            if (a.open == 1) {
                const Node& before = nodes[a.before];
                corner[2] = before.point;
                front.close(a);
                if (before.open != 0) {
                    at = front.narrowest(a.before);
                    continue;
                }
                while (waiting_count > 0 && nodes[waiting[waiting_count - 1]].open == 0) --waiting_count;
                at = waiting_count > 0 ? waiting[--waiting_count] : hole;
                continue;
            }
            if (step_ == last_step_) return hole;
            const uint32_t step = *step_++;
            if (step > point_seen_before) {
                if (points_ == counts_.points) return hole;
                neighbours_[points_] = neighbours_at(nodes, a, b, step);
                corner[2] = points_;
                front.grow(at, points_++, step);
            } else if (step == point_seen_before) {
                corner[2] = seen_point();
                front.grow(at, corner[2], odd_.wedges.next());
            } else {
                const uint32_t target = front.count - 1 - least(odd_.distances.next(), front.count - 1);
                corner[2] = nodes[target].point;
                waiting[waiting_count++] = target;
                front.split(at, target, odd_.wedges.next());
            }
        }
        return at == hole && step_ == last_step_ ? points_ : hole;
    }

private:
    uint32_t seen_point() {
        const uint32_t back = odd_.distances.next();
        if (back > 0 && back <= points_) return points_ - back;
        odd_.has_holes = true;
        return hole;
    }

    bool start(Front& front, uint32_t* corner) {
        if (last_step_ - step_ < 3) return false;
        uint32_t points[3], valences[3];
        for (int i = 0; i < 3; ++i) {
            const uint32_t step = *step_++;
            const bool is_new = step > point_seen_before;
            if (is_new && points_ == counts_.points) return false;
            if (is_new) neighbours_[points_] = lone(points_);
            corner[2 - i] = points[i] = is_new ? points_++ : seen_point();
            valences[i] = is_new ? step : odd_.wedges.next();
        }
        front.start(points, valences);
        return true;
    }

    const Counts counts_;
    Neighbours* neighbours_;
    const uint32_t* step_;
    const uint32_t* last_step_;
    Oddities& odd_;
    uint32_t points_ = 0;
};

/// Returns the number of triangles that are left.
uint32_t drop_fillers(uint32_t* corners, uint32_t triangles) {
    uint32_t* kept = corners;
    for (const uint32_t* corner = corners; corner != corners + 3 * uint64_t(triangles); corner += 3) {
        if (corner[0] == hole || corner[1] == hole || corner[2] == hole) continue;
        for (int i = 0; i < 3; ++i) *kept++ = corner[i];
    }
    return uint32_t((kept - corners) / 3);
}

void avoid_holes(Neighbours& neighbours) {
    uint32_t* const points = neighbours.points;
    const uint32_t near = points[0] != hole ? points[0] : points[1] != hole ? points[1] : 0;
    for (uint32_t i = 7; i-- > 0;) {
        if (points[i] != hole) continue;
        points[i] = near;
        neighbours.context = first_odd_context + 1 + i;
    }
}

}  // namespace

uint64_t connectivity_scratch(const Counts& most) {
    return Arena::room<Node>(most.steps) + 4 * Arena::room<uint32_t>(most.steps);
}

bool read_connectivity(Reader& in, const Counts& counts, uint32_t* corners, Neighbours* neighbours, Arena scratch) {
    const uint32_t* const steps = take_list(in, counts.steps, scratch);
    const uint32_t odd_steps = in.count(counts.steps);
    Oddities oddities;
    if (steps == nullptr || !oddities.distances.read(in, odd_steps, scratch) ||
        !oddities.wedges.read(in, odd_steps, scratch)) {
        return false;
    }
    Node* const nodes = scratch.take<Node>(counts.steps);
    auto* const waiting = scratch.take<uint32_t>(counts.steps);
    if (!in.require(waiting != nullptr)) return false;

    const uint32_t reached = Walk(counts, neighbours, steps, oddities).run({nodes}, waiting, corners);
    if (!in.require(reached != hole && oddities.wedges.used == odd_steps)) return false;
    for (uint32_t point = reached; point < counts.points; ++point) neighbours[point] = lone(point);
    if (!oddities.has_holes) return in.require(counts.fillers == 0);
    for (uint32_t point = 0; point < reached; ++point) avoid_holes(neighbours[point]);
    return in.require(drop_fillers(corners, counts.triangles + counts.fillers) == counts.triangles);
}

}  // namespace wlt
