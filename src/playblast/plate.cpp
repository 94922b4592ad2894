#include "playblast/plate.h"

#include <fmt/format.h>

#include "core/error.h"
#include "formats/numbered_files.h"
#include "playblast/ffmpeg.h"

namespace welter {
namespace {

Image read_image(const std::filesystem::path& path) {
    const std::string content = read_file(path);
    return content.starts_with("\x89PNG") ? decode_png(content, path) : read_with_ffmpeg(path);
}

bool is_there(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored);
}

}  // namespace

Plate::Plate(std::filesystem::path pattern, std::span<const int> frames) : pattern_(std::move(pattern)) {
    for (const int frame : frames) {
        const std::filesystem::path path = path_of(frame);
        if (path == pattern_ || is_there(path)) continue;
        throw InputError({path}, fmt::format("the plate has no image for frame {}; number its images as the shot's "
                                             "frames, or draw only the frames that it has",
                                             frame));
    }
    const Image first = read_image(path_of(frames.front()));
    proportion_ = double(first.height) / first.width;
}

std::filesystem::path Plate::path_of(int frame) const {
    const std::optional<NumberedPath> sequence = NumberedPath::from(pattern_);
    return sequence && !is_there(pattern_) ? sequence->at(frame) : pattern_;
}

const Image& Plate::at(int frame, int width, int height) {
    const std::filesystem::path path = path_of(frame);
    if (path != loaded_ || width != image_.width || height != image_.height) {
        image_ = fitted(read_image(path), width, height);
        loaded_ = path;
    }
    return image_;
}

}  // namespace welter
