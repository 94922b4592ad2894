#include "bake/ellipsoids/follower.h"

#include <tbb/parallel_for_each.h>

#include "bake/ellipsoids/refit.h"

namespace welter::baking::fitting {
namespace {

/// Gives it the flow and the channel of the samples about it, if there are any. `places` has one for each sample.
void take_flow(Member& member, const Target& target, const PointFinder& places, float reach) {
    const auto outer = [](const Vec3d& a, const Vec3d& b) { return Mat3d{a * b.x, a * b.y, a * b.z}; };
    double total = 0, channel = 0;
    Vec3d offset, velocity;
    Mat3d spread = Mat3d{} * 0.0, flow = spread;
    places.near(member.shape, reach, [&](std::uint32_t i, const Ellipsoid::Foot& foot) {
        const double weight = 1 / squared(1 + 2 * squared(double(foot.distance)));
        const Vec3d x(places[i] - member.shape.centre), v(target.samples()[i].velocity);
        total += weight;
        channel += weight * target.samples()[i].channel;
        offset += x * weight;
        velocity += v * weight;
        spread = spread + outer(x * weight, x);
        flow = flow + outer(v * weight, x);
    });
    if (total == 0) return;
    offset *= 1 / total;
    velocity *= 1 / total;
    // Across a sheet or a strand the samples say little of the gradient, and it is taken to be small.
    const Mat3d doubt = Mat3d{} * (1 + 0.02 * squared(double(member.shape.longest())));
    const Mat3d gradient =
        (flow * (1 / total) - outer(velocity, offset)) * inverse(spread * (1 / total) - outer(offset, offset) + doubt);
    member.velocity = Vec3f(velocity - gradient * offset);
    member.gradient = gradient.as<float>();
    member.channel = float(channel / total);
}

}  // namespace

const std::vector<Member>& Follower::follow(const Target& target, float seconds) {
    // Each goes half way by its own flow, meets the new samples that have come half way back, and goes on by theirs.
    const float half = seconds / 2;
    std::vector<Vec3f> places;
    places.reserve(target.samples().size());
    for (const Target::Sample& sample : target.samples()) places.push_back(sample.position - sample.velocity * half);
    const PointFinder half_way(std::move(places));
    std::vector<Member> carried = members_;
    tbb::parallel_for_each(carried, [&](Member& member) {
        carry(member.shape, member.velocity, member.gradient, half);
        take_flow(member, target, half_way, usual_reach);
        carry(member.shape, member.velocity, member.gradient, half);
    });

    std::vector<Member> now = cover(target, carried, frame_++);
    tbb::parallel_for_each(now, [&](Member& member) {
        const auto before = std::ranges::lower_bound(members_, member.id, {}, &Member::id);
        member.shape = with_axes_like(member.shape, before != members_.end() ? before->shape.axes : Mat3f{});
        take_flow(member, target, target.places(), usual_reach);
    });
    for (Member& member : now) {
        if (member.id == Member::unnamed) member.id = next_id_++;
    }
    return members_ = std::move(now);
}

}  // namespace welter::baking::fitting
