#pragma once

#include <span>

#include "bake/bake.h"
#include "formats/formats.h"
#include "playblast/playblast.h"
#include "store/selection.h"

namespace welter::cli {

enum class Command {
    help,
    version,
    run,
    farm,
    farm_worker,
    export_take,
    info,
    diff,
    takes,
    keep,
    gc,
    convert,
    playblast,
    bake,
    view,
    check,
    asset_fit,
    asset_show,
    asset_test,
    asset_release,
    asset_list,
    example,
    shot_schema,
    asset_schema
};

/// A command line. Each command uses only some of it.
struct Arguments {
    Command command = Command::help;
    /// The text of the command `help`.
    std::string help;
    /// A shot, SHOT@TAKE or a file, as typed.
    std::string input;
    /// For a command that takes several.
    std::vector<std::string> inputs;
    /// The take to compare with, as typed: SHOT@TAKE, or a number or name among the input's.
    std::string other_take;
    std::filesystem::path output;
    std::filesystem::path store;
    std::filesystem::path library;
    /// By default one for each processor.
    std::optional<int> threads;

    Selection selection;
    std::optional<FrameRange> frames;
    std::optional<FrameRate> rate;
    /// How to read a file.
    ReadOptions reading;
    /// The unit and the up axis of what is written.
    WriteOptions writing;

    std::vector<std::string> set;
    std::string comment;
    bool dry_run = false;
    bool no_reuse = false;

    /// Of a farm, as in `ClusterSettings` and `FarmSettings`.
    std::string scheduler;
    int workers = 0;
    std::vector<std::string> wedges;

    /// For a take that is kept.
    std::string name;
    bool forget = false;

    /// All but its frames and rate.
    PlayblastSettings picture;
    /// All but its times, rate, space and place.
    BakeSettings baking;
    /// Of a fitted asset. Metres.
    std::optional<double> height;

    /// In an example; 0 for its usual count.
    int agents = 0;

    /// Of the viewer; 0 for any that is free.
    int port = 0;
    bool no_open = false;
};

/// Reads the words after the program's name. Throws InputError for a command, a flag or a value that is not known.
[[nodiscard]] Arguments parse_arguments(std::span<const std::string> words);

}  // namespace welter::cli
