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
    /// In place of the shot's frames.
    std::optional<FrameRange> frames;
    /// The layers to run, along with those they need. Empty for all.
    std::vector<std::string> layers;
};

/// The table [shot].
struct ShotSettings {
    FrameRange frames;
    FrameRate rate;
    /// Frames simulated before the first, and not recorded. >= 0.
    int preroll = 0;
    /// Offsets in frames at which to record. Increasing, each above -1 and below 1, and less than 1 apart.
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
