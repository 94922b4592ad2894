#pragma once

#include "scene/curves.h"

namespace welter {

/// A thin tube around each curve, with its "Cd". Curves with no "widths" are 1/200 as thick as they spread together.
[[nodiscard]] Mesh tubes_around(const Curves& curves);

}  // namespace welter
