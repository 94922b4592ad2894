#include "playblast/scene_camera.h"

#include <fmt/format.h>

#include "core/error.h"
#include "core/text.h"

namespace welter {

ObjectId find_camera(const Scene& scene, const std::string& name) {
    std::vector<std::string> all, fitting;
    ObjectId found = no_object;
    for (ObjectId id = 0; id < ObjectId(scene.objects().size()); ++id) {
        if (scene.objects()[id].kind != ObjectKind::camera) continue;
        const std::string path = scene.path(id);
        if (name.empty() || path == name) return id;
        all.push_back(path);
        if ((path + "/").find((name.starts_with('/') ? name : "/" + name) + "/") == std::string::npos) continue;
        fitting.push_back(path);
        found = id;
    }
    if (name.empty() || name == "auto") return no_object;
    if (fitting.size() == 1) return found;
    if (!fitting.empty()) {
        throw InputError({"--camera"}, fmt::format("'{}' fits several cameras; give one of {}", name, listed(fitting)));
    }
    all.emplace_back("auto");
    throw InputError({"--camera"}, fmt::format("there is no camera '{}'; choose from {}", name, listed(all)));
}

View view_through(const Scene& scene, ObjectId camera, double time) {
    const Affine to_world = scene.world(camera, time);
    View view{to_world.position, Mat3d::from(rotation_of(to_world.linear)), scene.camera(camera, time)};
    Camera& lens = view.lens;
    const double smallest = std::min({lens.focal_length, lens.aperture_width, lens.aperture_height});
    const double sum = lens.focal_length + lens.aperture_width + lens.aperture_height + lens.offset_x + lens.offset_y;
    if (!(smallest > 0 && std::isfinite(sum) && is_finite(to_world))) {
        throw InputError({scene.path(camera)},
                         "the camera's focal length, film back or matrix is zero or not a "
                         "number; mend it, or use --camera auto");
    }
    if (!(lens.near_clip >= 0)) lens.near_clip = 0;
    if (!(lens.far_clip > lens.near_clip)) lens.far_clip = infinity;
    return view;
}

}  // namespace welter
