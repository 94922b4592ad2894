#pragma once

#include "cli/arguments.h"
#include "shot/shot.h"

/// What a command line names as its input: a take or a geometry file.
namespace welter::cli {

/// Whether the input is a shot or SHOT@TAKE, and no geometry file.
[[nodiscard]] bool names_take(const Arguments& arguments);

struct TakeName {
    Store store;
    /// A number or a name; empty for the latest.
    std::string take;
};

/// What SHOT or SHOT@TAKE names. Throws InputError if there is neither such a file nor any take of it.
[[nodiscard]] TakeName name_take(const std::string& text, const Arguments& arguments);

/// Throws InputError if there is no such take, or if flags for reading a file were given.
[[nodiscard]] Take open_take(const Arguments& arguments);

/// The take to compare with.
[[nodiscard]] Take open_other_take(const Arguments& arguments);

[[nodiscard]] ReadOptions read_options(const Arguments& arguments);

/// The part of an input that the flags ask for, and when to sample it.
struct Footage {
    ScenePtr scene;
    FrameRate rate;
    /// At `rate`.
    FrameRange frames;
    /// As in `WriteOptions`.
    std::vector<double> times;
    /// Its number, if it is from a take.
    std::optional<int> take;
};

[[nodiscard]] Footage footage_of_take(const Take& take, const Arguments& arguments, Reporter& reporter);
[[nodiscard]] Footage footage_of_file(const Arguments& arguments, Reporter& reporter);

/// Throws InputError unless a file can be made at `path`. Makes nothing.
void check_output_place(const std::filesystem::path& path);

/// What the flags change in a shot.
[[nodiscard]] ShotOverrides overrides_of(const Arguments& arguments);

}  // namespace welter::cli
