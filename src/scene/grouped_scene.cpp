#include "scene/memory_scene.h"
#include "scene/views.h"

namespace welter {
namespace {

class GroupedScene : public Scene {
public:
    explicit GroupedScene(std::vector<NamedScene> parts) : parts_(std::move(parts)) {
        SiblingNames names;
        for (const NamedScene& part : parts_) {
            const auto root = ObjectId(objects_.size());
            roots_.push_back(root);
            objects_.push_back({names.claim(no_object, part.name)});
            for (Object object : part.scene->objects()) {
                object.parent = object.parent == no_object ? root : root + 1 + object.parent;
                objects_.push_back(std::move(object));
            }
        }
    }

    [[nodiscard]] const std::vector<Object>& objects() const override { return objects_; }
    [[nodiscard]] Array<double> sample_times(ObjectId id) const override { return ask(&Scene::sample_times, {}, id); }
    [[nodiscard]] Affine local(ObjectId id, double time) const override { return ask(&Scene::local, {}, id, time); }
    [[nodiscard]] bool visible(ObjectId id, double time) const override { return ask(&Scene::visible, true, id, time); }
    [[nodiscard]] Mesh mesh(ObjectId id, double time) const override { return ask(&Scene::mesh, {}, id, time); }
    [[nodiscard]] Points points(ObjectId id, double time) const override { return ask(&Scene::points, {}, id, time); }
    [[nodiscard]] Curves curves(ObjectId id, double time) const override { return ask(&Scene::curves, {}, id, time); }
    [[nodiscard]] Camera camera(ObjectId id, double time) const override { return ask(&Scene::camera, {}, id, time); }
    [[nodiscard]] Skinning skinning(ObjectId id, double time) const override {
        return ask(&Scene::skinning, {}, id, time);
    }
    [[nodiscard]] std::vector<Attribute> attributes(ObjectId id) const override {
        return ask(&Scene::attributes, {}, id);
    }
    [[nodiscard]] std::vector<Attribute> attributes_at(ObjectId id, double time) const override {
        return ask(&Scene::attributes_at, {}, id, time);
    }
    [[nodiscard]] std::vector<Event> events() const override {
        std::vector<Event> events;
        for (const NamedScene& part : parts_) {
            for (Event& event : part.scene->events()) events.push_back(std::move(event));
        }
        std::ranges::stable_sort(events, {}, &Event::time);
        return events;
    }

private:
    /// Puts a question to the scene that holds the object.
    template <class Result, class... Time>
    Result ask(Result (Scene::*question)(ObjectId, Time...) const, Result for_a_root, ObjectId id, Time... time) const {
        const auto part = std::size_t(std::ranges::upper_bound(roots_, id) - roots_.begin()) - 1;
        if (id == roots_[part]) return for_a_root;
        return (*parts_[part].scene.*question)(id - roots_[part] - 1, time...);
    }

    std::vector<NamedScene> parts_;
    std::vector<ObjectId> roots_;
    std::vector<Object> objects_;
};

}  // namespace

ScenePtr grouped(std::vector<NamedScene> scenes) { return std::make_shared<GroupedScene>(std::move(scenes)); }

}  // namespace welter
