#include <assimp/scene.h>
#include <fmt/format.h>

#include <unordered_map>

#include "core/bytes.h"
#include "formats/rigs/assimp_import.h"
#include "formats/rigs/assimp_math.h"

namespace welter::rigs {
namespace {

/// Gives equal things one number, in the order in which they first come.
class Numbering {
public:
    /// The number of what `key` spells, and whether it is new.
    std::pair<std::uint32_t, bool> of(const ByteWriter& key) {
        const std::string text(reinterpret_cast<const char*>(key.bytes().data()), key.bytes().size());
        const auto [entry, is_new] = numbers_.try_emplace(text, std::uint32_t(numbers_.size()));
        return {entry->second, is_new};
    }

private:
    std::unordered_map<std::string, std::uint32_t> numbers_;
};

/// The distinct values of an indexed attribute.
class Palette {
public:
    std::uint32_t index_of(std::initializer_list<float> value) {
        ByteWriter key;
        key.put_list(value);
        const auto [index, is_new] = numbering_.of(key);
        if (is_new) values_.insert(values_.end(), value);
        return index;
    }
    [[nodiscard]] const std::vector<float>& values() const { return values_; }

private:
    Numbering numbering_;
    std::vector<float> values_;
};

struct Material {
    /// Empty for assimp's stand-in where the file has none.
    std::string name;
    aiColor4D color{0.8F, 0.8F, 0.8F, 1};
};

Material material_of(const aiScene& scene, const aiMesh& primitive) {
    Material material;
    if (primitive.mMaterialIndex >= scene.mNumMaterials) return material;
    const aiMaterial& source = *scene.mMaterials[primitive.mMaterialIndex];
    const std::string name = source.GetName().C_Str();
    if (name.empty() || name == AI_DEFAULT_MATERIAL_NAME) return material;
    material.name = name;
    source.Get(AI_MATKEY_COLOR_DIFFUSE, material.color);
    return material;
}

class ShapeBuilder {
public:
    ShapeBuilder(std::vector<const aiMesh*> primitives, int node, const ShapeContext& context)
        : primitives_(std::move(primitives)), node_(node), context_(context) {
        for (const aiMesh* primitive : primitives_) {
            is_skinned_ = is_skinned_ || primitive->HasBones();
            has_uvs_ = has_uvs_ || primitive->HasTextureCoords(0);
            has_vertex_colors_ = has_vertex_colors_ || primitive->HasVertexColors(0);
            shape_.targets.resize(std::max<std::size_t>(shape_.targets.size(), primitive->mNumAnimMeshes));
        }
        shape_.target_weights.resize(shape_.targets.size());
    }

    std::shared_ptr<Shape> build() {
        for (const aiMesh* primitive : primitives_) add_faces(*primitive);
        if (face_sizes_.empty()) return nullptr;
        shape_.skin.mesh = {std::move(positions_), {}, std::move(face_sizes_), std::move(corners_), attributes()};
        for (auto& [name, faces] : face_sets_) shape_.skin.mesh.face_sets.push_back({name, std::move(faces)});
        if (is_skinned_) pad_influences();
        return std::make_shared<Shape>(std::move(shape_));
    }

private:
    void require(bool condition, std::string_view fault) const {
        if (condition) return;
        throw damaged(context_.place, fmt::format("mesh \"{}\" {}", primitives_.front()->mName.C_Str(), fault));
    }

    std::uint32_t binding_of(int node, const Affine& to_joint) {
        require(is_finite(to_joint), "has a bind pose that is not a number");
        ByteWriter key;
        key.put(node);
        key.put(to_joint);
        const auto [index, is_new] = binding_numbers_.of(key);
        if (is_new) shape_.skin.bindings.push_back({node, to_joint});
        return index;
    }

    /// For each vertex, in order of binding.
    std::vector<std::vector<Influence>> influences_of(const aiMesh& primitive) {
        std::vector<std::vector<Influence>> influences(primitive.mNumVertices);
        for (const aiBone* bone : std::span(primitive.mBones, primitive.mNumBones)) {
            const auto node = context_.nodes.find(bone->mName.C_Str());
            require(node != context_.nodes.end(), "is bound to a joint that is not in the scene");
            const std::uint32_t binding =
                binding_of(node->second, from_assimp(bone->mOffsetMatrix, context_.metres_per_unit));
            for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
                require(weight.mVertexId < influences.size() && std::isfinite(weight.mWeight), "has a bad skin weight");
                if (weight.mWeight > 0) influences[weight.mVertexId].push_back({binding, weight.mWeight});
            }
        }
        for (auto& list : influences) std::ranges::stable_sort(list, {}, &Influence::binding);
        return influences;
    }

    [[nodiscard]] Vec3f in_metres(const aiVector3D& vector) const {
        // Adding zero makes -0 into 0, so that both weld.
        const Vec3f result = Vec3f(from_assimp(vector) * context_.metres_per_unit) + Vec3f{};
        require(is_finite(result), "has a position that is not a number");
        return result;
    }

