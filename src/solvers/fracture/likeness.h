#pragma once

#include "solvers/fracture/snapshot.h"

namespace welter::fracture {

/// A solid as one mesh that keeps its topology through a shot: the artist's surface, cut where the solid can crack,
/// with the faces of the cracks that it has by the end, and its tetrahedra.
class Likeness {
public:
    /// The rock must outlive it.
    Likeness(const Rock& rock, const Snapshot& last);

    /// At that time or any before, measured from the rind's centre.
    [[nodiscard]] Mesh mesh(const Snapshot& now) const;

private:
    void choose_faces(const Indices& leaders);
    void number_points(const Indices& leaders);
    void index_normals(const Vectors& normals);

    const Rock& rock_;
    /// With both sides of each crack.
    std::vector<Shards::Face> faces_;
    /// The member of the skin that each point is: first those of faces, and then the inner ones.
    Indices members_;
    std::size_t outer_count_ = 0;
    /// Each normal at rest with its grain, and which each corner has.
    std::vector<std::pair<Vec3f, std::uint32_t>> normals_;
    Array<std::uint32_t> normal_indices_;
    /// All that never changes.
    Mesh still_;
};

/// The name of a face set, and of a face attribute that is 1, for the faces that were inside the solid.
inline constexpr const char* inner_name = "inner";

}  // namespace welter::fracture
