#include "bake/motion/part_links.h"

#include "bake/motion/mark_finder.h"

namespace welter::baking {
namespace {

using PartLinks = std::vector<PartLink>;

float median_of(std::vector<float> values) {
    const auto middle = values.begin() + std::ptrdiff_t((values.size() - 1) / 2);
    std::ranges::nth_element(values, middle);
    return *middle;
}

/// Links the parts of one frame to those of a neighbour, earlier or later.
class PartLinker {
public:
    /// Both must have parts.
    PartLinker(const PartedFrame& from, const PartedFrame& to)
        : from_(from.parts),
          to_(to.parts),
          interval_(float(to.time - from.time)),
          is_linked_(from_.size()),
          is_taken_(to_.size()) {}

    void keep(const PartLink& link) {
        links_.push_back(link);
        is_linked_[link.from] = is_taken_[link.to] = true;
    }

    /// Links the parts that have a match just where their velocities in `earlier`, whose `to` they are, take them.
    void continue_paths(const PartLinks& earlier) {
        std::vector<Mark> marks;
        for (const PartLink& link : earlier) {
            if (!is_linked_[link.to]) marks.push_back(mark(from_[link.to], link.to, link.velocity * interval_));
        }
        for (const Pair& pair : best_pairs(marks, 1)) {
            const float travel = length(to_[pair.to].center - from_[pair.from].center);
            if (pair.miss < 0.5 * from_[pair.from].radius + 0.1 * travel) link(pair, true);
        }
    }

    /// Links the others, as if they all moved alike.
    void guess_the_rest() {
        std::vector<Mark> marks;
        for (std::uint32_t i = 0; i < from_.size(); ++i) {
            if (!is_linked_[i]) marks.push_back(mark(from_[i], i, {}));
        }
        const std::vector<Pair> pairs = best_pairs(marks, 16);
        // The far ones are more likely a part that has gone and one that is new.
        std::vector<float> travels;
        travels.reserve(pairs.size() + links_.size());
        for (const PartLink& link : links_) travels.push_back(length(link.velocity * interval_));
        for (const Pair& pair : pairs) travels.push_back(length(to_[pair.to].center - from_[pair.from].center));
        const float reach = travels.empty() ? 0 : 2 * median_of(travels);
        for (const Pair& pair : pairs) {
            if (pair.miss <= reach) link(pair, false);
        }
    }

    [[nodiscard]] const PartLinks& links() const { return links_; }

private:
    struct Pair {
        std::uint32_t from, to;
        /// From where it was expected.
        float miss;
    };

    [[nodiscard]] static Mark mark(const Part& part, std::uint32_t index, const Vec3f& move) {
        return {part.center + move, {part.radius * 20, 0, 0}, index};
    }
    void link(const Pair& pair, bool is_sure) {
        keep({pair.from, pair.to, (to_[pair.to].center - from_[pair.from].center) / interval_, is_sure});
    }
    [[nodiscard]] Vec3f miss_of(const Mark& mark, std::uint32_t to) const { return to_[to].center - mark.place; }

    /// The shift of all `marks` that brings them nearest to parts. A few marks each propose `proposals`.
    [[nodiscard]] Vec3f common_shift(std::span<const Mark> marks, std::vector<Mark> free, const MarkFinder& finder,
                                     std::size_t proposals) const {
        const auto cost = [&](const Vec3f& shift) {
            double sum = 0;
            for (std::size_t i = 0; i < marks.size(); i += 1 + marks.size() / 48) {
                const Mark moved{marks[i].place + shift, marks[i].trait},
                    found = mark(to_[finder.nearest(moved)], 0, {});
                sum += std::sqrt(length(found.place - moved.place) + length(found.trait - moved.trait) +
                                 0.1F * length(shift));
            }
            return sum;
        };
        Vec3f best;
        double least = cost(best);
        proposals = std::min(proposals, free.size());
        for (std::size_t i = 0; i < marks.size(); i += 1 + marks.size() / 12) {
            std::ranges::partial_sort(free, free.begin() + std::ptrdiff_t(proposals), {}, [&](const Mark& other) {
                return length_squared(other.place - marks[i].place) + length_squared(other.trait - marks[i].trait);
            });
            for (const Mark& other : std::span(free).first(proposals)) {
                const double own = cost(other.place - marks[i].place);
                if (own >= least) continue;
                least = own;
                best = other.place - marks[i].place;
            }
        }
        return best;
    }

    /// The marks and free parts of like size that are each other's nearest after a common shift.
    [[nodiscard]] std::vector<Pair> best_pairs(std::vector<Mark> marks, std::size_t proposals) const {
        std::vector<Mark> free;
        for (std::uint32_t i = 0; i < to_.size(); ++i) {
            if (!is_taken_[i]) free.push_back(mark(to_[i], i, {}));
        }
        if (marks.empty() || free.empty()) return {};
        const MarkFinder forth(free);
        // One or two parts would agree with any shift.
        const Vec3f shift = marks.size() > 2 ? common_shift(marks, free, forth, proposals) : Vec3f{};
        for (Mark& own : marks) own.place += shift;
        const MarkFinder back(marks);
        std::vector<Pair> pairs;
        for (const Mark& own : marks) {
            const std::uint32_t to = forth.nearest(own);
            const auto [small, large] = std::minmax(from_[own.index].radius, to_[to].radius);
            if (large < 1.25 * small && back.nearest(mark(to_[to], to, {})) == own.index)
                pairs.push_back({own.index, to, length(miss_of(own, to))});
        }
        return pairs;
    }

    const std::vector<Part>& from_;
    const std::vector<Part>& to_;
    float interval_;
    std::vector<bool> is_linked_, is_taken_;
    PartLinks links_;
};

/// Finds anew those of `links` that are not sure.
void relink(const PartedFrame& from, const PartedFrame& to, const PartLinks& earlier, PartLinks& links) {
    if (from.parts.empty() || to.parts.empty() || !(std::abs(to.time - from.time) > 1e-9)) return;
    PartLinker linker(from, to);
    for (const PartLink& link : links) {
        if (link.is_sure) linker.keep(link);
    }
    linker.continue_paths(earlier);
    linker.guess_the_rest();
    links = linker.links();
}

void turn_round(std::vector<PartLinks>& intervals) {
    for (PartLinks& links : intervals) {
        for (PartLink& link : links) std::swap(link.from, link.to);
    }
}

}  // namespace

std::vector<PartLinks> link_parts(std::span<const PartedFrame> frames) {
    std::vector<PartLinks> links(frames.size());
    for (std::size_t i = 0; i + 1 < frames.size(); ++i)
        relink(frames[i], frames[i + 1], i > 0 ? links[i - 1] : PartLinks{}, links[i]);
    // Paths that were picked up late are then followed back to their starts.
    turn_round(links);
    for (std::size_t i = frames.size(); i-- > 1;) relink(frames[i], frames[i - 1], links[i], links[i - 1]);
    turn_round(links);
    return links;
}

}  // namespace welter::baking
