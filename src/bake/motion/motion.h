#pragma once

#include <functional>
#include <memory>

#include "bake/coding/writer.h"
#include "bake/surface_distance.h"
#include "runtime/detail/lanes.h"

/// What carries a surface of changing topology from one frame towards the next.
namespace welter::baking {

/// One frame, in its object's space.
struct Snapshot {
    /// Seconds.
    double time = 0;
    TriangleMesh mesh;
    /// Per second, one for each position; or none.
    Array<Vec3f> velocities;
};

/// The motion about one frame. It is small beside the frame, and does not depend on how that is quantised.
struct MotionField;
using MotionPtr = std::shared_ptr<const MotionField>;

/// A field for each of `count` frames in order of time. `frame` may be called on any thread and more than once, and
/// `done` is called once for each that is finished. The result does not depend on the number of threads.
[[nodiscard]] std::vector<MotionPtr> fit_motion(std::size_t count, const std::function<Snapshot(std::size_t)>& frame,
                                                const std::function<void()>& done);

/// Writes what `wlt::read_motion` reads, for the frame's points as they are stored: multiples of `step`, which may be
/// far fewer than were fitted if the mesh was simplified. It spends about a fifth of `mesh_bytes` at most.
void write_motion(Writer& out, const MotionField& field, std::span<const wlt::Int4> grid, double step,
                  std::size_t mesh_bytes);

}  // namespace welter::baking
