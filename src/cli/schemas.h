#pragma once

#include <string_view>

namespace welter::cli {

/// A JSON Schema, as the program carries it.
struct Schema {
    std::string_view text;
};

[[nodiscard]] Schema shot_schema();
[[nodiscard]] Schema asset_schema();

}  // namespace welter::cli
