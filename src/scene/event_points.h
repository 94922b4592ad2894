#pragma once

#include "core/time.h"
#include "scene/scene.h"

namespace welter {

struct NamedEvents {
    std::string name;
    /// In order of time.
    std::vector<Event> events;
};

/// A scene of one point cloud for each list, sampled at `times`. An event is a point that appears at its time and
/// stays. Its id is its place in its list, and it has the attributes `frame`, `age` (seconds), `strength`, `kind`,
/// `cause`, `element` and `part`.
[[nodiscard]] ScenePtr event_points(std::vector<NamedEvents> lists, const FrameRate& rate, Array<double> times);

}  // namespace welter
