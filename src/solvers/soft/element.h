#pragma once

#include "scene/memory_scene.h"
#include "solvers/soft/settings.h"
#include "solvers/soft/shape.h"
#include "solvers/soft/world.h"

namespace welter::soft {

/// The objects of one element, under a still transform of its name.
class ElementScene : public MemoryScene {
public:
    static constexpr ObjectId top = 0;

    ElementScene(const std::string& name, const Affine& space, std::span<const Pose> poses);

    /// Adds a mesh as `make` gives it for each pose.
    ObjectId add_posed(const std::string& name, const std::function<Mesh(const Pose&)>& make);
    /// Both are given in the world.
    [[nodiscard]] Array<Vec3f> local_points(const Vectors& points) const;
    [[nodiscard]] Array<Vec3f> local_vectors(const Vectors& vectors) const;
    /// The artist's mesh, with its points where the pose has them and its normals turned to suit.
    [[nodiscard]] Mesh deformed(Mesh mesh, const Pose& pose) const;
    /// Gives a mesh its `rest_attribute`.
    void mark_rest(Mesh& mesh, const Vectors& rest) const;

    [[nodiscard]] const Array<double>& times() const { return times_; }
    [[nodiscard]] bool visible(ObjectId id, double /*time*/) const override { return id != hidden; }
    [[nodiscard]] std::vector<Event> events() const override { return happenings; }

    ObjectId hidden = no_object;
    std::vector<Event> happenings;

private:
    Affine from_world_;
    /// Only while it is being filled.
    std::span<const Pose> poses_;
    Array<double> times_;
};

/// An arm, or whatever else is simulated as one. Each maker throws InputError, with no place, if its input is unfit.
struct Element {
    Body body;
    std::size_t tetrahedra = 0;
    /// What the artist gets for some poses of the body, in order of time. There must be one.
    std::function<std::shared_ptr<ElementScene>(std::span<const Pose>)> scene;
};

/// The `Element::scene` of one whose poses move the points of `shape`, which are `rest` at `first_time`.
[[nodiscard]] decltype(Element::scene) deforming_scene(const std::string& name, const Shape& shape, double first_time,
                                                       const Vectors& rest);

/// The attributes and face sets of a mesh made from those points, faces and corners of another, in that order.
void gather_attributes(const Mesh& from, std::span<const std::uint32_t> points, std::span<const std::uint32_t> faces,
                       std::span<const std::uint32_t> corners, Mesh& to);

}  // namespace welter::soft
