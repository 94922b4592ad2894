#include "cli/values.h"

#include <fmt/format.h>

#include "core/text.h"
#include "playblast/playblast.h"

namespace welter::cli {
namespace {

constexpr int largest_frame = 100'000'000;

[[noreturn]] void refuse(const Place& flag, const std::string& text, const std::string& remedy) {
    throw InputError(flag, fmt::format("\"{}\" will not do; give {}", text, remedy));
}

std::optional<int> whole_number(std::string_view text, int least, int most) {
    const std::optional<double> number = parse_number(trimmed(text));
    if (!number || *number != std::floor(*number) || *number < least || *number > most) return std::nullopt;
    return int(*number);
}

}  // namespace

FrameRange frames_value(const Place& flag, const std::string& text) {
    const std::size_t dash = text.find('-', 1);
    const auto first = whole_number(text.substr(0, dash), -largest_frame, largest_frame);
    const auto last = dash == text.npos ? first : whole_number(text.substr(dash + 1), -largest_frame, largest_frame);
    if (!first || !last)
        refuse(flag, text, "the first and last whole frames, such as 1001-1120 or -10--5, or one frame");
    if (*last < *first) refuse(flag, text, fmt::format("the earlier frame first: {}-{}", *last, *first));
    if (*last - *first >= most_frames) refuse(flag, text, fmt::format("at most {} frames", most_frames));
    return {*first, *last};
}

FrameRate rate_value(const Place& flag, const std::string& text) {
    const FrameRate rate = parse_frame_rate(text).value_or(FrameRate{0, 1});
    if (rate.fps() < 0.001 || rate.fps() > 10000) {
        refuse(flag, text, "from 0.001 to 10000 frames a second, such as 24 or 24000/1001");
    }
    return rate;
}

std::array<int, 2> size_value(const Place& flag, const std::string& text) {
    const std::size_t cross = text.find_first_of("xX");
    const auto width = whole_number(text.substr(0, cross), 1, largest_picture_side);
    const auto height = cross == text.npos ? 0 : whole_number(text.substr(cross + 1), 1, largest_picture_side);
    if (!width || !height) {
        refuse(flag, text, fmt::format("pixels, up to {}, such as 1920x1080 or just 1920", largest_picture_side));
    }
    return {*width, *height};
}

int count_value(const Place& flag, const std::string& text, int most) {
    const std::optional<int> count = whole_number(text, 1, most);
    if (!count) refuse(flag, text, fmt::format("a whole number from 1 to {}", most));
    return *count;
}

double length_value(const Place& flag, const std::string& text) {
    const double length = parse_number(trimmed(text)).value_or(0);
    if (length <= 0) refuse(flag, text, "a positive number of metres, such as 1.8");
    return length;
}

double unit_value(const Place& flag, const std::string& text) {
    const std::optional<double> unit = parse_unit(text);
    if (!unit) refuse(flag, text, "a unit such as m, cm, mm or in, or the metres in one unit");
    return *unit;
}

UpAxis up_value(const Place& flag, const std::string& text) {
    const std::optional<UpAxis> up = parse_up_axis(text);
    if (!up) refuse(flag, text, "y or z");
    return *up;
}

}  // namespace welter::cli
