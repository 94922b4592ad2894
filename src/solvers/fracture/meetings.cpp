#include "solvers/fracture/meetings.h"

#include <tbb/parallel_for.h>

#include "solvers/rigid/convex.h"
#include "solvers/rigid/triangle_contacts.h"

namespace welter::fracture {
namespace {

/// Meetings are found this far ahead even at rest. Cells.
constexpr double lookout = 0.03;
/// The two sides of a crack slide on the grit between them, with this share of the friction.
constexpr double gouge_share = 0.3;

std::pair<std::uint32_t, std::uint32_t> pair_of(const Meeting& meeting) { return {meeting.grain, meeting.other}; }

/// Whether the nearest surface over a place looks up, and the nearest under it does not.
bool is_underground(const Collider& collider, const Vec3d& place) {
    constexpr float farthest = 1e5F;
    std::vector<Triangle> triangles;
    collider.gather(place, {{0, -farthest, 0}, {0, farthest, 0}}, triangles);
    std::pair above{float_infinity, false}, below{float_infinity, false};
    for (const Triangle& triangle : triangles) {
        const float up = triangle.normal().y, height = -triangle.height_of({}) / up;
        if (std::abs(up) < 1e-4F || !triangle.bearing_of({0, height, 0}).is_over()) continue;
        std::pair<float, bool>& nearest = height > 0 ? above : below;
        nearest = std::min(nearest, {std::abs(height), up > 0});
    }
    return above.second && !below.second;
}

/// Hands each old impulse to the meeting of the same grains that is most like the one that bore it.
void recall(std::span<const Meeting> old, std::span<Meeting> fresh, double size) {
    for (const Meeting& last : old) {
        if (last.impulse == 0) continue;
        const auto same = std::ranges::equal_range(fresh, pair_of(last), {}, pair_of);
        const auto best = std::ranges::min_element(same, {}, [&](const Meeting& each) {
            return length(each.rest_places[0] - last.rest_places[0]) + size * length(each.normal - last.normal) +
                   5 * std::max(each.gap, 0.0);
        });
        if (best == same.end() || dot(best->normal, last.normal) < 0.8) continue;
        best->impulse += last.impulse;
        best->steady += last.steady;
        best->grip += last.grip - best->normal * dot(last.grip, best->normal);
    }
}

}  // namespace

struct MeetingFinder::Target {
    std::uint32_t grain = 0;
    bool is_awake = false;
    Rigidd pose;
    /// Its centre, how far that will go in the step, and how far it may stray from that.
    Vec3d center;
    Vec3d travel;
    double slack = 0;

