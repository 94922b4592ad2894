#pragma once

#include <optional>

#include "core/bytes.h"

namespace welter {

/// A byte that says whether there is a value, and then the value.
template <class T>
void put_optional(ByteWriter& out, const std::optional<T>& value) {
    out.put(std::uint8_t(value.has_value()));
    if (value) out.put(*value);
}

template <class T>
[[nodiscard]] std::optional<T> get_optional(ByteReader& in) {
    return in.get<std::uint8_t>() != 0 ? std::optional(in.get<T>()) : std::nullopt;
}

}  // namespace welter
