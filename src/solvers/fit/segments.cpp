#include "solvers/fit/segments.h"

#include <optional>

namespace welter::fit {
namespace {

// The lengths that segments should have, as shares of the figure's size.
constexpr double trunk_step = 0.09;
constexpr double neck_step = 0.15;
constexpr double tail_step = 0.17;
constexpr double shortest_extremity = 0.06;
/// Segments along a figure that has no limbs.
constexpr double links_in_a_snake = 10;

/// Indices into a path, increasing.
using Cuts = std::vector<std::size_t>;

/// Indices of `positions` that divide 0 to `total` into about `count` equal pieces, none of them tiny.
Cuts even_cuts(const std::vector<double>& positions, double total, int count) {
    Cuts cuts;
    double last = 0;
    for (int k = 1; k < count && !positions.empty(); ++k) {
        const double step = total / count;
        const auto nearest =
            std::ranges::min_element(positions, {}, [&](double at) { return std::abs(at - k * step); });
        if (*nearest - last < 0.35 * step || total - *nearest < 0.35 * step) continue;
        cuts.push_back(nearest - positions.begin());
        last = *nearest;
    }
    return cuts;
}

int pieces(double length, double step) { return int(std::lround(length / step)); }

/// Decides at which parts a new segment starts.
class Divider {
public:
    Divider(const Figure& figure, const Anatomy& anatomy)
        : figure_(figure), anatomy_(anatomy), parts_(anatomy.parts), starts_(parts_.size()) {}

    std::vector<Segment> divide() {
        divide_trunk();
        if (!anatomy_.neck.empty()) divide_neck();
        for (std::size_t i = 0; i < anatomy_.limbs.size(); i += 2) divide_twins(int(i));
        for (const Path& chain : anatomy_.chains) divide_chain(chain);
        std::vector<Segment> segments;
        std::vector<int> segment_of(parts_.size());
        for (int p = 0; p < int(parts_.size()); ++p) {
            const int above = p == 0 ? -1 : segment_of[parts_[p].parent];
            segment_of[p] = starts_[p] ? int(segments.size()) : above;
            if (starts_[p]) segments.emplace_back(*starts_[p]).parent = above;
            segments[segment_of[p]].parts.push_back(p);
        }
        return segments;
    }

private:
    Segment& start(int part, Role role, const Vec3d& end) {
        return starts_[part].emplace(
            Segment{.role = role, .joint = parts_[part].joint, .anchor = parts_[part].anchor, .end = end});
    }

    /// The far end of a part that is the last of its path to start a segment.
    [[nodiscard]] Vec3d far_end(int index) const {
        const Part& part = parts_[index];
        if (part.next >= 0 && length(parts_[part.next].anchor - part.anchor) > 0.7 * part.reach) {
            return parts_[part.next].anchor;
        }
        if (!figure_.has_skin) return part.tip;
        return part.anchor + normalized(part.center - part.anchor) * length(part.tip - part.anchor);
    }

    /// Starts a segment at the first part of a path and at each cut, and returns those parts.
    Path start_along(const Path& path, const Cuts& cuts, Role role) {
        Path firsts{path[0]};
        for (const std::size_t cut : cuts) firsts.push_back(path[cut]);
        for (std::size_t i = 0; i < firsts.size(); ++i) {
            start(firsts[i], role, i + 1 < firsts.size() ? parts_[firsts[i + 1]].anchor : far_end(firsts[i]));
        }
        return firsts;
    }

    /// How far along a path each of its parts starts.
    [[nodiscard]] std::vector<double> distances(const Path& path) const {
        std::vector<double> along{0};
        for (std::size_t i = 1; i < path.size(); ++i) {
            along.push_back(along.back() + length(parts_[path[i]].anchor - parts_[path[i - 1]].anchor));
        }
        return along;
    }

    void divide_trunk() {
        if (anatomy_.limbs.empty()) {
            start(0, Role::link, far_end(0));
            return;
        }
        const double total = length(anatomy_.front - anatomy_.rear);
        const Vec3d axis = normalized(anatomy_.front - anatomy_.rear, anatomy_.forward);
        const auto position = [&](int part) { return dot(parts_[part].anchor - anatomy_.rear, axis); };
        std::vector<double> positions;
        for (std::size_t i = 1; i < anatomy_.trunk.size(); ++i) positions.push_back(position(anatomy_.trunk[i]));
        const int most = std::max(3, int(anatomy_.limbs.size()) / 2);
        const int count = std::min(most, pieces(total, trunk_step * anatomy_.size));
        start(0, Role::trunk, parts_[0].anchor + axis * anatomy_.size);
        for (const std::size_t cut : even_cuts(positions, total, count)) {
            const int part = anatomy_.trunk[cut + 1];
            const bool leads_forward = dot(parts_[part].center - parts_[0].center, axis) >= 0;
            start(part, Role::trunk, parts_[part].anchor + axis * (leads_forward ? total : -total));
        }
    }

    /// What lies behind the shoulders goes with the chest, and a short neck with the head.
    void divide_neck() {
        Path neck = anatomy_.neck;
        const Vec3d axis = normalized(anatomy_.front - anatomy_.rear, {});
        while (neck.size() > 1 && dot(parts_[neck[0]].anchor - anatomy_.front, axis) < 0) neck.erase(neck.begin());
        const std::vector<double> along = distances(neck);
        const int count = pieces(along.back(), neck_step * anatomy_.size);
        Cuts cuts = even_cuts(along, along.back(), count);
        if (count > 0) cuts.push_back(neck.size() - 1);
        starts_[start_along(neck, cuts, Role::neck).back()]->role = Role::head;
    }

