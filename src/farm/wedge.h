#pragma once

#include <span>
#include <string>
#include <vector>

namespace welter::farm {

/// The most takes that one farm makes.
inline constexpr std::size_t most_wedges = 64;

/// Every combination of the values of some "KEY=A,B,C", each as a list of "KEY=VALUE"; the last key changes fastest.
/// Commas within brackets or quotes belong to their value. With no keys there is one empty list. Throws InputError.
[[nodiscard]] std::vector<std::vector<std::string>> combinations(std::span<const std::string> wedges);

}  // namespace welter::farm
