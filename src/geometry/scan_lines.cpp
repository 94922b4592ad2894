#include "geometry/scan_lines.h"

#include <tuple>
#include <unordered_set>

namespace welter {
namespace {

std::uint64_t column_key(std::int32_t u, std::int32_t v) { return std::uint64_t(v) << 24 | std::uint64_t(u); }

/// The first sample along an axis that is not below `at`.
std::int32_t first_sample_from(int axis, double at) {
    const auto sample = std::int32_t(at * ScanLines::samples_across);
    return ScanLines::coordinate(axis, sample) < at ? sample + 1 : sample;
}

/// Calls `visit` with the two sample numbers of each line along `axis` that a triangle crosses, where, and whether
/// inward. An edge is cut with the same arithmetic for both its triangles, so no line slips between them.
template <class Visit>
void for_lines_through(const std::array<Vec3d, 3>& corners, int axis, const Visit& visit) {
    const int u = (axis + 1) % 3, v = (axis + 2) % 3;
    const auto [lowest, highest] = std::minmax({corners[0][v], corners[1][v], corners[2][v]});
    for (std::int32_t row = first_sample_from(v, lowest); ScanLines::coordinate(v, row) < highest; ++row) {
        const double level = ScanLines::coordinate(v, row);
        Vec3d rising, falling;
        for (int i = 0; i < 3; ++i) {
            const Vec3d &a = corners[i], &b = corners[(i + 1) % 3];
            if (a[v] <= level && level < b[v]) rising = lerp(a, b, (level - a[v]) / (b[v] - a[v]));
            if (b[v] <= level && level < a[v]) falling = lerp(b, a, (level - b[v]) / (a[v] - b[v]));
        }
        const bool enters = rising[u] < falling[u];
        const Vec3d left = enters ? rising : falling, right = enters ? falling : rising;
        for (std::int32_t i = first_sample_from(u, left[u]); ScanLines::coordinate(u, i) < right[u]; ++i) {
            const double share = (ScanLines::coordinate(u, i) - left[u]) / (right[u] - left[u]);
            visit(i, row, lerp(left, right, share)[axis], enters);
        }
    }
}

/// The first and last cells of each stretch that both ends of its line vote for, in order.
std::vector<std::pair<std::int32_t, std::int32_t>> enclosed_runs(const ScanLines::Bundle& bundle) {
    std::vector<std::pair<std::int32_t, std::int32_t>> runs;
    for (const ScanLines::Line line : bundle) {
        for (std::size_t i = 1; i < line.size(); ++i) {
            if (ScanLines::votes(line, i) == 2)
                runs.emplace_back(std::int32_t(line[i - 1].at), std::int32_t(line[i].at));
        }
    }
    std::ranges::sort(runs);
    return runs;
}

}  // namespace

ScanLines::ScanLines(const LatticeSurface& surface) {
    for (int axis = 0; axis < 3; ++axis) scan(surface, axis);
}

void ScanLines::scan(const LatticeSurface& surface, int axis) {
    struct Found {
        std::uint64_t line;
        double at;
        std::uint32_t triangle;
        bool enters;
    };
    std::vector<Found> found;
    for (std::uint32_t i = 0; i < surface.triangles.size(); ++i) {
        for_lines_through(surface.corners(i), axis, [&](std::int32_t u, std::int32_t v, double at, bool enters) {
            found.push_back({column_key(u / 4, v / 4) * lines_in_a_cell + v % 4 * 4 + u % 4, at, i, enters});
        });
    }
    std::ranges::sort(found, [](const Found& a, const Found& b) {
        return std::tie(a.line, a.at, a.triangle) < std::tie(b.line, b.at, b.triangle);
    });
    crossings_[axis].reserve(found.size());
    for (std::uint32_t next = 0; next < found.size();) {
        Column& column = columns_[axis].emplace_back();
        column.key = found[next].line / lines_in_a_cell;
        for (int line = 0; line < lines_in_a_cell; ++line) {
            column.starts[line] = next;
            for (int depth = 0; next < found.size() && found[next].line == column.key * lines_in_a_cell + line;
                 ++next) {
                depth += found[next].enters ? 1 : -1;
                crossings_[axis].push_back({found[next].at, found[next].triangle, depth, found[next].enters});
            }
        }
        column.starts.back() = next;
    }
}

ScanLines::Bundle ScanLines::bundle_of(int axis, const Column& column) const {
    Bundle lines;
    for (int i = 0; i < lines_in_a_cell; ++i)
        lines[i] = Line(crossings_[axis]).subspan(column.starts[i], column.starts[i + 1] - column.starts[i]);
    return lines;
}

ScanLines::Bundle ScanLines::bundle(int axis, const LatticeCell& cell) const {
    const std::uint64_t key = column_key(cell[(axis + 1) % 3], cell[(axis + 2) % 3]);
    const auto column = std::ranges::lower_bound(columns_[axis], key, {}, &Column::key);
    return column != columns_[axis].end() && column->key == key ? bundle_of(axis, *column) : Bundle{};
}

std::uint64_t ScanLines::inside(const LatticeCell& cell) const {
    std::array<int, samples_in_a_cell> tally{};
    for (int axis = 0; axis < 3; ++axis) {
        const Bundle lines = bundle(axis, cell);
        for (int i = 0; i < lines_in_a_cell; ++i) {
            std::size_t stretch = stretch_at(lines[i], cell[axis]);
            for (int step = 0; step < samples_across; ++step) {
                const double at = coordinate(axis, cell[axis] * samples_across + step);
                while (stretch < lines[i].size() && lines[i][stretch].at < at) ++stretch;
                tally[sample_on(axis, i, step)] += votes(lines[i], stretch);
            }
        }
    }
    std::uint64_t bits = 0;
    for (int i = 0; i < samples_in_a_cell; ++i) bits |= std::uint64_t(tally[i] >= 4) << i;
    return bits;
}

std::optional<std::vector<ScanLines::SolidCell>> ScanLines::solid_cells(std::size_t most) const {
    // Of four votes, two come from one line, so only cells in enclosed runs need a count.
    std::vector<SolidCell> cells;
    std::unordered_set<std::uint64_t> taken;
    for (int axis = 0; axis < 3; ++axis) {
        for (const Column& column : columns_[axis]) {
            LatticeCell cell;
            cell[(axis + 1) % 3] = std::int32_t(column.key & 0xffffff);
            cell[(axis + 2) % 3] = std::int32_t(column.key >> 24);
            for (const auto& [first, last] : enclosed_runs(bundle_of(axis, column))) {
                for (cell[axis] = std::max(cell[axis], first); cell[axis] <= last; ++cell[axis]) {
                    const std::uint64_t bits = taken.contains(cell_key(cell)) ? 0 : inside(cell);
                    if (bits == 0) continue;
                    if (cells.size() == most) return std::nullopt;
                    taken.insert(cell_key(cell));
                    cells.push_back({cell, bits});
                }
            }
        }
    }
    std::ranges::sort(cells, {}, [](const SolidCell& solid) { return cell_key(solid.cell); });
    return cells;
}

}  // namespace welter
