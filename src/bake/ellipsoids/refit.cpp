#include "bake/ellipsoids/refit.h"

#include "bake/linear_algebra.h"
#include "geometry/closest.h"

namespace welter::baking::fitting {
namespace {

constexpr float least_radius = 0.3F;

/// Along an ellipsoid's own axes: the move of its centre, the growth of its radii, and its shear about each axis. The
/// point at `u` of the unit ball moves by the first plus the symmetric matrix of the other two times `u`.
struct Nudge {
    Vec3f move, growth, shear;
};

void apply(Ellipsoid& shape, const Nudge& nudge) {
    shape.centre += shape.axes * nudge.move;
    Vec3f& radii = shape.radii;
    radii = max(radii + nudge.growth, radii * 0.5F);
    std::array axes{shape.axes.x, shape.axes.y, shape.axes.z};
    for (int axis = 0; axis < 3; ++axis) {
        // Jacobi's rotation, by 45 degrees at most. A shear that does not show would only spin round shapes.
        const int i = (axis + 1) % 3, j = (axis + 2) % 3;
        const float shear = nudge.shear[axis], gap = radii[i] - radii[j];
        if (std::abs(shear) < 0.04F) continue;
        const float tangent = 2 * shear / (gap + std::copysign(std::sqrt(gap * gap + 4 * shear * shear), gap));
        const float cosine = 1 / std::sqrt(1 + tangent * tangent), sine = tangent * cosine;
        std::tie(axes[i], axes[j]) = std::pair(axes[i] * cosine + axes[j] * sine, axes[j] * cosine - axes[i] * sine);
        // To a flat shape a shear is a turn, which must not thin it.
        const float shift = tangent * shear * std::min(radii[i], radii[j]) / std::max(radii[i], radii[j]);
        radii[i] = std::max(radii[i] + shift, least_radius);
        radii[j] = std::max(radii[j] - shift, least_radius);
    }
    radii = max(radii, Vec3f{least_radius, least_radius, least_radius});
    shape.axes = Mat3f::from(Mat3f{axes[0], axes[1], axes[2]}.rotation());
}

/// The least squares of a Nudge.
class Wishes {
public:
    /// That the point at `u` move by `distance` along `way`.
    void add(const Vec3f& u, const Vec3f& way, float distance, float weight) {
        const std::array<Four, 3> row{
            Four{way.x, way.y, way.z, way.x * u.x},
            Four{way.y * u.y, way.z * u.z, way.y * u.z + way.z * u.y, way.z * u.x + way.x * u.z},
            Four{way.x * u.y + way.y * u.x, distance, 0, 0}};
        const std::array<Four, 3> weighted{row[0] * weight, row[1] * weight, row[2] * weight};
#pragma GCC unroll 9
        for (int i = 0; i < 9; ++i) {
            const float factor = weighted[i / 4][i % 4];
            if (i < 4) sums_[i][0] += row[0] * factor;
            if (i < 8) sums_[i][1] += row[1] * factor;
            sums_[i][2] += row[2] * factor;
        }
    }

