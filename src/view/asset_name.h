#pragma once

#include <filesystem>

#include "store/take_info.h"

namespace welter::view {

/// An agent's `asset` as its shot spelt it, or nothing if that cannot be told. A take keeps the shot's text but not its
/// table of placements, so that is read as it is now.
[[nodiscard]] std::string asset_name(const std::filesystem::path& shot, const TakeInfo& take, const std::string& layer,
                                     const std::string& agent);

}  // namespace welter::view
