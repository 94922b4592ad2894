#pragma once

#include "cli/arguments.h"
#include "solvers/crowd/asset.h"

namespace welter::cli {

/// An asset as the program reads it, with every default filled in.
struct Shown {
    struct Part {
        /// Empty for the asset itself.
        std::string path;
        std::shared_ptr<const Asset> asset;
        /// From its space to that of the whole.
        Affine placing;
    };

    /// The asset, and then its parts at any depth.
    std::vector<Part> parts;
    /// Where its looks were written; or empty.
    std::filesystem::path file;
};

[[nodiscard]] Shown show_asset(const Arguments& arguments, Reporter& reporter);

}  // namespace welter::cli
