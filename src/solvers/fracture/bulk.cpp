#include "solvers/fracture/bulk.h"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "core/disjoint_sets.h"
#include "core/error.h"
#include "geometry/tetrahedra.h"
#include "solvers/soft/shape.h"

namespace welter::fracture {
namespace {

/// At the height of a run, with room to spare.
constexpr double bytes_per_tetrahedron = 3000;

/// As `std::cbrt`, with the same bits everywhere.
double cube_root(double value) {
    if (!(value > 0)) return 0;
    int exponent = 0;
    std::frexp(value, &exponent);
    double root = std::ldexp(1.0, exponent / 3);
    for (int i = 0; i < 8; ++i) root = (2 * root + value / (root * root)) / 3;
    return root;
}

double most_tetrahedra_here() {
    double bytes = double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE));
    if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) bytes = std::min(bytes, double(limit.rlim_cur));
    for (const char* file : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
        if (double limit = 0; std::ifstream(file) >> limit) bytes = std::min(bytes, limit);
    }
    return std::min(double(most_tetrahedra), bytes / bytes_per_tetrahedron);
}

struct Extent {
    double volume = 0;
    double area = 0;

    explicit Extent(const Rind& rind) {
        const Vec3d middle = soft::bounds_of(rind.points).center();
        for (const auto& [a, b, c] : rind.triangles) {
            const Vec3d twice = cross(rind.points[b] - rind.points[a], rind.points[c] - rind.points[a]);
            area += length(twice) / 2;
            volume += dot(rind.points[a] - middle, twice) / 6;
        }
        volume = std::abs(volume);
    }

    /// A surface passes through one and a half cells for each one's face, and they are half in the volume.
    [[nodiscard]] double tetrahedra(double size) const {
        return Tetrahedra::in_a_cell * (volume / size + 0.75 * area) / (size * size);
    }
    /// In two digits.
    [[nodiscard]] double size_for(double count) const {
        for (double unit = 1e-9;; unit *= 10) {
            for (int digits = 10; digits < 100; ++digits) {
                if (tetrahedra(digits * unit) <= count) return digits * unit;
            }
        }
    }
    [[nodiscard]] double usual_size() const {
        return std::clamp(0.5 * volume / area, size_for(100'000), size_for(20'000));
    }
};

}  // namespace

Bulk::Bulk(const Rind& rind, std::optional<double> wanted_size) {
    const double most = most_tetrahedra_here();
    if (!rind.tetrahedra.empty()) {
        if (double(rind.tetrahedra.size()) > most)
            throw InputError({}, fmt::format("{} has {} tetrahedra, and there is memory for {:.0f}; use a coarser mesh",
                                             rind.name, rind.tetrahedra.size(), most));
        nodes = rind.points;
        corners = rind.tetrahedra;
        make_atoms(std::vector<double>(corners.size(), 1));
        return;
    }
    const Extent extent(rind);
    const double size = wanted_size.value_or(extent.usual_size());
    if (extent.tetrahedra(size) > most)
        throw InputError({},
                         fmt::format("at a cell_size of {:g}, {} would have about {:.2g} tetrahedra, and {:.2g} fit in "
                                     "memory; use cell_size = {:g} or more",
                                     size, rind.name, extent.tetrahedra(size), most, extent.size_for(0.9 * most)));
    Tetrahedra lattice = tetrahedralize(rind.points, rind.triangles, size);
    atom_size = Tetrahedra::in_a_cell;
    nodes = std::move(lattice.nodes);
    corners = std::move(lattice.corners);
    make_atoms(lattice.fills);
    for (const Triple& triangle : rind.triangles)
        islands.push_back(atoms[lattice.embeddings[triangle[0]].tetrahedron / atom_size].island);
}

void Bulk::make_atoms(std::span<const double> fills) {
    // A little is spread evenly through a cell, so that no node is left loose.
    constexpr double spread = 0.15, least_fill = 0.02;
    twins = twin_faces(corners);
    volumes.resize(corners.size());
    atoms.resize(corners.size() / atom_size);
    DisjointSets joined;
    joined.reset(atoms.size());
    std::vector<double> sizes;
    for (std::uint32_t index = 0; index < atoms.size(); ++index) {
        Atom& atom = atoms[index];
        const std::uint32_t first = index * atom_size, end = first + atom_size;
        double whole = 0, solid = 0;
        for (std::uint32_t i = first; i < end; ++i) {
            const auto [a, b, c, d] = corners[i];
            whole += volumes[i] = dot(nodes[b] - nodes[a], cross(nodes[c] - nodes[a], nodes[d] - nodes[a])) / 6;
            atom.fill += volumes[i] * fills[i];
        }
        atom.fill /= whole;
        for (std::uint32_t i = first; i < end; ++i) {
            solid += volumes[i] *=
                (1 - spread) * fills[i] + std::max(spread * atom.fill, least_fill - (1 - spread) * atom.fill);
            for (std::uint32_t k = 0; k < 4; ++k) {
                atom.center += nodes[corners[i][k]] * (volumes[i] / 4);
                const std::uint32_t twin = twins[4 * i + k], other = twin / 4 / atom_size;
                if (twin == no_twin || other == index || std::ranges::count(atom.neighbours, other) > 0) continue;
                atom.neighbours.push_back(other);
                joined.join(index, other);
            }
        }
        atom.center = atom.center / solid;
        sizes.push_back(atom.size = cube_root(whole * Tetrahedra::in_a_cell / atom_size));
    }
    for (std::uint32_t index = 0; index < atoms.size(); ++index) atoms[index].island = joined.find(index);
    cell_size = soft::median(std::move(sizes));
}

}  // namespace welter::fracture
