#include "bake/subject.h"

#include "scene/model.h"

namespace welter::baking {

Mesh Subject::mesh(std::size_t frame) const {
    if (scene->objects()[id].kind == ObjectKind::mesh) return scene->mesh(id, times[frame]);
    Points cloud = scene->points(id, times[frame]);
    return {.positions = cloud.positions, .velocities = cloud.velocities, .attributes = std::move(cloud.attributes)};
}

Points Subject::points(std::size_t frame) const {
    if (scene->objects()[id].kind == ObjectKind::points) return scene->points(id, times[frame]);
    Mesh dots = scene->mesh(id, times[frame]);
    return {.positions = dots.positions, .velocities = dots.velocities, .attributes = std::move(dots.attributes)};
}

Array<Vec3f> Subject::positions(std::size_t frame) const {
    const Skinning skinning = scene->skinning(id, times[frame]);
    return skinning.skin != nullptr ? skinning.skin->blended(skinning.matrices) : mesh(frame).positions;
}

Seams Subject::seams(const Mesh& mesh) const {
    // Derived normals keep only edges that were meant to be hard.
    Seams seams{has(WLT_HAS_UVS) ? uvs_of(mesh) : nullptr, {}, to_radians(has(WLT_HAS_NORMALS) ? 0.5 : 30), parts};
    if (const Attribute* normals = normals_of(mesh)) seams.normals.push_back(*normals);
    return seams;
}

std::vector<std::size_t> spread_over(std::size_t count, std::size_t most) {
    std::vector<std::size_t> numbers(std::min(count, most));
    for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = (2 * i + 1) * count / (2 * numbers.size());
    return numbers;
}

}  // namespace welter::baking
