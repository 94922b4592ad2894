#pragma once

#include <string_view>

#include "core/error.h"

namespace welter {

/// Whether `word` is a key or a kind of `topic`, such as "an agent", that belongs to the file format but that this
/// release does not have.
[[nodiscard]] bool is_unreleased(std::string_view topic, std::string_view word);

/// Throws InputError if it is.
void refuse_if_unreleased(std::string_view topic, std::string_view word, const Place& place);

}  // namespace welter
