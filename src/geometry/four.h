#pragma once

#include <cstdint>

namespace welter {

/// Four floats that the compiler keeps in one register. Each is rounded as a plain float would be.
using Four = float __attribute__((vector_size(16)));
/// What comparing them gives: -1 for true, 0 for false.
using FourTruths = std::int32_t __attribute__((vector_size(16)));

}  // namespace welter
