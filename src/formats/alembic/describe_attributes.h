#pragma once

#include "formats/alembic/tree.h"

namespace welter::alembic {

/// Adds to `object`, whose kind is set, the attributes among its own `members` and among those of its `schema`.
void describe_attributes(Archive& archive, const std::vector<NamedProperty>& members,
                         const std::vector<NamedProperty>& schema, StoredObject& object);

}  // namespace welter::alembic
