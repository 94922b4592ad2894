#include "shot/inputs/prints.h"

#include "formats/fingerprint.h"
#include "shot/inputs/key.h"
#include "shot/source.h"
#include "store/sampled_scene.h"

namespace welter {

Hash print_of(const Scene& scene, ObjectId id, const TimeSpan& span, bool with_shape) {
    const ObjectId parent = scene.objects()[id].parent;
    Hash print = parent != no_object ? print_of(scene, parent, span, false) : Hash{};
    const std::vector<double> times = needed_times(scene.sample_times(id), span);
    for (const double time : times.empty() ? std::vector{span.first} : times) {
        const Fingerprint shape = with_shape ? fingerprint_of(scene, id, time) : Fingerprint{};
        print = key_of(print, time, scene.local(id, time), shape.topology, shape.values, shape.visible);
    }
    return print;
}

Hash print_of_meshes(const ScenePtr& scene, const TimeSpan& span, Hash print) {
    for (const ObjectId id : scene ? objects_of_kind(*scene, ObjectKind::mesh) : std::vector<ObjectId>())
        print = key_of(print, print_of(*scene, id, span, true));
    return print;
}

void put_colliders(ByteWriter& out, std::span<const ColliderSource> colliders, const TimeSpan& span) {
    for (const ColliderSource& source : colliders) {
        out.put(std::array{source.friction, source.floor.value_or(infinity)});
        // A collider's faces are cut as they are at first.
        if (!source.floor)
            out.put(
                std::array{print_of_meshes(source.scene, span), print_of_meshes(source.scene, {-infinity, -infinity})});
    }
}

}  // namespace welter