    void divide_chain(Path chain) {
        double step = tail_step * anatomy_.size;
        if (anatomy_.limbs.empty()) {
            double whole = parts_[0].reach;
            if (anatomy_.chains.size() > 1)
                whole = parts_[anatomy_.chains[0][0]].reach + parts_[anatomy_.chains[1][0]].reach;
            step = std::max(whole, anatomy_.size) / links_in_a_snake;
            if (chain[0] == parts_[0].next) chain.insert(chain.begin(), 0);
        }
        const double total = parts_[chain[0]].reach;
        start_along(chain, even_cuts(distances(chain), total, pieces(total, step)), Role::link);
    }

    /// The most that a path bends at one of its parts, at rest or in a clip. Radians.
    [[nodiscard]] double bend(const Path& path, std::size_t index) const {
        const Part &before = parts_[path[index - 1]], &part = parts_[path[index]];
        const Vec3d in = normalized(part.anchor - before.anchor);
        const Vec3d out =
            normalized((index + 1 < path.size() ? parts_[path[index + 1]].anchor : part.center) - part.anchor);
        double least = dot(in, out);
        for (std::size_t f = 0; f < figure_.frames.size(); ++f) {
            least = std::min(least, dot(figure_.motion(f, before.joint).rotation * in,
                                        figure_.motion(f, part.joint).rotation * out));
        }
        return trig::acos(least);
    }

    /// Whether the clips pull a part away from its parent, as they may an IK target. No constraint could follow that.
    [[nodiscard]] bool comes_loose(int index) const {
        const Part& part = parts_[index];
        for (std::size_t f = 0; f < figure_.frames.size(); ++f) {
            const Vec3d held = figure_.motion(f, parts_[part.parent].joint) * part.anchor;
            if (length(figure_.motion(f, part.joint) * part.anchor - held) > 0.02 * anatomy_.size) return true;
        }
        return false;
    }

    /// Whether a part, at that share of its limb's length, is a hand or a foot.
    [[nodiscard]] bool is_extremity(const Limb& limb, int part, double share) const {
        if (!limb.is_leg) return share > 0.58;
        const double height = parts_[part].anchor.y - parts_[part].lowest;
        return share > 0.72 || (share > 0.58 && height < 0.15 * limb.length);
    }

    /// Cuts where a limb is seen to bend, and where a straight one would. That passes over twist bones.
    [[nodiscard]] Cuts limb_cuts(const Limb& limb) const {
        const std::vector<double> along = distances(limb.path);
        Cuts knees, middles, ends;
        for (std::size_t i = 1; i < limb.path.size(); ++i) {
            const double share = along[i] / limb.length;
            if (is_extremity(limb, limb.path[i], share)) {
                ends.push_back(i);
            } else if (share > 0.15) {
                middles.push_back(i);
                const bool is_apart = knees.empty() || along[i] - along[knees.back()] > 0.15 * limb.length;
                if (is_apart && bend(limb.path, i) > to_radians(20)) knees.push_back(i);
            }
        }
        const auto nearest = [&](const Cuts& choices, double share) {
            return std::ranges::min(choices, {},
                                    [&](std::size_t i) { return std::abs(along[i] / limb.length - share); });
        };
        if (knees.empty() && !middles.empty()) knees.push_back(nearest(middles, 0.42));
        if (ends.empty()) return knees;
        const std::size_t end = nearest(ends, limb.is_leg ? 0.79 : 0.72);
        const bool is_large = parts_[limb.path[end]].reach > shortest_extremity * anatomy_.size;
        if (knees.empty() || (is_large && !comes_loose(limb.path[end]))) knees.push_back(end);
        return knees;
    }

    /// Twins of one build are cut alike, where the one that needs fewer cuts is.
    void divide_twins(int first) {
        const std::array twins{&anatomy_.limbs[first], &anatomy_.limbs[first + 1]};
        std::array cuts{limb_cuts(*twins[0]), limb_cuts(*twins[1])};
        if (twins[0]->path.size() == twins[1]->path.size()) {
            cuts.fill(Cuts(cuts[0].size() <= cuts[1].size() ? cuts[0] : cuts[1]));
        }
        for (int side = 0; side < 2; ++side) {
            const Limb& limb = *twins[side];
            const std::vector<double> along = distances(limb.path);
            if (is_supple(limb, along)) {
                divide_chain(limb.path);
                continue;
            }
            const Path firsts = start_along(limb.path, cuts[side], Role::lower_limb);
            for (const int part : firsts) starts_[part]->limb = first + side;
            starts_[firsts[0]]->role = Role::upper_limb;
            if (firsts.size() > 2 && is_extremity(limb, firsts.back(), along[cuts[side].back()] / limb.length)) {
                starts_[firsts.back()]->role = Role::extremity;
            }
        }
    }

    /// Whether a limb is made of many short bones, as an octopus's is.
    static bool is_supple(const Limb& limb, const std::vector<double>& along) {
        for (std::size_t i = 1; i < along.size(); ++i) {
            if (along[i] - along[i - 1] > 0.19 * limb.length) return false;
        }
        return along.size() > 5;
    }

    const Figure& figure_;
    const Anatomy& anatomy_;
    const std::vector<Part>& parts_;
    /// For each part, the segment that starts there.
    std::vector<std::optional<Segment>> starts_;
};

}  // namespace

std::vector<Segment> segments_of(const Figure& figure, const Anatomy& anatomy) {
    return Divider(figure, anatomy).divide();
}

std::vector<Sample> flesh_of(const Figure& figure, const Anatomy& anatomy, const Segment& segment) {
    std::vector<Sample> flesh;
    for (const int part : segment.parts) {
        const std::vector<Sample>& own = figure.flesh[anatomy.parts[part].joint];
        flesh.insert(flesh.end(), own.begin(), own.end());
    }
    return flesh;
}

}  // namespace welter::fit
