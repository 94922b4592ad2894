#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "core/vec.h"

namespace welter {

/// Red, green and blue in sRGB.
using Pixel = std::array<std::uint8_t, 3>;

/// Red, green and blue, linear in light.
using Color = Vec3f;

[[nodiscard]] inline Color tinted(const Color& a, const Color& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

/// `to_pixel` clamps, and undoes `to_color` exactly.
[[nodiscard]] Color to_color(const Pixel& pixel);
[[nodiscard]] Pixel to_pixel(const Color& color);

struct Image {
    int width = 0;
    int height = 0;
    /// Row after row, from the top left.
    std::vector<Pixel> pixels;

    static Image filled(int width, int height, const Pixel& pixel = {}) {
        return {width, height, std::vector<Pixel>(std::size_t(width) * std::size_t(height), pixel)};
    }
    [[nodiscard]] Pixel& at(int x, int y) { return pixels[std::size_t(y) * width + x]; }
    [[nodiscard]] const Pixel& at(int x, int y) const { return pixels[std::size_t(y) * width + x]; }
    /// Copies in an image that fits at that place.
    void paste(const Image& other, int left, int top);

    friend bool operator==(const Image&, const Image&) = default;
};

/// `image` scaled to `width` and centred, as a camera's film back is: cut or edged with black above and below.
[[nodiscard]] Image fitted(const Image& image, int width, int height);

/// The content of a PNG file of any depth, over black where it is transparent. Throws InputError naming `path` if it
/// is damaged or too large.
[[nodiscard]] Image decode_png(std::string_view content, const std::filesystem::path& path);
[[nodiscard]] std::string encode_png(const Image& image);

}  // namespace welter
