#pragma once

#include <array>
#include <map>
#include <string>

#include "core/error.h"

namespace welter::rigs {

/// What assimp does not tell of one take of an FBX file.
struct FbxTake {
    /// Seconds. assimp moves it to 0.
    double start = 0;
    /// Which of X, Y and Z have keys, by a node's name and "Translation", "Rotation" or "Scaling".
    std::map<std::pair<std::string, std::string>, std::array<bool, 3>> keyed_axes;
};

/// The takes by name. Throws InputError for what assimp would overlook, mix up or never finish: a cut file, animated
/// nodes that share a name, a hierarchy with a loop, and absurd keys.
[[nodiscard]] std::map<std::string, FbxTake> outline_fbx(std::string_view bytes, const Place& place);

}  // namespace welter::rigs
