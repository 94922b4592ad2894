#include "bake/quantize.h"

#include <cmath>
#include <numbers>

#include "bake/coding/entropy.h"
#include "bake/unbakeable.h"

namespace welter::baking {

double power_of_two_below(double value) { return std::ldexp(1.0, std::ilogb(value)); }

float grid_step(double error, const Boundsd& bounds) {
    const Vec3d far = bounds.empty() ? Vec3d{} : max(-bounds.low, bounds.high);
    const double reach = std::max({far.x, far.y, far.z});
    // An error far greater than the object would only leave nothing of it.
    error = std::clamp(error, 1e-30, std::max(reach, 1e-9));
    const double rounding = (reach + error) * 0x1p-21, widest = 2 / std::numbers::sqrt3;
    // Near the limit of floats, a power of two adds no rounding of its own.
    const double step = rounding < error / 8 ? (error - rounding) * widest : power_of_two_below(error * widest);
    if (reach > step * 0x1p30 || reach > 1e30) {
        throw Unbakeable("reaches more than a billion such errors from its own origin; raise --error");
    }
    return float(step);
}

std::vector<wlt::Int4> on_grid(const Mesh& mesh, const Layout& layout, float step, const Channel& channel) {
    const std::vector<float> values = channel.values(mesh);
    std::vector<wlt::Int4> grid;
    grid.reserve(layout.point_count());
    for (const std::uint32_t point : layout.connectivity.points) {
        const Vec3d steps = Vec3d(mesh.positions[point]) / step;
        grid.push_back(wlt::Int4::of(whole(steps.x), whole(steps.y), whole(steps.z),
                                     values.empty() ? 0 : channel.byte(values[point])));
    }
    return grid;
}

std::vector<wlt::Float4> as_floats(std::span<const wlt::Int4> grid) {
    std::vector<wlt::Float4> floats(grid.size());
    std::ranges::transform(grid, floats.begin(), wlt::Float4::from);
    return floats;
}

void write_normal_misses(ChunkWriter& out, const Mesh& mesh, const Layout& layout, std::vector<wlt::Float4> positions,
                         float step) {
    const Attribute* const normals = normals_of(mesh);
    const std::vector<wlt::Float4> derived = layout.derived_normals(std::move(positions));
    List codes;
    codes.reserve(3 * derived.size());
    for (std::size_t i = 0; i < derived.size(); ++i) {
        const Vec3d guess(derived[i][0], derived[i][1], derived[i][2]);
        Vec3d normal = normals != nullptr ? normalized(layout.value(*normals, i), guess) : guess;
        // The player makes the sum a unit vector, so its length is free: one component need not change at all.
        const int axis = std::ranges::max({0, 1, 2}, {}, [&](int k) { return std::abs(guess[k]); });
        if (const double ratio = normal[axis] / guess[axis]; ratio > 0.7 && ratio < 1.3) normal = normal / ratio;
        for (int k = 0; k < 3; ++k) codes.push_back(wlt::folded(whole((normal[k] - guess[k]) / step)));
    }
    write_list(out, codes);
    out.count_as(Stream::normals);
}

void write_uvs(ChunkWriter& out, const Attribute& uvs, const Layout& layout) {
    double reach = 0;
    for (std::size_t i = 0; i < layout.vertices.size(); ++i) reach = std::max(reach, length(layout.value(uvs, i)));
    // A quarter of a texel at 4,096.
    const auto step = float(power_of_two_below(std::clamp(reach * 0x1p-23, 0x1p-14, 1e30)));
    std::vector<wlt::Int4> values;
    values.reserve(layout.vertices.size());
    for (std::size_t i = 0; i < layout.vertices.size(); ++i) {
        const Vec3d steps = layout.value(uvs, i) / step;
        values.push_back(wlt::Int4::of(whole(steps.x), whole(steps.y), 0, 0));
    }
    const Field field{std::span(values).first(layout.point_count()), layout.connectivity.neighbours, {2, false}};
    const Rules rules = learn_rules({&field, 1});
    out.put(step);
    out.add(rules.bytes);
    write_field(out, field, rules);
    List changes;
    for (std::size_t i = layout.point_count(); i < values.size(); ++i) {
        const wlt::Int4 change = values[i] - values[i - 1];
        changes.insert(changes.end(), {wlt::folded(change[0]), wlt::folded(change[1])});
    }
    write_list(out, changes);
    out.count_as(Stream::uvs);
}

void write_surface(ChunkWriter& out, const BakedObject& object, const Mesh& mesh, const Layout& layout,
                   std::span<const wlt::Int4> grid, const Rules& rules) {
    const auto has = [&](std::uint32_t flag) { return (object.flags & flag) != 0; };
    layout.write(out);
    out.count_field(write_field(out, {grid, layout.connectivity.neighbours, {3, has(WLT_HAS_CHANNEL)}}, rules));
    if (has(WLT_HAS_UVS)) write_uvs(out, uvs_of(mesh) != nullptr ? *uvs_of(mesh) : Attribute{.width = 0}, layout);
    if (has(WLT_HAS_NORMALS) && object.kind != WLT_DEFORMING)
        write_normal_misses(out, mesh, layout, as_floats(grid), object.normal_step);
}

}  // namespace welter::baking
