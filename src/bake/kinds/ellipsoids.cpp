#include <tbb/parallel_invoke.h>

#include "bake/ellipsoids/follower.h"
#include "bake/kinds/kinds.h"
#include "bake/kinds/particle_writer.h"
#include "bake/quantize.h"

namespace welter::baking {
namespace {

/// The space in which ellipsoids are fitted.
struct FittingSpace {
    Vec3f origin;
    float unit = 1;
};

fitting::Target target_of(const Job& job, const FittingSpace& space, std::size_t frame) {
    const Mesh mesh = job.subject.mesh(frame);
    std::vector<Vec3f> velocities = job.flow.velocities(mesh, frame);
    for (Vec3f& velocity : velocities) velocity *= 1 / space.unit;
    std::vector<float> channel = job.channel.values(mesh);
    for (float& value : channel) value = float(job.channel.byte(value));
    channel.resize(mesh.positions.size());
    return {fitting::measured_from(triangle_mesh(mesh), space.origin, space.unit), velocities, channel};
}

ColumnSteps ellipsoid_steps(const BakedObject& object) {
    const Array<double>& times = object.times;
    const double period = times.size() > 1 ? (times[times.size() - 1] - times[0]) / double(times.size() - 1) : 1.0 / 24;
    ColumnSteps steps{};
    steps.fill(1.0F / wlt::whole_turn);
    for (int axis = 0; axis < 3; ++axis) {
        steps[wlt::velocity_column + axis] = float(object.step / period);
        steps[wlt::position_column + axis] = object.step;
        steps[wlt::radius_column + axis] = object.step / 2;
    }
    steps[wlt::channel_column] = 1;
    return steps;
}

/// `before` is the last frame's, in order of id.
wlt::Particle particle_of(const fitting::Member& member, const FittingSpace& space, const ColumnSteps& steps,
                          std::uint32_t flags, std::span<const wlt::Particle> before) {
    const auto earlier = std::ranges::lower_bound(before, member.id, {}, &wlt::Particle::id);
    wlt::Particle particle{
        member.id, earlier != before.end() ? std::uint32_t(earlier - before.begin()) : wlt::none, {}};
    const auto put = [&](std::uint32_t column, double value) {
        if (wlt::has_column(flags, column)) particle.columns[column] = whole(value / steps[column]);
    };
    for (int axis = 0; axis < 3; ++axis) {
        put(wlt::velocity_column + axis, double(member.velocity[axis]) * space.unit);
        put(wlt::position_column + axis, double(member.shape.centre[axis]) * space.unit + space.origin[axis]);
        put(wlt::radius_column + axis, std::max(member.shape.radii[axis] * space.unit, steps[wlt::radius_column]));
    }
    const Quatf turn = member.shape.axes.rotation();
    const std::array<double, 4> parts{turn.x, turn.y, turn.z, turn.w};
    double agreement = 0;
    for (int i = 0; i < 4 && earlier != before.end(); ++i)
        agreement += parts[i] * earlier->columns[wlt::turn_column + i];
    for (int i = 0; i < 4; ++i) put(wlt::turn_column + i, agreement < 0 ? -parts[i] : parts[i]);
    put(wlt::channel_column, member.channel);
    return particle;
}

}  // namespace

void bake_ellipsoids(const Job& job, BakedObject& object) {
    const Array<double>& times = job.subject.times;
    const double size = length(job.subject.bounds.size());
    if (job.error < size * 1e-5)
        throw Unbakeable("is over 100,000 such errors across, which is too many for ellipsoids; raise --error");
    // The rest of the error is left for rounding, and for what lies between samples.
    const FittingSpace space{Vec3f(job.subject.bounds.center()), float(0.85 * std::min(job.error, size / 8))};
    object.fitted_error = job.error;
    object.step = grid_step(0.35 * space.unit, job.subject.bounds);
    const ColumnSteps steps = ellipsoid_steps(object);
    ParticleWriter writer(object, steps);

    fitting::Follower follower;
    std::vector<wlt::Particle> before;
    std::optional<fitting::Target> target = target_of(job, space, 0), next;
    for (std::size_t frame = 0; frame < times.size(); ++frame) {
        std::vector<wlt::Particle> now;
        const std::uint64_t ids_before = follower.id_count();
        tbb::parallel_invoke(
            [&] {
                const auto seconds = float(frame > 0 ? times[frame] - times[frame - 1] : 0);
                for (const fitting::Member& member : follower.follow(*target, seconds)) {
                    now.push_back(particle_of(member, space, steps, object.flags, before));
                    const Boundsd box = member.shape.grown(1).bounds().as<double>();
                    object.bounds.add(Boundsd{box.low * space.unit, box.high * space.unit}.moved(Vec3d(space.origin)));
                }
            },
            [&] {
                if (frame + 1 < times.size()) next = target_of(job, space, frame + 1);
            });
        // Between two frames there are those that go as well as those that come.
        const std::uint64_t between = before.size() + (follower.id_count() - ids_before);
        if (between > wlt::most_elements) throw Unbakeable("takes more ellipsoids than a cache holds; raise --error");
        object.most.points = std::max(object.most.points, std::uint32_t(between));
        writer.add(now);
        before = std::move(now);
        std::swap(target, next);
        job.progress.add();
    }
    object.id_count = follower.id_count();
}

}  // namespace welter::baking
