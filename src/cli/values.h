#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/time.h"
#include "core/units.h"

/// The values of flags. Each of these throws InputError at `flag`, with an example, unless `text` spells one.
namespace welter::cli {

/// "1001-1120", "-10--5", or one frame.
[[nodiscard]] FrameRange frames_value(const Place& flag, const std::string& text);
/// "24", "29.97" or "24000/1001".
[[nodiscard]] FrameRate rate_value(const Place& flag, const std::string& text);
/// "1920x1080", or "1920", which leaves the height 0.
[[nodiscard]] std::array<int, 2> size_value(const Place& flag, const std::string& text);
/// A whole number from 1 to `most`.
[[nodiscard]] int count_value(const Place& flag, const std::string& text, int most);
/// Metres, > 0.
[[nodiscard]] double length_value(const Place& flag, const std::string& text);
/// Metres, > 0, from "0.5mm", "2 cm" or a bare number of metres.
[[nodiscard]] double distance_value(const Place& flag, const std::string& text);
/// "2MB", "500 kB", "1.5MiB" or a bare number of bytes.
[[nodiscard]] std::uint64_t bytes_value(const Place& flag, const std::string& text);
/// Two different numbers, as in "0:1".
[[nodiscard]] std::array<double, 2> range_value(const Place& flag, const std::string& text);
/// Its place among `choices`, in any letter case.
[[nodiscard]] int choice_value(const Place& flag, const std::string& text, const std::vector<std::string>& choices);
[[nodiscard]] double unit_value(const Place& flag, const std::string& text);
[[nodiscard]] UpAxis up_value(const Place& flag, const std::string& text);

}  // namespace welter::cli
