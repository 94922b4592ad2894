#include <fmt/format.h>

#include "core/text.h"
#include "scene/memory_scene.h"
#include "shot/inputs/key.h"
#include "shot/layers/graph.h"
#include "shot/values/quantities.h"
#include "store/scene_layer.h"

namespace welter {
namespace {

/// What the layers of a file and of a plane share.
class ImportLayer : public Layer {
public:
    explicit ImportLayer(const FrameRange& frames) : frames_(frames) {}

    void follow(const std::string& part, const Value& where) override {
        std::ignore = find_object(outline(), part, where);
        followed_.emplace(part, where);
    }

    [[nodiscard]] LayerResult plan() const override { return {.frames = frames_}; }

protected:
    /// Puts the layer with that root into the take, under a key by which the next run finds it.
    void record(const Scene& scene, const Memo& memo, const Hash& root, TakeWriter& take) const {
        LayerInfo layer = info;
        layer.element_count = std::ranges::count_if(scene.objects(), is_shape, &Object::kind);
        take.put_layer(std::move(layer), {LayerForm::scene, root});
        take.put_memo(memo);
    }

    [[nodiscard]] Hash write(const Scene& scene, LayerRun& run) const {
        const TakeInfo& take = run.take->info();
        return write_scene_layer(run.take->sink(), scene, {take.span()}, take.rate, "recording " + info.name,
                                 run.reporter);
    }

    [[nodiscard]] Reuse reuse_of(const std::optional<Past::Recalled>& known, const Past& past) const {
        if (known) return {.is_total = true, .takes = {known->take}};
        const bool is_new = std::ranges::none_of(past.runs(), [&](const Past::Run& run) {
            return !run.manifest.memos.empty() &&
                   std::ranges::count(run.manifest.layers, info.name, &LayerInfo::name) > 0;
        });
        return {.reasons = {is_new ? "there is no earlier take of it to reuse" : "its source or its frames changed"}};
    }

    /// Later layers get the source itself, which also has the samples before the first recorded frame.
    [[nodiscard]] LayerOutput output_of(const KeyedScene& source) const {
        LayerOutput output{source.scene, {}, source.key, source.is_known};
        for (const auto& [part, where] : followed_)
            output.followed[part] = {source.scene, find_object(source.scene, part, where)};
        return output;
    }

private:
    FrameRange frames_;
    std::map<std::string, Value> followed_;
};

class FileLayer : public ImportLayer {
public:
    FileLayer(const Value& table, LayerGraph& graph)
        : ImportLayer(graph.settings().frames), input_(graph.input(table, graph.frames())) {
        const ShotSettings& shot = graph.settings();
        span_ = TakeInfo{.frames = shot.frames, .rate = shot.rate, .sample_offsets = shot.samples}.span();
        surface = read_surface(table, input_.surface());
    }

    [[nodiscard]] ScenePtr outline() const override { return input_.outline; }

    [[nodiscard]] ScenePtr unsimulated() const override { return input_.unsimulated(); }

    void mark_all_times_needed(LayerGraph& graph) override { input_ = graph.widened(input_); }

    [[nodiscard]] LayerOutput run(LayerRun& run, LayerResult& result) const override {
        const KeyedScene source = input_.resolve(run);
        const bool is_still_file = input_.feed && input_.feed->span && !input_.feed->animation;
        const Hash key = key_of("import", source.key, is_still_file ? TimeSpan{} : span_);
        const auto known = source.is_known ? run.past.recall(key) : std::nullopt;
        result.reuse = reuse_of(known, run.past);
        if (run.take != nullptr) {
            const bool is_stored = is_still_file || (input_.feed && input_.feed->span == span_ &&
                                                     input_.feed->animation.value().first >= span_.first);
            const Hash root = known ? known->memo.chunk : (is_stored ? source.key : write(*source.scene, run));
            record(*source.scene, {key, MemoForm::scene, root}, root, *run.take);
        }
        return output_of(source);
    }

private:
    Input input_;
    /// The times that the take records.
    TimeSpan span_;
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
        // In large steps, so that a note on an agent seldom moves it.
        constexpr double step = 500;
        const auto half = float(step * std::ceil(std::max({least_side / 2, under.size().x, under.size().z}) / step));
        const Mesh square{.positions = {{-half, 0, -half}, {-half, 0, half}, {half, 0, half}, {half, 0, -half}},
                          .face_sizes = {4},
                          .corners = {0, 1, 2, 3}};
        const Vec3d center{step * std::floor(under.center().x / step + 0.5), height_,
                           step * std::floor(under.center().z / step + 0.5)};
        auto scene = std::make_shared<MemoryScene>();
        scene->add_mesh(scene->add_transform(no_object, "plane", {Affine::translation(center)}), "plane", {square});
        return source_.view_of(scene);
    }

    [[nodiscard]] ScenePtr unsimulated() const override { return outline(); }

    void mark_touched(const Boundsd& bounds) override {
        // Agents collide with the square of a tilted plane, which must not depend on where the others stand.
        if (surface.floor) touched_.add(bounds);
    }

    [[nodiscard]] LayerOutput run(LayerRun& run, LayerResult& result) const override {
        const ScenePtr scene = outline();
        // The square follows the agents about, which is no change to the plane.
        const Hash key = key_of("plane", height_, source_.key());
        result.reuse = reuse_of(run.past.recall(key), run.past);
        if (run.take != nullptr) record(*scene, {key}, write(*scene, run), *run.take);
        const ObjectId square = objects_of_kind(*scene, ObjectKind::mesh).at(0);
        return output_of({scene, key_of(key, scene->world(square, 0), scene->mesh(square, 0).positions[0])});
    }

private:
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

std::shared_ptr<Layer> read_import_layer(const Value& layer, LayerGraph& graph) {
    static const Keys keys =
        Keys{"an import layer", {"plane", "friction", "restitution"}} + common_layer_keys() + source_keys();
    keys.check(layer);
    const Value table = flattened(layer);
    const Value *plane = table.find("plane"), *file = table.find("file");
    if (plane != nullptr && file != nullptr) plane->fail(table.key() + " has both a file and a plane; keep one");
    if (plane != nullptr) return std::make_shared<PlaneLayer>(table, graph);
    if (file == nullptr) table.fail(table.key() + " imports nothing; add file = \"ground.abc\" or plane = 0");
    return std::make_shared<FileLayer>(table, graph);
}

}  // namespace welter
