#pragma once

#include "core/child_process.h"
#include "core/files.h"
#include "core/time.h"
#include "playblast/image.h"

namespace welter {

/// Where ffmpeg is in a build or a conda environment, which need not be on PATH: beside `own_file`, or in `bin` there.
[[nodiscard]] std::filesystem::path environment_ffmpeg();

/// `preferred` if it can be run, else the first ffmpeg on PATH. With neither, throws InputError at `needed_for`.
[[nodiscard]] std::filesystem::path find_ffmpeg(const std::filesystem::path& preferred,
                                                const std::filesystem::path& needed_for);

/// An image of any format that ffmpeg reads. Throws InputError if it is not one.
[[nodiscard]] Image read_with_ffmpeg(const std::filesystem::path& path);

/// An MP4 file that appears only once it is finished.
class MovieWriter {
public:
    /// Both sides are even.
    MovieWriter(const std::filesystem::path& path, int width, int height, FrameRate rate);

    /// Both throw std::runtime_error with ffmpeg's own words if it fails.
    void add(const Image& frame);
    void finish();

private:
    [[noreturn]] void fail();

    std::filesystem::path path_;
    AtomicFile file_;
    ChildProcess encoder_;
};

}  // namespace welter
