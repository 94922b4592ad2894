#include "bake/motion/smooth_fit.h"

namespace welter::baking {
namespace {

/// What a departure costs in one tier, against the tier below.
#define price_ratio float(0.25)

double dot_of_lists(const std::vector<Four>& a, const std::vector<Four>& b) {
    double sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const Four product = a[i] * b[i];
        sum += product[0] + product[1] + product[2];
    }
    return sum;
}

}  // namespace

void SmoothFit::hand_down(Fours& values) const {
    for (std::size_t i = lattice_.parents.size(); i-- > 0;) {
        values[i] += (values[lattice_.parents[i].low] + values[lattice_.parents[i].high]) * 0.5F;
    }
}

void SmoothFit::hand_up(Fours& values) const {
    for (std::size_t i = 0; i < lattice_.parents.size(); ++i) {
        const Four half = values[i] * 0.5F;
        values[lattice_.parents[i].low] += half;
        values[lattice_.parents[i].high] += half;
    }
}

void SmoothFit::improve(std::span<const Wish> wishes, float stiffness, int steps) {
    const Nodes& nodes = lattice_.nodes;
    const std::size_t count = nodes.count();
    std::vector<float> prices(count);
    for (const std::uint32_t start : nodes.starts) {
        std::fill(prices.begin() + start, prices.end(), stiffness);
        stiffness *= price_ratio;
    }
    std::vector<std::uint32_t> wishful;
    Fours residual(count), diagonal(count), values, product(count), direction(count), eased(count);
    for (std::uint32_t i = 0; i < wishes.size(); ++i) {
        const Four weight{wishes[i].rows_[0][0], wishes[i].rows_[1][1], wishes[i].rows_[2][2], 0};
        if (weight[0] + weight[1] + weight[2] == 0) continue;
        wishful.push_back(i);
        const Lattice::Blend& blend = lattice_.blends[i];
        for (int k = 0; k < 4; ++k) {
            residual[blend.nodes[k]] += wishes[i].pull_ * blend.weights[k];
            diagonal[blend.nodes[k]] += weight * (0.5F * blend.weights[k]);
        }
    }
    hand_up(residual);
    hand_up(diagonal);
    for (std::size_t i = 0; i < count; ++i) diagonal[i] = 1 / (diagonal[i] + prices[i]);
    const auto multiply = [&](const Fours& departures) {
        values = departures;
        hand_down(values);
        std::ranges::fill(product, Four{});
        for (const std::uint32_t i : wishful) {
            const auto [at, weights] = lattice_.blends[i];
            const Four value = (values[at[0]] * weights[0] + values[at[1]] * weights[1]) +
                               (values[at[2]] * weights[2] + values[at[3]] * weights[3]);
            const Four force =
                wishes[i].rows_[0] * value[0] + wishes[i].rows_[1] * value[1] + wishes[i].rows_[2] * value[2];
            for (int k = 0; k < 4; ++k) product[at[k]] += force * weights[k];
        }
        hand_up(product);
        for (std::size_t i = 0; i < count; ++i) product[i] += departures[i] * prices[i];
    };

    // Conjugate gradients.
    multiply(departures_);
    for (std::size_t i = 0; i < count; ++i) residual[i] -= product[i];
    double last = infinity;
    for (int step = 0; step < steps; ++step) {
        for (std::size_t i = 0; i < count; ++i) eased[i] = residual[i] * diagonal[i];
        const double size = dot_of_lists(eased, residual);
        const auto kept = float(size / last);
        for (std::size_t i = 0; i < count; ++i) direction[i] = eased[i] + direction[i] * kept;
        multiply(direction);
        const auto stride = float(size / dot_of_lists(direction, product));
        if (!(stride > 0 && stride < float_infinity)) return;
        for (std::size_t i = 0; i < count; ++i) {
            departures_[i] += direction[i] * stride;
            residual[i] -= product[i] * stride;
        }
        last = size;
    }
}

Vectors SmoothFit::at_nodes() const {
    Fours values = departures_;
    hand_down(values);
    Vectors vectors(values.size());
    std::ranges::transform(values, vectors.begin(), [](Four value) { return Vec3f{value[0], value[1], value[2]}; });
    return vectors;
}

Vectors fit_to_points(const Lattice& lattice, const Vectors& at_points) {
    std::vector<Wish> wishes(at_points.size());
    for (std::size_t i = 0; i < wishes.size(); ++i) wishes[i].add(at_points[i], 1);
    SmoothFit fit(lattice);
    fit.improve(wishes, 0.03F, 30);
    return fit.at_nodes();
}

}  // namespace welter::baking
