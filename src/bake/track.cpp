#include "bake/track.h"

#include <numbers>

#include "bake/quantize.h"
#include "bake/unbakeable.h"

namespace welter::baking {
namespace {

double size_of(const Mat3d& m) { return std::sqrt(length_squared(m.x) + length_squared(m.y) + length_squared(m.z)); }

/// One matrix on every frame.
struct Mover {
    Vec3f pivot;
    /// Of what it moves, once scaled.
    double radius = 0;
    /// A quaternion or a stretch has 2 to this power steps in 1.
    int step_bits = 0;
    std::vector<Quatd> turns;
};

/// A player moves the pivot straight from frame to frame. So it is the hinge, if there is one that matters: the point
/// whose path bends least. Otherwise it is the middle, about which turns cost fewest bits.
Vec3d pivot_for(const Poses& poses, std::size_t index, const Boundsd& extent, double error) {
    const Vec3d middle = extent.center();
    Mat3d normal = Mat3d{} * 0.0;
    Vec3d pull;
    double bends = 0, worst = 0;
    for (std::size_t frame = 2; frame < poses.size(); ++frame) {
        const Affine &a = poses[frame - 2][index], &b = poses[frame - 1][index], &c = poses[frame][index];
        const Mat3d turn = a.linear + c.linear - b.linear * 2.0;
        const Vec3d bend = a * middle + c * middle - b * middle * 2.0;
        normal = normal + transposed(turn) * turn;
        pull += transposed(turn) * bend;
        bends += length_squared(bend);
        worst = std::max(worst, length(bend) / 8);
    }
    const double trace = normal.x.x + normal.y.y + normal.z.z;
    if (worst <= error || trace < 1e-12) return middle;
    const Vec3d offset = inverse(normal + Mat3d{} * (1e-6 * trace)) * pull;
    return dot(offset, pull) > 0.9 * bends && length(offset) < 100 * length(extent.size()) ? middle - offset : middle;
}

/// Half of the error goes to the place, and half to the turn and the stretch.
Mover study_mover(const Poses& poses, std::size_t index, const Boundsd& extent, double scale, double error) {
    Mover joint;
    if (!extent.empty()) {
        joint.pivot = Vec3f(pivot_for(poses, index, extent, error));
        joint.radius = scale * length(max(extent.high - Vec3d(joint.pivot), Vec3d(joint.pivot) - extent.low));
    }
    // Rounding a quaternion to n steps turns by up to 2 / n. Normals need some precision however small the part is.
    joint.step_bits = std::clamp(std::ilogb(std::max(4.5 * joint.radius / error, 1.0)) + 1, 8, 28);
    Quatd last;
    for (const std::vector<Affine>& pose : poses) {
        const Quatd turn = rotation_of(pose[index].linear);
        last = dot(turn, last) < 0 ? Quatd{-turn.vector(), -turn.w} : turn;
        joint.turns.push_back(last);
    }
    return joint;
}

using Key = std::array<std::int32_t, wlt::key_size(true)>;

Key key_of(const Track& track, const Mover& joint, const Affine& matrix, const Quatd& turn) {
    const double steps = std::ldexp(1.0, joint.step_bits);
    const Vec3d place = matrix * Vec3d(joint.pivot) / track.step;
    if (!(length(place) < 0x1p30)) throw Unbakeable("moves too far for so small an error; raise --error");
    Key key{whole(place.x),        whole(place.y),        whole(place.z),       whole(turn.x * steps),
            whole(turn.y * steps), whole(turn.z * steps), whole(turn.w * steps)};
    if (!track.stretches) return key;
    const Quatd stored = normalized(Quatd{Vec3d(key[3], key[4], key[5]), double(key[6])});
    const Mat3d stretch = Mat3d::from(inverse(stored)) * matrix.linear * (1.0 / track.scale) - Mat3d{};
    for (int i = 0; i < 9; ++i) key[7 + i] = whole(stretch[i % 3][i / 3] * steps);
    return key;
}

}  // namespace

double greatest_stretch(const Mat3d& linear) {
    // Gershgorin's bound on the greatest eigenvalue.
    const auto bound = [](const Mat3d& m) {
        const auto sum = [](const Vec3d& v) { return std::abs(v.x) + std::abs(v.y) + std::abs(v.z); };
        return std::sqrt(std::max({sum(m.x), sum(m.y), sum(m.z)}));
    };
    return std::min(bound(transposed(linear) * linear), bound(linear * transposed(linear)));
}

double greatest_stretch(const Poses& poses) {
    double greatest = 0;
    for (const std::vector<Affine>& pose : poses) {
        for (const Affine& matrix : pose) greatest = std::max(greatest, greatest_stretch(matrix.linear));
    }
    return greatest > 1e-30 ? greatest : 1;
}

Track bake_track(const Array<double>& times, const Poses& poses, std::span<const Boundsd> extents, double error) {
    Track track{std::uint32_t(extents.size()), times, false, float(0.999 * error / std::numbers::sqrt3),
                float(greatest_stretch(poses))};
    std::vector<Mover> joints;
    joints.reserve(extents.size());
    ChunkWriter pivots;
    for (std::size_t i = 0; i < extents.size(); ++i) {
        const Mover& joint = joints.emplace_back(study_mover(poses, i, extents[i], track.scale, error));
        pivots.put(joint.pivot);
        pivots.number(std::uint64_t(joint.step_bits));
        for (std::size_t frame = 0; frame < poses.size() && !track.stretches; ++frame) {
            const double stretch =
                size_of(poses[frame][i].linear * (1.0 / track.scale) - Mat3d::from(joint.turns[frame]));
            track.stretches = stretch * joint.radius > error / 20 || stretch > 0.01;
        }
    }
    track.pivots = pivots.finish(Stream::transforms);

    // A player holds a block, so blocks of many matrices are short.
    const std::size_t longest = std::clamp<std::size_t>(512 / extents.size(), 16, 64);
    for (std::size_t first = 0; first + 1 < poses.size(); first += longest) {
        const std::size_t span = std::min(longest, poses.size() - 1 - first);
        LevelWriter levels;
        std::vector<Key> keys(span + 1);
        for (std::size_t i = 0; i < joints.size(); ++i) {
            for (std::size_t k = 0; k <= span; ++k)
                keys[k] = key_of(track, joints[i], poses[first + k][i], joints[i].turns[first + k]);
            for (std::uint32_t number = 0; number < wlt::key_size(track.stretches); ++number) {
                wlt::Trend trend(wlt::group_in_key(number));
                for (const Key& key : keys) add_to_trend(levels, trend, key[number]);
            }
        }
        ChunkWriter out;
        levels.write(out);
        track.blocks.push_back({out.finish(Stream::transforms), std::uint32_t(span)});
    }
    return track;
}

}  // namespace welter::baking
