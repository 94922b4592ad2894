#pragma once

#include <optional>
#include <string_view>

#include "core/transform.h"

namespace welter {

enum class UpAxis { y, z };

/// Metres in a unit given by name ("cm", "inches", any letter case) or as a positive number.
[[nodiscard]] std::optional<double> parse_unit(std::string_view text);

/// "y" or "z", in any letter case.
[[nodiscard]] std::optional<UpAxis> parse_up_axis(std::string_view text);

/// From a file's space to ours, which is in metres with Y up.
[[nodiscard]] Affine from_file_space(double metres_per_unit, UpAxis up);

}  // namespace welter
