#include <fmt/format.h>

#include <utility>

#include "core/bytes.h"
#include "formats/rigs/gltf_file.h"
#include "formats/rigs/node_tree.h"

namespace welter::rigs {
namespace {

constexpr int triangles = 4, triangle_fan = 6;

class PlainCopy {
public:
    explicit PlainCopy(const GltfFile& file) : file_(file), json_{{"asset", {{"version", "2.0"}}}} {
        for (const Json& material : list_of(file.json(), "materials")) add_material(material);
        for (const Json& skin : list_of(file.json(), "skins")) add_skin(skin);
        for (const Json& node : list_of(file.json(), "nodes")) add_node(node);
        add_scene();
    }

    std::string glb() {
        if (!binary_.bytes().empty()) json_["buffers"].push_back({{"byteLength", binary_.bytes().size()}});
        std::string text = json_.dump();
        text.resize((text.size() + 3) / 4 * 4, ' ');
        const std::string_view binary(reinterpret_cast<const char*>(binary_.bytes().data()), binary_.bytes().size());
        const std::string chunks =
            word(text.size()) + "JSON" + text +
            (binary.empty() ? "" : word(binary.size()) + std::string("BIN\0", 4) + std::string(binary));
        if (chunks.size() > INT32_MAX)
            throw InputError(file_.place(), "holds more than 2 GB of meshes; split it, or export Alembic");
        return "glTF" + word(2) + word(chunks.size() + 12) + chunks;
    }

private:
    static std::string word(std::size_t value) {
        const auto bytes = std::bit_cast<std::array<char, 4>>(std::uint32_t(value));
        return {bytes.begin(), bytes.end()};
    }

    void require(bool condition, const std::string& fault) const {
        if (!condition) throw damaged(file_.place(), fault);
    }

    std::size_t append(const char* list, Json item) {
        json_[list].push_back(std::move(item));
        return json_[list].size() - 1;
    }

    template <class T>
    std::size_t add_accessor(const std::vector<double>& values, const Json& type, std::size_t width) {
        const std::size_t offset = binary_.bytes().size();
        const std::vector<T> converted(values.begin(), values.end());
        binary_.append(std::span(converted));
        const std::size_t view =
            append("bufferViews", {{"buffer", 0}, {"byteOffset", offset}, {"byteLength", values.size() * sizeof(T)}});
        const int component = std::is_same_v<T, float> ? 5126 : sizeof(T) == 2 ? 5123 : 5125;
        return append(
            "accessors",
            {{"bufferView", view}, {"componentType", component}, {"count", values.size() / width}, {"type", type}});
    }

    /// Copies `count` elements as floats, once however many primitives share them.
    std::size_t copy_floats(const Json& accessor, std::size_t width, std::size_t count) {
        const Json& format = file_.item("accessors", accessor);
        require(format.at("count") == count,
                fmt::format("accessors[{}] should have {} elements", accessor.dump(), count));
        const auto [entry, is_new] = floats_.try_emplace({accessor.get<std::size_t>(), width});
        if (is_new) entry->second = add_accessor<float>(file_.numbers(accessor, width), format.at("type"), width);
        return entry->second;
    }

    template <class T>
    std::size_t copy_indices(const Json& accessor, std::size_t width, std::size_t limit) {
        const std::vector<double> values = file_.numbers(accessor, width);
        require(std::ranges::min(values) >= 0 && std::ranges::max(values) < double(limit),
                fmt::format("accessors[{}] refers to a point or joint that is not there", accessor.dump()));
        return add_accessor<T>(values, file_.item("accessors", accessor).at("type"), width);
    }

    void add_material(const Json& material) {
        const std::string name = material.value("name", "");
        const Json color =
            material.value("/pbrMetallicRoughness/baseColorFactor"_json_pointer, std::array{1.0, 1.0, 1.0, 1.0});
        const std::string unnamed = fmt::format("material_{}", list_of(json_, "materials").size());
        append("materials",
               {{"name", name.empty() ? unnamed : name}, {"pbrMetallicRoughness", {{"baseColorFactor", color}}}});
    }