    [[nodiscard]] PlacedShape shape(const Lump& lump, const Vec3d& origin) const {
        return {.center = Vec3f(pose * lump.center - origin),
                .slack = float(slack),
                .travel = Vec3f(travel),
                .solid = &lump.solid,
                .rotation = Quatf(pose.rotation)};
    }
};

bool MeetingFinder::is_exposed(std::uint32_t grain, const State& state) const {
    const Grain& own = rock_.grains[grain];
    const auto leads_out = [&](std::uint32_t bond) {
        return state.piece_of[rock_.bonds[bond].other_than(grain)] != state.piece_of[grain];
    };
    return own.whole.hull && (own.is_outer || std::ranges::any_of(own.bonds, leads_out));
}

MeetingFinder::Target MeetingFinder::target_of(std::uint32_t grain, const State& state, double duration) const {
    const Piece& piece = state.pieces[state.piece_of[grain]];
    Target target{grain, state.piece_of[grain] != 0 && piece.is_asleep == 0, state.pose_of(grain)};
    target.center = target.pose * rock_.grains[grain].center;
    if (target.is_awake) target.travel = (piece.velocity_at(target.center) + settings_.gravity * duration) * duration;
    target.slack = lookout * rock_.cell_size + length(piece.spin) * rock_.grains[grain].radius * duration +
                   0.2 * length(target.travel);
    return target;
}

void MeetingFinder::meet_colliders(const Target& target, State& state, std::vector<Meeting>& found) const {
    thread_local std::vector<Triangle> triangles;
    thread_local TriangleContactFinder finder;
    const Grain& grain = rock_.grains[target.grain];
    double& forgiven = state.forgiven[target.grain];
    if (forgiven == infinity && is_underground(collider_, rock_.rind.center + target.center)) return;
    const PlacedShape shape = target.shape(grain.whole, target.center);
    collider_.gather(rock_.rind.center + target.center, shape.swept_bounds(), triangles);
    if (triangles.empty()) {
        forgiven = 0;
        return;
    }
    finder.use(triangles);
    TriangleContacts contacts = finder.find(shape, shape.swept_bounds(), {});
    double depth = 0;
    for (const TriangleContact& contact : contacts) depth = std::max<double>(depth, -contact.point.separation);
    forgiven = std::min(forgiven, depth);
    const std::span all(contacts.begin(), contacts.end());
    const auto point_of = [](const TriangleContact& contact) -> const ContactPoint& { return contact.point; };
    for (const TriangleContact& contact : all.first(choose_spread_out(all, 6, float(grain.radius), point_of))) {
        const Vec3d place = target.center + Vec3d(contact.point.on_first);
        found.push_back({target.grain,
                         none,
                         place,
                         {inverse(target.pose) * place},
                         Vec3d(contact.point.normal),
                         contact.point.separation + forgiven,
                         std::sqrt(settings_.friction * contact.triangle->friction),
                         Vec3d(contact.move)});
    }
}

void MeetingFinder::meet_grain(const Target& first, const Target& second, std::vector<Meeting>& found) const {
    const Grain &own = rock_.grains[first.grain], &other = rock_.grains[second.grain];
    const Vec3d closing = second.travel - first.travel;
    const double slack = std::max(first.slack, second.slack);
    if (length(first.center - second.center) > own.radius + other.radius + length(closing) + slack) return;
    const Convex a(first.shape(own.core, first.center)), b(second.shape(other.core, first.center));
    const ContactPoint gap = gap_between(a, b);
    const auto margin = float(slack + std::max(0.0, dot(closing, Vec3d(gap.normal))));
    if (gap.separation > margin) return;
    Manifold points = facing_points(a, b, gap, margin);
    const std::span all(points.begin(), points.end());
    const auto is_bond = [&](std::uint32_t bond) { return rock_.bonds[bond].other_than(first.grain) == second.grain; };
    const double friction = settings_.friction * (std::ranges::any_of(own.bonds, is_bond) ? gouge_share : 1);
    for (const ContactPoint& point : all.first(choose_spread_out(all, 4, float(own.radius), std::identity()))) {
        const Vec3d place = first.center + Vec3d(point.on_first + point.on_second) * 0.5;
        found.push_back({first.grain,
                         second.grain,
                         place,
                         {inverse(first.pose) * place, inverse(second.pose) * place},
                         Vec3d(point.normal),
                         point.separation,
                         friction});
    }
}

void MeetingFinder::rouse(std::span<const Target> targets, State& state) const {
    std::vector<Meeting> now;
    for (const Target& target : targets) {
        Piece& piece = state.pieces[state.piece_of[target.grain]];
        if (piece.is_asleep == 0 || piece.calm_time == 0) continue;
        now.clear();
        meet_colliders(target, state, now);
        const auto had = std::ranges::equal_range(state.meetings, std::pair(target.grain, none), {}, pair_of);
        const bool has_lost =
            now.empty() && std::ranges::any_of(had, [](const Meeting& old) { return old.impulse > 0; });
        if (has_lost || std::ranges::any_of(now, [](const Meeting& each) { return each.move != Vec3d{}; }))
            piece.calm_time = 0;
    }
}

void MeetingFinder::renew(State& state, double duration) const {
    const bool is_any_awake = std::ranges::any_of(std::span(state.pieces).subspan(1),
                                                  [](const Piece& piece) { return piece.is_asleep == 0; });
    const bool may_rouse = state.pieces.size() > 1 && !collider_.never_changes();
    if (!is_any_awake && !may_rouse) return;
    std::vector<Target> targets;
    std::vector<Boundsf> boxes;
    for (std::uint32_t grain = 0; grain < rock_.grains.size(); ++grain) {
        if (!is_exposed(grain, state)) continue;
        const Target& target = targets.emplace_back(target_of(grain, state, duration));
        boxes.push_back(target.shape(rock_.grains[grain].core, {}).swept_bounds());
    }
    if (may_rouse) rouse(targets, state);
    BoxTree tree;
    tree.build(boxes);
    std::vector<std::vector<Meeting>> found(targets.size());
    tbb::parallel_for(std::size_t(0), targets.size(), [&](std::size_t i) {
        const Target& own = targets[i];
        if (!own.is_awake) return;
        tree.query(boxes[i], [&](std::uint32_t k) {
            if (state.piece_of[targets[k].grain] == state.piece_of[own.grain] || (targets[k].is_awake && k < i)) return;
            meet_grain(targets[std::min<std::size_t>(i, k)], targets[std::max<std::size_t>(i, k)], found[i]);
        });
        meet_colliders(own, state, found[i]);
    });
    const auto is_awake = [&](std::uint32_t grain) {
        return grain != none && state.piece_of[grain] != 0 && state.pieces[state.piece_of[grain]].is_asleep == 0;
    };
    std::vector<Meeting> old, fresh;
    for (const Meeting& meeting : state.meetings)
        (is_awake(meeting.grain) || is_awake(meeting.other) ? old : fresh).push_back(meeting);
    for (const std::vector<Meeting>& some : found) fresh.insert(fresh.end(), some.begin(), some.end());
    std::ranges::stable_sort(fresh, {}, pair_of);
    recall(old, fresh, rock_.cell_size);
    state.meetings = std::move(fresh);
}

std::vector<Meeting> MeetingFinder::of_pinned(State& state, const std::vector<bool>& pinned_grains,
                                              double reach) const {
    std::vector<Meeting> found;
    for (std::uint32_t grain = 0; grain < rock_.grains.size() && !settings_.colliders.empty(); ++grain) {
        if (state.piece_of[grain] == 0 && !pinned_grains[grain] && state.forgiven[grain] < infinity &&
            is_exposed(grain, state)) {
            // It also looks as far as the grain may be from its stance.
            Target target = target_of(grain, state, 0);
            target.slack = 3 * target.slack + reach;
            const std::size_t known = found.size();
            meet_colliders(target, state, found);
            // How deep one is that started inside depends on how far it looks, and must not become a force.
            for (std::size_t i = known; i < found.size() && state.forgiven[grain] > 0; ++i)
                found[i].gap = std::max(found[i].gap, 0.0);
        }
    }
    return found;
}

void MeetingFinder::forgive(State& state) const {
    tbb::parallel_for(std::uint32_t(0), std::uint32_t(rock_.grains.size()), [&](std::uint32_t grain) {
        std::vector<Meeting> ignored;
        if (rock_.grains[grain].whole.hull) meet_colliders(target_of(grain, state, 0), state, ignored);
    });
}

}  // namespace welter::fracture
