#pragma once

#include <variant>

#include "scene/scene.h"

namespace welter {

/// A part of world space, which may move. Safe on many threads.
class Region {
public:
    struct Sphere {
        Vec3d center;
        double radius = 0;
    };
    /// A box, a sphere, or the inside of a scene's meshes as they are at each time.
    using Shape = std::variant<Boundsd, Sphere, ScenePtr>;

    /// An object that a region rides. The region lies where it was given at `time`, and keeps that place on the object.
    struct Attachment {
        ScenePtr scene;
        ObjectId object = no_object;
        double time = 0;
    };

    /// `falloff` is the distance outside the shape over which the weight fades, in metres.
    explicit Region(Shape shape, double falloff = 0, Attachment attachment = {nullptr, no_object, 0});

    /// 1 inside, 0 beyond the falloff, and smooth between.
    [[nodiscard]] double weight(const Vec3d& point, double time) const;

private:
    struct State;
    std::shared_ptr<const State> state_;
};

}  // namespace welter
