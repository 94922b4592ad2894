#include <tbb/parallel_for.h>

#include "bake/motion/field.h"
#include "bake/motion/motion.h"
#include "bake/motion/smooth_fit.h"
#include "bake/motion/tracking.h"
#include "bake/motion/velocity_scale.h"

namespace welter::baking {
namespace {

using FrameSource = std::function<Snapshot(std::size_t)>;

/// Frames are worked through in runs of this many, so that each is seldom prepared twice.
constexpr std::size_t run_length = 8;

/// A field at a frame's nodes, for the time before the frame and for that after.
struct Sides {
    /// Empty where there is no neighbour to go by.
    Vectors before, after;
    /// Half the intervals. Seconds, > 0 where there is a field.
    double time_before = 0, time_after = 0;
};

bool can_meet(const Body& a, const Body& b) { return a.size() > 0 && b.size() > 0 && b.time - a.time > 1e-9; }

/// Calls `work` with each frame's number, the frame, and the next or an empty one.
void for_each_interval(std::size_t count, const std::function<Body(std::size_t)>& body_at,
                       const std::function<void(std::size_t, const Body&, const Body&)>& work) {
    tbb::parallel_for(std::size_t(0), count, run_length, [&](std::size_t first) {
        Body body = body_at(first);
        for (std::size_t i = first; i < std::min(first + run_length, count); ++i) {
            Body next = i + 1 < count ? body_at(i + 1) : Body{};
            work(i, body, next);
            body = std::move(next);
        }
    });
}

/// The velocity at each node of each frame that has a neighbour, from the shapes alone.
std::vector<Vectors> estimate_velocities(std::size_t count, const FrameSource& frame,
                                         const std::vector<bool>& is_wanted, std::span<const PartedFrame> parts) {
    const auto links = link_parts(parts);
    std::vector<Sides> means(count);
    const auto is_needed = [&](std::size_t i) {
        return is_wanted[i] || (i > 0 && is_wanted[i - 1]) || (i + 1 < count && is_wanted[i + 1]);
    };
    for_each_interval(
        count, [&](std::size_t i) { return is_needed(i) ? body_of(frame(i)) : Body{}; },
        [&](std::size_t i, const Body& body, const Body& next) {
            if (!can_meet(body, next)) return;
            const Both<Vectors> velocities = track({&body, &next}, links[i]);
            means[i].after = fit_to_points(body.lattice, velocities[0]);
            means[i + 1].before = fit_to_points(next.lattice, velocities[1]);
            means[i].time_after = means[i + 1].time_before = (next.time - body.time) / 2;
        });
    std::vector<Vectors> velocities(count);
    for (std::size_t i = 0; i < count; ++i) {
        Sides mean = std::move(means[i]);
        velocities[i] = std::move(mean.before.empty() ? mean.after : mean.before);
        if (mean.time_before == 0 || mean.time_after == 0) continue;
        const auto share = float(mean.time_before / (mean.time_before + mean.time_after));
        for (std::size_t k = 0; k < mean.after.size(); ++k)
            velocities[i][k] = lerp(velocities[i][k], mean.after[k], share);
    }
    return velocities;
}

/// Changes the field so that it has moved by `corrections` more at either hand-over.
void correct_field(MotionField& field, const Sides& corrections) {
    const double before = corrections.time_before, after = corrections.time_after;
    field.accelerations.resize(field.velocities.size());
    if (before == 0 && after == 0) return;
    field.reach = std::max(before, after);
    for (std::size_t i = 0; i < field.velocities.size(); ++i) {
        const Vec3d back = before > 0 ? Vec3d(corrections.before[i]) : Vec3d{},
                    on = after > 0 ? Vec3d(corrections.after[i]) : Vec3d{};
        // A very short interval must not set a speed that throws the surface about in the long one.
        const double brief = std::min(before, after), trust = std::min(1.0, squared(3 * brief / field.reach));
        const Vec3d velocity =
            brief > 0 ? (on * (before / after) - back * (after / before)) * (trust / (before + after)) : Vec3d{};
        const Vec3d rest = after > before ? on - velocity * after : back + velocity * before;
        field.velocities[i] += Vec3f(velocity);
        field.accelerations[i] = Vec3f(rest * (2 / squared(field.reach)));
    }
}

}  // namespace

std::vector<MotionPtr> fit_motion(std::size_t count, const FrameSource& frame, const std::function<void()>& done) {
    std::vector<char> lacks(count, 1);
    std::vector<PartedFrame> parts(count);
    tbb::parallel_for(std::size_t(0), count, [&](std::size_t i) {
        Body body = body_of(frame(i));
        lacks[i] = char(body.velocities.empty());
        parts[i] = {body.time, std::move(body.parts)};
    });
    std::vector<std::size_t> intervals;
    for (std::size_t i = 0; i + 1 < count; ++i)
        if (!lacks[i] && !lacks[i + 1]) intervals.push_back(i);
    const float scale = velocity_scale(intervals, frame);
    if (scale == 0) lacks.assign(count, 1);
    const std::vector<Vectors> estimates = estimate_velocities(count, frame, {lacks.begin(), lacks.end()}, parts);
    const auto body_at = [&](std::size_t i) {
        Body body = body_of(frame(i));
        for (Vec3f& velocity : body.velocities) velocity *= scale;
        if (lacks[i] != 0 && !estimates[i].empty()) body.velocities = body.lattice.at_points(estimates[i]);
        body.velocities.resize(body.size());
        return body;
    };

    std::vector<MotionField> fields(count);
    std::vector<Sides> corrections(count);
    for_each_interval(count, body_at, [&](std::size_t i, const Body& body, const Body& next) {
        fields[i] = {body.cell, 1.0 / 48, body.lattice.nodes, fit_to_points(body.lattice, body.velocities)};
        if (can_meet(body, next)) {
            const double half = (next.time - body.time) / 2;
            Both<Vectors> moves{body.velocities, next.velocities};
            for (Vec3f& move : moves[0]) move *= float(half);
            for (Vec3f& move : moves[1]) move *= float(-half);
            constexpr std::array<Round, 6> rounds{{{16, 2}, {8, 2}, {4, 2}, {2, 2}, {1, 2}, {0.5F, 2}}};
            Both<Vectors> found = meet({&body, &next}, moves, Start::velocities, rounds);
            corrections[i].after = std::move(found[0]);
            corrections[i + 1].before = std::move(found[1]);
            corrections[i].time_after = corrections[i + 1].time_before = half;
        }
        done();
    });
    std::vector<MotionPtr> results(count);
    for (std::size_t i = 0; i < count; ++i) {
        correct_field(fields[i], std::exchange(corrections[i], {}));
        results[i] = std::make_shared<const MotionField>(std::move(fields[i]));
    }
    return results;
}

}  // namespace welter::baking
