#include "scene/curves.h"

#include <cmath>
#include <numeric>
#include <span>

namespace welter {
namespace {

/// How one curve's control points make segments.
struct CurveLayout {
    int count = 0;
    int order = 2;
    /// Control points from one segment to the next.
    int stride = 1;
    bool is_periodic = false;

    CurveLayout(const Curves& curves, std::size_t curve)
        : count(curves.counts[curve]), is_periodic(curves.is_periodic) {
        if (curves.type == CurveType::variable_order) order = curves.orders.empty() ? 4 : curves.orders[curve];
        if (curves.type != CurveType::cubic) return;
        order = 4;
        stride = std::array{1, 3, 1, 1, 2, 4}[std::size_t(curves.basis)];
    }
    [[nodiscard]] bool is_too_short() const { return order < 2 || count < (is_periodic ? order - 1 : order); }
    [[nodiscard]] int segments() const {
        return is_periodic ? count / stride : is_too_short() ? 0 : (count - order) / stride + 1;
    }
    [[nodiscard]] int segment_ends() const { return is_periodic ? segments() : std::min(segments() + 1, count); }
};

/// New elements, each a weighted sum of old ones.
class Mixes {
public:
    void add(std::size_t element, double weight) { terms_.emplace_back(element, weight); }
    void end_element() { ends_.push_back(terms_.size()); }
    [[nodiscard]] std::size_t size() const { return ends_.size(); }

    [[nodiscard]] std::vector<Vec3f> of(const Array<Vec3f>& vectors) const {
        std::vector<Vec3f> mixed(vectors.empty() ? 0 : size());
        for (std::size_t i = 0; i < mixed.size(); ++i) {
            Vec3d sum;
            for (const auto& [element, weight] : terms(i)) sum += Vec3d(vectors[element]) * weight;
            mixed[i] = Vec3f(sum);
        }
        return mixed;
    }

    /// Whole numbers and text take the element that weighs most.
    [[nodiscard]] Attribute of(const Attribute& attribute) const {
        const auto width = std::size_t(attribute.width);
        const auto mix = [&]<class T>(const Array<T>& values) -> Attribute::Values {
            const auto at = [&](std::size_t element) {
                return &values[(attribute.indices.empty() ? element : attribute.indices[element]) * width];
            };
            std::vector<T> mixed(size() * width);
            for (std::size_t i = 0; i < size(); ++i) {
                if constexpr (std::is_floating_point_v<T>) {
                    for (const auto& [element, weight] : terms(i)) {
                        for (std::size_t k = 0; k < width; ++k) mixed[i * width + k] += T(at(element)[k] * weight);
                    }
                } else {
                    std::copy_n(at(std::ranges::max(terms(i), {}, &Term::second).first), width, &mixed[i * width]);
                }
            }
            return Array<T>(std::move(mixed));
        };
        return {attribute.name, Scope::point, attribute.meaning, attribute.width, std::visit(mix, attribute.values)};
    }

private:
    using Term = std::pair<std::size_t, double>;

    [[nodiscard]] std::span<const Term> terms(std::size_t i) const {
        return {terms_.data() + (i > 0 ? ends_[i - 1] : 0), terms_.data() + ends_[i]};
    }

    std::vector<Term> terms_;
    std::vector<std::size_t> ends_;
};

/// The weights of a segment's four control points, for a basis other than the B-spline's.
std::vector<double> cubic_weights(CurveBasis basis, double t) {
    const double s = 1 - t;
    switch (basis) {
        case CurveBasis::bezier:
            return {s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t};
        case CurveBasis::catmull_rom:
            return {-t * s * s / 2, 1 + t * t * (3 * t - 5) / 2, 1 + s * s * (3 * s - 5) / 2, -s * t * t / 2};
        case CurveBasis::hermite:
            return {s * s * (1 + 2 * t), t * s * s, t * t * (1 + 2 * s), -s * t * t};
        default:
            return {t * t * t, t * t, t, 1};
    }
}

/// The weights of a B-spline's control points at `t` of the way through the middle span of `2 * order` knots, by the
/// recursion of Cox and de Boor.
std::vector<double> spline_weights(std::span<const double> knots, double t) {
    const std::size_t order = knots.size() / 2;
    const double u = std::lerp(knots[order - 1], knots[order], t);
    std::vector<double> weights(order);
    weights[0] = 1;
    for (std::size_t degree = 1; degree < order; ++degree) {
        double carried = 0;
        for (std::size_t i = 0; i < degree; ++i) {
            const double low = knots[order + i - degree], high = knots[order + i];
            const double share = weights[i] / (high - low);
            weights[i] = carried + (high - u) * share;
            carried = (u - low) * share;
        }
        weights[degree] = carried;
    }
    return weights;
}

/// Finds the points of polylines as mixes of control points, and of segment ends.
class Tracer {
public:
    Tracer(const Curves& curves, int steps)
        : curves_(curves),
          steps_(steps),
          is_spline_(curves.type == CurveType::variable_order || curves.basis == CurveBasis::none ||
                     curves.basis == CurveBasis::b_spline) {
        std::size_t knot_count = curves.positions.size();
        for (std::size_t i = 0; i < curves.counts.size(); ++i) knot_count += CurveLayout(curves, i).order;
        const bool has_knots = is_spline_ && curves.knots.size() == knot_count;
        const float* knots = curves.knots.data();
        for (std::size_t i = 0; i < curves.counts.size(); ++i) {
            const CurveLayout layout(curves, i);
            const std::size_t before = points.size(), own_knots = has_knots ? layout.count + layout.order : 0;
            trace(layout, {knots, own_knots});
            counts.push_back(std::int32_t(points.size() - before));
            knots += own_knots;
            first_point_ += layout.count;
            first_end_ += layout.segment_ends();
        }
    }

