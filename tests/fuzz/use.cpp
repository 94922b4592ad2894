#include <numeric>

#include "core/time.h"
#include "scene/soundness.h"
#include "targets.h"

namespace welter::fuzz {
namespace {

void expect_sound(std::string_view fault) { expect(fault.empty(), fault); }

bool are_finite(std::span<const Vec3f> points) {
    return std::ranges::all_of(points, [](const Vec3f& point) { return is_finite(point); });
}

void use_object(const Scene& scene, ObjectId id, double time, Numbers numbers) {
    expect(is_finite(scene.local(id, time)) || numbers == Numbers::any, "a transform is finite");
    std::ignore = scene.world(id, time);
    std::ignore = scene.visible(id, time);
    std::ignore = scene.authored(id, time);
    std::ignore = scene.camera(id, time);
    std::ignore = scene.skinning(id, time);
    expect_sound(fault_in(scene.attributes_at(id, time)));
    const Points points = scene.points(id, time);
    expect_sound(fault_in(points));
    const Mesh mesh = scene.mesh(id, time);
    expect_sound(fault_in(mesh));
    std::ignore = triangulate(mesh);
    const Curves curves = scene.curves(id, time);
    expect_sound(fault_in(curves));
    expect_sound(fault_in(polylines(curves, 2)));
    if (numbers == Numbers::any) return;
    expect(are_finite(mesh.positions) && are_finite(points.positions) && are_finite(curves.positions),
           "positions are finite");
}

}  // namespace

void use(const Scene& scene, Numbers numbers) {
    constexpr std::size_t most_objects = 16;
    expect_sound(fault_in(scene.objects()));
    const std::size_t count = scene.objects().size();
    for (std::size_t i = 0; i < count; i += 1 + count / most_objects) {
        const auto id = ObjectId(i);
        const Array<double> times = scene.sample_times(id);
        expect(are_times(times), "sample times are finite and increase");
        expect_sound(fault_in(scene.attributes(id)));
        use_object(scene, id, times.empty() ? 0 : times[times.size() - 1], numbers);
        if (times.size() > 1) use_object(scene, id, std::midpoint(times[0], times[1]), numbers);
    }
    std::ignore = scene.events();
}

void use(const Model& model, Numbers numbers) {
    expect_sound(fault_in(model));
    const std::vector<Rigidf> pose = model.skeleton.rest_pose();
    for (const Clip& clip : model.clips) std::ignore = clip.sample(clip.duration() / 3);
    for (const SkinnedMesh& skin : model.meshes)
        expect(are_finite(skin.posed(pose)) || numbers == Numbers::any, "a skin is finite");
}

}  // namespace welter::fuzz
