#pragma once

#include "core/reporter.h"
#include "shot/library/library.h"

namespace welter {

/// Publishes an asset's file as its next version, with a copy of every model, clip, mesh and part that it names.
/// The copy is read whole first, with each of its clips: a fault throws InputError, and releases nothing.
[[nodiscard]] Release release_asset(const std::string& asset, const Library& library, const std::string& comment,
                                    Reporter& reporter);

}  // namespace welter
