#include "bake/coding/connectivity.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "bake/coding/entropy.h"
#include "runtime/detail/front.h"

namespace welter::baking {
namespace {

constexpr std::uint32_t no_edge = UINT32_MAX;

/// An edge is known by the corner at which it starts.
std::uint32_t next_edge(std::uint32_t edge) { return edge % 3 == 2 ? edge - 2 : edge + 1; }
std::uint32_t previous_edge(std::uint32_t edge) { return edge % 3 == 0 ? edge + 2 : edge - 1; }

/// The triangles cut apart wherever they do not lie like a sheet, and every hole then closed by a fan.
class ClosedSurface {
public:
    ClosedSurface(std::span<const Triple> triangles, std::size_t point_count) {
        points.reserve(3 * triangles.size());
        for (const Triple& triangle : triangles) points.insert(points.end(), triangle.begin(), triangle.end());
        pair_edges(point_count);
        close_holes();
    }

    /// The next edge that starts where this one does.
    [[nodiscard]] std::uint32_t around(std::uint32_t edge) const { return next_edge(twins[edge]); }

    /// For each corner.
    List points;
    List twins;

private:
    void pair_edges(std::size_t point_count) {
        const auto end_of = [&](std::uint32_t edge) { return points[next_edge(edge)]; };
        const auto low_end = [&](std::uint32_t edge) { return std::min(points[edge], end_of(edge)); };
        const auto high_end = [&](std::uint32_t edge) { return std::max(points[edge], end_of(edge)); };
        const auto edge_count = std::uint32_t(points.size());
        List ends(point_count + 1), edges(edge_count);
        for (std::uint32_t edge = 0; edge < edge_count; ++edge) ++ends[low_end(edge) + 1];
        std::partial_sum(ends.begin(), ends.end(), ends.begin());
        for (std::uint32_t edge = 0; edge < edge_count; ++edge) edges[ends[low_end(edge)]++] = edge;

        twins.assign(edge_count, no_edge);
        const auto is_sound = [&](std::uint32_t edge) {
            const std::uint32_t third = points[previous_edge(edge)];
            return points[edge] != end_of(edge) && third != points[edge] && third != end_of(edge);
        };
        for (std::size_t point = 0, start = 0; point < point_count; start = ends[point++]) {
            const std::span run = std::span(edges).subspan(start, ends[point] - start);
            std::ranges::sort(run, {}, [&](std::uint32_t edge) { return std::uint64_t(high_end(edge)) << 32 | edge; });
            for (std::size_t i = 1; i < run.size(); ++i) {
                const std::uint32_t a = run[i - 1], b = run[i];
                if (twins[a] != no_edge || points[a] != end_of(b) || points[b] != end_of(a)) continue;
                if (is_sound(a) && is_sound(b)) pair(a, b);
            }
        }
    }

    void close_holes() {
        const auto edge_count = std::uint32_t(points.size());
        for (std::uint32_t edge = 0; edge < edge_count; ++edge) {
            if (twins[edge] != no_edge) continue;
            const auto filler = std::uint32_t(points.size());
            points.insert(points.end(), {points[next_edge(edge)], points[edge], wlt::hole});
            twins.resize(points.size());
            pair(edge, filler);
        }
        for (auto filler = edge_count; filler < points.size(); filler += 3) {
            std::uint32_t rim = next_edge(twins[filler]);
            while (twins[rim] < edge_count) rim = around(rim);
            pair(filler + 2, twins[rim] + 1);
        }
    }

    void pair(std::uint32_t a, std::uint32_t b) {
        twins[a] = b;
        twins[b] = a;
    }
};

/// Moves the front as the player will, and notes what the player cannot know.
class Walker {
public:
    Walker(const ClosedSurface& surface, std::size_t point_count, Connectivity& into)
        : surface_(surface),
          into_(into),
          numbers_(point_count, wlt::hole),
          is_met_(surface.points.size()),
          is_laid_(surface.points.size() / 3),
          node_at_(surface.points.size(), no_edge),
          nodes_(surface.points.size()),
          front_{nodes_.data()} {
        for (std::uint32_t triangle = 0; triangle < into.counts.triangles; ++triangle) {
            if (!is_laid_[triangle]) cover_from(3 * triangle);
        }
    }

    void add_unused_points() {
        for (std::uint32_t point = 0; point < numbers_.size(); ++point) {
            if (numbers_[point] == wlt::hole) into_.points.push_back(point);
        }
    }

