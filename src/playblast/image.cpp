#include "playblast/image.h"

#include <fmt/format.h>
#include <png.h>

#include "core/error.h"
#include "playblast/playblast.h"

namespace welter {
namespace {

constexpr int light_steps = 8191;

struct SrgbTables {
    std::array<float, 256> light{};
    std::array<std::uint8_t, light_steps + 1> code{};

    SrgbTables() {
        for (int i = 0; i < 256; ++i) {
            const double value = i / 255.0;
            light[i] = float(value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4));
        }
        for (int i = 0; i <= light_steps; ++i) {
            const double value = double(i) / light_steps;
            const double coded = value <= 0.0031308 ? value * 12.92 : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
            code[i] = std::uint8_t(std::lround(255 * coded));
        }
    }
};
const SrgbTables srgb;

/// The mean under a tent of half-width `reach` at (x, y), where pixel centres are whole numbers.
Color tent_mean(const Image& image, double x, double y, double reach) {
    Color sum;
    float total = 0;
    for (int row = int(std::ceil(y - reach)); row < y + reach; ++row) {
        for (int column = int(std::ceil(x - reach)); column < x + reach; ++column) {
            const auto weight = float((reach - std::abs(row - y)) * (reach - std::abs(column - x)));
            const Pixel& pixel = image.at(std::clamp(column, 0, image.width - 1), std::clamp(row, 0, image.height - 1));
            sum += to_color(pixel) * weight;
            total += weight;
        }
    }
    return sum / total;
}

}  // namespace

Color to_color(const Pixel& pixel) { return {srgb.light[pixel[0]], srgb.light[pixel[1]], srgb.light[pixel[2]]}; }

Pixel to_pixel(const Color& color) {
    const auto code = [](float light) {
        return srgb.code[light > 0 ? std::lrint(std::min(light, 1.F) * light_steps) : 0];
    };
    return {code(color.x), code(color.y), code(color.z)};
}

void Image::paste(const Image& other, int left, int top) {
    for (int y = 0; y < other.height; ++y) std::copy_n(&other.at(0, y), other.width, &at(left, top + y));
}

Image fitted(const Image& image, int width, int height) {
    Image result = Image::filled(width, height);
    const double step = double(image.width) / width;
    const double reach = std::max(step, 1.0);
    for (int y = 0; y < height; ++y) {
        const double row = (y + 0.5 - height / 2.0) * step + image.height / 2.0 - 0.5;
        if (row < -0.5 - step || row > image.height - 0.5 + step) continue;
        for (int x = 0; x < width; ++x)
            result.at(x, y) = to_pixel(tent_mean(image, (x + 0.5) * step - 0.5, row, reach));
    }
    return result;
}

Image decode_png(std::string_view content, const std::filesystem::path& path) {
    png_image png{.version = PNG_IMAGE_VERSION};
    const auto damaged = [&] {
        return InputError({path}, fmt::format("is cut short or damaged ({}); save the image again", png.message));
    };
    if (png_image_begin_read_from_memory(&png, content.data(), content.size()) == 0) throw damaged();
    if (std::max(png.width, png.height) > largest_picture_side) {
        png_image_free(&png);
        throw InputError({path}, fmt::format("is over {} pixels wide or high; scale it down", largest_picture_side));
    }
    png.format = PNG_FORMAT_RGB;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    Image image = Image::filled(int(png.width), int(png.height));
    if (png_image_finish_read(&png, nullptr, image.pixels.data(), 0, nullptr) == 0) throw damaged();
    return image;
}

std::string encode_png(const Image& image) {
    png_image png{.version = PNG_IMAGE_VERSION,
                  .width = png_uint_32(image.width),
                  .height = png_uint_32(image.height),
                  .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    std::string content(size, '\0');
    if (png_image_write_to_memory(&png, content.data(), &size, 0, image.pixels.data(), 0, nullptr) == 0) {
        throw std::runtime_error(fmt::format("a picture could not be encoded: {}", png.message));
    }
    content.resize(size);
    return content;
}

}  // namespace welter