    std::vector<std::int32_t> counts;
    Mixes points, ends;

private:
    void trace(const CurveLayout& layout, std::span<const float> own_knots) {
        const int order = layout.order;
        const bool has_knots = order >= 2 && layout.count >= order && !own_knots.empty() &&
                               std::ranges::all_of(own_knots, [](float knot) { return std::isfinite(knot); }) &&
                               std::ranges::is_sorted(own_knots) && own_knots[order - 1] < own_knots[layout.count];
        const int segments = has_knots ? layout.count - order + 1 : layout.segments() - repeated_points(layout);
        if (layout.is_too_short() || segments < 1) {
            for (int i = 0; i < layout.count; ++i) add_point(layout, i, {1}, double(i) / layout.count);
            return;
        }
        std::vector<double> knots(has_knots ? own_knots.size() : segments + 2 * order - 1);
        std::iota(knots.begin(), knots.end(), 0);
        if (has_knots) std::ranges::copy(own_knots, knots.begin());
        const auto add = [&](int segment, double t) {
            add_point(layout, segment * layout.stride,
                      is_spline_ ? spline_weights(std::span(knots).subspan(segment, 2 * order), t)
                                 : cubic_weights(curves_.basis, t),
                      (segment + t) / segments);
        };
        const int steps = order > 2 ? steps_ : 1;
        int last = 0;
        for (int segment = 0; segment < segments; ++segment) {
            if (knots[segment + order - 1] == knots[segment + order]) continue;
            for (int step = 0; step < steps; ++step) add(segment, double(step) / steps);
            last = segment;
        }
        if (!layout.is_periodic) add(last, 1);
    }

    /// Maya closes a loop by listing its first points again.
    [[nodiscard]] int repeated_points(const CurveLayout& layout) const {
        const int overlap = layout.order - 1;
        if (!layout.is_periodic || layout.stride != 1 || overlap < 1 || layout.count < 2 * overlap) return 0;
        const Vec3f* first = &curves_.positions[first_point_];
        return std::equal(first, first + overlap, first + layout.count - overlap) ? overlap : 0;
    }

    /// `along` runs from 0 to 1 over the curve.
    void add_point(const CurveLayout& layout, int first, std::vector<double> weights, double along) {
        const auto point = [&](std::size_t i) { return first_point_ + (first + i) % layout.count; };
        if (is_spline_ && !curves_.weights.empty()) {
            std::vector<double> rational = weights;
            for (std::size_t i = 0; i < weights.size(); ++i) rational[i] *= curves_.weights[point(i)];
            const double sum = std::accumulate(rational.begin(), rational.end(), 0.0);
            for (std::size_t i = 0; i < weights.size() && std::isnormal(sum); ++i) weights[i] = rational[i] / sum;
        }
        for (std::size_t i = 0; i < weights.size(); ++i) points.add(point(i), weights[i]);
        points.end_element();

        const int end_count = layout.segment_ends();
        const double place = along * layout.segments(), beyond = place - std::floor(place);
        // A loop with no whole segment has no ends of its own.
        ends.add(end_count > 0 ? first_end_ + int(place) % end_count : 0, 1 - beyond);
        if (beyond > 0) ends.add(first_end_ + (int(place) + 1) % end_count, beyond);
        ends.end_element();
    }

    const Curves& curves_;
    int steps_;
    bool is_spline_;
    /// Of the curve that is being traced.
    std::size_t first_point_ = 0, first_end_ = 0;
};

}  // namespace

std::size_t Curves::segment_end_count() const {
    std::size_t total = 0;
    for (std::size_t i = 0; i < counts.size(); ++i) total += CurveLayout(*this, i).segment_ends();
    return total;
}

Curves interpolate(const Curves& a, const Curves& b, double t) {
    const Mesh moved = interpolate(Mesh{a.positions, a.velocities}, Mesh{b.positions, b.velocities}, t);
    Curves result = a;
    result.positions = moved.positions;
    result.velocities = moved.velocities;
    return result;
}

Curves polylines(const Curves& curves, int steps) {
    Curves lines{curves.positions, curves.velocities, curves.counts, curves.attributes};
    lines.is_periodic = curves.is_periodic;
    if (curves.type == CurveType::linear) {
        for (Attribute& attribute : lines.attributes) {
            if (attribute.scope == Scope::corner) attribute.scope = Scope::point;
        }
        return lines;
    }
    const Tracer tracer(curves, steps);
    lines.positions = tracer.points.of(curves.positions);
    lines.velocities = tracer.points.of(curves.velocities);
    lines.counts = tracer.counts;
    std::erase_if(lines.attributes, [](const Attribute& attribute) { return attribute.element_count() == 0; });
    for (Attribute& attribute : lines.attributes) {
        if (attribute.scope == Scope::point) attribute = tracer.points.of(attribute);
        if (attribute.scope == Scope::corner) attribute = tracer.ends.of(attribute);
    }
    return lines;
}

}  // namespace welter
