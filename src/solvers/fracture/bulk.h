#pragma once

#include "solvers/fracture/rind.h"

namespace welter::fracture {

/// The tetrahedra of a solid, in *atoms*: the least parts, which no crack divides. An atom is a cell of our own
/// lattice, or one of the artist's tetrahedra.
struct Bulk {
    struct Atom {
        /// Of the solid in it.
        Vec3d center;
        /// The side of a cell with tetrahedra like its own. Metres.
        double size = 0;
        /// How much of it is solid, from 0 to 1.
        double fill = 0;
        /// Atoms that are joined by faces have one.
        std::uint32_t island = 0;
        Indices neighbours;
    };

    /// Throws InputError, with no place, if the cells would not fit in memory, and says which would.
    Bulk(const Rind& rind, std::optional<double> wanted_size);

    /// The tetrahedra in each atom, which come in turn.
    std::uint32_t atom_size = 1;
    Vectors nodes;
    std::vector<Tetrahedron> corners;
    /// The solid in each, of which none is quite empty. Cubic metres.
    std::vector<double> volumes;
    /// As `twin_faces` gives them.
    Indices twins;
    std::vector<Atom> atoms;
    /// For our own lattice, the island of each of the rind's triangles.
    Indices islands;
    /// The middle one of the atoms' sizes.
    double cell_size = 0;

private:
    void make_atoms(std::span<const double> fills);
};

}  // namespace welter::fracture
