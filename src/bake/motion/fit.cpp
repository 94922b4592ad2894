#include <tbb/parallel_for.h>

#include "bake/motion/field.h"
#include "bake/motion/motion.h"
#include "bake/motion/smooth_fit.h"
#include "bake/motion/tracking.h"
#include "bake/motion/velocity_scale.h"

namespace welter::baking {
namespace {

using FrameSource = std::function<Snapshot(std::size_t)>;

/// Frames are worked through in runs of this many, so that each is prepared once and can help the next.
constexpr std::size_t run_length = 8;

/// A field at a frame's nodes, for the time before the frame and for that after.
struct Sides {
    /// Empty where there is no neighbour to go by.
    Vectors before, after;
    /// Half the intervals. Seconds, > 0 where there is a field.
    double time_before = 0, time_after = 0;
};

bool can_meet(const Body& a, const Body& b) { return a.size() > 0 && b.size() > 0 && b.time - a.time > 1e-9; }

/// Calls `work` with each frame's number, the frame, the next or an empty one, and vectors that the calls for one run
/// share.
void for_each_interval(std::size_t count, const std::function<Body(std::size_t)>& body_at,
                       const std::function<void(std::size_t, const Body&, const Body&, Vectors&)>& work) {
    tbb::parallel_for(std::size_t(0), count, run_length, [&](std::size_t first) {
        Body body = body_at(first);
        Vectors shared;
        for (std::size_t i = first; i < std::min(first + run_length, count); ++i) {
            Body next = i + 1 < count ? body_at(i + 1) : Body{};
            work(i, body, next, shared);
            body = std::move(next);
        }
    });
}

/// The velocity at each node of each frame that has a neighbour, from the shapes alone.
std::vector<Vectors> estimate_velocities(std::size_t count, const FrameSource& frame,
                                         const std::vector<bool>& is_wanted) {
    std::vector<Sides> means(count);
    const auto is_needed = [&](std::size_t i) {
        return is_wanted[i] || (i > 0 && is_wanted[i - 1]) || (i + 1 < count && is_wanted[i + 1]);
    };
    for_each_interval(
        count, [&](std::size_t i) { return is_needed(i) ? body_of(frame(i)) : Body{}; },
        [&](std::size_t i, const Body& body, const Body& next, Vectors& hint) {
            if (!can_meet(body, next)) return hint.clear();
            Both<Vectors> velocities = track({&body, &next}, hint);
            means[i].after = fit_to_points(body.lattice, velocities[0]);
            means[i + 1].before = fit_to_points(next.lattice, velocities[1]);
            means[i].time_after = means[i + 1].time_before = (next.time - body.time) / 2;
            hint = std::move(velocities[1]);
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
    const float scale = velocity_scale(count, frame);
    std::vector<char> lacks(count, 1);
    if (scale != 0) {
        tbb::parallel_for(std::size_t(0), count, [&](std::size_t i) { lacks[i] = char(lacks_velocities(frame(i))); });
    }
    const std::vector<Vectors> estimates = estimate_velocities(count, frame, {lacks.begin(), lacks.end()});
    const auto body_at = [&](std::size_t i) {
        Body body = body_of(frame(i));
        for (Vec3f& velocity : body.velocities) velocity *= scale;
        if (lacks[i] != 0 && !estimates[i].empty()) body.velocities = body.lattice.at_points(estimates[i]);
        body.velocities.resize(body.size());
        return body;
    };

    std::vector<MotionField> fields(count);
    std::vector<Sides> corrections(count);
    for_each_interval(count, body_at, [&](std::size_t i, const Body& body, const Body& next, Vectors&) {
        fields[i] = {body.cell, 1.0 / 48, body.lattice.nodes, fit_to_points(body.lattice, body.velocities)};
        if (can_meet(body, next)) {
            const double half = (next.time - body.time) / 2;
            Both<Vectors> moves{body.velocities, next.velocities};
            for (Vec3f& move : moves[0]) move *= float(half);
            for (Vec3f& move : moves[1]) move *= float(-half);
            std::vector<Round> rounds;
            for (int n = 4, r = 0; r < n; ++r)
                rounds.push_back({float(1 * std::pow(2, n - 1 - r)), float(1), float(1), 1});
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