    /// What nothing asks for stays as it is, which keeps ellipsoids steady from frame to frame.
    [[nodiscard]] Nudge solve(float farthest) const {
        std::array<double, 81> matrix{};
        std::array<double, 9> x{};
        for (int i = 0; i < 9; ++i) {
            for (int k = i; k < 9; ++k) matrix[9 * i + k] = matrix[9 * k + i] = sums_[i][k / 4][k % 4];
            matrix[10 * i] = 1.03 * matrix[10 * i] + 1;
            x[i] = sums_[i][2][1];
        }
        solve_positive_definite(matrix, x);
        double largest = farthest;
        for (const double value : x) largest = std::max(largest, std::abs(value));
        const auto three = [&](int i) { return Vec3f(Vec3d{x[i], x[i + 1], x[i + 2]} * (farthest / largest)); };
        return {three(0), three(3), three(6)};
    }

private:
    /// Each row of the matrix from its diagonal on, and then its right side.
    std::array<std::array<Four, 3>, 9> sums_{};
};

/// The points of an octahedron whose edges are cut in `parts`, on the unit ball. They take in tips and rims.
std::vector<Vec3f> probes_in(int parts) {
    std::vector<Vec3f> probes;
    const auto bent = [&](int i) { return float(trig::sin(pi / 2 * i / parts)); };
    for (int x = -parts; x <= parts; ++x) {
        for (int y = std::abs(x) - parts; y <= parts - std::abs(x); ++y) {
            const int z = parts - std::abs(x) - std::abs(y);
            probes.push_back(normalized(Vec3f{bent(x), bent(y), bent(z)}));
            if (z > 0) probes.push_back(normalized(Vec3f{bent(x), bent(y), bent(-z)}));
        }
    }
    return probes;
}

/// Calls `visit` with places on the unit ball that no neighbour hides, their heights, and how many samples each is
/// worth.
template <class Visit>
void probe(const Ellipsoid& shape, const Setting& setting, const Visit& visit) {
    static const std::array sets{probes_in(2), probes_in(3),  probes_in(4), probes_in(6),
                                 probes_in(9), probes_in(14), probes_in(22)};
    const Vec3f r = shape.radii;
    const float area = setting.target.sample_area();
    const float wanted =
        std::max(2.5F * (r.x * r.y + r.y * r.z + r.z * r.x) / area, 5 * shape.longest() / std::sqrt(area));
    const std::vector<Vec3f>& probes = *std::find_if(sets.begin(), sets.end() - 1, [&](const auto& set) {
        return float(set.size()) >= setting.probe_density * wanted;
    });
    for (const Vec3f& u : probes) {
        const Vec3f place = shape.at(u);
        if (std::ranges::any_of(setting.neighbours, [&](const Ellipsoid& other) { return other.contains(place); }))
            continue;
        visit(u, setting.target.height(place),
              std::max(1.0F, float(4 * pi) * shape.spread_at(u) / (float(probes.size()) * area)));
    }
}

}  // namespace

Bulge bulge_of(const Ellipsoid& shape, const Setting& setting) {
    Bulge bulge;
    probe(shape, setting, [&](const Vec3f& u, const Target::Height& height, float) {
        if (height.distance > bulge.height) bulge = {height.distance, u};
    });
    return bulge;
}

float refit(Ellipsoid& shape, const Setting& setting, float reach, float strictness) {
    const auto dislike = [&](float height) { return 1 + strictness * std::min(2 * squared(squared(height)), 8.0F); };
    Wishes wishes;
    setting.target.places().near(shape, reach, [&](std::uint32_t i, const Ellipsoid::Foot& foot) {
        const float distance = foot.distance, other = setting.others(i);
        if (distance < 0)
            return wishes.add(foot.on_ball, foot.normal, distance, (distance <= other ? 1 : 0.5F) * dislike(distance));
        // A neighbour's samples pull a little too, so that the two overlap and meet with no crease.
        const float share = distance <= other ? 1 : 0.06F * clamp01(1 - (distance - std::max(other, 0.0F)) / 2);
        const float facing = clamp01(1 + 2 * dot(shape.axes * foot.normal, setting.target.samples()[i].normal));
        // What is far off is better left to a new ellipsoid.
        const float urge = distance < 1 ? 1 + 2 * squared(distance) : 3 / squared(distance);
        if (share * facing > 0) wishes.add(foot.on_ball, foot.normal, distance, share * facing * urge);
    });
    probe(shape, setting, [&](const Vec3f& u, const Target::Height& height, float worth) {
        if (height.distance > 0) {
            wishes.add(u, shape.along_axes(height.up), -height.distance, 0.5F * worth * dislike(height.distance));
        } else {
            // This also closes hollows deep in the liquid.
            wishes.add(u, normalized(shape.over_radii(u)), std::min(-height.distance, reach), 0.5F * worth);
        }
    });
    const Nudge nudge = wishes.solve(1 + 0.5F * shape.longest());
    apply(shape, nudge);
    return std::sqrt(length_squared(nudge.move) + length_squared(nudge.growth) + length_squared(nudge.shear));
}

Ellipsoid ball_under(const Target& target, std::uint32_t sample) {
    const Target::Sample& top = target.samples()[sample];
    float radius = 8 * std::sqrt(target.sample_area());
    for (int round = 0; round < 12 && radius > least_radius; ++round) {
        const Vec3f centre = top.position - top.normal * radius;
        const Target::Height height = target.height(centre);
        if (height.distance < 0.4F - radius) break;
        // The ball through the sample and the place that was found.
        const Vec3f chord = top.position - (centre - height.up * height.distance);
        const float depth = dot(chord, top.normal);
        radius = depth > 0 ? std::min(length_squared(chord) / (2 * depth), 0.9F * radius) : radius / 2;
    }
    radius = std::max(radius, least_radius);
    return {top.position - top.normal * radius, {radius, radius, radius}};
}

void carry(Ellipsoid& shape, const Vec3f& velocity, const Mat3f& gradient, float seconds) {
    const Mat3f strain = transposed(shape.axes) * gradient * shape.axes * seconds;
    const auto entry = [&](int row, int column) { return std::clamp(strain[column][row], -0.4F, 0.4F); };
    const Vec3f r = shape.radii;
    Nudge nudge{shape.along_axes(velocity * seconds)};
    for (int axis = 0; axis < 3; ++axis) {
        const int i = (axis + 1) % 3, j = (axis + 2) % 3;
        nudge.growth[axis] = entry(axis, axis) * r[axis];
        nudge.shear[axis] = (entry(i, j) * squared(r[j]) + entry(j, i) * squared(r[i])) / (r[i] + r[j]);
    }
    apply(shape, nudge);
}

Ellipsoid with_axes_like(const Ellipsoid& shape, const Mat3f& like) {
    Ellipsoid best = shape;
    float greatest = -3;
    for (int i = 0; i < 3; ++i) {
        for (const int j : {(i + 1) % 3, (i + 2) % 3}) {
            for (int signs = 0; signs < 4; ++signs) {
                const Vec3f x = signs % 2 == 0 ? shape.axes[i] : -shape.axes[i];
                const Vec3f y = signs / 2 == 0 ? shape.axes[j] : -shape.axes[j];
                const float likeness = dot(x, like.x) + dot(y, like.y) + dot(cross(x, y), like.z);
                if (likeness <= greatest) continue;
                greatest = likeness;
                best = {shape.centre, {shape.radii[i], shape.radii[j], shape.radii[3 - i - j]}, {x, y, cross(x, y)}};
            }
        }
    }
    return best;
}

}  // namespace welter::baking::fitting
