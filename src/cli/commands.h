#pragma once

#include <variant>

#include "cli/asset_commands.h"
#include "cli/bake_command.h"
#include "cli/example_command.h"
#include "cli/farm_command.h"
#include "cli/schemas.h"
#include "cli/show_asset.h"
#include "cli/take_commands.h"
#include "cli/view_command.h"
#include "scene/summary.h"
#include "shot/run.h"

namespace welter::cli {

struct Help {
    std::string text;
};

struct Version {};

/// A geometry file that was written.
struct Written {
    std::filesystem::path file;
    std::size_t objects = 0;
    std::optional<int> take;
};

struct Ran {
    std::filesystem::path shot;
    RunResult result;
    std::optional<Written> exported;
};

struct LayerDescription {
    LayerInfo info;
    /// Nothing for a layer that is not a crowd.
    std::optional<PuppetCrowd> crowd;
    /// The paths of any other layer's meshes and point clouds.
    std::vector<std::string> shapes;
    std::vector<Event> events;
    /// For each agent of a crowd, those of its constraints or none. Empty for a take that has not kept any.
    std::vector<std::vector<PeakLoad>> loads;
};

struct TakeDescription {
    Take take;
    std::vector<LayerDescription> layers;
    bool has_camera = false;
};

struct FileDescription {
    std::filesystem::path file;
    SceneSummary scene;
    FrameRate rate;
    /// For a kind of file that holds rigs.
    std::optional<Model> rig;
    /// For a kind of file that does not state its own.
    std::optional<FileSpace> space;
    /// For a UsdPhysics file.
    std::optional<AssetTotals> physics;
};

struct Drawn {
    std::filesystem::path file;
    PlayblastResult result;
    std::optional<int> take;
    /// The take against which changes are coloured.
    std::optional<int> compared_take;
};

/// What a command has to tell.
using Outcome =
    std::variant<Help, Version, Ran, Written, TakeDescription, FileDescription, Drawn, Fitted, Compared, Listed, Kept,
                 Collected, Checked, Shown, Tried, Released, Shelved, Baked, Serving, Example, Schema, Wedged, Worked>;

/// Does what a command line asks, on the threads of the current oneTBB arena.
[[nodiscard]] Outcome perform(const Arguments& arguments, Reporter& reporter);

}  // namespace welter::cli
