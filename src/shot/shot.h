#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/reporter.h"
#include "core/time.h"
#include "scene/scene.h"

namespace welter {

/// What a command line changes in a shot file.
struct ShotOverrides {
    /// Each "KEY=VALUE", such as "layers.army.substeps=32". A value is TOML, or else text; paths in it are relative to
    /// the current folder. The later wins.
    std::vector<std::string> set;
    /// The frames to record, in place of the shot's. If they begin within those, the shot still starts where it did.
    std::optional<FrameRange> frames;
    /// The layers to run, along with those they need. Empty for all.
    std::vector<std::string> layers;
};

/// The table [shot].
struct ShotSettings {
    /// Those recorded.
    FrameRange frames{1, 100};
    /// The frame at which agents are where they were placed. At or before `frames.first`.
    int start_frame = 1;
    FrameRate rate;
    /// Frames simulated before `start_frame`, and not recorded. >= 0.
    int preroll = 0;
    /// Offsets in frames at which to record. Increasing, from -1 to 1.
    std::vector<double> samples{0.0};
    /// m/s².
    Vec3d gravity{0, -9.81, 0};
};

class Layer;

/// A shot that has been read and checked, with everything that it names.
struct Shot {
    std::filesystem::path file;
    /// The file as it was read.
    std::string text;
    ShotOverrides overrides;
    ShotSettings settings;
    /// A scene that holds a camera, or null.
    ScenePtr camera;
    /// Those that are to run, each after those it needs.
    std::vector<std::shared_ptr<const Layer>> layers;
};

/// Reads a shot file and its assets, clips, placements and geometry, down to every sample that the shot will use.
/// Throws InputError at the first fault. Writes nothing.
[[nodiscard]] Shot read_shot(const std::filesystem::path& path, const ShotOverrides& overrides, Reporter& reporter);

}  // namespace welter
