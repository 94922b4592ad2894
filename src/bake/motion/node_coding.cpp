#include "bake/motion/node_coding.h"

#include "bake/coding/entropy.h"

namespace welter::baking {
namespace {

/// The whole number nearest `ideal`, unless one nearer zero saves more bits than its error is worth. `weight` is the
/// worth of a squared error of 1, in bits.
std::int32_t thrifty_round(double ideal, double weight) {
    const double size = std::min(std::abs(ideal), 1e6);
    if (!(size > 0.5)) return 0;
    const auto cost = [&](double whole) {
        return weight * squared(size - whole) + (whole == 0 ? 0 : 4 + 2 * std::sqrt(whole - 1));
    };
    const double below = std::floor(size), nearest = cost(below + 1) < cost(below) ? below + 1 : below;
    return cost(nearest) < cost(0) ? std::int32_t(std::copysign(nearest, ideal)) : 0;
}

}  // namespace

std::int32_t NodeCoder::stride(std::uint32_t tier) { return std::max(8, int(finest_stride * std::pow(0.7, tier))); }

NodeCoder::NodeCoder(const Lattice& lattice) : lattice_(lattice), masses_(lattice.nodes.count()), starts_(1) {
    std::vector<std::vector<Overlap>> rows(masses_.size());
    const auto add = [&](std::uint32_t a, std::uint32_t b, double size) {
        if (a == b) {
            masses_[a] += size;
            return;
        }
        const auto known = std::ranges::find(rows[a], b, &Overlap::node);
        (known != rows[a].end() ? *known : rows[a].emplace_back(b, 0)).size += size;
    };
    for (const auto& [nodes, weights] : lattice.blends) {
        for (int i = 0; i < 16; ++i) add(nodes[i / 4], nodes[i % 4], double(weights[i / 4]) * weights[i % 4]);
    }
    for (std::uint32_t i = 0; i < lattice.parents.size(); ++i) {
        const auto hand_up = [&](const Overlap& overlap) {
            for (const std::uint32_t a : {lattice.parents[i].low, lattice.parents[i].high}) {
                add(a, lattice.parents[overlap.node].low, overlap.size / 4);
                add(a, lattice.parents[overlap.node].high, overlap.size / 4);
            }
        };
        hand_up({i, masses_[i]});
        std::ranges::for_each(rows[i], hand_up);
        overlaps_.insert(overlaps_.end(), rows[i].begin(), rows[i].end());
        starts_.push_back(overlaps_.size());
    }
}

NodeCoder::Target NodeCoder::target(const Vectors& at_points) const {
    Target target{std::vector<Vec3d>(masses_.size())};
    for (std::size_t i = 0; i < at_points.size(); ++i) {
        const Lattice::Blend& blend = lattice_.blends[i];
        for (int k = 0; k < 4; ++k) target.pulls[blend.nodes[k]] += Vec3d(at_points[i]) * blend.weights[k];
        target.squares += length_squared(Vec3d(at_points[i]));
    }
    for (std::size_t i = 0; i < lattice_.parents.size(); ++i) {
        target.pulls[lattice_.parents[i].low] += target.pulls[i] * 0.5;
        target.pulls[lattice_.parents[i].high] += target.pulls[i] * 0.5;
    }
    return target;
}

double NodeCoder::write(Writer& out, const Target& target, double unit) const {
    const Nodes& nodes = lattice_.nodes;
    const auto each = [](const Vec3d& a, const auto& change) { return Vec3d(change(a.x), change(a.y), change(a.z)); };
    // In units. Both hold whole numbers once their tier is done.
    std::vector<Vec3d> values(nodes.count()), codes(nodes.count());
    std::vector<std::uint32_t> lively(nodes.count());
    values.back() = each(target.pulls.back() / (masses_.back() * unit), [](double x) { return std::round(x); });
    for (int axis = 0; axis < 3; ++axis) out.signed_number(std::int32_t(values.back()[axis]));
    const auto unmet_pull = [&](std::uint32_t i) {
        Vec3d pull = target.pulls[i] * (1 / unit) - values[i] * masses_[i];
        for (std::size_t k = starts_[i]; k < starts_[i + 1]; ++k) pull -= values[overlaps_[k].node] * overlaps_[k].size;
        return pull;
    };
    LevelWriter levels;
    for (std::uint32_t tier = nodes.tiers(); tier-- > 0;) {
        const std::uint32_t first = nodes.starts[tier], end = nodes.starts[tier + 1];
        const double step = stride(tier), worth = 3 * squared(step / finest_stride);
        for (std::uint32_t i = first; i < end; ++i) {
            values[i] = each(values[lattice_.parents[i].low] + values[lattice_.parents[i].high],
                             [](double x) { return std::floor(x / 2); });
        }
        // Nodes take turns to make up for each other: first freely, then in whole numbers.
        for (int sweep = -2; sweep < 2; ++sweep) {
            for (std::uint32_t i = first; i < end; ++i) {
                const double mass = masses_[i] + (sweep < 0 ? 0.5 / worth : 1e-3);
                const Vec3d ideal = (unmet_pull(i) * (1 / step) + codes[i] * masses_[i]) * (1 / mass);
                const Vec3d code =
                    sweep < 0 ? ideal : each(ideal, [&](double x) { return thrifty_round(x, mass * worth); });
                values[i] += (code - codes[i]) * step;
                codes[i] = code;
            }
        }
        for (std::uint32_t i = first; i < end; ++i) {
            const auto [low, high] = lattice_.parents[i];
            values[i] = each(values[i], [](double x) { return std::round(x); });
            std::uint32_t sum = 0;
            for (int axis = 0; axis < 3; ++axis) {
                const std::uint32_t code = wlt::folded(std::int32_t(codes[i][axis]));
                levels.add(wlt::motion_level(tier, lively[low], lively[high]), code);
                sum += code;
            }
            lively[i] = wlt::liveliness(sum);
        }
    }
    levels.write(out);
    double error = target.squares;
    for (std::uint32_t i = 0; i < nodes.starts[1]; ++i)
        error -= dot(values[i] * unit, target.pulls[i] + unmet_pull(i) * unit);
    return std::max(error, 0.0);
}

}  // namespace welter::baking
