#include "playblast/numbered.h"

#include <fmt/format.h>

#include <regex>

namespace welter {

std::optional<std::filesystem::path> numbered(const std::filesystem::path& pattern, int frame) {
    const std::string name = pattern.filename().string();
    std::smatch parts;
    if (!std::regex_match(name, parts, std::regex(R"((.*[^#]|)(?:(#+)|\$F(\d)?|%(?:0(\d))?d)([^#]*))"))) return {};
    const std::string digits = parts.str(3) + parts.str(4);
    const int width = parts[2].matched ? int(parts.length(2)) : digits.empty() ? 1 : digits[0] - '0';
    return pattern.parent_path() / fmt::format("{}{:0{}}{}", parts.str(1), frame, width, parts.str(5));
}

}  // namespace welter
