#pragma once

#include <cstdlib>

namespace welter::testing {

/// Whether the few tests that take a minute at their full size are to run at that: WELTER_FULL_SIZE.
inline bool is_full_size() { return std::getenv("WELTER_FULL_SIZE") != nullptr; }

}  // namespace welter::testing
