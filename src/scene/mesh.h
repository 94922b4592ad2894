#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "core/array.h"
#include "core/vec.h"

namespace welter {

/// What an attribute has one element for. On curves, a face is a curve and a corner is the end of a segment.
enum class Scope { object, face, point, corner };

/// What an attribute's numbers mean.
enum class Meaning { plain, point, vector, normal, color, uv, quaternion, matrix };

/// The type that an attribute had in its file, where `Attribute::Values` holds it as another.
enum class NarrowType : std::uint8_t { none, boolean, u8, i8, u16, i16, u32, u64, f16, wide_text };

/// How a file held an attribute, so that it can be written in the same way. It has no bearing on the values.
struct AttributeForm {
    NarrowType type = NarrowType::none;
    /// Values that the file takes together, as 3 of a vector. 0 if it came from no such file; the rest is then unused.
    std::uint8_t extent = 0;
    /// Whether it was a lone value and no array.
    bool is_scalar = false;
    /// What the file said about it, as "key=value;key=value".
    std::string notes;

    friend bool operator==(const AttributeForm&, const AttributeForm&) = default;
};

/// Named data on an object. Normals are called "N", and the main texture coordinates "uv" (origin at the lower left).
struct Attribute {
    using Values =
        std::variant<Array<float>, Array<double>, Array<std::int32_t>, Array<std::int64_t>, Array<std::string>>;

    std::string name;
    Scope scope = Scope::object;
    Meaning meaning = Meaning::plain;
    /// Values in one element.
    int width = 1;
    Values values;
    /// If not empty, element i is the run of `width` values at `indices[i] * width`.
    Array<std::uint32_t> indices;
    AttributeForm form;

    [[nodiscard]] std::size_t element_count() const;
    [[nodiscard]] bool is_text() const { return std::holds_alternative<Array<std::string>>(values); }
    /// One component of a numeric element.
    [[nodiscard]] double number(std::size_t element, int component = 0) const;
    /// The first component of a text element.
    [[nodiscard]] const std::string& text(std::size_t element) const;

    /// Whatever their forms.
    friend bool operator==(const Attribute& a, const Attribute& b) {
        return a.name == b.name && a.scope == b.scope && a.meaning == b.meaning && a.width == b.width &&
               a.values == b.values && a.indices == b.indices;
    }
};

/// The attribute of that name, or null.
[[nodiscard]] const Attribute* find_attribute(const std::vector<Attribute>& attributes, std::string_view name);

/// Some faces of a mesh, usually those of one material and named after it.
struct FaceSet {
    std::string name;
    Array<std::int32_t> faces;
    /// A promise that none of them is in another set.
    bool is_exclusive = false;

    friend bool operator==(const FaceSet&, const FaceSet&) = default;
};

/// How a renderer is to smooth a mesh. It is carried unchecked: welter itself uses only the control mesh.
struct Subdivision {
    /// Or "loop" or "bilinear".
    std::string scheme = "catmull-clark";
    /// The rules for open edges, of positions and of corner attributes, as Alembic numbers them.
    std::int32_t boundary = 0;
    std::int32_t attribute_boundary = 0;
    std::int32_t propagate_corners = 0;
    /// Chains of points, the length of each, and a sharpness for each chain or for each edge.
    Array<std::int32_t> crease_points;
    Array<std::int32_t> crease_lengths;
    Array<float> crease_sharpnesses;
    /// Points that stay sharp, and how sharp.
    Array<std::int32_t> corner_points;
    Array<float> corner_sharpnesses;
    /// Faces that are not rendered.
    Array<std::int32_t> holes;

    friend bool operator==(const Subdivision&, const Subdivision&) = default;
};

/// Polygons at one time, in their object's space. Corners run counter-clockwise, seen from outside.
/// Whatever makes a mesh sees to it that indices are in range, positions finite and attributes of the right size.
struct Mesh {
    Array<Vec3f> positions;
    /// Per second, one for each position; or none.
    Array<Vec3f> velocities;
    /// Corners in each face.
    Array<std::int32_t> face_sizes;
    /// The position of each corner, face after face.
    Array<std::int32_t> corners;
    std::vector<Attribute> attributes;
    std::vector<FaceSet> face_sets;
    std::optional<Subdivision> subdivision;
    /// Of a solid, whose faces bound them: four points for each, which count on from `positions` into `inner_points`.
    Array<std::int32_t> tetrahedra;
    Array<Vec3f> inner_points;

    [[nodiscard]] const Vec3f& node(std::size_t index) const {
        return index < positions.size() ? positions[index] : inner_points[index - positions.size()];
    }
};

/// A face attribute that is 1 where a face lies against its twin inside a solid, and so does not collide. A mesh that
/// has it is made of closed pieces that are wound outward.
inline constexpr const char* buried_attribute = "welter_buried";

/// Particles at one time, in their object's space. Diameters are the attribute "widths".
struct Points {
    Array<Vec3f> positions;
    /// Per second, one for each position; or none.
    Array<Vec3f> velocities;
    /// One for each position; or none.
    Array<std::uint64_t> ids;
    std::vector<Attribute> attributes;
};

/// Part of a face: three indices into `Mesh::corners`.
struct FaceTriangle {
    std::array<std::int32_t, 3> corners;
    std::int32_t face;
};

/// Every face as triangles: a fan from the first corner where that covers it, and by cutting ears where it is concave.
[[nodiscard]] std::vector<FaceTriangle> triangulate(const Mesh& mesh);

/// Turns every face over, with what its corners carry.
void reverse_faces(Mesh& mesh);

/// `a` with its positions and velocities moved towards those of `b`. Just `a` if their sizes differ.
[[nodiscard]] Mesh interpolate(const Mesh& a, const Mesh& b, double t);

[[nodiscard]] Boundsd bounds_of(const Array<Vec3f>& positions);

}  // namespace welter
