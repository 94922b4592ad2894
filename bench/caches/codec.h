#pragma once

#include <functional>
#include <string>

#include "bake/surface_distance.h"
#include "core/bytes.h"

namespace welter::bench {

/// One frame as every codec is given it.
struct LiquidFrame {
    baking::TriangleMesh mesh;
    std::vector<std::uint8_t> channel;
};

struct Liquid {
    std::vector<LiquidFrame> frames;
    /// All round their positions to multiples of `step`. These are the least of them, and how many bits they span.
    float step = 1;
    Vec3f origin;
    int bits = 0;
};

/// What a game would upload, with room for any frame.
struct Upload {
    std::uint32_t vertex_count = 0;
    std::uint32_t triangle_count = 0;
    std::vector<Vec3f> positions;
    std::vector<Vec3f> normals;
    std::vector<std::uint8_t> channel;
    std::vector<std::uint32_t> indices;
};

struct Codec {
    std::string name;
    std::size_t bytes = 0;
    std::function<void(std::size_t frame, Upload&)> decode;
};

/// From 0, Draco's slowest, to 10.
[[nodiscard]] Codec draco_codec(const Liquid& liquid, int speed);
[[nodiscard]] Codec meshoptimizer_codec(const Liquid& liquid);

}  // namespace welter::bench
