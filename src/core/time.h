#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace welter {

/// Frames per second, as a fraction.
struct FrameRate {
    double numerator = 24;
    double denominator = 1;

    [[nodiscard]] double fps() const { return numerator / denominator; }
    [[nodiscard]] double time_of(double frame) const { return frame * denominator / numerator; }
    [[nodiscard]] double frame_of(double time) const { return time * numerator / denominator; }
    friend bool operator==(const FrameRate&, const FrameRate&) = default;
};

/// The positive rate that `text` spells as a number or as a fraction, such as "24000/1001".
[[nodiscard]] std::optional<FrameRate> parse_frame_rate(std::string_view text);

/// The most frames in a range that a user gives.
inline constexpr int most_frames = 1'000'000;

/// Frames from `first` to `last`, both included.
struct FrameRange {
    int first = 1;
    int last = 1;

    [[nodiscard]] int count() const { return last - first + 1; }
    friend bool operator==(const FrameRange&, const FrameRange&) = default;
};

/// Times this close, in seconds, are one time: files round theirs.
inline constexpr double time_tolerance = 1e-5;

/// Two neighbouring samples and the weight of the second. On a sample, or outside all of them, both are one.
struct Bracket {
    std::size_t before = 0;
    std::size_t after = 0;
    double weight = 0;

    [[nodiscard]] std::size_t nearest() const { return weight < 0.5 ? before : after; }
};

/// Where `time` falls among increasing `times`.
[[nodiscard]] Bracket bracket(std::span<const double> times, double time);

/// Adds to increasing `times` those of increasing `more` that it lacks.
void merge_times(std::vector<double>& times, std::span<const double> more);

/// UTC, such as "2026-03-01T09:30:00Z".
[[nodiscard]] std::string date_now();

}  // namespace welter
