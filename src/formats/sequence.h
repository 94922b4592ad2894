#pragma once

#include <functional>

#include "core/time.h"
#include "formats/numbered_files.h"
#include "scene/scene.h"

namespace welter {

/// Reads one file. Called from any thread, for as long as the sequence lives.
using MemberReader = std::function<ScenePtr(const std::filesystem::path&, Reporter&)>;

/// A file for each frame as one scene, whose objects are matched by path. Every file is read once now, so that a bad
/// one throws InputError here, and again when it is needed; only a few stay in memory.
[[nodiscard]] ScenePtr read_sequence(const NumberedPath& path, const FrameRate& rate, MemberReader read,
                                     Reporter& reporter);

}  // namespace welter
