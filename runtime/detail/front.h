#pragma once

#include "lanes.h"

/// A closed surface is laid down one triangle at a time, from the valences of its points. The baker and the player
/// move the same front over it. See "Connectivity" in docs/wlt.md.
namespace wlt {

/// Stands for a point in the middle of a hole, whose triangles close the surface and are then thrown away.
inline constexpr uint32_t hole = UINT32_MAX;

/// What lies across an edge of the front. A new point is `new_point` plus its valence, which is at least 2.
enum Step : uint32_t { node_on_front = 0, new_point = 0, point_seen_before = 1 };

/// A point's place on the front: a wedge of triangles about it that are still to come.
struct Node {
    uint32_t point;
    uint32_t before;
    uint32_t after;
    /// The point behind the edge to `after`.
    uint32_t behind;
    /// Triangles in the wedge.
    uint32_t open;
    /// 0 for a valence of up to 5, 1 for 6 and 2 for more.
    uint32_t kind;
};

constexpr uint32_t kind_of(uint32_t valence) { return uint32_t(valence > 5) + uint32_t(valence > 6); }

/// Loops of nodes. Whatever is asked of it, links stay among the nodes that it has.
struct Front {
    Node* nodes;
    uint32_t count = 0;

    /// Three nodes about a first triangle, whose corners run the other way. Returns the first.
    uint32_t start(const uint32_t* points, const uint32_t* valences) {
        for (uint32_t i = 0; i < 3; ++i) {
            nodes[count + i] = {points[i],           count + (i + 2) % 3, count + (i + 1) % 3,
                                points[(i + 2) % 3], valences[i] - 1,     kind_of(valences[i])};
        }
        count += 3;
        return count - 3;
    }

    /// Lays the last triangle of a node's wedge, and takes the node off the front.
    void close(Node& node) const {
        Node &before = nodes[node.before], &after = nodes[node.after];
        before.after = node.after;
        after.before = node.before;
        before.behind = node.point;
        node.open = 0;
        --before.open;
        --after.open;
    }

    /// Lays a triangle from the edge after `at` to a new node.
    void grow(uint32_t at, uint32_t point, uint32_t valence) {
        const uint32_t next = nodes[at].after;
        nodes[count] = {point, at, next, nodes[at].point, valence - 1, kind_of(valence)};
        nodes[next].before = count;
        attach(nodes[at], nodes[next]);
    }

    /// Lays a triangle from the edge after `at` to a node that is on the front already, which parts its loop or joins
    /// it to another. A new node takes the `open` triangles of its wedge that lie on the side of `at`.
    void split(uint32_t at, uint32_t target, uint32_t open) {
        const uint32_t next = nodes[at].after;
        Node& old = nodes[target];
        nodes[count] = {old.point, at, old.after, old.behind, open, old.kind};
        nodes[old.after].before = count;
        old.open -= open + 1;
        old.after = next;
        old.behind = nodes[at].point;
        nodes[next].before = target;
        attach(nodes[at], nodes[next]);
    }

    /// Where to go on after a node was closed behind `at`. Filling the narrowest wedge first keeps the front smooth.
    [[nodiscard]] uint32_t narrowest(uint32_t at) const {
        const Node& node = nodes[at];
        const uint32_t own = node.open, ahead = nodes[node.after].open, back = nodes[node.before].open;
        const uint32_t nearer = ahead < own ? node.after : at;
        return back < least(own, ahead) ? node.before : nearer;
    }

private:
    void attach(Node& from, Node& to) {
        from.after = count++;
        from.behind = to.point;
        --from.open;
        --to.open;
    }
};

}  // namespace wlt
