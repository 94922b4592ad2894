#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>
#include <vector>

#include "runtime/wlt.h"

/// Uses the player as a game would. Each piece of memory is exactly as large as was asked, so that the sanitizer sees
/// a step past it.
namespace wlt::testing {

using File = std::vector<std::uint8_t>;

inline constexpr std::array kept_names{"changing", "deforming", "rigid",  "pieces",
                                       "skinned",  "points",    "tangle", "ellipsoids"};

inline File kept_file(const std::string& name) {
    const char* const version = name.ends_with("ellipsoids") ? "version_2" : "version_1";
    std::ifstream in(std::filesystem::path(WELTER_SOURCE_DIR) / "tests/runtime" / version / (name + ".wlt"),
                     std::ios::binary);
    EXPECT_TRUE(in) << name;
    return {std::istreambuf_iterator<char>(in), {}};
}

/// At an odd address, and full of rubbish.
struct Memory {
    explicit Memory(std::size_t bytes = 0) : size(bytes), store_(new std::uint8_t[bytes + 1]) {
        std::memset(store_.get(), 0xA5, bytes + 1);
    }
    [[nodiscard]] void* data() const { return store_.get() + 1; }

    std::size_t size;

private:
    std::unique_ptr<std::uint8_t[]> store_;
};

/// A game refuses what it has no room for.
inline constexpr std::size_t most_memory = 1 << 20;

struct Opened {
    explicit Opened(const File& file) : Opened(wlt_source{file.size(), file.data()}) {}
    explicit Opened(const wlt_source& source) {
        std::size_t size = 0;
        status = wlt_cache_size(&source, &size);
        if (status != WLT_OK) return;
        memory = Memory(std::min(size, most_memory));
        status = wlt_open(&source, memory.data(), memory.size, &cache);
    }

    Memory memory;
    const wlt_cache* cache = nullptr;
    wlt_status status;
};

/// Plays into a buffer for every stream.
class Game {
public:
    explicit Game(const wlt_cache* cache, std::uint32_t index = 0)
        : object(*wlt_object_info(cache, index)),
          scratch(std::min(wlt_cache_info(cache)->scratch_size, most_memory)),
          memory_(std::min(object.player_size, most_memory)) {
        wlt_start(cache, index, memory_.data(), memory_.size, &player);
        to.vertex_capacity = std::min(object.most_vertices, 1000U);
        to.triangle_capacity = std::min(object.most_triangles, 1000U);
        const std::size_t slots = object.influence_count;
        const std::pair<wlt_stream*, std::size_t> streams[] = {
            {&to.positions, 12}, {&to.normals, 12}, {&to.packed_normals, 4}, {&to.velocities, 12},
            {&to.uvs, 8},        {&to.channel, 1},  {&to.joints, 2 * slots}, {&to.weights, 4 * slots},
            {&to.originals, 4},  {&to.colors, 4},   {&to.sizes, 4},          {&to.lifetimes, 4},
            {&to.ages, 4},       {&to.ids, 8},      {&to.radii, 12},         {&to.orientations, 16}};
        for (const auto& [stream, size] : streams) stream->data = buffer<std::uint8_t>(size * to.vertex_capacity);
        to.indices = buffer<std::uint32_t>(3 * std::size_t(to.triangle_capacity));
        to.short_indices = buffer<std::uint16_t>(3 * std::size_t(to.triangle_capacity));
        to.parts = buffer<wlt_part>(object.part_count);
        to.matrices = buffer<float>(12 * std::size_t(object.matrix_count));
    }

    wlt_status play(double time) { return wlt_play(player, time, scratch.data(), scratch.size, &to, &frame); }

    /// All that playing gives.
    std::vector<File> picture(double time) {
        for (File& bytes : buffers_) std::ranges::fill(bytes, 0);
        EXPECT_EQ(play(time), WLT_OK);
        std::vector<File> all = buffers_;
        std::memcpy(all.emplace_back(sizeof frame).data(), &frame, sizeof frame);
        return all;
    }

    /// Whether a GPU could draw the last frame without reading past a buffer.
    [[nodiscard]] bool is_drawable() const {
        const auto below = [](const auto* first, std::size_t count, std::uint32_t end) {
            return std::all_of(first, first + count, [=](std::uint32_t value) { return value < end; });
        };
        const auto is_inside = [&](const wlt_part& part) {
            return std::uint64_t(part.first_triangle) + part.triangle_count <= frame.triangle_count;
        };
        return below(to.indices, 3 * std::size_t(frame.triangle_count), frame.vertex_count) &&
               below(static_cast<const std::uint32_t*>(to.originals.data), frame.vertex_count, frame.vertex_count) &&
               below(static_cast<const std::uint16_t*>(to.joints.data),
                     std::size_t(frame.vertex_count) * object.influence_count, object.matrix_count) &&
               std::all_of(to.parts, to.parts + object.part_count, is_inside);
    }

    const wlt_object& object;
    Memory scratch;
    wlt_player* player = nullptr;
    wlt_buffers to{};
    wlt_frame frame{};

private:
    template <class T>
    T* buffer(std::size_t count) {
        return reinterpret_cast<T*>(buffers_.emplace_back(count * sizeof(T)).data());
    }

    Memory memory_;
    std::vector<File> buffers_;
};

}  // namespace wlt::testing