    std::int32_t point_of(const aiMesh& primitive, unsigned vertex, std::vector<Influence> influences) {
        if (is_skinned_ && influences.empty()) influences.push_back({binding_of(node_, {}), 1});
        const Vec3f position = in_metres(primitive.mVertices[vertex]);
        std::vector<Vec3f> moves(shape_.targets.size());
        for (unsigned i = 0; i < primitive.mNumAnimMeshes; ++i) {
            const aiAnimMesh& target = *primitive.mAnimMeshes[i];
            if (target.HasPositions() && vertex < target.mNumVertices)
                moves[i] = in_metres(target.mVertices[vertex]) - position;
        }
        ByteWriter key;
        key.put(position);
        key.put_list(influences);
        key.put_list(moves);
        const auto [index, is_new] = point_numbers_.of(key);
        if (is_new) {
            positions_.push_back(position);
            influences_.push_back(std::move(influences));
            for (std::size_t i = 0; i < moves.size(); ++i) shape_.targets[i].push_back(moves[i]);
        }
        return std::int32_t(index);
    }

    void add_color(const aiColor4D& color) { color_indices_.push_back(colors_.index_of({color.r, color.g, color.b})); }

    void add_corner_attributes(const aiMesh& primitive, unsigned vertex, const Material& material) {
        if (has_uvs_) {
            const aiVector3D uv = primitive.HasTextureCoords(0) ? primitive.mTextureCoords[0][vertex] : aiVector3D{};
            uv_indices_.push_back(uvs_.index_of({uv.x, uv.y}));
        }
        if (primitive.HasVertexColors(0)) {
            const aiColor4D& color = primitive.mColors[0][vertex];
            add_color(material.name.empty() ? color : color * material.color);
        } else if (has_vertex_colors_) {
            add_color(material.color);
        }
    }

    void add_faces(const aiMesh& primitive) {
        const Material material = material_of(context_.scene, primitive);
        std::vector<std::vector<Influence>> influences = influences_of(primitive);
        std::vector<std::int32_t> points(primitive.mNumVertices, -1);
        for (const aiFace& face : std::span(primitive.mFaces, primitive.mNumFaces)) {
            if (face.mNumIndices < 3) continue;
            for (const unsigned vertex : std::span(face.mIndices, face.mNumIndices)) {
                require(vertex < points.size(), "has a face with a missing point");
                if (points[vertex] < 0) points[vertex] = point_of(primitive, vertex, std::move(influences[vertex]));
                corners_.push_back(points[vertex]);
                add_corner_attributes(primitive, vertex, material);
            }
            if (!has_vertex_colors_) add_color(material.color);
            if (!material.name.empty()) face_sets_[material.name].push_back(std::int32_t(face_sizes_.size()));
            face_sizes_.push_back(std::int32_t(face.mNumIndices));
        }
    }

    std::vector<Attribute> attributes() {
        const auto finite = [](float value) { return std::isfinite(value); };
        require(std::ranges::all_of(uvs_.values(), finite) && std::ranges::all_of(colors_.values(), finite),
                "has a UV or a colour that is not a number");
        std::vector<Attribute> list;
        if (has_uvs_)
            list.push_back({"uv", Scope::corner, Meaning::uv, 2, Array(uvs_.values()), std::move(uv_indices_)});
        if (has_vertex_colors_ || !face_sets_.empty()) {
            list.push_back({"Cd", has_vertex_colors_ ? Scope::corner : Scope::face, Meaning::color, 3,
                            Array(colors_.values()), std::move(color_indices_)});
        }
        return list;
    }

    void pad_influences() {
        SkinnedMesh& skin = shape_.skin;
        for (const auto& list : influences_) skin.influence_count = std::max(skin.influence_count, int(list.size()));
        for (std::vector<Influence>& list : influences_) {
            double sum = 0;
            for (const Influence& influence : list) sum += influence.weight;
            for (Influence& influence : list) influence.weight = float(influence.weight / sum);
            std::ranges::stable_sort(list, std::greater{}, &Influence::weight);
            list.resize(skin.influence_count);
            skin.influences.insert(skin.influences.end(), list.begin(), list.end());
        }
    }

    std::vector<const aiMesh*> primitives_;
    int node_;
    const ShapeContext& context_;
    bool is_skinned_ = false, has_uvs_ = false, has_vertex_colors_ = false;

    Shape shape_;
    Numbering point_numbers_, binding_numbers_;
    std::vector<Vec3f> positions_;
    std::vector<std::vector<Influence>> influences_;
    std::vector<std::int32_t> face_sizes_, corners_;
    Palette uvs_, colors_;
    std::vector<std::uint32_t> uv_indices_, color_indices_;
    std::map<std::string, std::vector<std::int32_t>> face_sets_;
};

}  // namespace

std::shared_ptr<Shape> merge_primitives(const aiNode& node, int index, const ShapeContext& context) {
    std::vector<const aiMesh*> primitives;
    for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes))
        primitives.push_back(context.scene.mMeshes[mesh]);
    return ShapeBuilder(std::move(primitives), index, context).build();
}

}  // namespace welter::rigs
