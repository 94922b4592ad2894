#pragma once

#include <optional>

#include "geometry/lattice_surface.h"

namespace welter {

/// Where a surface crosses the lines that run along each axis through 4 x 4 x 4 samples in every cell.
/// Each line votes from both its ends, and a sample is inside with four votes of six, so holes do no harm.
class ScanLines {
public:
    static constexpr int samples_across = 4, lines_in_a_cell = 16, samples_in_a_cell = 64;

    struct Crossing {
        /// Along the line. Cells.
        double at = 0;
        std::uint32_t triangle = 0;
        /// How many shells the line has entered and not left, just past here.
        std::int32_t depth = 0;
        bool enters = false;
    };
    /// In order. Stretch i of a line is what lies just before its crossing i.
    using Line = std::span<const Crossing>;
    /// The lines along one axis through a cell.
    using Bundle = std::array<Line, lines_in_a_cell>;

    struct SolidCell {
        LatticeCell cell;
        /// A bit for each sample that is inside.
        std::uint64_t inside = 0;
    };

    explicit ScanLines(const LatticeSurface& surface);

    [[nodiscard]] Bundle bundle(int axis, const LatticeCell& cell) const;
    /// The cells with a sample inside, in the order of their keys; or nothing if there are over `most`.
    [[nodiscard]] std::optional<std::vector<SolidCell>> solid_cells(std::size_t most) const;

    /// From how many ends of a line a stretch seems inside.
    [[nodiscard]] static int votes(Line line, std::size_t stretch) {
        const int depth = stretch == 0 ? 0 : line[stretch - 1].depth;
        return line.empty() ? 0 : int(depth > 0) + int(depth > line.back().depth);
    }
    /// The stretch of a line that holds `at`.
    [[nodiscard]] static std::size_t stretch_at(Line line, double at) {
        return std::ranges::lower_bound(line, at, {}, &Crossing::at) - line.begin();
    }
    /// The number in its cell of the sample that is `step` along a line of a bundle.
    [[nodiscard]] static int sample_on(int axis, int line, int step) {
        return step << 2 * axis | (line & 3) << 2 * ((axis + 1) % 3) | (line >> 2) << 2 * ((axis + 2) % 3);
    }
    /// Where samples lie along an axis: a little off centre, as modelled faces and edges often pass through centres.
    [[nodiscard]] static double coordinate(int axis, std::int32_t sample) {
        return (sample + 0.5) / samples_across + Vec3d{1.37e-5, 2.91e-5, 4.73e-5}[axis];
    }

private:
    struct Column {
        std::uint64_t key = 0;
        /// Where each line starts among the crossings, and the last ends.
        std::array<std::uint32_t, lines_in_a_cell + 1> starts{};
    };
    void scan(const LatticeSurface& surface, int axis);
    [[nodiscard]] Bundle bundle_of(int axis, const Column& column) const;
    [[nodiscard]] std::uint64_t inside(const LatticeCell& cell) const;

    std::array<std::vector<Crossing>, 3> crossings_;
    std::array<std::vector<Column>, 3> columns_;
};

}  // namespace welter
