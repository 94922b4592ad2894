#pragma once

#include "core/bytes.h"
#include "core/hash.h"

namespace welter {

/// Stands for some values in their order. Each is text, or has no padding.
template <class... Parts>
[[nodiscard]] Hash key_of(const Parts&... parts) {
    ByteWriter out;
    const auto put = [&]<class Part>(const Part& part) {
        if constexpr (std::is_convertible_v<Part, std::string_view>) {
            out.put_list(std::string_view(part));
        } else {
            out.put(part);
        }
    };
    (put(parts), ...);
    return hash_of(out.bytes());
}

}  // namespace welter
