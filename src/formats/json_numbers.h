#pragma once

#include <cstdint>

namespace welter {

/// Throws nlohmann's exception unless `value` is a whole number and not negative. Its own `get` would cast any number.
template <class Json>
[[nodiscard]] std::uint64_t whole_number_in(const Json& value) {
    return value.template get_ref<const typename Json::number_unsigned_t&>();
}

}  // namespace welter
