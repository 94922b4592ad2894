#pragma once

#include "formats/formats.h"
#include "formats/writers/gltf_tracks.h"

namespace welter::writers {

/// The times at which an object is sampled, and whether it shows at each.
struct Showing {
    std::vector<double> times;
    std::vector<bool> is_shown;

    Showing(const Scene& scene, ObjectId id, const WriteOptions& options);
    [[nodiscard]] bool ever() const { return std::ranges::count(is_shown, true) > 0; }
    [[nodiscard]] bool always() const { return std::ranges::count(is_shown, false) == 0; }
    friend bool operator==(const Showing&, const Showing&) = default;
};

/// Writes figures as skins on animated joints. Those that look alike share their meshes and bind matrices.
class GltfFigures {
public:
    /// `nodes` has the node of each object of the scene.
    GltfFigures(const Scene& scene, const WriteOptions& options, std::span<const int> nodes, GltfDocument& document,
                GltfTracks& tracks);

    /// Whether a skin can hold it: it has few enough joints, and its meshes come and go together.
    [[nodiscard]] static bool suits(const Scene& scene, const Figure& figure, const WriteOptions& options);
    /// Gives whether its joints could be written without losing a shear.
    [[nodiscard]] bool add(const Figure& figure);

private:
    /// The nodes of the scene's own transforms that are its joints; empty unless all are.
    [[nodiscard]] std::vector<int> own_joints(const Figure& figure, std::span<const double> times) const;
    /// -1 for one with no faces.
    [[nodiscard]] const std::vector<int>& meshes_of(const Outfit& outfit);

    const Scene& scene_;
    const WriteOptions& options_;
    std::span<const int> nodes_;
    GltfDocument& document_;
    GltfTracks& tracks_;
    std::multimap<std::string_view, ObjectId> transforms_;
    std::map<const Outfit*, std::vector<int>> meshes_;
};

}  // namespace welter::writers
