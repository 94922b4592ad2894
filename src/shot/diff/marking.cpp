#include "shot/diff/marking.h"

#include <map>

#include "scene/scene_view.h"

namespace welter {
namespace {

/// Linear.
constexpr Vec3f same_agent{0.62F, 0.62F, 0.62F}, same_object{0.24F, 0.24F, 0.24F}, changed_object{0.5F, 0.4F, 0.2F};
constexpr Vec3f edited{1.0F, 0.42F, 0.01F}, reached{0.75F, 0.02F, 0.03F}, held_agent{0.04F, 0.22F, 0.8F};

struct Paint {
    Vec3f before = same_object;
    Vec3f after = same_object;
    /// When the one gives way to the other.
    double frame = -infinity;
};

Paint paint_of(const AgentDiff& agent) {
    if (agent.verdict == Verdict::same) return {same_agent, agent.is_held ? held_agent : same_agent};
    const bool is_own = !agent.departure ||
                        (agent.cause && (agent.cause->kind == CauseKind::edit || agent.cause->kind == CauseKind::lock));
    return {same_agent, is_own ? edited : reached, agent.departure ? agent.departure->first_frame : -infinity};
}

/// By path. What has none takes its parent's.
std::map<std::string, Paint> paints_of(const TakeDiff& diff) {
    std::map<std::string, Paint> paints;
    for (const LayerDiff& layer : diff.layers) {
        const std::string top = "/" + layer.name;
        if (layer.verdict != Verdict::same && layer.agents.empty() && layer.objects.empty())
            paints[top].after = layer.kind == "import" ? changed_object : edited;
        for (const AgentDiff& agent : layer.agents) paints[top + "/" + agent.name] = paint_of(agent);
        for (const ObjectDiff& object : layer.objects)
            paints[top + object.path] = {same_object, changed_object, object.first_frame.value_or(-infinity)};
    }
    return paints;
}

class MarkedScene : public SceneView {
public:
    MarkedScene(const ScenePtr& scene, const TakeDiff& diff, const FrameRate& rate) : SceneView(scene), rate_(rate) {
        const std::map<std::string, Paint> paints = paints_of(diff);
        for (ObjectId id = 0; id < ObjectId(scene->objects().size()); ++id) {
            const ObjectId parent = scene->objects()[id].parent;
            const auto own = paints.find(scene->path(id));
            paints_.push_back(own != paints.end() ? own->second : (parent != no_object ? paints_[parent] : Paint{}));
        }
    }

    [[nodiscard]] Mesh mesh(ObjectId id, double time) const override {
        return painted(SceneView::mesh(id, time), id, time);
    }
    [[nodiscard]] Points points(ObjectId id, double time) const override {
        return painted(SceneView::points(id, time), id, time);
    }
    [[nodiscard]] Curves curves(ObjectId id, double time) const override {
        return painted(SceneView::curves(id, time), id, time);
    }

private:
    template <class Shape>
    [[nodiscard]] Shape painted(Shape shape, ObjectId id, double time) const {
        const Paint& paint = paints_[id];
        // What stays still is drawn from one time only.
        const bool is_still = objects()[id].change == Change::none && !moves(id);
        const Vec3f color =
            is_still || rate_.frame_of(time + time_tolerance) >= paint.frame ? paint.after : paint.before;
        std::erase_if(shape.attributes, [](const Attribute& attribute) { return attribute.name == "Cd"; });
        shape.attributes.push_back({"Cd", Scope::object, Meaning::color, 3, Array<float>{color.x, color.y, color.z}});
        return shape;
    }

    FrameRate rate_;
    std::vector<Paint> paints_;
};

}  // namespace

ScenePtr marked(const ScenePtr& scene, const TakeDiff& diff, const FrameRate& rate) {
    return std::make_shared<MarkedScene>(scene, diff, rate);
}

}  // namespace welter
