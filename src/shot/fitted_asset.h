#pragma once

#include <filesystem>

#include "formats/formats.h"
#include "solvers/fit/fit.h"

namespace welter {

/// Writes, atomically, a short asset file for a person to edit, which reads back as `fitted.asset`. `model_file` is the
/// rig that was fitted, and `model_options` what it was read with; the file names it by a path relative to itself.
void write_fitted_asset(const FittedAsset& fitted, const std::filesystem::path& model_file,
                        const ReadOptions& model_options, const std::filesystem::path& path);

}  // namespace welter