    void add_skin(const Json& skin) {
        Json copy;
        for (const Json& joint : list_of(skin, "joints")) copy["joints"].push_back(file_.index_in("nodes", joint));
        const std::size_t count = copy.at("joints").size();
        std::vector<double> matrices;
        if (skin.contains("inverseBindMatrices")) {
            matrices = file_.numbers(skin.at("inverseBindMatrices"), 16);
            require(matrices.size() >= 16 * count, "a skin has fewer bind matrices than joints");
        }
        for (std::size_t i = matrices.size(); i < 16 * count; ++i) matrices.push_back(i % 16 % 5 == 0 ? 1 : 0);
        copy["inverseBindMatrices"] = add_accessor<float>(matrices, "MAT4", 16);
        append("skins", std::move(copy));
    }

    Json plain_attributes(const Json& source, std::size_t count, std::size_t joint_count) {
        Json copy{{"POSITION", copy_floats(source.at("POSITION"), 3, count)}};
        if (source.contains("TEXCOORD_0")) copy["TEXCOORD_0"] = copy_floats(source.at("TEXCOORD_0"), 2, count);
        if (source.contains("COLOR_0")) {
            const bool has_alpha = file_.item("accessors", source.at("COLOR_0")).at("type") == "VEC4";
            copy["COLOR_0"] = copy_floats(source.at("COLOR_0"), has_alpha ? 4 : 3, count);
        }
        for (int set = 0; joint_count > 0 && source.contains(fmt::format("JOINTS_{}", set)); ++set) {
            const std::string joints = fmt::format("JOINTS_{}", set), weights = fmt::format("WEIGHTS_{}", set);
            require(file_.item("accessors", source.at(joints)).at("count") == count,
                    "a mesh lacks joints for some points");
            copy[joints] =
                copy_indices<std::uint16_t>(source.at(joints), 4, std::min<std::size_t>(joint_count, UINT16_MAX));
            copy[weights] = copy_floats(source.at(weights), 4, count);
        }
        return copy;
    }

    Json plain_primitive(const Json& source, int mode, std::size_t joint_count) {
        const auto count =
            file_.item("accessors", source.at("attributes").at("POSITION")).at("count").get<std::size_t>();
        Json copy{{"mode", mode}, {"attributes", plain_attributes(source.at("attributes"), count, joint_count)}};
        std::size_t corners = count;
        if (source.contains("indices")) {
            copy["indices"] = copy_indices<std::uint32_t>(source.at("indices"), 1, count);
            corners = file_.item("accessors", source.at("indices")).at("count").get<std::size_t>();
        }
        require(corners >= 3 && (mode != triangles || corners % 3 == 0), "a mesh ends within a triangle");
        if (source.contains("material")) copy["material"] = file_.index_in("materials", source.at("material"));
        for (const Json& target : list_of(source, "targets")) {
            const std::size_t moves = target.contains("POSITION")
                                          ? copy_floats(target.at("POSITION"), 3, count)
                                          : add_accessor<float>(std::vector<double>(3 * count), "VEC3", 3);
            copy["targets"].push_back({{"POSITION", moves}});
        }
        return copy;
    }

    /// assimp keeps bones on the mesh, so there is one copy for each skin that uses it.
    void add_mesh(const Json& node, Json& copy) {
        const Json& mesh = file_.item("meshes", node.at("mesh"));
        const Json skin = node.value("skin", Json());
        const auto [entry, is_new] = meshes_.try_emplace({node.at("mesh"), skin});
        if (is_new) {
            const std::size_t joint_count = skin.is_null() ? 0 : file_.item("skins", skin).at("joints").size();
            Json primitives;
            for (const Json& primitive : list_of(mesh, "primitives")) {
                const int mode = primitive.value("mode", triangles);
                require(mode >= 0 && mode <= triangle_fan, "a primitive has an unknown mode");
                if (mode >= triangles) primitives.push_back(plain_primitive(primitive, mode, joint_count));
            }
            if (!primitives.empty())
                entry->second = append("meshes", {{"name", mesh.value("name", "")}, {"primitives", primitives}});
        }
        if (!entry->second) return;
        copy["mesh"] = *entry->second;
        if (!skin.is_null()) copy["skin"] = skin;
    }

