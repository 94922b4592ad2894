#pragma once

#include <map>
#include <string>

#include "core/error.h"

namespace welter::rigs {

/// What assimp does not tell of an FBX file.
struct FbxOutline {
    /// When each take starts, by its name. Seconds. assimp moves them all to 0.
    std::map<std::string, double> take_starts;
};

[[nodiscard]] bool is_binary_fbx(std::string_view bytes);

/// Walks the records of a binary or text file. Throws InputError if it is cut short, which assimp can overlook, or if
/// its records or objects nest too deeply for assimp's recursion.
[[nodiscard]] FbxOutline outline_fbx(std::string_view bytes, const Place& place);

}  // namespace welter::rigs
