#include "solvers/fit/limbs.h"

#include <optional>

namespace welter::fit {
namespace {

/// The most branches of one part that are searched for twins.
constexpr std::size_t most_branches = 64;

double mismatch(double a, double b) { return std::abs(a - b) / std::max({a, b, 1e-30}); }

Vec3d level(const Vec3d& v) { return normalized(Vec3d{v.x, 0, v.z}, {}); }

class LimbFinder {
public:
    LimbFinder(const Figure& figure, Anatomy& anatomy) : figure_(figure), anatomy_(anatomy), parts_(anatomy.parts) {}

    std::vector<int> find() {
        std::vector<bool> is_axial(parts_.size()), is_trunk(parts_.size());
        is_axial[0] = is_trunk[0] = true;
        for (int p = 0; p < int(parts_.size()); ++p) {
            if (!is_axial[p]) continue;
            std::vector<int> branches = parts_[p].children;
            std::erase_if(branches, [&](int child) { return is_twig(figure_, anatomy_, child); });
            while (const auto twins = best_twins(p, branches)) {
                add_limbs(*twins);
                for (const int twin : *twins) std::erase(branches, twin);
                for (int above = p; !is_trunk[above]; above = parts_[above].parent) is_trunk[above] = true;
            }
            for (const int branch : branches) is_axial[branch] = true;
        }
        std::vector<int> others;
        for (int p = 0; p < int(parts_.size()); ++p) {
            if (is_trunk[p]) anatomy_.trunk.push_back(p);
            if (is_axial[p] && !is_trunk[p] && is_trunk[parts_[p].parent]) others.push_back(p);
        }
        return others;
    }

private:
    using Twins = std::array<int, 2>;

    /// The share of a branch's length by which it descends.
    [[nodiscard]] double steepness(int branch) const {
        return (parts_[branch].anchor.y - parts_[branch].lowest) / parts_[branch].reach;
    }

    [[nodiscard]] bool could_be_limb(int branch) const {
        return parts_[branch].reach > 0.2 * anatomy_.size ||
               (is_grounded(figure_, anatomy_, branch) && steepness(branch) > 0.4);
    }

    /// Whether two branches lie across the figure as the first twins do. Their ends may swing, so any stage counts.
    [[nodiscard]] bool lie_across(const Part& a, const Part& b) const {
        if (anatomy_.limbs.empty()) return true;
        const auto second_anchor = [&](const Part& part) {
            return part.next < 0 ? part.tip : parts_[part.next].anchor;
        };
        const std::array gaps{a.anchor - b.anchor, second_anchor(a) - second_anchor(b), a.center - b.center};
        return std::ranges::any_of(gaps, [&](const Vec3d& gap) {
            return std::abs(dot(gap, normalized(anatomy_.limbs[0].across))) > 0.5 * length(gap) + 0.005 * anatomy_.size;
        });
    }

    /// About 0 for mirror images.
    [[nodiscard]] double difference(const Part& parent, const Part& a, const Part& b) const {
        const Vec3d across = level(a.center - b.center);
        if (!lie_across(a, b)) return infinity;
        double lengths = mismatch(a.reach, b.reach);
        if (a.span > 0.1 * anatomy_.size) lengths = std::min(lengths, mismatch(a.span, b.span));
        const double offsets = std::abs(length(a.anchor - parent.anchor) - length(b.anchor - parent.anchor));
        // Among many equal legs, those that face each other across X are the likelier twins.
        return lengths + 0.1 * mismatch(a.bulk, b.bulk) + offsets / anatomy_.size + 0.02 * std::abs(across.z);
    }

