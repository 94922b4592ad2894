#pragma once

#include <variant>

#include "scene/scene.h"
#include "store/take_info.h"

namespace welter {

/// A scene that is nothing but its samples, and goes straight from each to the next.
class SampledScene : public Scene {
public:
    using Sample = std::variant<Affine, Mesh, Points, Camera, Curves>;

    [[nodiscard]] Affine local(ObjectId id, double time) const final;
    [[nodiscard]] Mesh mesh(ObjectId id, double time) const final;
    [[nodiscard]] Points points(ObjectId id, double time) const final;
    [[nodiscard]] Curves curves(ObjectId id, double time) const final;
    [[nodiscard]] Camera camera(ObjectId id, double time) const final;

private:
    /// An object that does not change has only the first.
    [[nodiscard]] virtual std::shared_ptr<const Sample> sample(ObjectId id, std::size_t index) const = 0;
    template <class T>
    [[nodiscard]] T at(ObjectId id, ObjectKind kind, double time) const;
};

/// The part of a scene's time that is stored.
struct Crop {
    TimeSpan span;
    /// Whether a deforming mesh keeps its first sample too, from which a collider cuts its faces into triangles.
    bool is_for_solvers = false;
};

/// Those of `times` that are needed to sample anywhere in `span`; none if that is only one.
[[nodiscard]] std::vector<double> needed_times(std::span<const double> times, const TimeSpan& span);
/// The same for the samples of an object.
[[nodiscard]] std::vector<double> needed_times(const Scene& scene, ObjectId id, const Crop& crop);

/// A view with the very bits that the scene would have once it was stored.
[[nodiscard]] ScenePtr as_if_stored(ScenePtr scene, const Crop& crop);

}  // namespace welter
