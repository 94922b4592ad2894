#include "core/time.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <iterator>

#include "core/text.h"

namespace welter {

std::optional<FrameRate> parse_frame_rate(std::string_view text) {
    const auto number = [](std::string_view part) { return parse_number(trimmed(part)).value_or(0); };
    const std::size_t slash = text.find('/');
    const FrameRate rate{number(text.substr(0, slash)), slash == text.npos ? 1 : number(text.substr(slash + 1))};
    return rate.numerator > 0 && rate.denominator > 0 ? std::optional(rate) : std::nullopt;
}

Bracket bracket(std::span<const double> times, double time) {
    const auto after = std::size_t(std::upper_bound(times.begin(), times.end(), time + time_tolerance) - times.begin());
    if (after == 0) return {};
    const std::size_t before = after - 1;
    if (after == times.size() || time <= times[before] + time_tolerance) return {before, before, 0};
    return {before, after, (time - times[before]) / (times[after] - times[before])};
}

void merge_times(std::vector<double>& times, std::span<const double> more) {
    if (more.empty() || std::ranges::equal(times, more)) return;
    std::vector<double> merged;
    std::ranges::merge(times, more, std::back_inserter(merged));
    const auto repeats = std::ranges::unique(merged, [](double a, double b) { return b - a <= time_tolerance; });
    merged.erase(repeats.begin(), repeats.end());
    times = std::move(merged);
}

std::string date_now() {
    return fmt::format("{:%FT%TZ}", std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()));
}

}  // namespace welter
