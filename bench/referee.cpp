#include "referee.h"

#include "solvers/rigid/placed_shape.h"

namespace welter::bench {
namespace {

constexpr double bins_per_metre = 1e4;

float distance_between(const PlacedShape& capsule, const Vec3f& start, const Vec3f& along) {
    const Vec3f end = capsule.center - capsule.half_axis;
    const auto [s, t] = nearest_between_segments(end, capsule.half_axis * 2, start, along);
    return length(end + capsule.half_axis * (2 * s) - start - along * t);
}

/// The ground is a height field, so a capsule's end that is under a triangle is that much deeper.
float depth_in(const Corners& triangle, const PlacedShape& capsule) {
    float least = float_infinity;
    for (int i = 0; i < 3; ++i)
        least = std::min(least, distance_between(capsule, triangle[i], triangle[(i + 1) % 3] - triangle[i]));
    const Vec3f up = normalized(cross(triangle[1] - triangle[0], triangle[2] - triangle[0]));
    for (const Vec3f& end : {capsule.center - capsule.half_axis, capsule.center + capsule.half_axis}) {
        if (is_inside(barycentric(triangle, end))) least = std::min(least, dot(end - triangle[0], up));
    }
    return capsule.radius - least;
}

}  // namespace

void Tally::add(float length) {
    ++count_;
    over_ += length < bound_ ? 0 : 1;
    ++histogram_[length < 1 ? std::size_t(length * bins_per_metre) : histogram_.size() - 1];
}

double Tally::nearly_worst() const {
    std::size_t bin = histogram_.size() - 1;
    for (std::size_t above = histogram_[bin]; bin > 0 && above * 1000 <= count_;) above += histogram_[--bin];
    return double(bin + 1) / bins_per_metre;
}

Referee::Referee(const Stage& stage) : stage_(stage) {
    std::vector<Boundsf> boxes(stage.triangles.size());
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        for (const Vec3f& corner : stage.triangles[i]) boxes[i].add(corner);
    }
    ground_.build(boxes);
}

void Referee::measure(std::span<const Rigidd> poses) {
    const Blueprint& blueprint = *stage_.physique.blueprint;
    const std::size_t count = blueprint.bodies.size();
    for (std::size_t first = 0; first < poses.size(); first += count) {
        for (std::size_t j = 0; j < blueprint.joints.size(); ++j) {
            const JointState& joint = stage_.physique.joints[j];
            gaps.add(float(length(poses[first + blueprint.joints[j].parent] * Vec3d(joint.parent_anchor) -
                                  poses[first + blueprint.joints[j].child] * Vec3d(joint.child_anchor))));
        }
    }
    std::vector<PlacedShape> capsules;
    std::vector<Boundsf> boxes;
    boxes.reserve(poses.size());
    for (std::size_t i = 0; i < poses.size(); ++i) {
        boxes.push_back(capsules.emplace_back(place(blueprint.shapes[i % count], poses[i].as<float>())).swept_bounds());
    }
    bodies_.refit(boxes);
    for (std::size_t i = 0; i < poses.size(); ++i) {
        float deepest = 0;
        ground_.query(boxes[i], [&](std::uint32_t t) {
            deepest = std::max(deepest, depth_in(stage_.triangles[t], capsules[i]));
        });
        if (deepest > 0) depths.add(deepest);
        bodies_.query(boxes[i], [&](std::uint32_t other) {
            if (other <= i || (other / count == i / count && !stage_.collide(int(i % count), int(other % count))))
                return;
            const PlacedShape& b = capsules[other];
            const float depth =
                capsules[i].radius + b.radius - distance_between(capsules[i], b.center - b.half_axis, b.half_axis * 2);
            if (depth > 0) depths.add(depth);
        });
    }
}

}  // namespace welter::bench
