#pragma once

#include "solvers/crowd/settings.h"
#include "support/files.h"

namespace welter::bench {

/// Writes a crowd of one asset, each of whose bodies drives a joint, on one still mesh, as a shot of frames 0 to `last`
/// with the layer "army". Gives the shot file.
std::filesystem::path write_shot(const CrowdSettings& crowd, int last, const testing::ScratchFolder& folder);

}  // namespace welter::bench