    List steps, distances, wedges;

private:
    void cover_from(std::uint32_t first) {
        std::array<std::uint32_t, 3> points{}, valences{};
        for (std::uint32_t i = 0; i < 3; ++i) std::tie(points[i], valences[i]) = meet(first + 2 - i);
        lay(first);
        std::uint32_t at = front_.start(points.data(), valences.data());
        for (std::uint32_t i = 0; i < 3; ++i) set_edge(at + i, surface_.twins[previous_edge(first + 2 - i)]);
        List waiting;
        while (at != wlt::hole) {
            if (nodes_[at].open != 1 && nodes_[nodes_[at].after].open == 1) at = nodes_[at].after;
            const std::uint32_t edge = edges_[at], before = nodes_[at].before;
            lay(edge);
            if (nodes_[at].open != 1) {
                advance(at, edge, waiting);
                continue;
            }
            front_.close(nodes_[at]);
            if (nodes_[before].open != 0) {
                set_edge(before, surface_.twins[next_edge(edge)]);
                at = front_.narrowest(before);
                continue;
            }
            while (!waiting.empty() && nodes_[waiting.back()].open == 0) waiting.pop_back();
            at = waiting.empty() ? wlt::hole : waiting.back();
            if (!waiting.empty()) waiting.pop_back();
        }
    }

    void advance(std::uint32_t at, std::uint32_t edge, List& waiting) {
        const std::uint32_t tip = previous_edge(edge), far_side = surface_.twins[next_edge(edge)];
        if (!is_met_[tip]) {
            const auto [point, valence] = meet(tip);
            set_edge(front_.count, far_side);
            front_.grow(at, point, valence);
        } else {
            std::uint32_t open = 0, onward = tip;
            for (; node_at_[onward] == no_edge; ++open) onward = surface_.around(onward);
            const std::uint32_t target = node_at_[onward];
            steps.push_back(wlt::node_on_front);
            distances.push_back(front_.count - 1 - target);
            wedges.push_back(open);
            waiting.push_back(target);
            set_edge(front_.count, onward);
            set_edge(target, far_side);
            front_.split(at, target, open);
        }
        set_edge(at, surface_.twins[tip]);
    }

    /// Notes the fan of triangles that a corner is in. Returns the number of its point, and its valence.
    std::pair<std::uint32_t, std::uint32_t> meet(std::uint32_t corner) {
        std::uint32_t valence = 0;
        for (std::uint32_t edge = corner; !is_met_[edge]; edge = surface_.around(edge), ++valence) is_met_[edge] = true;
        const std::uint32_t point = surface_.points[corner];
        const auto known = std::uint32_t(into_.points.size());
        if (point != wlt::hole && numbers_[point] == wlt::hole) {
            steps.push_back(wlt::new_point + valence);
            into_.points.push_back(point);
            return {numbers_[point] = known, valence};
        }
        steps.push_back(wlt::point_seen_before);
        distances.push_back(point == wlt::hole ? 0 : known - numbers_[point]);
        wedges.push_back(valence);
        return {point == wlt::hole ? point : numbers_[point], valence};
    }

    void lay(std::uint32_t edge) {
        is_laid_[edge / 3] = true;
        if (edge / 3 >= into_.counts.triangles) return;
        into_.corners.insert(into_.corners.end(), {edge, next_edge(edge), previous_edge(edge)});
    }

    void set_edge(std::uint32_t node, std::uint32_t edge) {
        if (node >= edges_.size()) edges_.resize(node + 1);
        edges_[node] = edge;
        node_at_[edge] = node;
    }

    const ClosedSurface& surface_;
    Connectivity& into_;
    /// For each point that was given, its stored number.
    List numbers_;
    std::vector<bool> is_met_;
    std::vector<bool> is_laid_;
    /// The edge that leaves each node, as a side of the triangle still to come, and the other way about.
    List edges_;
    List node_at_;
    std::vector<wlt::Node> nodes_;
    wlt::Front front_;
};

}  // namespace

std::vector<std::uint8_t> padded(const Bytes& bytes) {
    std::vector<std::uint8_t> copy(bytes.size() + wlt::padding);
    std::ranges::transform(bytes, copy.begin(), [](std::byte byte) { return std::uint8_t(byte); });
    return copy;
}

Connectivity connect(std::span<const Triple> triangles, std::size_t point_count, bool keeps_unused) {
    const ClosedSurface surface(triangles, point_count);
    Connectivity result{
        {0, std::uint32_t(triangles.size()), std::uint32_t(surface.points.size() / 3 - triangles.size())}};
    Walker walker(surface, point_count, result);
    if (keeps_unused) walker.add_unused_points();
    result.counts.points = std::uint32_t(result.points.size());
    result.counts.steps = std::uint32_t(walker.steps.size());
    Writer out;
    write_list(out, walker.steps);
    out.number(walker.wedges.size());
    write_list(out, walker.distances);
    write_list(out, walker.wedges);
    result.bytes = out.take();

    // The player itself says which neighbours it will have.
    const std::vector<std::uint8_t> bytes = padded(result.bytes);
    wlt::Reader in(bytes.data(), result.bytes.size());
    Bytes scratch(wlt::connectivity_scratch(result.counts) + wlt::list_scratch);
    List corners(surface.points.size());
    result.neighbours.resize(result.points.size());
    if (!wlt::read_connectivity(in, result.counts, corners.data(), result.neighbours.data(),
                                {scratch.data(), scratch.size()})) {
        throw std::logic_error("the player cannot read the triangles that were baked");
    }
    return result;
}

}  // namespace welter::baking
