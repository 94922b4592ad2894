#pragma once

#include "core/hash.h"
#include "scene/scene.h"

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
    /// Picked, placed and timed. That of a file which had to be parsed gives way to its copy in the store, once that
    /// is made.
    KeyedScene view;
    /// Stands for the file or the layer alone.
    Hash content;
};

}  // namespace welter
