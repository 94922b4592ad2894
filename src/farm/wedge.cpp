#include "farm/wedge.h"

#include <fmt/format.h>

#include <set>

#include "core/error.h"
#include "core/text.h"
#include "shot/values/parse.h"

namespace welter::farm {
namespace {

/// The place of the first `mark` that is in no bracket or quote, or the end.
std::size_t find_outside(std::string_view text, char mark) {
    int depth = 0;
    char quote = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        // An apostrophe within a word opens nothing.
        const bool may_open = i == 0 || std::string_view("[{,=. ").find(text[i - 1]) != std::string_view::npos;
        if (quote != 0) {
            if (c == '\\' && quote == '"') ++i;
            if (c == quote) quote = 0;
        } else if (may_open && (c == '"' || c == '\'')) {
            quote = c;
        } else if (c == mark && depth <= 0) {
            return i;
        } else {
            depth += int(c == '[' || c == '{') - int(c == ']' || c == '}');
        }
    }
    return text.size();
}

std::vector<std::string> assignments_of(std::string_view wedge) {
    const auto fail = [&](std::string_view fault) {
        return InputError({"--wedge"},
                          fmt::format("'{}' {}; write KEY=A,B,C, such as army.friction=0.3,0.6", wedge, fault));
    };
    const std::size_t equals = find_outside(wedge, '=');
    if (equals == wedge.size()) throw fail("has no values");
    std::vector<std::string> found;
    for (std::size_t start = equals + 1; start <= wedge.size() && found.size() <= most_wedges;) {
        const std::string_view value = wedge.substr(start, find_outside(wedge.substr(start), ','));
        if (trimmed(value).empty()) throw fail("has an empty value");
        found.push_back(fmt::format("{}={}", trimmed(wedge.substr(0, equals)), trimmed(value)));
        start += value.size() + 1;
    }
    return found;
}

/// The same for each way to spell one key.
std::vector<std::string> plain_key(std::string_view key) {
    std::vector<std::string> names = parse_dotted_key(lower_case(key), {"--wedge"});
    if (names.front() == "layers" || names.front() == "shot") names.erase(names.begin());
    return names;
}

}  // namespace

std::vector<std::vector<std::string>> combinations(std::span<const std::string> wedges) {
    std::vector<std::vector<std::string>> all(1);
    std::set<std::vector<std::string>> keys;
    for (const std::string_view wedge : wedges) {
        const std::vector<std::string> assignments = assignments_of(wedge);
        if (const std::string_view key = trimmed(wedge.substr(0, find_outside(wedge, '=')));
            !keys.insert(plain_key(key)).second)
            throw InputError({"--wedge"}, fmt::format("{} is swept twice; give all its values in one flag", key));
        if (all.size() * assignments.size() > most_wedges)
            throw InputError({"--wedge"}, fmt::format("that makes over {} takes; sweep fewer values", most_wedges));
        std::vector<std::vector<std::string>> longer;
        for (const std::vector<std::string>& earlier : all) {
            for (const std::string& assignment : assignments) longer.emplace_back(earlier).push_back(assignment);
        }
        all = std::move(longer);
    }
    return all;
}

}  // namespace welter::farm
