#pragma once

#include "playblast/look.h"

namespace welter {

struct RenderSettings {
    /// Pixels. The film back's width fills the picture's, and pixels are square.
    int width = 0;
    int height = 0;
    /// In every pixel: 1, 2 or 4. Pixels that then differ from a neighbour take four times as many.
    int samples = 1;
};

struct Rendered {
    Image image;
    /// Whether any geometry is in it.
    bool shows_anything = false;
};

/// One picture of a stage that has been set for this view. `plate`, if not null, has the picture's size and takes the
/// place of the sky and its haze. Samples lie in the same places on every frame, so that nothing flickers.
[[nodiscard]] Rendered render(const Stage& stage, const View& view, const Look& look, const RenderSettings& settings,
                              const Image* plate);

}  // namespace welter
