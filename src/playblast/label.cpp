#include "playblast/label.h"

#include <string>

namespace welter {
namespace {

constexpr int glyph_width = 5, glyph_height = 7, margin = 2;

/// The digits and then the minus sign: one row of five bits after another, from the top.
constexpr std::array<std::array<std::uint8_t, glyph_height>, 11> glyphs{{
    {0x0e, 0x11, 0x11, 0x11, 0x11, 0x11, 0x0e},
    {0x04, 0x0c, 0x04, 0x04, 0x04, 0x04, 0x0e},
    {0x0e, 0x11, 0x01, 0x02, 0x04, 0x08, 0x1f},
    {0x1e, 0x01, 0x01, 0x0e, 0x01, 0x01, 0x1e},
    {0x02, 0x06, 0x0a, 0x12, 0x1f, 0x02, 0x02},
    {0x1f, 0x10, 0x1e, 0x01, 0x01, 0x11, 0x0e},
    {0x06, 0x08, 0x10, 0x1e, 0x11, 0x11, 0x0e},
    {0x1f, 0x01, 0x02, 0x04, 0x08, 0x08, 0x08},
    {0x0e, 0x11, 0x11, 0x0e, 0x11, 0x11, 0x0e},
    {0x0e, 0x11, 0x11, 0x0f, 0x01, 0x02, 0x0c},
    {0x00, 0x00, 0x00, 0x1f, 0x00, 0x00, 0x00},
}};

bool is_ink(const std::string& text, int column, int row) {
    if (column < 0 || row < 0 || row >= glyph_height) return false;
    const std::size_t index = column / (glyph_width + 1);
    const int bit = glyph_width - 1 - column % (glyph_width + 1);
    if (index >= text.size() || bit < 0) return false;
    return (glyphs[text[index] == '-' ? 10 : text[index] - '0'][row] >> bit & 1) != 0;
}

}  // namespace

void label(Image& image, int number) {
    const std::string text = std::to_string(number);
    const int dot = 1 + image.width / 400;
    const int width = dot * (int(text.size()) * (glyph_width + 1) - 1 + 2 * margin);
    const int top = image.height - dot * (glyph_height + 2 * margin);
    for (int y = std::max(top, 0); y < image.height; ++y) {
        for (int x = 0; x < std::min(width, image.width); ++x) {
            const bool ink = is_ink(text, x / dot - margin, (y - top) / dot - margin);
            image.at(x, y) = ink ? Pixel{255, 255, 255} : to_pixel(to_color(image.at(x, y)) * 0.12F);
        }
    }
}

}  // namespace welter
