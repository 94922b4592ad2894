#pragma once

#include "playblast/image.h"

namespace welter {

/// Writes a number in white on a darkened patch in the lower left corner, as far as it fits.
void label(Image& image, int number);

}  // namespace welter
