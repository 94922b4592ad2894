#include "scene/scene.h"

#include "core/time.h"

namespace welter {

Affine Scene::local(ObjectId /*id*/, double /*time*/) const { return {}; }
bool Scene::visible(ObjectId /*id*/, double /*time*/) const { return true; }
Mesh Scene::mesh(ObjectId /*id*/, double /*time*/) const { return {}; }
Points Scene::points(ObjectId /*id*/, double /*time*/) const { return {}; }
Camera Scene::camera(ObjectId /*id*/, double /*time*/) const { return {}; }
std::vector<Attribute> Scene::attributes(ObjectId /*id*/) const { return {}; }
std::vector<Event> Scene::events() const { return {}; }

Affine Scene::world(ObjectId id, double time) const {
    Affine result;
    for (; id != no_object; id = objects()[id].parent) {
        if (objects()[id].kind == ObjectKind::transform) result = local(id, time) * result;
    }
    return result;
}

std::string Scene::path(ObjectId id) const {
    std::string result;
    for (; id != no_object; id = objects()[id].parent) result.insert(0, "/" + objects()[id].name);
    return result;
}

bool Scene::moves(ObjectId id) const {
    for (; id != no_object; id = objects()[id].parent) {
        if (objects()[id].kind == ObjectKind::transform && objects()[id].change != Change::none) return true;
    }
    return false;
}

std::vector<double> Scene::world_sample_times(ObjectId id) const {
    std::vector<double> times;
    for (; id != no_object; id = objects()[id].parent) merge_times(times, sample_times(id));
    return times;
}

std::vector<double> Scene::all_sample_times() const {
    std::vector<double> times;
    for (ObjectId id = 0; id < ObjectId(objects().size()); ++id) merge_times(times, sample_times(id));
    return times;
}

}  // namespace welter
