#pragma once

#include "core/hash.h"
#include "scene/scene.h"
#include "store/take_info.h"

namespace welter {

struct KeyedScene {
    ScenePtr scene;
    /// Stands for its content.
    Hash key;
    /// False in a dry run if it comes from a layer that is out of date. The scene is then only an outline.
    bool is_known = true;
};

/// What a source shows of something outside the shot: a file, or a layer of a take.
struct Feed {
    /// Picked, placed and timed. That of a file which had to be parsed gets its key, and gives way to its copy in the
    /// store, when the shot's inputs are recorded.
    KeyedScene view;
    /// From its first sample to its last, however few of them are needed. Nothing if it stays still.
    std::optional<TimeSpan> animation;
    /// For a file, the times that the view holds. Its key is then the root of a scene layer.
    std::optional<TimeSpan> span;
};

/// As `Feed::animation`.
[[nodiscard]] inline std::optional<TimeSpan> animation_of(const Scene& scene) {
    const std::vector<double> times = scene.all_sample_times();
    return times.size() < 2 ? std::nullopt : std::optional(TimeSpan{times.front(), times.back()});
}

}  // namespace welter
