#pragma once

#include "core/reporter.h"
#include "store/take.h"

namespace welter {

/// The part of a take or a file that is wanted.
struct Selection {
    /// Names of a take's layers, or of the objects at the top of a file. Empty: all that are exported.
    std::vector<std::string> layers;
    /// Globs, as `picked` takes them. Empty: everything.
    std::vector<std::string> objects;
    /// Whether cameras stay although `layers` or `objects` would leave them out.
    bool keeps_cameras = false;
    /// Whether a take's events are added, as a point cloud "/events/<layer>" for each layer that has any.
    bool events = false;
};

/// Each element of a take under "/<layer>/<element>", and the shot's camera under "/camera".
/// Throws InputError for a layer that the take lacks, a glob that fits nothing, or if no layer is left.
[[nodiscard]] ScenePtr selected(const Take& take, const Selection& selection, Reporter& reporter);

/// The same for the scene of a file.
[[nodiscard]] ScenePtr selected(const ScenePtr& scene, const Selection& selection, const Place& place);

/// Seconds at which the take is sampled within `frames`.
[[nodiscard]] std::vector<double> sample_times(const TakeInfo& take, const FrameRange& frames);

}  // namespace welter
