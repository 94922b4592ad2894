#include "geometry/collider_piece.h"

namespace welter {

std::vector<ColliderMesh> meshes_of(std::span<const ColliderSource> sources) {
    std::vector<ColliderMesh> meshes;
    for (const ColliderSource& source : sources) {
        if (source.floor) continue;
        for (ObjectId id = 0; id < std::ssize(source.scene->objects()); ++id) {
            if (source.scene->objects()[id].kind == ObjectKind::mesh) meshes.push_back({&source, id});
        }
    }
    return meshes;
}

ColliderPiece::ColliderPiece(const ColliderSource& source, ObjectId object, std::size_t spare_bytes)
    : motion_(source.scene, object, spare_bytes),
      friction_(float(source.friction)),
      restitution_(float(source.restitution)) {}

void ColliderPiece::set_step(double start, double end, int substeps) {
    bounds_ = {};
    if (!motion_.set_step(start, end, substeps)) return;
    tree_.fit(motion_.triangles(), motion_.samples());
    const Boundsd local = tree_.bounds().as<double>();
    for (const Affine& transform : motion_.transforms()) bounds_.add(transformed(transform, local));
    reach_ = motion_.reach(local);
    const Affine to_local = inverse(motion_.transform(0));
    to_local_ = is_finite(to_local) ? std::optional(to_local) : std::nullopt;
}

inline bool ColliderPiece::stays_still(std::int32_t point) const {
    const std::vector<Array<Vec3f>>& samples = motion_.samples();
    const auto is_there = [&](const Array<Vec3f>& sample) { return sample[point] == samples.front()[point]; };
    return motion_.transforms().size() == 1 && std::all_of(samples.begin() + 1, samples.end(), is_there);
}

inline Vec3d ColliderPiece::position(std::int32_t point, std::size_t substep) const {
    const std::vector<Array<Vec3f>>& samples = motion_.samples();
    const Affine& transform = motion_.transform(substep);
    if (samples.size() == 1) return transform * Vec3d(samples.front()[point]);
    const Bracket& at = motion_.brackets()[substep];
    return transform * lerp(Vec3d(samples[at.before][point]), Vec3d(samples[at.after][point]), at.weight);
}

bool ColliderPiece::describe(std::uint32_t index, const Vec3d& origin, const Boundsf& box, Triangle& triangle) const {
    triangle.bounds = {};
    triangle.wander = 0;
    std::array<Vec3d, 3> starts;
    const std::size_t substeps = motion_.substeps();
    // Between samples a corner's path is straight or a short arc, which a few points bound well enough.
    const std::size_t stride = motion_.samples().size() > 2      ? 1
                               : motion_.transforms().size() > 1 ? (substeps + 3) / 4
                                                                 : substeps;
    for (int i = 0; i < 3; ++i) {
        const std::int32_t point = motion_.triangles()[index][i];
        const Vec3d start = position(point, 0);
        starts[i] = start - origin;
        triangle.bounds.add(Vec3f(starts[i]));
        triangle.moves[i] = {};
        if (stays_still(point)) continue;
        for (std::size_t back = 0; back < substeps; back += stride) {
            const Vec3f move(position(point, substeps - back) - start);
            if (back == 0) triangle.moves[i] = move;
            triangle.bounds.add(Vec3f(starts[i]) + move);
            triangle.wander = std::max(triangle.wander, length(move));
        }
    }
    triangle.index = index;
    return triangle.bounds.overlaps(box) && triangle.set_corners(starts);
}

void ColliderPiece::gather(const Vec3d& origin, const Boundsf& box, std::vector<Triangle>& found) const {
    const Boundsd world = box.as<double>().moved(origin).grown(1e-4);
    if (!bounds_.overlaps(world)) return;
    const Boundsd near{max(world.low, bounds_.low), min(world.high, bounds_.high)};
    const Boundsf local = to_local_ ? enclosing(transformed(*to_local_, near.grown(reach_))) : tree_.bounds();
    Triangle triangle{.is_solid = is_solid(), .friction = friction_, .restitution = restitution_};
    tree_.query(local, [&](std::uint32_t index) {
        if (describe(index, origin, box, triangle)) found.push_back(triangle);
    });
}

void ColliderPiece::trace(std::uint32_t triangle, const Vec3f& weights, std::span<Vec3f> path) const {
    const auto [a, b, c] = motion_.triangles()[triangle];
    const auto in_sample = [&](std::size_t sample) {
        const Array<Vec3f>& positions = motion_.samples()[sample];
        const Vec3d first(positions[a]);
        return first + (Vec3d(positions[b]) - first) * weights.y + (Vec3d(positions[c]) - first) * weights.z;
    };
    Bracket known;
    Vec3d before = in_sample(0), after = before, start;
    for (std::size_t substep = 0; substep <= motion_.substeps(); ++substep) {
        const Bracket at = motion_.samples().size() == 1 ? Bracket{} : motion_.brackets()[substep];
        if (at.before != known.before) before = in_sample(at.before);
        if (at.after != known.after) after = in_sample(at.after);
        known = at;
        const Vec3d now = motion_.transform(substep) * lerp(before, after, at.weight);
        if (substep == 0) start = now;
        if (substep > 0) path[substep - 1] = Vec3f(now - start);
    }
}

}  // namespace welter
