#include <fmt/format.h>

#include "shot/assets/bodies.h"
#include "shot/inputs/inputs.h"
#include "shot/inputs/key.h"
#include "shot/source.h"

namespace welter {
namespace {

/// Gathers meshes into one.
class MeshJoiner {
public:
    void add(const Mesh& mesh, const Affine& world) {
        const auto first_point = std::int32_t(positions_.size()), first_face = std::int32_t(face_sizes_.size());
        for (const Vec3f& point : mesh.positions) positions_.emplace_back(world * Vec3d(point));
        const Attribute* uv = find_attribute(mesh.attributes, "uv");
        if (uv != nullptr && (uv->width < 2 || uv->scope == Scope::object || uv->scope == Scope::face)) uv = nullptr;
        has_uv_ = has_uv_ || uv != nullptr;
        const Attribute* color = find_attribute(mesh.attributes, "Cd");
        if (color != nullptr && (color->width < 3 || color->is_text())) color = nullptr;
        has_color_ = has_color_ || color != nullptr;
        const bool mirrored = determinant(world.linear) < 0;
        std::size_t first_corner = 0;
        for (const std::int32_t size : mesh.face_sizes) {
            if (size > 0)
                add_color(color,
                          {0, face_sizes_.size() - first_face, std::size_t(mesh.corners[first_corner]), first_corner});
            if (size == 0) add_color(nullptr, {});
            face_sizes_.push_back(size);
            for (std::int32_t i = 0; i < size; ++i) {
                const std::size_t corner = first_corner + (mirrored ? size - 1 - i : i);
                corners_.push_back(first_point + mesh.corners[corner]);
                add_uv(uv, corner, mesh.corners[corner]);
            }
            first_corner += size;
        }
        for (const FaceSet& set : mesh.face_sets) {
            for (const std::int32_t face : set.faces) face_sets_[set.name].push_back(first_face + face);
        }
    }

    [[nodiscard]] Mesh mesh() const {
        Mesh mesh{.positions = positions_, .face_sizes = face_sizes_, .corners = corners_};
        if (has_uv_) mesh.attributes.push_back({"uv", Scope::corner, Meaning::uv, 2, Array<float>(uv_), {}});
        if (has_color_) mesh.attributes.push_back({"Cd", Scope::face, Meaning::color, 3, Array<float>(colors_), {}});
        for (const auto& [name, faces] : face_sets_) mesh.face_sets.push_back({name, faces});
        return mesh;
    }

private:
    /// A face has the colour of its first corner, which is element `places[scope]` of the attribute.
    void add_color(const Attribute* color, const std::array<std::size_t, 4>& places) {
        constexpr float grey = 0.5F;
        for (int i = 0; i < 3; ++i)
            colors_.push_back(color != nullptr ? float(color->number(places[std::size_t(color->scope)], i)) : grey);
    }

    void add_uv(const Attribute* uv, std::size_t corner, std::size_t point) {
        for (int i = 0; i < 2; ++i) {
            uv_.push_back(uv != nullptr ? float(uv->number(uv->scope == Scope::corner ? corner : point, i)) : 0);
        }
    }

    std::vector<Vec3f> positions_;
    std::vector<std::int32_t> face_sizes_;
    std::vector<std::int32_t> corners_;
    std::vector<float> uv_;
    bool has_uv_ = false;
    std::vector<float> colors_;
    bool has_color_ = false;
    std::map<std::string, std::vector<std::int32_t>> face_sets_;
};

Mesh joined(const ScenePtr& scene, const Value& value) {
    const std::vector<double> times = scene->all_sample_times();
    const double time = times.empty() ? 0 : times.front();
    MeshJoiner joiner;
    for (const ObjectId id : objects_of_kind(*scene, ObjectKind::mesh)) {
        value.blamed([&] { joiner.add(scene->mesh(id, time), scene->world(id, time)); });
    }
    Mesh mesh = joiner.mesh();
    if (mesh.face_sizes.empty()) value.reject("name a file that has faces");
    return mesh;
}

Mesh read_body_mesh(const Value& value, Inputs& inputs) {
    static const Keys keys{"a body's mesh", {"file", "objects", "unit", "up", "scale", "position", "rotation"}};
    if (value.is_table()) keys.check(value);
    const Source source(value, {}, {});
    const auto parse = [&](Reporter& reporter) {
        return Model{.meshes = {{.mesh = joined(source.view_of(source.read_file(reporter)), value)}}};
    };
    return inputs.model(source.name(), key_of("coloured body", key_of_options(source.options()), source.key()), parse)
        ->meshes[0]
        .mesh;
}

}  // namespace

const Mesh& BodyMeshes::mesh(const Value& source) {
    if (const auto held = source.is_text() ? held_.find(source.path()) : held_.end(); held != held_.end())
        return held->second;
    const std::string key = source.identity();
    const auto known = meshes_.find(key);
    return (known != meshes_.end() ? known : meshes_.emplace(key, read_body_mesh(source, inputs_)).first)->second;
}

std::shared_ptr<const Polyhedron> BodyMeshes::polyhedron(const Value& source, bool is_concave) {
    std::shared_ptr<const Polyhedron>& known = polyhedra_[{source.identity(), is_concave}];
    if (known) return known;
    Facets facets = facets_of(mesh(source));
    if (facets.triangles.empty()) source.reject("name a mesh whose faces have some area");
    if (is_concave && facets.triangles.size() > Polyhedron::most_concave_triangles) {
        source.reject(fmt::format("it has {} triangles, so reduce it to at most {}, or use kind = \"hull\"",
                                  facets.triangles.size(), Polyhedron::most_concave_triangles));
    }
    return known = std::make_shared<const Polyhedron>(is_concave ? std::move(facets) : convex_hull(facets.points),
                                                      is_concave);
}

}  // namespace welter
