#pragma once

#include <array>

#include "core/keyed.h"
#include "core/transform.h"
#include "shot/values/value.h"

/// Readers of numbers and what is made of them. Each throws InputError at the value's place, with a remedy. Those that
/// take a table and a key give `fallback` where the table lacks the key.
namespace welter {

/// The least and the greatest that a number may be.
struct Limits {
    double low = 0;
    double high = 0;
};

inline constexpr Limits any_number{-1e9, 1e9};
inline constexpr Limits not_negative{0, 1e9};
inline constexpr Limits positive{1e-9, 1e12};
inline constexpr Limits fraction{0, 1};
inline constexpr Limits any_frame{-1e7, 1e7};
inline constexpr Limits any_scale{1e-6, 1e6};

[[nodiscard]] double read_number(const Value& value, const Limits& limits);
[[nodiscard]] double read_number(const Value& table, std::string_view key, const Limits& limits, double fallback);
[[nodiscard]] int read_integer(const Value& value, const Limits& limits);
[[nodiscard]] bool read_flag(const Value& table, std::string_view key, bool fallback);

/// [x, y, z].
[[nodiscard]] Vec3d read_vector(const Value& value, const Limits& limits = any_number);
[[nodiscard]] Vec3d read_vector(const Value& table, std::string_view key, const Vec3d& fallback);
/// [x, y, z], or one number for all three.
[[nodiscard]] Vec3d read_extents(const Value& value, const Limits& limits);
/// [x, y, z] of any length but 0, made unit.
[[nodiscard]] Vec3d read_direction(const Value& value);
/// [low, high].
[[nodiscard]] std::array<double, 2> read_interval(const Value& value, const Limits& limits);
/// A table's `position`, and its `rotation` in degrees; either may be missing.
[[nodiscard]] Rigidd read_pose(const Value& table);

/// [first, last].
[[nodiscard]] FrameRange read_frame_range(const Value& value);
/// A number, or a fraction such as "24000/1001".
[[nodiscard]] FrameRate read_frame_rate(const Value& value);
/// True or false, or a table of `keys` or `after` whose values are. Each key holds until the next. Gives 1 and 0.
[[nodiscard]] Keyed read_keyed_flag(const Value& value);
/// A number, or a table with any of `keys`, `after` and `value`, which multiply.
[[nodiscard]] Keyed read_keyed(const Value& value, const Limits& limits);
/// The same for a value that all of a layer shares, and that so has no `after`.
[[nodiscard]] Keyed read_shared(const Value& value, const Limits& limits);
/// [x, y, z], or a table whose `keys` have such values.
[[nodiscard]] std::array<Keyed, 3> read_keyed_vector(const Value& value, const Limits& limits);

}  // namespace welter
