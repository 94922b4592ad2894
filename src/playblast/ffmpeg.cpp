#include "playblast/ffmpeg.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <ranges>

#include "core/error.h"
#include "core/helper_program.h"
#include "core/text.h"

namespace welter {
namespace {

bool can_run(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

/// The words of `options`, with `file` for the word FILE, spelt so that ffmpeg takes it for no option or protocol.
std::vector<std::string> arguments_for(std::string_view options, const std::filesystem::path& file) {
    std::vector<std::string> arguments{"-nostdin", "-loglevel", "error"};
    for (const auto word : std::views::split(options, ' ')) {
        arguments.emplace_back(word.begin(), word.end());
        if (arguments.back() == "FILE") arguments.back() = "file:" + std::filesystem::absolute(file).string();
    }
    return arguments;
}

std::string_view decoder_options(std::string_view extension) {
    if (extension == ".exr") return "-apply_trc iec61966_2_1 ";
    // Otherwise a JPEG that is cut short is filled in silently. For TIFF this would refuse every unknown tag.
    if (extension == ".jpg" || extension == ".jpeg") return "-err_detect explode ";
    return "";
}

// No codec is named: ffmpeg takes H.264 where it was built with it, and MPEG-4 where not.
std::string movie_options(int width, int height, FrameRate rate) {
    return fmt::format(
        "-f rawvideo -pixel_format rgb24 -video_size {}x{} -framerate {} -i pipe:0 "
        "-vf scale=out_color_matrix=bt709,format=yuv420p,setparams=color_primaries=bt709:color_trc=iec61966-2-1 "
        "-colorspace bt709 -preset veryfast -crf 17 -q:v 2 -movflags +faststart -f mp4 -y FILE",
        width, height, rate.fps());
}

}  // namespace

std::filesystem::path environment_ffmpeg() {
    const std::filesystem::path own = own_file().parent_path();
    return can_run(own / "ffmpeg") ? own / "ffmpeg" : own / "bin/ffmpeg";
}

std::filesystem::path find_ffmpeg(const std::filesystem::path& preferred, const std::filesystem::path& needed_for) {
    if (can_run(preferred)) return preferred;
    const char* folders = std::getenv("PATH");
    for (const auto folder : std::views::split(std::string_view(folders != nullptr ? folders : ""), ':')) {
        const std::filesystem::path candidate = std::filesystem::path(folder.begin(), folder.end()) / "ffmpeg";
        if (!folder.empty() && can_run(candidate)) return candidate;
    }
    throw InputError({needed_for}, "needs ffmpeg, which is not on PATH; install it, or use .png images");
}

Image read_with_ffmpeg(const std::filesystem::path& path) {
    const std::string options = fmt::format(
        "-xerror {}-f image2 -pattern_type none -i FILE -frames:v 1 -pix_fmt rgb24 -c:v png -compression_level 0 "
        "-f image2pipe pipe:1",
        decoder_options(lower_case(path.extension().string())));
    ChildProcess decoder(find_ffmpeg(environment_ffmpeg(), path), arguments_for(options, path));
    const std::optional<std::string> content = decoder.finish();
    if (!content || content->empty()) {
        throw InputError({path}, fmt::format("is not an image that ffmpeg reads ({}); give a still or a numbered "
                                             "sequence such as plate.####.jpg",
                                             decoder.complaint()));
    }
    return decode_png(*content, path);
}

MovieWriter::MovieWriter(const std::filesystem::path& path, int width, int height, FrameRate rate)
    : path_(path),
      file_(path),
      encoder_(find_ffmpeg(environment_ffmpeg(), path),
               arguments_for(movie_options(width, height, rate), file_.path_for_child())) {}

void MovieWriter::add(const Image& frame) {
    if (encoder_.send(std::as_bytes(std::span(frame.pixels)))) return;
    static_cast<void>(encoder_.finish());
    fail();
}

void MovieWriter::finish() {
    if (!encoder_.finish()) fail();
    file_.commit();
}

void MovieWriter::fail() {
    throw std::runtime_error(fmt::format("{}: ffmpeg could not write it: {}", path_.string(), encoder_.complaint()));
}

}  // namespace welter
