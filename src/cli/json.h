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

[[nodiscard]] inline Json json_of(const Vec3d& v) { return Json::array({v.x, v.y, v.z}); }
[[nodiscard]] inline Json json_of(const FrameRange& frames) { return Json::array({frames.first, frames.last}); }
[[nodiscard]] inline Json json_of(const std::vector<std::filesystem::path>& paths) {
    return list_of(paths, [](const std::filesystem::path& path) { return path.string(); });
}

[[nodiscard]] Json json_of(const Reuse& reuse);
[[nodiscard]] Json json_of(const Compared& compared);
[[nodiscard]] Json json_of(const Listed& listed);
[[nodiscard]] Json json_of(const Kept& kept);
[[nodiscard]] Json json_of(const Collected& collected);
/// Constraints and their peak loads, of which there may be none.
[[nodiscard]] Json json_of(const std::vector<std::string>& constraints, std::span<const PeakLoad> loads);
[[nodiscard]] Json json_of(const Fitted& fitted);
[[nodiscard]] Json json_of(const Shown& shown);
[[nodiscard]] Json json_of(const Checked& checked);
[[nodiscard]] Json json_of(const Tried& tried);
[[nodiscard]] Json json_of(const Released& released);
[[nodiscard]] Json json_of(const Shelved& shelved);
[[nodiscard]] Json json_of(const Baked& baked);
[[nodiscard]] Json json_of(const Serving& serving);

}  // namespace welter::cli
