#pragma once

#include "solvers/crowd/part.h"

/// Parts that walk, and are tied to the same simulated bodies.
namespace welter {

/// Clips keep no exact distance, so two that are tied to one body would fight over it. This moves them by as little
/// as lets their ties be closed after `duration`, which at the start is 0. They have set out.
/// Returns whether it moved any.
bool keep_in_harness(const Assembly& assembly, std::size_t constraints, std::span<Part> parts, double duration);

/// The force that joints put on each part that walks. N. Those in one harness bear it together, so what they pull
/// against each other counts only once a tie of theirs is torn open.
[[nodiscard]] std::vector<Vec3f> pulls_on_walkers(const Assembly& assembly, std::size_t constraints,
                                                  std::span<const Part> parts);

}  // namespace welter
