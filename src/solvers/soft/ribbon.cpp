#include "solvers/soft/ribbon.h"

#include "core/error.h"

namespace welter::soft {
namespace {

Vec3d tangent_at(const Vectors& line, std::size_t i) {
    const Vec3d back = i > 0 ? normalized(line[i] - line[i - 1]) : Vec3d{};
    return normalized(back + (i + 1 < line.size() ? normalized(line[i + 1] - line[i]) : Vec3d{}));
}

/// A direction across a line at each point, with no twist.
Vectors carried_sides(const Vectors& line, Vec3d side, Vec3d tangent) {
    Vectors sides;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const Vec3d next = tangent_at(line, i);
        sides.push_back(side = Quatd::between(tangent, next) * side);
        tangent = next;
    }
    return sides;
}

}  // namespace

Ribbon::Ribbon(const std::vector<Affine>& joints, bool is_curve, double overhang, double radius,
               const std::string& name)
    : is_curve_(is_curve) {
    std::vector<double> spans;
    Vec3d heading;
    double total = overhang;
    for (std::size_t i = 0; i + 1 < joints.size(); ++i) {
        total += spans.emplace_back(length(joints[i + 1].position - joints[i].position));
        heading = normalized(joints[i + 1].position - joints[i].position, heading);
    }
    if (!(total - overhang > 1e-6))
        throw InputError({}, name + " has no length; give it joints or points that lie apart");
    const double usual_rows = std::clamp(2 * total / std::max(radius, 1e-12), 6.0, 40.0);
    spans.push_back(overhang);
    tip_ = inverse(joints.back().linear) * (heading * overhang);
    // Every joint gets a row, unless it is hard by the last.
    double since = infinity;
    for (std::uint32_t i = 0; i < spans.size(); since += spans[i++]) {
        const int count = std::max(1, int(std::lround(spans[i] * usual_rows / total)));
        if (since < total / (2 * usual_rows) && count == 1) continue;
        if (since < total / (2 * usual_rows)) rows_.pop_back();
        for (int k = 0; k < count; ++k) rows_.push_back({i, double(k) / count});
        since = 0;
    }
    if (since < total / (2 * usual_rows)) rows_.pop_back();
    rows_.push_back({std::uint32_t(joints.size() - 1), 1});

    const Vectors line = middles(joints);
    first_tangent_ = tangent_at(line, 0);
    // Level, so that an arm lies flat on a floor.
    const Vec3d level = cross(Vec3d(0, 1, 0), first_tangent_);
    const Vectors sides =
        carried_sides(line, length(level) > 0.1 ? normalized(level) : perpendicular(first_tangent_), first_tangent_);
    for (std::size_t i = 0; i < rows_.size(); ++i) {
        for (std::size_t k = 0; k < 2; ++k)
            rows_[i].sides[k] = inverse(joints[std::min(rows_[i].joint + k, joints.size() - 1)].linear) * sides[i];
    }
}

std::uint32_t Ribbon::row_of(std::size_t joint) const {
    const auto distance = [&](const Row& row) { return std::abs(row.joint + row.share - double(joint)); };
    return std::uint32_t(std::ranges::min_element(rows_, {}, distance) - rows_.begin());
}

std::vector<Triple> Ribbon::triangles() const {
    std::vector<Triple> all;
    for (std::uint32_t left = 0; left + columns < columns * rows(); left += columns) {
        const std::uint32_t middle = left + 1, right = left + 2;
        all.insert(all.end(), {{left, left + columns, middle + columns},
                               {middle + columns, middle, left},
                               {middle, middle + columns, right},
                               {right + columns, right, middle + columns}});
    }
    return all;
}

Vectors Ribbon::middles(const std::vector<Affine>& joints) const {
    Vectors line;
    line.reserve(rows_.size());
    for (const Row& row : rows_)
        line.push_back(lerp(joints[row.joint].position,
                            row.joint + 1 < joints.size() ? joints[row.joint + 1].position : joints.back() * tip_,
                            row.share));
    return line;
}

Vectors Ribbon::nodes(const std::vector<Affine>& joints, std::span<const double> widths) const {
    const Vectors line = middles(joints);
    Vectors sides = is_curve_ ? carried_sides(line, rows_[0].sides[0], first_tangent_) : Vectors(), all;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const Row& row = rows_[i];
        const Vec3d tangent = tangent_at(line, i);
        const Vec3d side =
            is_curve_ ? sides[i]
                      : lerp(joints[row.joint].linear * row.sides[0],
                             joints[std::min<std::size_t>(row.joint + 1, joints.size() - 1)].linear * row.sides[1],
                             row.share);
        const Vec3d half = normalized(side - tangent * dot(side, tangent), perpendicular(tangent)) * (widths[i] / 2);
        all.insert(all.end(), {line[i] - half, line[i], line[i] + half});
    }
    return all;
}

std::vector<Affine> Ribbon::moves(const Vectors& from, const Vectors& to) {
    const auto frames = [](const Vectors& nodes) {
        Vectors line;
        for (std::size_t i = 1; i < nodes.size(); i += columns) line.push_back(nodes[i]);
        std::vector<Affine> all;
        for (std::size_t i = 0; i < line.size(); ++i) {
            const Vec3d tangent = tangent_at(line, i),
                        normal = normalized(cross(tangent, nodes[columns * i + 2] - nodes[columns * i]),
                                            perpendicular(tangent));
            all.push_back({{tangent, cross(normal, tangent), normal}, line[i]});
        }
        return all;
    };
    const std::vector<Affine> before = frames(from);
    std::vector<Affine> all = frames(to);
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = all[i] * inverse(before[i]);
    return all;
}

}  // namespace welter::soft
