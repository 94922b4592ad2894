#include <fmt/format.h>

#include "formats/rigs/assimp_import.h"
#include "formats/rigs/gltf_file.h"
#include "formats/rigs/rigs.h"

namespace welter::rigs {
namespace {

/// Reads keys straight from the file, since assimp loses the interpolation of morph weights.
class GltfAnimationReader {
public:
    GltfAnimationReader(const GltfFile& file, const NodeTree& tree, double metres_per_unit)
        : file_(file), tree_(tree), by_name_(nodes_by_name(tree)), metres_per_unit_(metres_per_unit) {}

    [[nodiscard]] Animation read(const Json& source, std::size_t number) const {
        Animation animation{source.value("name", ""), infinity, -infinity};
        if (animation.name.empty()) animation.name = fmt::format("clip_{}", number + 1);
        for (const Json& channel : list_of(source, "channels")) {
            const Json& target = channel.at("target");
            if (!target.contains("node")) continue;
            const auto node = by_name_.find(std::to_string(file_.index_in("nodes", target.at("node"))));
            if (node == by_name_.end()) continue;
            add_channel(animation, node->second, target,
                        source.at("samplers").at(channel.at("sampler").get<std::size_t>()));
        }
        if (animation.start > animation.end) animation.start = animation.end = 0;
        for (auto& [node, movement] : animation.movements) {
            for (float& value : movement.position.values) value = float(value * metres_per_unit_);
            for (const Curve* curve : {&movement.position, &movement.rotation, &movement.scale})
                check(*curve, animation);
        }
        return animation;
    }

private:
    void check(const Curve& curve, const Animation& animation) const {
        if (curve.is_sound()) return;
        throw damaged(file_.place(),
                      fmt::format("clip \"{}\" has keys that are missing, out of order or not valid", animation.name));
    }

    [[nodiscard]] Curve read_curve(const Json& sampler, std::size_t width, Animation& animation) const {
        const std::string kind = sampler.value("interpolation", "LINEAR");
        Curve curve{.width = width, .times = file_.numbers(sampler.at("input"), 1)};
        if (kind == "STEP") {
            curve.interpolation = Curve::Interpolation::step;
        } else if (kind == "CUBICSPLINE") {
            curve.interpolation = Curve::Interpolation::cubic;
        } else if (kind != "LINEAR") {
            throw damaged(file_.place(),
                          fmt::format("clip \"{}\" has the unknown interpolation {}", animation.name, kind));
        }
        const std::vector<double> values = file_.numbers(sampler.at("output"), width);
        curve.values.assign(values.begin(), values.end());
        animation.start = std::min(animation.start, curve.times.front());
        animation.end = std::max(animation.end, curve.times.back());
        return curve;
    }

    void add_weights(Animation& animation, int node, const Json& sampler) const {
        const Curve all = read_curve(sampler, 1, animation);
        const std::size_t count = tree_.nodes[node].shape ? tree_.nodes[node].shape->targets.size() : 0;
        for (std::size_t target = 0; target < count; ++target) {
            Curve& curve = animation.weights[node][target] = {all.interpolation, 1, all.times};
            for (std::size_t i = target; i < all.values.size(); i += count) curve.values.push_back(all.values[i]);
            check(curve, animation);
        }
    }

    void add_channel(Animation& animation, int node, const Json& target, const Json& sampler) const {
        const auto property = target.at("path").get<std::string>();
        if (property == "weights") return add_weights(animation, node, sampler);
        const auto [entry, is_new] = animation.movements.try_emplace(node);
        Animation::Movement& movement = entry->second;
        if (is_new) {
            const Json& rest = file_.item("nodes", target.at("node"));
            movement = {Curve::constant(rest.value("translation", std::vector<float>{0, 0, 0})),
                        Curve::constant(rest.value("rotation", std::vector<float>{0, 0, 0, 1})),
                        Curve::constant(rest.value("scale", std::vector<float>{1, 1, 1}))};
        }
        if (property == "translation") {
            movement.position = read_curve(sampler, 3, animation);
        } else if (property == "rotation") {
            movement.rotation = read_curve(sampler, 4, animation);
        } else if (property == "scale") {
            movement.scale = read_curve(sampler, 3, animation);
        } else {
            throw damaged(file_.place(),
                          fmt::format("clip \"{}\" animates the unknown property {}", animation.name, property));
        }
    }

    const GltfFile& file_;
    const NodeTree& tree_;
    std::map<std::string, int> by_name_;
    double metres_per_unit_;
};

/// Gives a node that is named by its number its own name and morph weights. Returns whether nothing of it is left out.
bool restore(Node& node, const GltfFile& file) {
    const Json& source = file.item("nodes", std::stoul(node.name));
    const Json none = Json::object();
    const Json& mesh = source.contains("mesh") ? file.item("meshes", source.at("mesh")) : none;
    const std::string name = source.value("name", mesh.value("name", ""));
    node.name = name.empty() ? "node_" + node.name : name;
    auto weights = source.value("weights", mesh.value("weights", std::vector<double>{}));
    if (node.shape) weights.resize(node.shape->targets.size());
    if (node.shape && weights != node.shape->target_weights) {
        auto shape = std::make_shared<Shape>(*node.shape);
        shape->target_weights = std::move(weights);
        node.shape = std::move(shape);
    }
    const auto is_surface = [](const Json& primitive) { return primitive.value("mode", 4) >= 4; };
    return std::ranges::all_of(list_of(mesh, "primitives"), is_surface) &&
           source.contains("camera") == node.camera.has_value();
}

NodeTree read_tree(const GltfFile& file, const ReadOptions& options, Reporter& reporter) {
    const double metres_per_unit = options.unit.value_or(1);
    NodeTree tree = AssimpFile(plain_glb(file), "glb", file.place(), reporter).nodes(metres_per_unit);
    tree.upright = from_file_space(1, options.up.value_or(UpAxis::y));
    const GltfAnimationReader animations(file, tree, metres_per_unit);
    for (const Json& animation : list_of(file.json(), "animations")) {
        tree.animations.push_back(animations.read(animation, tree.animations.size()));
    }
    bool is_whole = true;
    for (Node& node : tree.nodes) is_whole = restore(node, file) && is_whole;
    if (!is_whole) reporter.warn(file.place().file + ": its points, lines or orthographic cameras are left out");
    return tree;
}

/// What `read` makes of a file.
template <class Read>
auto from_file(const std::filesystem::path& path, const Read& read, GltfFile::Need need = GltfFile::Need::buffers) {
    try {
        return read(GltfFile(path, need));
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        throw damaged({path.string()}, fmt::format("is not valid glTF ({})", message.substr(message.find("] ") + 2)));
    }
}

}  // namespace

NodeTree read_gltf(const std::filesystem::path& path, const ReadOptions& options, Reporter& reporter) {
    return from_file(path, [&](const GltfFile& file) { return read_tree(file, options, reporter); });
}

}  // namespace welter::rigs

std::vector<std::filesystem::path> welter::gltf_side_files(const std::filesystem::path& path) {
    return rigs::from_file(path, [](const rigs::GltfFile& file) { return file.side_files(); });
}

double welter::gltf_fps(const std::filesystem::path& path) {
    const auto fps_of = [](const rigs::GltfFile& file) {
        const rigs::Json::json_pointer place("/asset/extras/fps");
        return file.json().contains(place) && file.json()[place].is_number() ? file.json()[place].get<double>() : 0;
    };
    return rigs::from_file(path, fps_of, rigs::GltfFile::Need::json);
}
