#pragma once

#include "core/units.h"
#include "scene/scene.h"

/// Scenes made of other scenes. A view copies no samples: it asks its source when it is asked. One that would change
/// nothing is its source.
namespace welter {

/// The objects that fit one of `globs`, with all that lies under them. A glob is tried on an object's name and on its
/// path, with and without the leading "/". Their ancestors stay, as transforms, so paths and places are as they were.
/// Events stay if their element is the name of an object that does. Has no objects if nothing fits.
[[nodiscard]] ScenePtr picked(ScenePtr scene, const std::vector<std::string>& globs);

/// The whole scene, events too, moved by `by` in the world. Paths stay, except that a shape or a camera with no
/// parent is put under a transform of its own name.
[[nodiscard]] ScenePtr placed(ScenePtr scene, const Affine& by);

/// The scene with every length times `factor` (> 0), in its points and translations and with no scale added to any
/// transform: a change of unit.
[[nodiscard]] ScenePtr rescaled(ScenePtr scene, double factor);

/// The scene as a file with that unit, in metres, and that up axis holds it.
[[nodiscard]] ScenePtr in_file_space(ScenePtr scene, double unit, UpAxis up);

/// How a source's time runs against the shot's. All times are seconds.
struct Timing {
    /// The source's time that is shown at `shot_start`.
    double source_start = 0;
    double shot_start = 0;
    /// Seconds of the source in one of the shot, > 0.
    double speed = 1;
    /// Whether, after its last sample, the source starts again from its first. The last sample and the next first
    /// fall on one time, so a cycle should end as it began; one that does not jumps there.
    bool loop = false;
    /// The shot's time up to which a loop goes on. It holds after the cycle that reaches this.
    double loop_until = 0;

    friend bool operator==(const Timing&, const Timing&) = default;
};

/// The scene on the shot's clock: sample times, velocities and events follow. Throws InputError, with no place, if a
/// loop would have more than ten million samples.
[[nodiscard]] ScenePtr retimed(ScenePtr scene, const Timing& timing);

struct NamedScene {
    std::string name;
    ScenePtr scene;
};

/// Each scene under a transform "/name", in order. Names are made legal as `SiblingNames` does.
[[nodiscard]] ScenePtr grouped(std::vector<NamedScene> scenes);

}  // namespace welter
