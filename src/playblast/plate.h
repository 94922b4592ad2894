#pragma once

#include <optional>
#include <span>

#include "playblast/image.h"

namespace welter {

/// Footage to draw over: a still, or a sequence numbered by frame.
class Plate {
public:
    /// Throws InputError if the image of any of the frames is missing, or the first is damaged.
    Plate(std::filesystem::path pattern, std::span<const int> frames);

    /// Height over width.
    [[nodiscard]] double proportion() const { return proportion_; }
    /// The frame's image, fitted to that size.
    [[nodiscard]] const Image& at(int frame, int width, int height);

private:
    [[nodiscard]] std::filesystem::path path_of(int frame) const;

    std::filesystem::path pattern_;
    double proportion_ = 1;
    std::filesystem::path loaded_;
    Image image_;
};

}  // namespace welter
