#pragma once

#include "formats/usd/helper.h"
#include "scene/model.h"
#include "scene/scene.h"

/// Samples as welter-usd sends them, checked. These throw `BadSample`.
namespace welter::usd {

/// Says what a sample has that it should not, such as "a position that is NaN or infinite".
struct BadSample : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// One member is used, by the object's kind.
struct ShapeSample {
    Mesh mesh;
    Points points;
    Curves curves;
    /// In the stage's unit and time codes.
    Camera camera;
    /// Of a solid: for each of the mesh's nodes, its number in the file.
    Array<std::uint32_t> nodes;
    /// In the file.
    std::size_t point_count = 0;
    /// Roughly, of what it does not share with the sample that it was made from.
    std::size_t bytes = 0;
};

/// A message that is not whole takes all that it lacks from `first`, which is otherwise unused.
[[nodiscard]] ShapeSample sample_from(const Message& message, ObjectKind kind, const ShapeSample& first);

[[nodiscard]] SkinnedMesh skin_from(const Message& message);

/// Those of a transform; or of several `instances`, each of which is a point to them.
[[nodiscard]] std::vector<Attribute> held_attributes(const Message& list, std::size_t instances);

/// One instance's share of those.
[[nodiscard]] std::vector<Attribute> of_instance(std::vector<Attribute> held, std::size_t instance);

}  // namespace welter::usd
