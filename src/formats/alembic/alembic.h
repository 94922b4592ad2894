#pragma once

#include "formats/formats.h"

namespace welter {

/// An Ogawa archive, in the file's own unit and axes. Only its tree is read now, and samples when they are asked for.
[[nodiscard]] ScenePtr read_alembic(const std::filesystem::path& path, Reporter& reporter);

/// Writes the scene as it is, at the times and rate of `options`. The bytes do not depend on the number of threads.
void write_alembic(const Scene& scene, const std::filesystem::path& path, const WriteOptions& options,
                   Reporter& reporter);

}  // namespace welter
