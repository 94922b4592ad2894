#pragma once

#include <numeric>

#include "core/files.h"
#include "playblast/image.h"
#include "playblast/playblast.h"
#include "scene/memory_scene.h"
#include "support/files.h"

namespace welter::testing {

inline constexpr Color red{1, 0, 0}, green{0, 1, 0}, blue{0, 0, 1}, grey{0.5F, 0.5F, 0.5F};

inline Attribute colors(Scope scope, const std::vector<Color>& elements) {
    std::vector<float> values;
    for (const Color& color : elements) values.insert(values.end(), {color.x, color.y, color.z});
    return {"Cd", scope, Meaning::color, 3, Array<float>(std::move(values))};
}

inline Mesh painted(Mesh mesh, const Color& color) {
    mesh.attributes.push_back(colors(Scope::object, {color}));
    return mesh;
}

inline Mesh box(const Vec3f& low, const Vec3f& high) {
    std::vector<Vec3f> points(8);
    for (int i = 0; i < 8; ++i) points[i] = {i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z};
    return {.positions = points, .face_sizes = {4, 4, 4, 4, 4, 4}, .corners = {0, 2, 3, 1, 4, 5, 7, 6, 0, 1, 5, 4,
                                                                               2, 6, 7, 3, 0, 4, 6, 2, 1, 3, 7, 5}};
}

inline Mesh level_floor(float reach) {
    return {.positions = {{-reach, 0, -reach}, {-reach, 0, reach}, {reach, 0, reach}, {reach, 0, -reach}},
            .face_sizes = {4},
            .corners = {0, 1, 2, 3}};
}

/// A ball of `rings` by twice as many quads.
inline Mesh ball(int rings, const Vec3f& center, float radius) {
    std::vector<Vec3f> points;
    std::vector<std::int32_t> corners;
    const int around = 2 * rings;
    for (int ring = 0; ring <= rings; ++ring) {
        for (int i = 0; i < around; ++i) {
            const double down = pi * ring / rings, turn = pi * i / rings;
            const Vec3d outward{std::sin(down) * std::cos(turn), std::cos(down), std::sin(down) * std::sin(turn)};
            points.push_back(center + Vec3f(outward) * radius);
            const int here = ring * around + i, next = ring * around + (i + 1) % around;
            if (ring < rings) corners.insert(corners.end(), {here, next, next + around, here + around});
        }
    }
    return {.positions = points, .face_sizes = std::vector<std::int32_t>(corners.size() / 4, 4), .corners = corners};
}

/// A camera with a field of 90 degrees, so that x metres aside at depth d is x / d half-widths from the centre.
inline void add_camera(MemoryScene& scene, const Vec3d& eye, double pitch = 0, const std::string& name = "shot") {
    const Affine place = Affine::from(Rigidd{eye, Quatd::about({1, 0, 0}, to_radians(pitch))});
    scene.add_camera(scene.add_transform(no_object, name, {place}), "lens", {.focal_length = 18});
}

/// A transform that goes straight from one place at time 0 to another at `seconds`.
inline ObjectId add_mover(MemoryScene& scene, ObjectId parent, const Vec3d& from, const Vec3d& to, double seconds = 2) {
    return scene.add_transform(parent, "mover", {Affine::translation(from), Affine::translation(to)}, {0.0, seconds});
}

inline std::vector<int> frames_from(int first, int last) {
    std::vector<int> frames(last - first + 1);
    std::iota(frames.begin(), frames.end(), first);
    return frames;
}

inline Image read_png(const std::filesystem::path& path) { return decode_png(read_file(path), path); }

inline PlayblastResult blast(const Scene& scene, const PlayblastSettings& settings, const std::filesystem::path& path) {
    Reporter reporter;
    return playblast(scene, settings, path, reporter);
}

inline Image picture_of(const Scene& scene, const PlayblastSettings& settings = {.width = 200, .height = 100}) {
    const ScratchFolder folder;
    blast(scene, settings, folder.path() / "picture.png");
    return read_png(folder.path() / "picture.png");
}

/// Whether one channel is far above the others.
inline bool shows(const Pixel& pixel, const Color& primary) {
    const Color color = to_color(pixel);
    return dot(color, primary) > 0.8F * (color.x + color.y + color.z);
}

/// Around the pixels that show a primary colour; the high side is one past the last.
inline Boundsd extent_of(const Image& image, const Color& primary) {
    Boundsd extent;
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            if (shows(image.at(x, y), primary)) extent.add(Boundsd{Vec3d(x, y, 0), Vec3d(x + 1, y + 1, 0)});
        }
    }
    return extent;
}

}  // namespace welter::testing
