#pragma once

#include <assimp/scene.h>

#include "formats/rigs/node_tree.h"

namespace Assimp {
class Importer;
}

namespace welter::rigs {

/// assimp names a pivot after its node, this mark and its role.
inline constexpr std::string_view pivot_mark = "_$AssimpFbx$_";

/// A file as assimp reads it, with no post-processing.
class AssimpFile {
public:
    /// `extension` tells the format of `bytes`. Throws InputError if assimp fails, or skips a damaged object.
    AssimpFile(std::string_view bytes, const char* extension, Place place, Reporter& reporter);
    AssimpFile(const AssimpFile&) = delete;
    AssimpFile& operator=(const AssimpFile&) = delete;
    ~AssimpFile();

    [[nodiscard]] const aiScene& scene() const;
    /// The nodes below assimp's topmost one, with their meshes and cameras, and no animation.
    [[nodiscard]] NodeTree nodes(double metres_per_unit) const;

private:
    std::unique_ptr<Assimp::Importer> importer_;
    Place place_;
    bool is_fbx_ = false;
};

/// What `merge_primitives` needs to know of the rest of the file.
struct ShapeContext {
    const aiScene& scene;
    const Place& place;
    double metres_per_unit = 1;
    /// Nodes by name.
    const std::map<std::string, int>& nodes;
};

/// The polygons of a node's primitives as one mesh with welded points, or null if there are none. Points that a skin
/// leaves out follow the node itself, which is number `index`.
[[nodiscard]] std::shared_ptr<Shape> merge_primitives(const aiNode& node, int index, const ShapeContext& context);

/// The index of each node by its name.
[[nodiscard]] std::map<std::string, int> nodes_by_name(const NodeTree& tree);

}  // namespace welter::rigs
