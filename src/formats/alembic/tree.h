#pragma once

#include "core/reporter.h"
#include "formats/alembic/samples.h"
#include "scene/scene.h"

namespace welter::alembic {

struct StoredAttribute {
    /// Its name, meaning, width, form and the scope that the file claims.
    Attribute description;
    Property values;
    Property indices;
};

struct StoredFaceSet {
    std::string name;
    Property faces;
    bool is_exclusive = false;
};

struct StoredSubdivision {
    Property scheme, boundary, attribute_boundary, propagate_corners;
    Property crease_points, crease_lengths, crease_sharpnesses, corner_points, corner_sharpnesses, holes;
};

struct StoredCurves {
    Property type, orders, knots, weights;
};

struct StoredFilmBack {
    Array<std::string> operations;
    Property channels;
};

struct StoredShape {
    /// The sizes of curves are those of faces here.
    Property positions, velocities, face_sizes, corners, ids;
    std::vector<StoredFaceSet> face_sets;
    std::unique_ptr<StoredSubdivision> subdivision;
    std::unique_ptr<StoredCurves> curves;
    /// In the first sample.
    std::size_t point_count = 0;
    /// When its points or faces have samples.
    Array<double> times;
};

/// Where one object's data lies in the file. Instances share it.
struct StoredObject {
    ObjectKind kind = ObjectKind::transform;
    Change change = Change::none;
    /// Of all that changes.
    Array<double> times;
    /// Of its matrix, lens or shape alone, whether or not that changes.
    Array<double> own_times;
    bool attributes_change = false;
    /// -1 as its parent, 0 hidden or 1 shown; where it changes, `visibility` has the samples.
    int shown = -1;
    Property visibility;
    /// A transform's operations and their channels, or a camera's lens.
    Array<std::int32_t> operations;
    Property channels;
    /// Whether a transform's matrix is in its parent's space and not the world's; where that changes, `inherits` says.
    bool always_inherits = true;
    Property inherits;
    std::unique_ptr<StoredFilmBack> film_back;
    std::unique_ptr<StoredShape> shape;
    std::vector<StoredAttribute> attributes;
};

/// An archive's objects, with instances spelt out. The three lists run in step.
struct Tree {
    std::vector<Object> objects;
    std::vector<std::shared_ptr<const StoredObject>> stored;
    std::vector<Array<double>> times;
};

/// Throws Damage, which names the object.
[[nodiscard]] Tree read_tree(const OgawaReader& file, const Samples& samples, Reporter& reporter);

/// Finds the data of an object whose schema is `schema`; it is a plain group if that is none that we read.
[[nodiscard]] StoredObject describe_object(Archive& archive, const Samples& samples, std::string_view schema,
                                           Ref group);

/// Adds the face set at `group` to a mesh.
void describe_face_set(Archive& archive, const Samples& samples, const std::string& name, Ref group,
                       StoredObject& mesh);

}  // namespace welter::alembic
