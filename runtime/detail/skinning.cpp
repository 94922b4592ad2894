#include "mesh_player.h"

namespace wlt {
namespace {

/// A matrix that works in steps, and leaves the channel alone.
struct Columns {
    Float4 x, y, z, place;

    static Columns of(const Matrix& matrix, float step) {
        const auto column = [&](int i, double factor) {
            return Float4::of(float(matrix.rows[0][i] * factor), float(matrix.rows[1][i] * factor),
                              float(matrix.rows[2][i] * factor), 0);
        };
        return {column(0, 1), column(1, 1), column(2, 1), column(3, 1.0 / step)};
    }
    [[nodiscard]] Float4 turn(Float4 vector) const {
        return x * spread<0>(vector) + y * spread<1>(vector) + z * spread<2>(vector);
    }
    /// Unlike `turn`, this keeps a normal at right angles to a stretched surface.
    [[nodiscard]] Float4 normal(Float4 vector) const {
        return unit(Columns{cross(y, z), cross(z, x), cross(x, y), place}.turn(vector));
    }
};

Columns operator-(const Columns& a, const Columns& b) { return {a.x - b.x, a.y - b.y, a.z - b.z, a.place - b.place}; }

/// Blended as offsets from the first, so that rounded weights do not pull a far point to the origin.
Columns blended(const Columns* matrices, const uint16_t* joints, const uint16_t* weights, size_t count) {
    const Columns& first = matrices[joints[0]];
    Columns sum = first;
    for (size_t i = 1; i < count && weights[i] > 0; ++i) {
        const Columns offset = matrices[joints[i]] - first;
        const float weight = float(weights[i]) / whole_weight;
        sum = {sum.x + offset.x * weight, sum.y + offset.y * weight, sum.z + offset.z * weight,
               sum.place + offset.place * weight};
    }
    return sum;
}

}  // namespace

bool apply_joints(const Object& object, const Surface& surface, const TrackPlayer& joints, const Moment& moment,
                  const Posed& posed, Arena scratch) {
    const uint32_t count = object.joints.count;
    auto* const now = scratch.take<Columns>(2 * uint64_t(count));
    if (now == nullptr) return false;
    Columns* const change = now + count;
    const bool has_velocities = posed.velocities != nullptr && !moment.is_outside;
    for (uint32_t i = 0; i < count; ++i) {
        now[i] = Columns::of(joints.matrix(i, moment.weight), object.step);
        if (has_velocities)
            change[i] = Columns::of(joints.matrix(i, 1), object.step) - Columns::of(joints.matrix(i, 0), object.step);
    }
    const Topology& topology = surface.topology;
    const size_t slots = object.info.influence_count;
    for (uint32_t i = 0; i < topology.vertices; ++i) {
        const size_t first = slots * (i < topology.points ? i : topology.copies[i - topology.points].point);
        const Float4 rest = posed.positions[i];
        const Columns matrix = blended(now, surface.joints + first, surface.weights + first, slots);
        posed.positions[i] = matrix.turn(rest) + matrix.place + rest * Float4::of(0, 0, 0, 1);
        if (posed.normals != nullptr) posed.normals[i] = matrix.normal(posed.normals[i]);
        if (!has_velocities) continue;
        const Columns rate = blended(change, surface.joints + first, surface.weights + first, slots);
        posed.velocities[i] = (rate.turn(rest) + rate.place) * float(1 / moment.interval);
    }
    return true;
}

}  // namespace wlt
