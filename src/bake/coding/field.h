#pragma once

#include <array>
#include <vector>

#include "bake/coding/writer.h"
#include "runtime/detail/field.h"

namespace welter::baking {

/// Values on the points of a mesh, in their stored order.
struct Field {
    std::span<const wlt::Int4> values;
    std::span<const wlt::Neighbours> neighbours;
    wlt::FieldShape shape;
};

struct Rules {
    /// What `wlt::read_rules` reads.
    Bytes bytes;
    std::vector<wlt::Rule> by_context;
};

/// The rules that predict fields like these best, for as many contexts as pay for theirs. `weight` is how many times
/// as many values will be coded with them.
[[nodiscard]] Rules learn_rules(std::span<const Field> samples, double weight = 1);

/// Writes what `wlt::read_field` reads, and returns how many of the bytes are for the field's byte.
std::size_t write_field(Writer& out, const Field& field, const Rules& rules);

}  // namespace welter::baking
