#include "scene/scene.h"

#include <cmath>

#include "core/time.h"

namespace welter {

Camera interpolate(const Camera& a, const Camera& b, double t) {
    Camera camera = a;
    for (const auto field :
         {&Camera::focal_length, &Camera::aperture_width, &Camera::aperture_height, &Camera::offset_x,
          &Camera::offset_y, &Camera::near_clip, &Camera::far_clip, &Camera::squeeze, &Camera::f_stop,
          &Camera::focus_distance, &Camera::shutter_open, &Camera::shutter_close}) {
        camera.*field = std::lerp(a.*field, b.*field, t);
    }
    for (std::size_t i = 0; i < a.overscan.size(); ++i) camera.overscan[i] = std::lerp(a.overscan[i], b.overscan[i], t);
    if (a.film_operations != b.film_operations || a.film_channels.size() != b.film_channels.size()) return camera;
    std::vector<double> channels = a.film_channels.copy();
    for (std::size_t i = 0; i < channels.size(); ++i) channels[i] = std::lerp(channels[i], b.film_channels[i], t);
    camera.film_channels = std::move(channels);
    return camera;
}

Affine Scene::local(ObjectId /*id*/, double /*time*/) const { return {}; }
bool Scene::visible(ObjectId /*id*/, double /*time*/) const { return true; }
Mesh Scene::mesh(ObjectId /*id*/, double /*time*/) const { return {}; }
Points Scene::points(ObjectId /*id*/, double /*time*/) const { return {}; }
Curves Scene::curves(ObjectId /*id*/, double /*time*/) const { return {}; }
Camera Scene::camera(ObjectId /*id*/, double /*time*/) const { return {}; }
std::vector<Attribute> Scene::attributes(ObjectId /*id*/) const { return {}; }
std::vector<Attribute> Scene::attributes_at(ObjectId id, double /*time*/) const { return attributes(id); }
Authored Scene::authored(ObjectId /*id*/, double /*time*/) const { return {}; }
std::vector<Event> Scene::events() const { return {}; }

Array<Vec3f> Scene::positions(ObjectId id, double time) const {
    const ObjectKind kind = objects()[id].kind;
    if (kind == ObjectKind::curves) return curves(id, time).positions;
    return kind == ObjectKind::mesh ? mesh(id, time).positions : points(id, time).positions;
}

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

std::vector<ObjectId> objects_of_kind(const Scene& scene, ObjectKind kind) {
    std::vector<ObjectId> ids;
    for (ObjectId id = 0; id < ObjectId(scene.objects().size()); ++id) {
        if (scene.objects()[id].kind == kind) ids.push_back(id);
    }
    return ids;
}

}  // namespace welter
