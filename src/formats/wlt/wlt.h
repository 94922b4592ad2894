#pragma once

#include "formats/formats.h"

namespace welter {

/// A real-time cache as a game would play it, in-betweens and all, in the file's own space, which it also gives.
/// Throws InputError if its directory is cut or damaged. Frames are checked as they are read.
[[nodiscard]] std::pair<ScenePtr, FileSpace> read_wlt(const std::filesystem::path& path);

}  // namespace welter
