#include <map>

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
        const bool mirrored = determinant(world.linear) < 0;
        std::size_t first_corner = 0;
        for (const std::int32_t size : mesh.face_sizes) {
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
        for (const auto& [name, faces] : face_sets_) mesh.face_sets.push_back({name, faces});
        return mesh;
    }

private:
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

}  // namespace

Mesh read_body_mesh(const Value& value, Inputs& inputs) {
    static const Keys keys{{"a body's mesh"}, {"file", "objects", "unit", "up", "scale", "position", "rotation"}};
    if (value.is_table()) keys.check(value);
    const Source source(value, {}, {});
    const auto parse = [&](Reporter& reporter) {
        return Model{.meshes = {{.mesh = joined(source.view_of(source.read_file(reporter)), value)}}};
    };
    return inputs.model(source.name(), key_of("body", key_of_options(source.options()), source.key()), parse)
        ->meshes[0]
        .mesh;
}

}  // namespace welter
