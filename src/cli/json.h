#pragma once

#include <nlohmann/json.hpp>

#include "cli/report.h"

/// What the reports in JSON share.
namespace welter::cli {

using Json = nlohmann::ordered_json;

template <class Range, class Convert>
[[nodiscard]] Json list_of(const Range& values, const Convert& convert) {
    Json list = Json::array();
    for (const auto& value : values) list.push_back(convert(value));
    return list;
}

template <class T>
[[nodiscard]] Json or_null(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

[[nodiscard]] inline Json json_of(const FrameRange& frames) { return Json::array({frames.first, frames.last}); }
[[nodiscard]] inline Json json_of(const std::vector<std::filesystem::path>& paths) {
    return list_of(paths, [](const std::filesystem::path& path) { return path.string(); });
}

[[nodiscard]] Json json_of(const Reuse& reuse);
[[nodiscard]] Json json_of(const Compared& compared);
[[nodiscard]] Json json_of(const Listed& listed);
[[nodiscard]] Json json_of(const Kept& kept);
[[nodiscard]] Json json_of(const Collected& collected);

}  // namespace welter::cli
