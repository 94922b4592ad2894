#pragma once

/// Trigonometry with the same bits on every processor, which the C library does not promise. Anything that feeds a
/// simulation uses these.
namespace welter::trig {

[[nodiscard]] double sin(double radians);
[[nodiscard]] double cos(double radians);
[[nodiscard]] double atan2(double y, double x);
/// Clamps its argument to [-1, 1].
[[nodiscard]] double acos(double cosine);

}  // namespace welter::trig
