#pragma once

#include <filesystem>
#include <optional>

#include "core/reporter.h"
#include "core/time.h"
#include "core/units.h"
#include "scene/model.h"
#include "scene/scene.h"

namespace welter {

struct ReadOptions {
    /// Metres in one unit of the file, in place of what the file says or suggests.
    std::optional<double> unit;
    /// The file's up axis, in place of what it says or suggests.
    std::optional<UpAxis> up;
    /// The animation that a scene plays, where the file has several: its name, or the part after its last "|", in any
    /// letter case. By default the first.
    std::string clip;
    /// Turns the numbers of a sequence into times.
    FrameRate rate;
};

/// A geometry file, or a numbered sequence of them (`####`, `$F4` or `%04d`), in metres with Y up.
/// Throws InputError if it is missing, cut, damaged or of no known kind.
[[nodiscard]] ScenePtr read_scene(const std::filesystem::path& path, const ReadOptions& options, Reporter& reporter);

/// The skeleton, skin and clips of a file, in metres with Y up. A file with meshes and no skeleton gives a joint for
/// each of its transforms. Throws as `read_scene` does.
[[nodiscard]] Model read_model(const std::filesystem::path& path, const ReadOptions& options, Reporter& reporter);

/// Changes whenever reading gives other bits for the same file, so that takes do not hand on what older readers made.
inline constexpr int readers_version = 4;

/// The files of a sequence in order of frame, or else the file itself. Throws InputError for a sequence with holes.
[[nodiscard]] std::vector<std::filesystem::path> member_files(const std::filesystem::path& path);

/// Whether the path's extension is that of a format which may keep its data in other files.
[[nodiscard]] bool may_have_side_files(const std::filesystem::path& path);
/// Those other files, from the folder of this one. Throws InputError if it is damaged or any is missing.
[[nodiscard]] std::vector<std::filesystem::path> side_files(const std::filesystem::path& path);

/// Whether the path's extension is that of a format with skeletons.
[[nodiscard]] bool is_rig_format(const std::filesystem::path& path);

struct FileSpace {
    /// Metres in one unit.
    double unit = 1;
    UpAxis up = UpAxis::y;
};

/// The space in which a file is read with `options`, if its format leaves that to be inferred, as BVH does.
[[nodiscard]] std::optional<FileSpace> inferred_space(const std::filesystem::path& path, const ReadOptions& options);

/// The rate at which the frames of a file with samples at `times` count: its own, if it is a cache.
[[nodiscard]] FrameRate file_rate(const std::filesystem::path& path, std::span<const double> times);

/// The clip called `name` as `ReadOptions::clip` describes, or null.
[[nodiscard]] const Clip* find_clip(const std::vector<Clip>& clips, std::string_view name);

struct WriteOptions {
    /// The times at which whatever changes is sampled, increasing. Empty: each object's own sample times.
    std::vector<double> times;
    /// Told to programs that read the file.
    FrameRate rate;
    /// Metres in one unit of the file.
    double unit = 1;
    UpAxis up = UpAxis::y;
};

/// Throws InputError unless `write_scene` knows the path's extension, so that long work can fail before it starts.
void check_writable_format(const std::filesystem::path& path);

/// Writes a scene atomically in the format of the path's extension, one time after another, so that memory does not
/// grow with its length.
void write_scene(const Scene& scene, const std::filesystem::path& path, const WriteOptions& options,
                 Reporter& reporter);

}  // namespace welter