    void add_node(const Json& node) {
        const std::size_t index = list_of(json_, "nodes").size();
        Json copy{{"name", std::to_string(index)}};
        for (const auto& [key, size] :
             {std::pair{"matrix", 16U}, {"translation", 3U}, {"rotation", 4U}, {"scale", 3U}}) {
            if (!node.contains(key)) continue;
            const auto values = node.at(key).get<std::vector<double>>();
            require(values.size() == size, fmt::format("the {} of nodes[{}] should have {} numbers", key, index, size));
            copy[key] = values;
        }
        for (const Json& child : list_of(node, "children")) copy["children"].push_back(file_.index_in("nodes", child));
        if (node.contains("mesh")) add_mesh(node, copy);
        if (const Json* camera = node.contains("camera") ? &file_.item("cameras", node.at("camera")) : nullptr;
            camera != nullptr && camera->contains("perspective")) {
            Json lens = camera->at("perspective");
            lens.emplace("zfar", Camera{}.far_clip);
            copy["camera"] = append("cameras", {{"type", "perspective"}, {"perspective", lens}});
        }
        append("nodes", std::move(copy));
    }

    /// The nodes with no parent. Throws unless all the nodes form trees of a depth that assimp's recursion can take.
    [[nodiscard]] std::vector<std::size_t> checked_roots() const {
        const Json::array_t& nodes = list_of(json_, "nodes");
        std::vector<int> parents(nodes.size(), -1);
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            for (const Json& child : list_of(nodes[i], "children")) {
                require(std::exchange(parents[child.get<std::size_t>()], int(i)) < 0,
                        fmt::format("nodes[{}] has two parents", child.dump()));
            }
        }
        std::vector<std::size_t> roots;
        for (std::size_t i = 0; i < nodes.size(); ++i) {
            int depth = 0;
            for (int above = parents[i]; above >= 0 && depth <= deepest_nesting; above = parents[above]) ++depth;
            if (depth > deepest_nesting) {
                throw InputError(
                    file_.place(),
                    fmt::format(
                        "nodes[{}] is its own ancestor or lies more than {} deep; mend or flatten the hierarchy", i,
                        deepest_nesting));
            }
            if (depth == 0) roots.push_back(i);
        }
        return roots;
    }

    /// The default scene, under one root that is no part of the file.
    void add_scene() {
        std::vector<std::size_t> roots = checked_roots();
        if (!list_of(file_.json(), "scenes").empty()) {
            const Json::array_t& shown = list_of(file_.item("scenes", file_.json().value("scene", Json(0))), "nodes");
            std::vector<bool> is_shown(list_of(json_, "nodes").size());
            for (const Json& node : shown) {
                const std::size_t index = file_.index_in("nodes", node);
                require(std::ranges::binary_search(roots, index),
                        fmt::format("nodes[{}] is both a root and a child", index));
                is_shown[index] = true;
            }
            std::erase_if(roots, [&](std::size_t root) { return !is_shown[root]; });
        }
        const std::size_t top = append("nodes", {{"name", "top"}, {"children", roots}});
        json_["scene"] = append("scenes", {{"nodes", Json::array({top})}});
    }

    const GltfFile& file_;
    Json json_;
    ByteWriter binary_;
    /// Copies by the accessor and its width, and by the mesh and its skin.
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> floats_;
    std::map<std::pair<Json, Json>, std::optional<std::size_t>> meshes_;
};

}  // namespace

std::string plain_glb(const GltfFile& file) { return PlainCopy(file).glb(); }

}  // namespace welter::rigs
