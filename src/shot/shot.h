#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/reporter.h"
#include "core/time.h"
#include "scene/scene.h"
#include "shot/assets/joint_pairs.h"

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
    /// The folder of the shot's takes; empty for `.welter` beside it.
    std::filesystem::path store;
    /// Whether anything may be taken from earlier runs.
    bool reuse = true;
    /// The folder of released assets; empty for the usual one.
    std::filesystem::path library;
    /// The shot as it was read before, in place of what its file holds now. Empty for that.
    std::string text;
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

class Inputs;
class Layer;
class Past;
class TakeWriter;
class Value;

/// A shot that has been read and checked, with everything that it names.
struct Shot {
    std::filesystem::path file;
    /// The file as it was read.
    std::string text;
    ShotOverrides overrides;
    ShotSettings settings;
    /// What earlier runs have left.
    std::shared_ptr<const Past> past;
    /// What reading took from other files, and a run has to keep.
    std::shared_ptr<Inputs> inputs;
    /// A scene that holds a camera, or null.
    ScenePtr camera;
    /// Those that are to run, each after those it needs.
    std::vector<std::shared_ptr<const Layer>> layers;
    /// Of the clips that were retargeted.
    std::vector<JointPairs> joint_pairs;
};

/// The values of a shot file's text with each "KEY=VALUE" laid over them, unchecked.
[[nodiscard]] Value parse_shot(const std::string& text, const std::filesystem::path& path,
                               const std::vector<std::string>& set);

/// Reads a shot file and its assets, clips, placements and geometry, down to every sample that the shot will use.
/// What an earlier run has kept of an unchanged file is not read again. Throws InputError at the first fault.
/// Writes nothing.
[[nodiscard]] Shot read_shot(const std::filesystem::path& path, const ShotOverrides& overrides, Reporter& reporter);

/// Puts into a take the shot's camera and all that was worked out from its files, and pins the takes that it reads.
/// Comes before any layer runs, also in a dry run, which has no take. Throws InputError if a file has changed since it
/// was read.
void record_inputs(const Shot& shot, TakeWriter* take);

}  // namespace welter
