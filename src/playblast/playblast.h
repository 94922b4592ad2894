#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/reporter.h"
#include "core/time.h"
#include "scene/scene.h"

namespace welter {

/// The longest side of a picture, in pixels.
inline constexpr int largest_picture_side = 16384;

struct PlayblastSettings {
    /// The frames to choose from, increasing; each is drawn at `rate.time_of(frame)`. At least one.
    std::vector<int> frames{1};
    FrameRate rate;
    /// The name or path of one of the scene's cameras, or "auto" for one that frames the action.
    /// Empty: the scene's first camera, and "auto" if it has none.
    std::string camera;
    /// Where `camera` is looked for, in place of the scene that is drawn; or null.
    ScenePtr camera_scene;
    /// Goes behind the geometry: one image, or a sequence (`####`, `$F4` or `%04d`) numbered by frame. Empty: a sky.
    std::filesystem::path plate;
    /// Of one frame, or the width of a whole contact sheet. Pixels. 0: 1280, or 1920 for a sheet.
    int width = 0;
    /// Of one frame at that width. Pixels. 0: in the proportions of the plate, or else of the camera's film back.
    int height = 0;
    /// The most frames on a contact sheet, evenly spaced from the first to the last. 1 to 400.
    int sheet_frames = 12;
};

struct PlayblastResult {
    /// "picture", "sheet", "sequence" or "movie".
    std::string kind;
    /// Those that were drawn.
    std::vector<int> frames;
    /// Of the file, or of each file of a sequence. Pixels.
    int width = 0;
    int height = 0;
    /// The camera's path, or "auto".
    std::string camera;
};

/// Draws a scene, with no display or GPU, on the threads of the current oneTBB arena. `output` says what is made:
/// - `name.png`: a contact sheet, or one large picture if there is only one frame to show;
/// - `name.####.png` (or `$F4`, `%04d`): every frame, numbered;
/// - `name.mp4`: every frame as a movie, by way of ffmpeg. Its sides are rounded up to even numbers.
///
/// Each file is written atomically. Throws InputError, before drawing anything, for any other extension, settings out
/// of range, an unknown camera, a missing plate or a missing ffmpeg.
PlayblastResult playblast(const Scene& scene, const PlayblastSettings& settings, const std::filesystem::path& output,
                          Reporter& reporter);

/// A scene and the frames to draw of it: at least one, increasing.
struct SheetRow {
    ScenePtr scene;
    std::vector<int> frames;
    FrameRate rate;
    /// Goes above the row, if the first has one.
    std::string caption;
};

enum class RowCamera {
    /// Each row's action is framed by itself.
    own,
    /// Each scene's first camera, or with none what frames the first row's action.
    alike
};

/// Writes a PNG file atomically with a row of pictures for each scene.
void draw_rows(std::span<const SheetRow> rows, RowCamera camera, const std::filesystem::path& output,
               Reporter& reporter);

}  // namespace welter
