#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <variant>

#include "core/array.h"
#include "core/vec.h"

namespace welter {

/// What an attribute has one element for.
enum class Scope { object, face, point, corner };

/// What an attribute's numbers mean.
enum class Meaning { plain, point, vector, normal, color, uv, quaternion, matrix };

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

    [[nodiscard]] std::size_t element_count() const;
    [[nodiscard]] bool is_text() const { return std::holds_alternative<Array<std::string>>(values); }
    /// One component of a numeric element.
    [[nodiscard]] double number(std::size_t element, int component = 0) const;
    /// The first component of a text element.
    [[nodiscard]] const std::string& text(std::size_t element) const;

    friend bool operator==(const Attribute&, const Attribute&) = default;
};

/// The attribute of that name, or null.
[[nodiscard]] const Attribute* find_attribute(const std::vector<Attribute>& attributes, std::string_view name);

/// Some faces of a mesh, usually those of one material and named after it.
struct FaceSet {
    std::string name;
    Array<std::int32_t> faces;

    friend bool operator==(const FaceSet&, const FaceSet&) = default;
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
};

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

/// `a` with its positions and velocities moved towards those of `b`. Just `a` if their sizes differ.
[[nodiscard]] Mesh interpolate(const Mesh& a, const Mesh& b, double t);

[[nodiscard]] Boundsd bounds_of(const Array<Vec3f>& positions);

}  // namespace welter
