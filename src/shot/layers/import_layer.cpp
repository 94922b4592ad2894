#include <fmt/format.h>

#include "core/text.h"
#include "scene/memory_scene.h"
#include "shot/layers/graph.h"
#include "shot/values/quantities.h"

namespace welter {
namespace {

/// The one topmost object that fits `part`, or if that is empty the only mesh.
ObjectId find_object(const ScenePtr& scene, const std::string& part, const Value& where) {
    if (!part.empty()) std::ignore = picked_or_fail(scene, part, where);
    ObjectId found = no_object;
    std::vector<std::string> paths;
    for (ObjectId id = 0; id < ObjectId(scene->objects().size()); ++id) {
        const Object& object = scene->objects()[id];
        const std::string path = scene->path(id);
        const bool fits = part.empty() ? object.kind == ObjectKind::mesh
                                       : matches_glob(part, object.name) || matches_glob("/" + part, path);
        if (!fits || (!paths.empty() && path.starts_with(paths.back() + "/"))) continue;
        paths.push_back(path);
        found = id;
    }
    if (paths.size() != 1) where.reject(fmt::format("name one object of the layer: {}", listed(paths)));
    return found;
}

/// What the layers of a file and of a plane share.
class ImportLayer : public Layer {
public:
    explicit ImportLayer(const FrameRange& frames) : frames_(frames) {}

    void follow(const std::string& part, const Value& where) override {
        std::ignore = find_object(outline(), part, where);
        followed_.emplace(part, where);
    }

    [[nodiscard]] LayerResult plan() const override { return {.frames = frames_}; }

    [[nodiscard]] LayerOutput run(LayerRun& run, LayerResult& /*result*/) const override {
        // Later layers get the source itself, which also has the samples before the first recorded frame.
        LayerOutput output{scene(run.outputs), {}};
        run.take.add_scene(info, *output.scene);
        for (const auto& [part, where] : followed_) {
            output.followed[part] = {output.scene, find_object(output.scene, part, where)};
        }
        return output;
    }

private:
    [[nodiscard]] virtual ScenePtr scene(const LayerOutputs& outputs) const = 0;

    FrameRange frames_;
    std::map<std::string, Value> followed_;
};

class FileLayer : public ImportLayer {
public:
    FileLayer(const Value& table, LayerGraph& graph)
        : ImportLayer(graph.settings().frames), input_(graph.input(table, graph.frames())) {
        surface = read_surface(table, input_.surface());
    }

    [[nodiscard]] ScenePtr outline() const override { return input_.outline; }

private:
    [[nodiscard]] ScenePtr scene(const LayerOutputs& outputs) const override { return input_.resolve(outputs); }

    Input input_;
};

/// An endless floor, shown as a square under whatever stands on it.
class PlaneLayer : public ImportLayer {
public:
    PlaneLayer(const Value& table, LayerGraph& graph)
        : ImportLayer(graph.settings().frames),
          height_(read_number(*table.find("plane"), any_number)),
          source_(table, graph.settings().rate, graph.span_of(graph.frames())) {
        source_.use_scene({});
        surface = read_surface(table, {.floor = placed_floor(height_, source_.placement())});
    }

    [[nodiscard]] ScenePtr outline() const override {
        constexpr double least_side = 2000;
        const Boundsd under = touched_.empty() ? Boundsd{{}, {}} : transformed(inverse(source_.placement()), touched_);
        const auto half = float(std::ceil(std::max({least_side / 2, under.size().x, under.size().z})));
        const Mesh square{.positions = {{-half, 0, -half}, {-half, 0, half}, {half, 0, half}, {half, 0, -half}},
                          .face_sizes = {4},
                          .corners = {0, 1, 2, 3}};
        const Vec3d center{std::round(under.center().x), height_, std::round(under.center().z)};
        auto scene = std::make_shared<MemoryScene>();
        scene->add_mesh(scene->add_transform(no_object, "plane", {Affine::translation(center)}), "plane", {square});
        return source_.view_of(scene);
    }

    void mark_touched(const Boundsd& bounds) override {
        // Agents collide with the square of a tilted plane, which must not depend on where the others stand.
        if (surface.floor) touched_.add(bounds);
    }

private:
    [[nodiscard]] ScenePtr scene(const LayerOutputs& /*outputs*/) const override { return outline(); }

    double height_;
    Source source_;
    Boundsd touched_;
};

/// The layer's table, with the keys of a table that stands for its `file` moved into it.
Value flattened(const Value& layer) {
    const Value* source = layer.find("file");
    if (source == nullptr || !source->is_table()) return layer;
    source_keys().check(*source);
    Value table = layer.with(Source(*source, {}, {}).name());
    for (const Value& entry : source->entries()) {
        if (const Value* outer = layer.find(entry.key()); outer != nullptr && outer != source) {
            outer->fail(fmt::format("{} is given both beside file and within it; keep one", entry.key()));
        }
        table = table.with(entry);
    }
    return table;
}

}  // namespace

std::shared_ptr<Layer> read_import_layer(const Value& layer, LayerGraph& graph) {
    static const Keys keys =
        Keys{{"an import layer"}, {"plane", "friction", "restitution"}} + common_layer_keys() + source_keys();
    keys.check(layer);
    const Value table = flattened(layer);
    const Value *plane = table.find("plane"), *file = table.find("file");
    if (plane != nullptr && file != nullptr) plane->fail(table.key() + " has both a file and a plane; keep one");
    if (plane != nullptr) return std::make_shared<PlaneLayer>(table, graph);
    if (file == nullptr) table.fail(table.key() + " imports nothing; add file = \"ground.abc\" or plane = 0");
    return std::make_shared<FileLayer>(table, graph);
}

}  // namespace welter
