#pragma once

#include "solvers/fracture/rock.h"

namespace welter::fracture {

/// Carries what the artist put on a surface over to the faces that it is cut into. An inner face takes what is on the
/// nearest place of the surface, but for its normal, its face set, and UVs that lie flat on it and count metres.
class Dressing {
public:
    Dressing(const Rock& rock, std::span<const Shards::Face> faces);

    [[nodiscard]] bool is_inner(const Shards::Face& face) const {
        return face.triangle == none || rind_.origins[face.triangle].source == none;
    }
    /// Without normals. Those of points become those of corners.
    [[nodiscard]] std::vector<Attribute> attributes() const;
    [[nodiscard]] std::vector<FaceSet> face_sets() const;
    /// At each corner: the artist's, or else smooth ones that keep edges of over 40°.
    [[nodiscard]] Vectors normals() const;

private:
    /// A place on a triangle of the artist's.
    struct Spot {
        std::uint32_t triangle = 0;
        Vec3d weights;
    };

    /// Null if that triangle's mesh has none like it.
    [[nodiscard]] const Attribute* source_of(const Attribute& like, std::uint32_t triangle) const;
    [[nodiscard]] double number_at(const Attribute& source, const Spot& spot, int component) const;
    [[nodiscard]] Attribute on_corners(const Attribute& like) const;
    [[nodiscard]] Attribute on_faces(const Attribute& like) const;
    [[nodiscard]] Vec3d normal_of(const Shards::Face& face) const;

    const Rock& rock_;
    const Rind& rind_;
    std::span<const Shards::Face> faces_;
    /// For each corner.
    std::vector<Spot> spots_;
};

}  // namespace welter::fracture
