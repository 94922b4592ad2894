#pragma once

#include <string>

#include "playblast/image.h"

namespace welter {

/// Writes in white capitals on a darkened patch in the lower left corner, as far as they fit. They are 7 dots high, in
/// a patch of 11, and a dot is `dot` pixels.
void label(Image& image, const std::string& text, int dot);

}  // namespace welter
