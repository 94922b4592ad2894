#include "geometry/cell_parts.h"

#include "geometry/five_way_split.h"

namespace welter {
namespace {

constexpr std::uint32_t no_member = CellContents::nothing;

/// Adds `amount` of the small box around a sample, shared out exactly among the tetrahedra that cut it.
void add_sample(CellParts::Fills& fills, const LatticeCell& cell, int sample, double amount) {
    double rest = 1;
    for (int i = 0; i < 4; ++i) {
        const LatticeCell away =
            LatticeCell{sample & 3, sample >> 2 & 3, sample >> 4} - corner_offset(five_way_split(cell)[i][0]) * 3;
        const int steps = std::abs(away.x) + std::abs(away.y) + std::abs(away.z);
        const double share = steps < 2 ? 1 : steps == 2 ? 5.0 / 6 : steps == 3 ? 1.0 / 6 : 0;
        fills[i] += amount * share * 6 / ScanLines::samples_in_a_cell;
        rest -= share;
    }
    fills[4] += amount * rest * 3 / ScanLines::samples_in_a_cell;
}

/// Whether crossings alone show that a stretch is solid, or that the shells at its ends touch.
bool is_solid_stretch(ScanLines::Line line, std::size_t stretch) {
    if (stretch == 0 || stretch == line.size()) return false;
    const ScanLines::Crossing &from = line[stretch - 1], &to = line[stretch];
    return ScanLines::votes(line, stretch) == 2 || (from.enters && !to.enters) || to.at - from.at < touching_distance;
}

class PartFinder {
public:
    PartFinder(const LatticeSurface& surface, const CellContents& contents) : surface_(surface), contents_(contents) {
        members_.reset(member_count());
    }

    /// Joins what lies in each solid stretch of a line, and returns the members at the cell's two faces.
    std::array<std::uint32_t, 2> follow(ScanLines::Line line, int axis, int number) {
        const std::int32_t layer = contents_.cell[axis];
        const std::size_t first = ScanLines::stretch_at(line, layer), last = ScanLines::stretch_at(line, layer + 1);
        std::uint32_t at_first = no_member, before = no_member;
        int step = 0;
        for (std::size_t stretch = first; stretch <= last; ++stretch) {
            std::uint32_t owner = no_member;
            const auto take = [&](std::uint32_t member) {
                if (owner == no_member) owner = member;
                if (member != no_member) members_.join(owner, member);
            };
            for (; step < ScanLines::samples_across; ++step) {
                if (stretch < last && line[stretch].at < ScanLines::coordinate(axis, layer * 4 + step)) break;
                const int sample = ScanLines::sample_on(axis, number, step);
                if (contents_.holds(sample)) take(sample);
            }
            if (owner != no_member || is_solid_stretch(line, stretch)) {
                if (stretch > first) take(contents_.member_of(line[stretch - 1].triangle));
                if (stretch < last) take(contents_.member_of(line[stretch].triangle));
            }
            if (stretch == first) at_first = owner;
            if (stretch > first) trim(line, stretch - 1, axis, number);
            before = owner;
        }
        return {at_first, before};
    }

    /// `exits` holds members.
    CellParts finish(const CellParts::Exits& exits) {
        join_along_edges(surface_, contents_, members_);
        std::size_t count = number_parts();
        if (count > 1) {
            join_by_geometry(surface_, contents_, members_);
            count = number_parts();
        }
        CellParts parts{std::vector<CellParts::Fills>(count),
                        {part_of_.begin() + CellContents::first_scrap, part_of_.end()},
                        exits};
        for (int sample = 0; sample < ScanLines::samples_in_a_cell; ++sample) {
            if (contents_.holds(sample)) add_sample(parts.fills[part_of_[sample]], contents_.cell, sample, 1);
        }
        for (const Trim& trim : trims_)
            add_sample(parts.fills[part_of_[trim.member]], contents_.cell, trim.sample, trim.amount);
        for (auto& faces : parts.exits) {
            for (auto& face : faces) {
                for (std::uint32_t& exit : face) exit = exit == no_member ? no_member : part_of_[exit];
            }
        }
        return parts;
    }

private:
    struct Trim {
        std::uint32_t member;
        int sample;
        double amount;
    };

    [[nodiscard]] std::size_t member_count() const { return CellContents::first_scrap + contents_.scraps.size(); }

    /// A sample counts all of its small box or none; this notes the difference that a crossing in the box makes.
    /// Each axis would mend the whole error, so they share by the squares of the normal's components.
    void trim(ScanLines::Line line, std::size_t index, int axis, int number) {
        const ScanLines::Crossing& crossing = line[index];
        const int change = int(ScanLines::votes(line, index + 1) == 2) - int(ScanLines::votes(line, index) == 2);
        const std::uint32_t member = contents_.member_of(crossing.triangle);
        if (change == 0 || member == no_member) return;
        const double along = crossing.at * ScanLines::samples_across;
        const auto sample = std::int32_t(along);
        const double error = (sample + 1 - along) - (crossing.at < ScanLines::coordinate(axis, sample) ? 1 : 0);
        const double share = squared(normalized(surface_.normal(crossing.triangle), {})[axis]);
        trims_.push_back({member, ScanLines::sample_on(axis, number, sample % 4), change * error * share});
    }

    std::size_t number_parts() {
        std::uint32_t count = 0;
        part_of_.assign(member_count(), no_member);
        for (std::uint32_t member = 0; member < member_count(); ++member) {
            if (member < CellContents::first_scrap && !contents_.holds(member)) continue;
            const std::uint32_t lowest = members_.find(member);
            part_of_[member] = lowest == member ? count++ : part_of_[lowest];
        }
        return count;
    }

    const LatticeSurface& surface_;
    const CellContents& contents_;
    DisjointSets members_;
    std::vector<Trim> trims_;
    std::vector<std::uint32_t> part_of_;
};

}  // namespace

CellParts parts_of(const LatticeSurface& surface, const ScanLines& lines, const CellContents& contents) {
    PartFinder finder(surface, contents);
    CellParts::Exits exits;
    for (int axis = 0; axis < 3; ++axis) {
        const ScanLines::Bundle bundle = lines.bundle(axis, contents.cell);
        for (int i = 0; i < ScanLines::lines_in_a_cell; ++i) {
            const auto [low, high] = finder.follow(bundle[i], axis, i);
            exits[axis][0][i] = low;
            exits[axis][1][i] = high;
        }
    }
    return finder.finish(exits);
}

}  // namespace welter
