#include "geometry/cell_copies.h"

#include <bit>

namespace welter {
namespace {

/// Whether a coarser scan shows at little cost that a solid holds well over `most` cells.
bool is_clearly_over(const LatticeSurface& surface, std::size_t most) {
    constexpr double coarse_area = 4000;
    double area = 0;
    for (std::size_t i = 0; i < surface.triangles.size(); ++i) area += length(surface.normal(i)) / 2;
    if (area < 8 * coarse_area) return false;
    const double scale = std::sqrt(area / coarse_area);
    LatticeSurface coarse = surface;
    for (Vec3d& place : coarse.places) place = place / scale;
    const auto cells = ScanLines(coarse).solid_cells(most);
    if (!cells) return true;
    double samples = 0;
    for (const ScanLines::SolidCell& cell : *cells) samples += std::popcount(cell.inside);
    // A few samples may all lie in one thin plate, and say little.
    return samples > 16 * coarse_area && samples / ScanLines::samples_in_a_cell * scale * scale * scale > 1.1 * most;
}

class CopyMaker {
public:
    explicit CopyMaker(const LatticeSurface& surface) : surface_(surface), lines_(surface) {}

    /// Returns whether there were no more than `most`.
    bool find_parts(std::span<const Scrap> scraps, std::size_t most) {
        const auto solid_cells = lines_.solid_cells(most);
        if (!solid_cells) return false;
        std::span<const ScanLines::SolidCell> solids = *solid_cells;
        while (!(scraps.empty() && solids.empty()) && parts_.size() <= most) {
            const bool is_solid = !solids.empty() && (scraps.empty() || cell_key(solids[0].cell) <= scraps[0].key);
            const LatticeCell cell = is_solid ? solids[0].cell : scraps[0].cell;
            std::size_t count = 0;
            while (count < scraps.size() && scraps[count].cell == cell) ++count;
            add({cell, is_solid ? solids[0].inside : 0, scraps.first(count)});
            scraps = scraps.subspan(count);
            solids = solids.subspan(is_solid ? 1 : 0);
        }
        return parts_.size() <= most;
    }

    void link_parts() {
        corners_.reset(8 * parts_.size());
        bodies_.reset(parts_.size());
        for (const Entry& low : entries_) {
            for (int axis = 0; axis < 3; ++axis) {
                LatticeCell next = low.contents.cell;
                ++next[axis];
                const auto high = std::ranges::lower_bound(entries_, cell_key(next), {}, &Entry::key);
                if (high != entries_.end() && high->contents.cell == next) link_cells(low, *high, axis);
            }
        }
    }

    CellCopies finish() {
        // Votes near holes can leave specks that are joined to no surface.
        std::vector<bool> has_surface(parts_.size());
        for (const Entry& entry : entries_) {
            for (const std::uint32_t part : details_[entry.details].part_of_scrap)
                has_surface[bodies_.find(entry.first_part + part)] = true;
        }
        CellCopies result;
        std::vector<std::uint32_t> copy_of_part(parts_.size()), nodes(8 * parts_.size(), CellContents::nothing);
        std::uint32_t node_count = 0;
        for (std::uint32_t part = 0; part < parts_.size(); ++part) {
            if (!has_surface[bodies_.find(part)]) continue;
            for (int corner = 0; corner < 8; ++corner) {
                std::uint32_t& node = nodes[corners_.find(8 * part + corner)];
                if (node == CellContents::nothing) node = node_count++;
                parts_[part].nodes[corner] = node;
            }
            copy_of_part[part] = add_or_merge(result.copies, parts_[part]);
        }
        result.copy_of_place = parts_at_places();
        for (std::uint32_t& index : result.copy_of_place) index = copy_of_part[index];
        return result;
    }

private:
    struct Entry {
        std::uint64_t key;
        CellContents contents;
        std::uint32_t first_part;
        std::uint32_t details;
    };

    void add(const CellContents& contents) {
        const bool is_whole = contents.scraps.empty() && contents.inside == ~std::uint64_t(0);
        if (!is_whole) details_.push_back(parts_of(surface_, lines_, contents));
        const std::uint32_t details = is_whole ? 0 : details_.size() - 1;
        entries_.push_back({cell_key(contents.cell), contents, std::uint32_t(parts_.size()), details});
        for (const CellParts::Fills& fills : details_[details].fills) parts_.push_back({contents.cell, {}, fills});
    }

    void link_cells(const Entry& low, const Entry& high, int axis) {
        const CellParts &below = details_[low.details], &above = details_[high.details];
        std::pair last(CellContents::nothing, CellContents::nothing);
        const auto link = [&](std::uint32_t from, std::uint32_t to) {
            if (from == CellContents::nothing || to == CellContents::nothing || last == std::pair(from, to)) return;
            last = {from, to};
            const std::uint32_t a = low.first_part + from, b = high.first_part + to;
            bodies_.join(a, b);
            for (int corner = 0; corner < 8; ++corner) {
                if ((corner >> axis & 1) == 0) corners_.join(8 * a + corner + (1 << axis), 8 * b + corner);
            }
        };
        for (int i = 0; i < ScanLines::lines_in_a_cell; ++i) link(below.exits[axis][1][i], above.exits[axis][0][i]);
        for (std::size_t i = 0; i < low.contents.scraps.size(); ++i) {
            const std::uint32_t member = high.contents.member_of(low.contents.scraps[i].triangle);
            if (member != CellContents::nothing)
                link(below.part_of_scrap[i], above.part_of_scrap[member - CellContents::first_scrap]);
        }
    }

    /// Parts that have come to share all their nodes need only one copy.
    static std::uint32_t add_or_merge(std::vector<CellCopies::Copy>& copies, const CellCopies::Copy& part) {
        for (auto copy = copies.rbegin(); copy != copies.rend() && copy->cell == part.cell; ++copy) {
            if (copy->nodes != part.nodes) continue;
            for (std::size_t i = 0; i < part.fills.size(); ++i) copy->fills[i] += part.fills[i];
            return &*copy - copies.data();
        }
        copies.push_back(part);
        return copies.size() - 1;
    }

    [[nodiscard]] std::vector<std::uint32_t> parts_at_places() const {
        std::vector<std::uint32_t> parts(surface_.places.size());
        for (const Entry& entry : entries_) {
            for (std::size_t i = 0; i < entry.contents.scraps.size(); ++i) {
                for (const std::uint32_t corner : surface_.triangles[entry.contents.scraps[i].triangle]) {
                    if (cell_at(surface_.places[corner]) == entry.contents.cell)
                        parts[corner] = entry.first_part + details_[entry.details].part_of_scrap[i];
                }
            }
        }
        return parts;
    }

    const LatticeSurface& surface_;
    ScanLines lines_;
    std::vector<Entry> entries_;
    /// The first serves all cells that are wholly inside.
    std::vector<CellParts> details_{{{{1, 1, 1, 1, 1}}, {}, {}}};
    std::vector<CellCopies::Copy> parts_;
    /// Eight for each part.
    DisjointSets corners_;
    DisjointSets bodies_;
};

}  // namespace

std::optional<CellCopies> cell_copies_of(const LatticeSurface& surface, std::size_t most) {
    if (is_clearly_over(surface, most)) return std::nullopt;
    const std::optional<std::vector<Scrap>> scraps = scraps_of(surface, most);
    if (!scraps) return std::nullopt;
    CopyMaker maker(surface);
    if (!maker.find_parts(*scraps, most)) return std::nullopt;
    maker.link_parts();
    return maker.finish();
}

}  // namespace welter
