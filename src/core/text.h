#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace welter {

/// Without white space, no-break spaces included, at either end.
[[nodiscard]] std::string_view trimmed(std::string_view text);

/// With A to Z lowered; other bytes stay.
[[nodiscard]] std::string lower_case(std::string_view text);

/// The finite number that the whole of `text` spells with a decimal point, in any locale.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

/// Whether `pattern` holds `*`, `?` or `[`.
[[nodiscard]] bool is_glob(std::string_view pattern);

/// Whether `text` is `pattern`, or fits it with `*` for any run, `?` for one character and `[0-4]` or `[!ab]` for one
/// of a set.
[[nodiscard]] bool matches_glob(std::string_view pattern, std::string_view text);

/// The one of `known` that takes the fewest edits to reach from `word`; empty if there are none.
[[nodiscard]] std::string nearest_word(std::string_view word, std::span<const std::string> known);

/// "a, b, c", cut short with "and 5 more" after `most` of them.
[[nodiscard]] std::string listed(std::span<const std::string> words, std::size_t most = 12);

}  // namespace welter
