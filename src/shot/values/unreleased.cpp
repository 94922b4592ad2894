#include "shot/values/unreleased.h"

#include <fmt/format.h>

#include "core/text.h"

namespace welter {
namespace {

struct Unreleased {
    std::string_view topic;
    /// With a space between each and the next.
    std::string_view words;
    std::string_view remedy;
};

constexpr Unreleased unreleased[] = {
    {"a region", "attribute", "a crowd has no painted regions, so use a box, a sphere or a mesh"},
};

const Unreleased* find_unreleased(std::string_view topic, std::string_view word) {
    for (const Unreleased& row : unreleased) {
        if (row.topic != topic || word.find(' ') != std::string_view::npos) continue;
        if (fmt::format(" {} ", row.words).find(" " + lower_case(word) + " ") != std::string::npos) return &row;
    }
    return nullptr;
}

}  // namespace

bool is_unreleased(std::string_view topic, std::string_view word) { return find_unreleased(topic, word) != nullptr; }

void refuse_if_unreleased(std::string_view topic, std::string_view word, const Place& place) {
    if (const Unreleased* row = find_unreleased(topic, word)) {
        throw InputError(place, fmt::format("this release does not have '{}' for {}; {}", word, topic, row->remedy));
    }
}

}  // namespace welter
