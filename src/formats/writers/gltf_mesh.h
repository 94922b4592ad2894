#pragma once

#include "formats/writers/gltf_document.h"

namespace welter::writers {

/// A shape as glTF's primitives: one for each face set, in which a point has a vertex for each UV, colour and normal.
class GltfMesh {
public:
    /// Any shape of a scene at one time. One that is to get morph targets goes without normals.
    GltfMesh(GltfDocument& document, const Scene& scene, ObjectId id, double time);
    /// A skin, with its points taken through `space`. Its vertices number the joints of its armature.
    GltfMesh(GltfDocument& document, const SkinnedMesh& skin, const Affine& space);

    /// Whether it has nothing to draw.
    [[nodiscard]] bool empty() const { return primitives_.empty(); }
    [[nodiscard]] std::size_t vertex_count() const;
    /// Adds a morph target that takes it to its object's shape at another time, and gives its number; or -1 if that is
    /// the shape that it has.
    int add_target(const Scene& scene, ObjectId id, double time);
    [[nodiscard]] int target_count() const { return int(targets_.size()); }
    /// Adds it to the document, and gives its index.
    int finish(const std::string& name);

private:
    struct Primitive {
        Json json;
        /// For each vertex.
        std::vector<std::int32_t> points;
    };
    /// The corners of some triangles or lines, or some lone points: for each, its element in each `Scope`.
    using Corners = std::vector<std::array<std::int32_t, 4>>;

    void add_faces(const Mesh& mesh, const std::string& name);
    void add_primitive(const Corners& corners, int mode, const std::vector<Attribute>& attributes,
                       const std::string& material, bool is_face_set);
    void add_influences(const SkinnedMesh& skin, Primitive& primitive);

    GltfDocument& document_;
    Array<Vec3f> positions_;
    /// Absent if normals are left out.
    std::optional<Mat3d> normal_space_;
    std::vector<Primitive> primitives_;
    std::map<Hash, int> targets_;
};

}  // namespace welter::writers
