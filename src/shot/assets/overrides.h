#pragma once

#include "shot/values/value.h"

namespace welter {

/// An asset's file under the overrides in one table of agent keys. A value displaces those that it contradicts: a
/// density the mass, and another kind of shape or constraint the keys that only the old kind takes.
[[nodiscard]] Value with_overrides(Value file, const Value& agent);

}  // namespace welter
