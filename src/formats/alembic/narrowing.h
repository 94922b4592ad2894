#pragma once

#include "formats/alembic/ogawa_writer.h"

namespace welter::alembic {

/// The type to write an attribute in: the one that it had, if that still suits its values.
[[nodiscard]] Pod pod_to_write(const Attribute& attribute);

/// Whether `Attribute::Values` holds that type as another.
[[nodiscard]] bool is_narrow(Pod pod);

/// Values in a narrow type that `pod_to_write` gave for them.
[[nodiscard]] Sample narrowed(const Attribute::Values& values, Pod pod);

}  // namespace welter::alembic
