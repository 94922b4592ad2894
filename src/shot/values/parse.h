#pragma once

#include "shot/values/value.h"

namespace welter {

/// The largest shot or asset file, in bytes.
inline constexpr std::size_t largest_settings_file = std::size_t(64) << 20;

/// The table that `text`, read from `file`, spells in TOML. Throws InputError with the line of a fault.
/// `copies` are as in `Origin`.
[[nodiscard]] Value parse_toml(const std::string& text, const std::filesystem::path& file,
                               std::map<std::string, std::filesystem::path> copies = {});

/// A value as it is typed in a cell or on a command line: a number, true or false in any letter case, TOML if it opens
/// with a bracket or a quote, and else text.
[[nodiscard]] Value parse_typed(std::string_view text, const Label& label);

/// The keys in `a.b."c.d"`. Throws InputError at `place` if one is empty or there are too many.
[[nodiscard]] std::vector<std::string> parse_dotted_key(std::string_view text, const Place& place);

/// The table that `KEY=VALUE` lays over a shot.
[[nodiscard]] Value parse_override(std::string_view text);

}  // namespace welter
