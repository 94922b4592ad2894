#pragma once

#include <functional>

#include "core/glob_set.h"
#include "shot/values/value.h"

namespace welter {

/// The globs that some values spell: `word` is `&Value::text` for those of a list, and `&Value::key` for a table's.
template <class Word>
[[nodiscard]] GlobSet globs_in(std::span<const Value> values, const Word& word) {
    std::vector<std::string> patterns;
    patterns.reserve(values.size());
    for (const Value& value : values) patterns.push_back(std::invoke(word, value));
    return GlobSet(std::move(patterns));
}

}  // namespace welter
