#include "bake/ellipsoids/liquid.h"

#include <fmt/format.h>

#include "bake/motion/field.h"
#include "bake/motion/velocity_scale.h"
#include "core/text.h"
#include "geometry/facets.h"

namespace welter::baking {
namespace {

/// The mean length of its edges in the world, or 0 unless it is closed. Judged on a few of the frames that have faces.
double edge_if_closed(const Subject& subject) {
    double sum = 0, edges = 0;
    int closed = 0, open = 0;
    for (const std::size_t tries : {std::size_t(5), subject.times.size()}) {
        if (closed + open > 0) break;
        for (const std::size_t frame : spread_over(subject.times.size(), tries)) {
            const Facets facets = facets_of(subject.mesh(frame));
            if (facets.triangles.empty()) continue;
            ++(is_closed(facets) ? closed : open);
            const Mat3d to_world = subject.scene->world(subject.id, subject.times[frame]).linear;
            for (std::size_t i = 0; i < facets.triangles.size(); ++i, edges += 3) {
                const Corners corners = facets.corners(i);
                for (int k = 0; k < 3; ++k) sum += length(to_world * Vec3d(corners[k] - corners[(k + 1) % 3]));
            }
        }
    }
    return closed > open ? sum / edges : 0;
}

double usual_error_of(const Subject& liquid) {
    const double diagonal = length(liquid.world_bounds.size());
    return std::clamp(liquid.edge * 0.75, diagonal / 2000, diagonal / 100);
}

/// The meshes that may be liquids. One frame does not show that faces change, even with all the samples of its shutter.
std::vector<Subject*> likely_liquids(std::vector<Subject>& subjects, const FrameRate& rate) {
    std::vector<Subject*> changing, flowing;
    bool is_one_frame = true;
    for (Subject& subject : subjects) {
        const Array<double>& times = subject.world_times;
        const bool is_brief = times[times.size() - 1] - times[0] <= rate.time_of(2) + time_tolerance;
        is_one_frame = is_one_frame && is_brief;
        if (subject.bounds.empty() || subject.kind == WLT_POINTS || subject.kind == WLT_SKINNED) continue;
        if (subject.kind == WLT_CHANGING ||
            (is_brief && subject.scene->objects()[subject.id].change == Change::topology)) {
            changing.push_back(&subject);
        } else if (is_brief && !subject.mesh(0).velocities.empty()) {
            flowing.push_back(&subject);
        }
    }
    // Where the source has no other frames to tell by, a liquid is its only mesh with velocities.
    return changing.empty() && is_one_frame && flowing.size() == 1 ? flowing : changing;
}

}  // namespace

void choose_liquids(std::vector<Subject>& subjects, const BakeSettings& settings, Reporter& reporter) {
    std::vector<std::string> open;
    for (Subject* const likely : likely_liquids(subjects, settings.rate)) {
        Subject& subject = *likely;
        subject.edge = edge_if_closed(subject);
        if (subject.edge == 0) {
            open.push_back(subject.path);
            continue;
        }
        subject.kind = WLT_ELLIPSOIDS;
        subject.flags &= WLT_HAS_CHANNEL | WLT_HAS_MOTION | std::uint32_t(wlt::starts_hidden);
        subject.flags |= WLT_HAS_IDS | WLT_HAS_RADII;
        if (settings.has_motion && subject.times.size() > 1) subject.flags |= WLT_HAS_MOTION;
        subject.parts.clear();
    }
    if (std::ranges::count(subjects, WLT_ELLIPSOIDS, &Subject::kind) == 0) {
        throw InputError(
            settings.place,
            fmt::format("has no liquid to fit with ellipsoids, which takes a closed mesh whose faces change "
                        "from frame to frame{}; check --objects and --frames, or drop --ellipsoids",
                        open.empty() ? "" : " (not closed: " + listed(open, 3) + ")"));
    }
    if (open.empty()) return;
    reporter.warn(
        fmt::format("{}: these are not closed, so they stay meshes: {}", settings.place.file, listed(open, 4)));
}

double usual_ellipsoid_error(const std::vector<Subject>& subjects) {
    double least = infinity;
    for (const Subject& subject : subjects) {
        if (subject.kind == WLT_ELLIPSOIDS) least = std::min(least, usual_error_of(subject));
    }
    return least;
}

double finest_useful_error(const std::vector<Subject>& subjects) {
    const double usual = usual_ellipsoid_error(subjects);
    return usual < infinity ? usual / 3 : 0;
}

Snapshot snapshot_of(const Subject& subject, std::size_t frame) {
    const Mesh mesh = subject.mesh(frame);
    return {subject.times[frame], triangle_mesh(mesh), velocities_of(mesh)};
}

LiquidMotion::LiquidMotion(const Subject& subject, Progress& progress) {
    const std::size_t count = subject.times.size();
    std::vector<std::size_t> intervals;
    bool lacks_any = false, moved = false;
    for (std::size_t frame = 0; frame < count; ++frame) {
        const Mesh mesh = subject.mesh(frame);
        const bool moves = std::ranges::any_of(velocities_of(mesh), [](const Vec3f& v) { return v != Vec3f{}; });
        lacks_any |= !moves && !mesh.positions.empty();
        if (std::exchange(moved, moves) && moves) intervals.push_back(frame - 1);
    }
    const auto snapshot = [&](std::size_t frame) { return snapshot_of(subject, frame); };
    if (!lacks_any && !intervals.empty()) scale_ = velocity_scale(intervals, snapshot);
    if (lacks_any || scale_ == 0) {
        estimates_ = fit_motion(count, snapshot, [&] { progress.add(); });
    } else {
        progress.add(count);
    }
}

std::vector<Vec3f> LiquidMotion::velocities(const Mesh& mesh, std::size_t frame) const {
    std::vector<Vec3f> all;
    if (estimates_.empty()) {
        for (const Vec3f& velocity : velocities_of(mesh))
            all.push_back(is_finite(velocity) ? velocity * scale_ : Vec3f{});
    } else if (const MotionField& field = *estimates_[frame]; !field.velocities.empty() && !mesh.positions.empty()) {
        const std::vector<Vec3d> points(mesh.positions.begin(), mesh.positions.end());
        all = look_up(field.nodes, field.velocities, lattice_around(points, field.nodes.tiers(), field.cell));
    }
    all.resize(mesh.positions.size());
    return all;
}

}  // namespace welter::baking