    [[nodiscard]] std::optional<Twins> best_twins(int parent, const std::vector<int>& branches) const {
        // Two branches that are all there is are the halves of a snake, unless the figure stands on them.
        const bool is_whole = parent == 0 && branches.size() == 2 && anatomy_.limbs.empty();
        if (is_whole && std::min(steepness(branches[0]), steepness(branches[1])) < 0.75) return {};
        if (branches.size() > most_branches) return {};
        std::optional<Twins> best;
        double least = 0.16;
        for (const int a : branches) {
            for (const int b : branches) {
                if (a >= b || !could_be_limb(a) || !could_be_limb(b)) continue;
                const double unlike = difference(parts_[parent], parts_[a], parts_[b]);
                if (unlike >= least) continue;
                least = unlike;
                best = {a, b};
            }
        }
        return best;
    }

    /// Whether the bone at `index` of two twin paths only leads out to the shoulder or hip.
    [[nodiscard]] bool is_girdle(const std::array<Path, 2>& paths, std::size_t index) const {
        if (index + 1 >= std::min(paths[0].size(), paths[1].size())) return false;
        const Part &start = parts_[paths[0][index]], &end = parts_[paths[0][index + 1]];
        const double bone = length(end.anchor - start.anchor);
        const bool is_last = index + 2 == paths[0].size();
        const double next_bone = is_last ? end.reach : length(parts_[paths[0][index + 2]].anchor - end.anchor);
        if (bone < 0.07 * start.reach || (bone < 0.6 * next_bone && bone < 0.17 * start.reach)) return true;
        const double start_gap = length(start.anchor - parts_[paths[1][index]].anchor);
        const double end_gap = length(end.anchor - parts_[paths[1][index + 1]].anchor);
        return !is_last && start_gap < 0.3 * end_gap && bone < 0.35 * start.reach && start_gap < 0.08 * anatomy_.size;
    }

    void add_limbs(const Twins& twins) {
        std::array paths{path_from(figure_, anatomy_, twins[0]), path_from(figure_, anatomy_, twins[1])};
        std::size_t first = 0;
        while (first < 2 && is_girdle(paths, first)) ++first;
        for (Path& path : paths) path.erase(path.begin(), path.begin() + std::ptrdiff_t(first));
        const Part &a = parts_[paths[0][0]], &b = parts_[paths[1][0]];
        const bool start_together = length(a.anchor - b.anchor) < 0.01 * anatomy_.size;
        const Vec3d across = start_together ? level(a.center - b.center) * (0.01 * anatomy_.size) : a.anchor - b.anchor;
        const double shorter = std::min(a.reach, b.reach);
        anatomy_.limbs.push_back({paths[0], shorter, across});
        anatomy_.limbs.push_back({paths[1], shorter, -across});
    }

    const Figure& figure_;
    Anatomy& anatomy_;
    const std::vector<Part>& parts_;
};

}  // namespace

bool is_grounded(const Figure& figure, const Anatomy& anatomy, int part) {
    return anatomy.parts[part].lowest < figure.bounds.low.y + 0.06 * anatomy.size;
}

bool is_twig(const Figure& figure, const Anatomy& anatomy, int part) {
    const Part &own = anatomy.parts[part], &parent = anatomy.parts[own.parent];
    if (own.reach < 0.05 * anatomy.size) return true;
    if (!figure.has_skin || is_grounded(figure, anatomy, part)) return false;
    const bool is_slight = own.bulk < std::clamp(0.2 * parent.share, 0.008, 0.025);
    const bool is_thin = is_slight && own.reach < 0.3 * anatomy.size;
    const bool is_within_parent = length(own.anchor - parent.anchor) + own.reach < 1.15 * parent.own_reach;
    return is_thin || (is_within_parent && own.bulk < 0.15);
}

Path path_from(const Figure& figure, const Anatomy& anatomy, int part) {
    Path path{part};
    for (int next = anatomy.parts[part].next; next >= 0 && !is_twig(figure, anatomy, next);) {
        path.push_back(next);
        next = anatomy.parts[next].next;
    }
    return path;
}

std::vector<int> find_limbs(const Figure& figure, Anatomy& anatomy) { return LimbFinder(figure, anatomy).find(); }

}  // namespace welter::fit
