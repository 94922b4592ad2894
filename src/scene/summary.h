#pragma once

#include "core/reporter.h"
#include "core/time.h"
#include "scene/scene.h"

namespace welter {

/// An object at the start of its scene. A shape whose topology changes is taken at its first sample that has points.
struct ObjectSummary {
    std::string path;
    ObjectKind kind = ObjectKind::transform;
    Change change = Change::none;
    /// 0 if it does not change.
    std::size_t samples = 0;
    std::size_t points = 0;
    std::size_t faces = 0;
    std::size_t triangles = 0;
    std::size_t curves = 0;
    /// Its scheme, if it is a subdivision surface.
    std::string subdivision;
    bool has_velocities = false;
    /// In the world.
    Boundsd bounds;
    /// Only those of a transform or a camera keep their values.
    std::vector<Attribute> attributes;
    std::vector<std::string> face_sets;
};

struct SceneSummary {
    /// In the scene's order.
    std::vector<ObjectSummary> objects;
    /// The sample times of all objects together.
    std::vector<double> times;
    /// Over all objects.
    std::size_t points = 0;
    std::size_t faces = 0;
    std::size_t triangles = 0;
    Boundsd bounds;
};

[[nodiscard]] SceneSummary summarize(const Scene& scene, Reporter& reporter);

/// The usual rate of film or video at which increasing `times` are one frame apart; otherwise 24.
[[nodiscard]] FrameRate likely_rate(std::span<const double> times);

}  // namespace welter
