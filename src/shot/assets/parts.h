#pragma once

#include "shot/assets/loaded_asset.h"

/// Readers of the parts of an asset. Each throws InputError with the place of a fault.
namespace welter {

/// For each part that an asset's file or its overrides name, the tables that bear on it, of which the later wins.
/// `levels` are tables of agent keys. An override may be a glob, and one that has an `asset` may add a part.
[[nodiscard]] std::vector<std::vector<Value>> levels_of_parts(const Value& file, std::span<const Value> levels);

/// Adds a part, and those within it.
void add_part(LoadedAsset& whole, const Value& table, const LoadedAsset& part);

/// Finds what the asset's own parts are attached to.
void attach_parts(LoadedAsset& whole, const PartFinder& finder);

}  // namespace welter
