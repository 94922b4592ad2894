#include "formats/writers/gltf_tracks.h"

#include <fmt/format.h>

namespace welter::writers {
namespace {

/// Turns `axes` until a symmetric matrix only stretches along them, by Jacobi's method.
Quatd principal_axes(const Mat3d& symmetric, Quatd axes) {
    constexpr int sweeps = 8;
    for (int step = 0; step < 3 * sweeps; ++step) {
        const Mat3d m = Mat3d::from(inverse(axes)) * symmetric * Mat3d::from(axes);
        const int a = (step + 1) % 3, b = (step + 2) % 3;
        const double gap = m[a][a] - m[b][b];
        if (std::abs(m[a][b]) <= 1e-12 * (m.x.x + m.y.y + m.z.z)) continue;
        Vec3d about;
        about[step % 3] = 1;
        axes = normalized(axes *
                          Quatd::about(about, trig::atan2(gap < 0 ? -2 * m[a][b] : 2 * m[a][b], std::abs(gap)) / 2));
    }
    return axes;
}

/// `Trs::from` for a matrix whose columns are at right angles, even if some have no length.
Trs upright_trs(const Affine& matrix) {
    const std::array<Vec3d, 3> given{matrix.linear.x, matrix.linear.y, matrix.linear.z};
    const auto longest =
        int(std::ranges::max_element(given, {}, [](const Vec3d& v) { return length(v); }) - given.begin());
    const int next = (longest + 1) % 3, last = (longest + 2) % 3;
    std::array<Vec3d, 3> axes;
    axes[longest] = normalized(given[longest]);
    const Vec3d side = length(given[next]) >= length(given[last]) ? given[next] : cross(given[last], axes[longest]);
    axes[next] = normalized(side - axes[longest] * dot(side, axes[longest]), perpendicular(axes[longest]));
    axes[last] = cross(axes[longest], axes[next]);
    return {matrix.position,
            Mat3d{axes[0], axes[1], axes[2]}.rotation(),
            {dot(axes[0], given[0]), dot(axes[1], given[1]), dot(axes[2], given[2])}};
}

Trs trs_of_upright(const Affine& matrix) {
    const Trs trs = Trs::from(matrix);
    return nearly_equal(matrix, trs.matrix()) ? trs : upright_trs(matrix);
}

}  // namespace

int GltfTracks::add_times(std::span<const double> times) {
    std::vector<float> keys;
    for (const double time : times) {
        const auto key = float(std::max(time + shift_, 0.0));
        if (!keys.empty() && key <= keys.back()) {
            throw InputError(place_,
                             fmt::format("glTF's times cannot tell samples apart at {:g} s; give a lower --fps, "
                                         "or number the frames from nearer 0",
                                         time));
        }
        keys.push_back(key);
    }
    return document_.add_accessor(keys, 1, GltfDocument::Use::times);
}

void GltfTracks::move(int node, std::span<const double> times, std::span<const Trs> poses, double slack) {
    using Value = std::array<double, 4>;
    const auto add = [&](const char* property, int width, const Value& usual, double tolerance, const auto& value_of) {
        const auto differ = [&](const Value& a, const Value& b) {
            return !std::ranges::equal(a, b, [&](double x, double y) { return std::abs(x - y) <= tolerance; });
        };
        const Value first = value_of(poses.front());
        if (differ(first, usual)) document_.set(node, property, std::vector(first.begin(), first.begin() + width));
        std::vector<float> keys;
        bool changes = false;
        for (const Trs& pose : poses) {
            const Value value = value_of(pose);
            changes = changes || differ(value, first);
            keys.insert(keys.end(), value.begin(), value.begin() + width);
        }
        if (changes) document_.animate(node, property, add_times(times), keys, width);
    };
    const auto of_vector = [](const Vec3d& v) { return Value{v.x, v.y, v.z, 0}; };
    add("translation", 3, {}, slack, [&](const Trs& pose) { return of_vector(pose.translation); });
    // Some readers blend the four numbers as they come, so each keeps to the side of the one before.
    Quatd before;
    add("rotation", 4, {0, 0, 0, 1}, 5e-7, [&](const Trs& pose) {
        const Quatd& q = pose.rotation;
        before = dot(q, before) < 0 ? Quatd{-q.vector(), -q.w} : q;
        return Value{before.x, before.y, before.z, before.w};
    });
    add("scale", 3, {1, 1, 1, 0}, 2e-6 * length(poses.front().scale),
        [&](const Trs& pose) { return of_vector(pose.scale); });
}

int GltfTracks::move(int node, const std::string& name, std::span<const double> times,
                     std::span<const Affine> matrices) {
    std::vector<Trs> outer(matrices.size()), inner;
    std::ranges::transform(matrices, outer.begin(), trs_of_upright);
    if (std::ranges::equal(matrices, outer, nearly_equal, {}, &Trs::matrix)) {
        move(node, times, outer);
        return node;
    }
    // Any matrix is a turn, a stretch along the axes, and another turn.
    Quatd axes;
    for (std::size_t i = 0; i < matrices.size(); ++i) {
        const Mat3d& linear = matrices[i].linear;
        axes = principal_axes(transposed(linear) * linear, axes);
        outer[i] = trs_of_upright({linear * Mat3d::from(axes), matrices[i].position});
        inner.push_back({.rotation = inverse(axes)});
    }
    const int child = document_.add_node(node, name + "_shear");
    move(node, times, outer);
    move(child, times, inner);
    return child;
}

void GltfTracks::show(int node, std::span<const double> times, const std::vector<bool>& is_shown, double scale) {
    std::vector<float> keys;
    for (const bool shows : is_shown) keys.insert(keys.end(), 3, shows ? float(scale) : 0);
    if (scale != 1) document_.set(node, "scale", {scale, scale, scale});
    if (std::ranges::count(is_shown, false) > 0) document_.animate(node, "scale", add_times(times), keys, 3, true);
}

}  // namespace welter::writers
