#pragma once

#include "solvers/soft/spine.h"

namespace welter::soft {

/// Rows of three nodes along a spine: its middle, and one to either side.
class Ribbon {
public:
    static constexpr std::uint32_t columns = 3;

    /// `joints` are at rest. It goes on past the last of them by `overhang` metres, and has fewer rows for a great
    /// `radius`. Throws InputError, with no place, if they are all in one place.
    Ribbon(const std::vector<Affine>& joints, bool is_curve, double overhang, double radius, const std::string& name);

    [[nodiscard]] std::uint32_t rows() const { return std::uint32_t(rows_.size()); }
    /// The row that is nearest to a joint, and the joint at or before a row.
    [[nodiscard]] std::uint32_t row_of(std::size_t joint) const;
    [[nodiscard]] std::uint32_t joint_of(std::size_t row) const { return rows_[row].joint; }
    /// The first side of each runs along it.
    [[nodiscard]] std::vector<Triple> triangles() const;

    /// Row after row, for a pose of the joints.
    [[nodiscard]] Vectors nodes(const std::vector<Affine>& joints, std::span<const double> widths) const;
    [[nodiscard]] Vectors middles(const std::vector<Affine>& joints) const;
    /// For each row, the rigid move from one place of the nodes to another.
    [[nodiscard]] static std::vector<Affine> moves(const Vectors& from, const Vectors& to);

private:
    struct Row {
        std::uint32_t joint = 0;
        double share = 0;
        /// Across it, in the space of that joint and of the next.
        std::array<Vec3d, 2> sides;
    };

    bool is_curve_;
    std::vector<Row> rows_;
    /// Where it ends, in the space of the last joint.
    Vec3d tip_;
    Vec3d first_tangent_;
};

}  // namespace welter::soft
