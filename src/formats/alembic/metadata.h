#pragma once

#include "scene/scene.h"

/// Metadata is text of the form "key=value;key=value".
namespace welter::alembic {

/// The value of `key`, or nothing.
[[nodiscard]] std::string_view metadata_value(std::string_view metadata, std::string_view key);

/// The pairs of both in order of key. Where they differ, `first` counts.
[[nodiscard]] std::string merged_metadata(std::string_view first, std::string_view second);

/// The scope that an attribute's metadata claims.
[[nodiscard]] Scope claimed_scope(std::string_view metadata, ObjectKind kind);

/// How many of the file's elements make one of an attribute.
[[nodiscard]] int array_extent(std::string_view metadata);

}  // namespace welter::alembic
