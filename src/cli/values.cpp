#include "cli/values.h"

#include <fmt/format.h>

#include <map>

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

/// A number, or 0 if there is none, and the letters after it in lower case.
std::pair<double, std::string> number_and_unit(const std::string& text) {
    const std::size_t end = text.find_last_of("0123456789.") + 1;
    return {parse_number(trimmed(text.substr(0, end))).value_or(0), lower_case(trimmed(text.substr(end)))};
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

double distance_value(const Place& flag, const std::string& text) {
    const auto [number, unit] = number_and_unit(text);
    const double metres = number * (unit.empty() ? 1 : parse_unit(unit).value_or(0));
    if (!(metres > 0 && metres < 1e12))
        refuse(flag, text, "a positive length such as 0.5mm or 2cm, or a number of metres");
    return metres;
}

std::uint64_t bytes_value(const Place& flag, const std::string& text) {
    const std::map<std::string, double> sizes{{"", 1},         {"b", 1},        {"k", 1e3},     {"kb", 1e3},
                                              {"m", 1e6},      {"mb", 1e6},     {"g", 1e9},     {"gb", 1e9},
                                              {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30}};
    const auto [number, unit] = number_and_unit(text);
    const double bytes = sizes.contains(unit) ? std::round(number * sizes.at(unit)) : 0;
    if (!(bytes >= 1 && bytes < 1e18)) refuse(flag, text, "a size such as 2MB or 500kB, or a number of bytes");
    return std::uint64_t(bytes);
}

std::array<double, 2> range_value(const Place& flag, const std::string& text) {
    const std::size_t colon = text.find(':');
    const auto low = parse_number(trimmed(text.substr(0, colon)));
    const auto high = colon == text.npos ? low : parse_number(trimmed(text.substr(colon + 1)));
    if (!low || !high || *low == *high || std::max(std::abs(*low), std::abs(*high)) > 1e30) {
        refuse(flag, text, "two different numbers, such as 0:1");
    }
    return {*low, *high};
}

int choice_value(const Place& flag, const std::string& text, const std::vector<std::string>& choices) {
    const auto found = std::ranges::find(choices, lower_case(trimmed(text)));
    if (found == choices.end()) refuse(flag, text, "one of " + listed(choices));
    return int(found - choices.begin());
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
