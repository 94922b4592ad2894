#include "solvers/fit/names.h"

#include <algorithm>

#include "core/text.h"

namespace welter::fit {

bool has_word(std::string_view name, std::initializer_list<std::string_view> words) {
    const auto is_upper = [&](std::size_t i) { return i < name.size() && name[i] >= 'A' && name[i] <= 'Z'; };
    const auto is_lower = [&](std::size_t i) { return i < name.size() && name[i] >= 'a' && name[i] <= 'z'; };
    for (std::size_t start = 0; start < name.size();) {
        std::size_t end = start + 1;
        if (is_upper(start) && is_upper(end)) {
            while (is_upper(end) && !is_lower(end + 1)) ++end;
        } else if (is_upper(start) || is_lower(start)) {
            while (is_lower(end)) ++end;
        }
        if (std::ranges::find(words, lower_case(name.substr(start, end - start))) != words.end()) return true;
        start = end;
    }
    return false;
}

}  // namespace welter::fit
