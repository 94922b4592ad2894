#include "bake/baker.h"

#include <tbb/parallel_for.h>

#include "bake/measure.h"
#include "bake/track.h"

namespace welter::baking {
namespace {

std::size_t frame_total(const std::vector<Subject>& subjects) {
    std::size_t total = 0;
    for (const Subject& subject : subjects) total += subject.times.size();
    return total;
}

bool needs_motion(const Subject& subject) { return subject.kind == WLT_CHANGING && subject.has(WLT_HAS_MOTION); }

/// A still square, such as stands for an endless floor, says nothing of the size of the action.
bool is_backdrop(const Subject& subject) {
    return subject.kind == WLT_RIGID && !subject.scene->moves(subject.id) && subject.positions(0).size() <= 4;
}

void bake_shape(const Job& job, BakedObject& object) {
    const wlt_kind kind = job.subject.kind;
    if (kind == WLT_POINTS) return bake_particles(job, object);
    if (kind == WLT_ELLIPSOIDS) return bake_ellipsoids(job, object);
    if (kind == WLT_CHANGING) return bake_changing(job, object);
    if (kind == WLT_RIGID) return bake_rigid(job, object);
    if (kind == WLT_SKINNED && bake_skinned(job, object)) return;
    if (job.subject.may_be_pieces && bake_pieces(job, object)) return;
    bake_deforming(job, object);
}

}  // namespace

Baker::Baker(std::vector<Subject> subjects, FileFacts facts, Place place, Reporter& reporter)
    : subjects_(std::move(subjects)),
      motion_(subjects_.size()),
      flows_(subjects_.size()),
      facts_(std::move(facts)),
      place_(std::move(place)),
      reporter_(reporter) {
    std::size_t frames = 0;
    Boundsd backdrops;
    for (const Subject& subject : subjects_) {
        (is_backdrop(subject) ? backdrops : bounds_).add(subject.world_bounds);
        if (needs_motion(subject) || subject.kind == WLT_ELLIPSOIDS) frames += subject.times.size();
    }
    if (bounds_.empty()) bounds_ = backdrops;
    Progress progress(reporter, "following the motion of " + place_.file, frames);
    tbb::parallel_for(std::size_t(0), subjects_.size(), [&](std::size_t i) {
        const Subject& subject = subjects_[i];
        const auto snapshot = [&](std::size_t frame) { return snapshot_of(subject, frame); };
        if (subject.kind == WLT_ELLIPSOIDS) flows_[i] = LiquidMotion(subject, progress);
        if (needs_motion(subject)) motion_[i] = fit_motion(subject.times.size(), snapshot, [&] { progress.add(); });
    });
}

double Baker::finest_error() const {
    double finest = 1e-9;
    for (const Subject& subject : subjects_) {
        if (subject.bounds.empty()) continue;
        const Boundsd far =
            transformed({subject.scene->world(subject.id, subject.times[0]).linear, {}}, subject.bounds);
        finest = std::max({finest, 2e-7 * length(max(-far.low, far.high)), 1e-6 * length(bounds_.size())});
    }
    return finest;
}

Baker::Stand Baker::stand_for(std::span<const std::size_t> members, double error) const {
    const Subject& first = subjects_[members[0]];
    std::vector<double> times;
    Boundsd extent;
    bool is_rigid = true;
    for (const std::size_t member : members) {
        merge_times(times, subjects_[member].world_times);
        extent.add(subjects_[member].bounds);
        is_rigid &= subjects_[member].kind == WLT_RIGID;
    }
    if (!first.scene->moves(first.id)) times.resize(1);
    Poses poses;
    poses.reserve(times.size());
    for (const double time : times) poses.push_back({first.scene->world(first.id, time)});
    const double stretch = greatest_stretch(poses);
    Affine fixed = poses[0][0];
    if (std::ranges::count(poses, poses[0]) == std::ssize(poses)) {
        // Its turn is stored as floats. Where that would matter, it moves the origin as it does the middle.
        const Mat3d rounded = fixed.linear.as<float>().as<double>(), lost = fixed.linear - rounded;
        if (extent.empty() || lost == Mat3d{} * 0.0) return {{fixed}, error / stretch};
        fixed = {rounded, fixed.position + lost * extent.center()};
        return {{fixed}, std::max(error / 2, error - greatest_stretch(lost) * length(extent.size())) / stretch};
    }
    // What is stored on every frame gets most of the error.
    const double share = is_rigid ? 0.75 : 0.15;
    fixed = Affine::translation(fixed * (extent.empty() ? Vec3d{} : extent.center()));
    for (std::vector<Affine>& pose : poses) pose[0].position -= fixed.position;
    return {{fixed, bake_track(times, poses, {&extent, 1}, share * error)}, (1 - share) * error / stretch};
}

Attempt Baker::attempt(const Fineness& fineness) const {
    std::map<ObjectId, std::vector<std::size_t>> by_transform;
    for (std::size_t i = 0; i < subjects_.size(); ++i) {
        const std::vector<Object>& all = subjects_[i].scene->objects();
        ObjectId above = subjects_[i].id;
        while (above != no_object && all[above].kind != ObjectKind::transform) above = all[above].parent;
        by_transform[above].push_back(i);
    }
    const std::vector<std::pair<ObjectId, std::vector<std::size_t>>> groups(by_transform.begin(), by_transform.end());

    Attempt result{fineness, std::vector<BakedObject>(subjects_.size())};
    const Channel channel{facts_.channel, facts_.channel_range};
    // Normals get coarser with the positions, from eight bits each at the default error.
    const auto normal_step =
        float(std::clamp(16 * fineness.error / (length(bounds_.size()) + fineness.error), 1.0 / 127, 1.0 / 8));
    SkinShelf skins;
    Progress progress(reporter_, "baking " + place_.file, frame_total(subjects_));
    tbb::parallel_for(std::size_t(0), groups.size(), [&](std::size_t group) {
        const std::vector<std::size_t>& members = groups[group].second;
        const Stand stand = naming(place_, subjects_[members[0]], [&] { return stand_for(members, fineness.error); });
        tbb::parallel_for(std::size_t(0), members.size(), [&](std::size_t member) {
            const std::size_t i = members[member];
            const Subject& subject = subjects_[i];
            BakedObject& object = result.objects[i];
            object = {subject.path, subject.kind, subject.flags, subject.times, subject.blinks, 1, normal_step};
            object.parts = subject.parts;
            object.bounds = subject.bounds.grown(stand.error);
            object.placement = stand.placement;
            const double allowance = can_simplify(subject) ? fineness.simplification * stand.error : 0;
            const double error = stand.error * (subject.kind == WLT_ELLIPSOIDS ? fineness.looseness : 1);
            naming(place_, subject, [&] {
                bake_shape({subject, channel, error, allowance, motion_[i], flows_[i], skins, progress}, object);
            });
        });
    });
    result.assembly = assemble(facts_, result.objects);
    return result;
}

std::vector<Fidelity> Baker::measure(const Attempt& attempt, bool by_surface) const {
    const CacheFile file(attempt.assembly.file, {"the cache baked from " + place_.file});
    std::vector<Fidelity> all(subjects_.size());
    Progress progress(reporter_, "checking the bake of " + place_.file, frame_total(subjects_));
    tbb::parallel_for(std::size_t(0), subjects_.size(), [&](std::size_t i) {
        const BakedObject& object = attempt.objects[i];
        const bool is_by_surface = object.is_simplified || (by_surface && can_simplify(subjects_[i]));
        all[i] = compare_with_source(
            {subjects_[i], object, file, i, bounds_.empty() ? Vec3d{} : bounds_.center(), is_by_surface}, progress);
    });
    return all;
}

Baker Baker::thinned(std::size_t frames) const {
    Baker thin = *this;
    for (std::size_t i = 0; i < subjects_.size(); ++i) {
        if (subjects_[i].kind != WLT_CHANGING) continue;
        std::vector<double> times;
        thin.motion_[i].clear();
        for (const std::size_t frame : spread_over(subjects_[i].times.size(), frames)) {
            times.push_back(subjects_[i].times[frame]);
            if (!motion_[i].empty()) thin.motion_[i].push_back(motion_[i][frame]);
        }
        thin.subjects_[i].times = std::move(times);
    }
    return thin;
}

bool Baker::drop_normals() {
    const bool had_any =
        std::ranges::any_of(subjects_, [](const Subject& subject) { return subject.has(WLT_HAS_NORMALS); });
    for (Subject& subject : subjects_) subject.flags &= ~std::uint32_t(WLT_HAS_NORMALS);
    return had_any;
}

void Baker::demote(std::size_t index, wlt_kind kind) {
    Subject& subject = subjects_[index];
    if (kind != WLT_DEFORMING && kind != WLT_PIECES && kind != WLT_SKINNED) {
        throw InputError(place_,
                         subject.path + " cannot be played to so small an error in 32-bit floats; raise --error");
    }
    subject.kind = kind == WLT_DEFORMING ? WLT_CHANGING : WLT_DEFORMING;
    subject.may_be_pieces = false;
}

}  // namespace welter::baking
