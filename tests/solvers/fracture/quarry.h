#pragma once

#include <map>

#include "solvers/fracture/likeness.h"
#include "solvers/fracture/world.h"
#include "support/cliffs.h"
#include "support/files.h"

namespace welter::testing {

struct Grumbles : Reporter {
    std::string text;
    void warn(const std::string& message) override { text += message + "\n"; }
};

/// A solid that has been settled, and can be run.
struct Quarry {
    Quarry(fracture::Shaping shaping, fracture::Settings new_settings)
        : settings(std::move(new_settings)),
          rock((shaping.name = "rock", shaping), said),
          world(rock, settings, said),
          overload(world.start({})) {}
    Quarry(Mesh mesh, double cell_size, fracture::Settings new_settings)
        : Quarry({.solid = still_scene(std::move(mesh)), .cell_size = cell_size}, std::move(new_settings)) {}

    Quarry& run(int frames) {
        for (int step = 0; step < frames * settings.steps; ++step) world.step({});
        return *this;
    }
    [[nodiscard]] Mesh mesh() const { return fracture::Likeness(rock, world.snapshot()).mesh(world.snapshot()); }
    [[nodiscard]] std::size_t loose_pieces() const { return world.state().pieces.size() - 1; }

    Grumbles said;
    fracture::Settings settings;
    fracture::Rock rock;
    fracture::World world;
    double overload;
};

inline double volume_of_tetrahedra(const Mesh& mesh) {
    double volume = 0;
    for (std::size_t i = 0; i < mesh.tetrahedra.size(); i += 4) {
        const auto side = [&](std::size_t k) {
            return Vec3d(mesh.node(mesh.tetrahedra[i + k])) - Vec3d(mesh.node(mesh.tetrahedra[i]));
        };
        volume += std::abs(dot(side(1), cross(side(2), side(3)))) / 6;
    }
    return volume;
}

/// What the faces of each piece hold, largest first.
inline std::vector<double> piece_volumes(const Mesh& mesh) {
    std::map<double, double> by_piece;
    for (std::size_t face = 0; face < mesh.face_sizes.size(); ++face) {
        const auto at = [&](std::size_t k) { return Vec3d(mesh.positions[mesh.corners[3 * face + k]]); };
        by_piece[find_attribute(mesh.attributes, "piece")->number(face)] += dot(at(0), cross(at(1), at(2))) / 6;
    }
    std::vector<double> volumes;
    volumes.reserve(by_piece.size());
    for (const auto& [piece, volume] : by_piece) volumes.push_back(volume);
    std::ranges::sort(volumes, std::greater());
    return volumes;
}

/// Edges that are not met by one going the other way.
inline int open_edges(const Mesh& mesh) {
    std::map<std::pair<int, int>, int> uses;
    for (std::size_t i = 0; i < mesh.corners.size(); ++i) {
        const int from = mesh.corners[i], to = mesh.corners[i % 3 == 2 ? i - 2 : i + 1];
        uses[std::minmax(from, to)] += from < to ? 1 : -1;
    }
    return int(std::ranges::count_if(uses, [](const auto& use) { return use.second != 0; }));
}

/// The solid with every grain loose, where it is at rest.
inline fracture::Snapshot shattered(const fracture::Rock& rock, const fracture::World& world) {
    fracture::Snapshot snapshot = world.snapshot();
    snapshot.broken.assign(rock.bonds.size(), 1);
    snapshot.motions.assign(rock.grains.size(), {});
    for (std::uint32_t grain = 0; grain < rock.grains.size(); ++grain) snapshot.piece_of[grain] = grain;
    return snapshot;
}

}  // namespace welter::testing
