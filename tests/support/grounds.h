#pragma once

#include <functional>

#include "geometry/collider.h"
#include "scene/memory_scene.h"
#include "support/dice.h"

namespace welter::testing {

/// A square of `cells` by `cells` pairs of triangles about the origin, with diagonals that alternate.
inline Mesh terrain(int cells, double cell_size, const std::function<double(double x, double z)>& height) {
    std::vector<Vec3f> positions;
    std::vector<std::int32_t> corners;
    for (int row = 0; row <= cells; ++row) {
        for (int column = 0; column <= cells; ++column) {
            const double x = (column - cells / 2.0) * cell_size, z = (row - cells / 2.0) * cell_size;
            positions.emplace_back(Vec3d{x, height(x, z), z});
            if (row == cells || column == cells) continue;
            const int a = row * (cells + 1) + column, b = a + 1, c = a + cells + 1, d = c + 1;
            if ((row + column) % 2 == 0) corners.insert(corners.end(), {a, c, d, a, d, b});
            if ((row + column) % 2 == 1) corners.insert(corners.end(), {a, c, b, b, c, d});
        }
    }
    std::vector<std::int32_t> face_sizes(corners.size() / 3, 3);
    return {.positions = std::move(positions), .face_sizes = std::move(face_sizes), .corners = std::move(corners)};
}

inline Mesh flat(int cells, double cell_size) {
    return terrain(cells, cell_size, [](double, double) { return 0; });
}

/// Times from 0 to `seconds` at `rate`, and what `at` gives for each.
template <class At>
auto sampled(double seconds, double rate, const At& at) {
    std::pair<std::vector<decltype(at(0.0))>, std::vector<double>> samples;
    for (int i = 0; i <= int(seconds * rate); ++i) {
        samples.first.push_back(at(i / rate));
        samples.second.push_back(i / rate);
    }
    return samples;
}

/// Meshes under transforms, each with its times, or with none if there is one.
inline ColliderSource ground(std::pair<std::vector<Mesh>, std::vector<double>> meshes,
                             const std::pair<std::vector<Affine>, std::vector<double>>& transforms) {
    const auto scene = std::make_shared<MemoryScene>();
    const ObjectId parent = scene->add_transform(no_object, "ground", transforms.first, transforms.second);
    scene->add_mesh(parent, "mesh", std::move(meshes.first), std::move(meshes.second));
    return {scene};
}

inline ColliderSource still_ground(const Mesh& mesh, const Affine& placement = {}) {
    return ground({{mesh}, {}}, {{placement}, {}});
}

inline double hill_height(double x, double z) {
    return 1.5 * trig::sin(x / 7) * trig::cos(z / 9) + 0.15 * trig::sin(x * 0.9 + z * 0.4) * trig::sin(z * 1.1);
}

}  // namespace welter::testing
