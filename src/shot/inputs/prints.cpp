#include "shot/inputs/prints.h"

#include "formats/fingerprint.h"
#include "shot/inputs/key.h"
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

}  // namespace welter
