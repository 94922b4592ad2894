#pragma once

#include "formats/alembic/tree.h"

/// An object's data at any time. Each throws Damage, which names the sample.
namespace welter::alembic {

/// A transform's matrix, in its parent's space or in the world's.
[[nodiscard]] Affine matrix_at(const Samples& samples, const StoredObject& object, double time);
[[nodiscard]] Camera camera_at(const Samples& samples, const StoredObject& object, double time);
[[nodiscard]] Mesh mesh_at(const Samples& samples, const StoredObject& object, double time);
[[nodiscard]] Points points_at(const Samples& samples, const StoredObject& object, double time);
[[nodiscard]] Curves curves_at(const Samples& samples, const StoredObject& object, double time);
/// Those of a transform or a camera.
[[nodiscard]] std::vector<Attribute> own_attributes(const Samples& samples, const StoredObject& object, double time);

/// Throws Damage: "`what` in sample 3 (0.125 s)".
[[noreturn]] void bad_sample(const Property& property, std::size_t sample, std::string_view what);

}  // namespace welter::alembic
