#include "solvers/fit/anatomy.h"

#include "solvers/fit/capsule.h"
#include "solvers/fit/limbs.h"
#include "solvers/fit/names.h"

namespace welter::fit {
namespace {

/// Bare bones may be posed in a crouch, so the longest way through them counts too.
double size_of(const Figure& figure, const std::vector<Part>& parts) {
    if (figure.has_skin) return figure.extent();
    double longest = 0;
    for (const Part& part : parts) {
        for (const int child : part.children) {
            if (child == part.next) continue;
            longest = std::max(longest, part.reach + length(parts[child].anchor - part.anchor) + parts[child].reach);
        }
    }
    return std::max(figure.extent(), 0.7 * longest);
}

bool is_rigid(const Figure& figure, const std::vector<Part>& parts) {
    const auto is_articulated = [&](const Part& part) {
        const int above = figure.skeleton->joints[part.joint].parent;
        return !figure.frames.empty() || !figure.shared_skin[part.joint].empty() ||
               (above >= 0 && !figure.flesh[above].empty());
    };
    return figure.has_skin && (parts.size() == 1 || std::ranges::none_of(parts, is_articulated));
}

bool is_named(const Figure& figure, const Anatomy& anatomy, const Path& path,
              std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(path, [&](int part) { return has_word(figure.name(anatomy.parts[part].joint), words); });
}

/// A head is carried high, and is stouter than a tail. Above 0 for a likely one.
double likeness_to_head(const Figure& figure, const Anatomy& anatomy, int branch) {
    const Part& part = anatomy.parts[branch];
    const Path path = path_from(figure, anatomy, branch);
    const double name =
        int(is_named(figure, anatomy, path, {"head", "neck"})) - int(is_named(figure, anatomy, path, {"tail"}));
    const double rise = (part.center.y - figure.bounds.low.y) / anatomy.size;
    const double stoutness = figure.has_skin ? part.bulk * anatomy.size / part.reach : 0;
    return name + rise + stoutness + (part.parent == 0 ? 0 : 0.2);
}

/// Takes the neck out of `branches`. It ends at the last large part: what follows is hair, a horn or a trunk.
void find_neck(const Figure& figure, Anatomy& anatomy, std::vector<int>& branches) {
    if (branches.empty()) return;
    const auto likeness = [&](int branch) { return likeness_to_head(figure, anatomy, branch); };
    const int best = std::ranges::max(branches, {}, likeness);
    if (likeness(best) <= 0) return;
    std::erase(branches, best);
    Path& neck = anatomy.neck = path_from(figure, anatomy, best);
    if (!figure.has_skin) return;
    double largest = 0;
    for (const int part : neck) largest = std::max(largest, anatomy.parts[part].share);
    while (anatomy.parts[neck.back()].share < 0.4 * largest) neck.pop_back();
}

/// Where a branch of the trunk starts to be a tail; -1 if it never does. Some rigs hang the rump, or a whole spine that
/// only bends the skin, beside the limbs.
int start_of_tail(const Figure& figure, const Anatomy& anatomy, int branch) {
    if (anatomy.limbs.empty()) return branch;
    const Capsule trunk{{anatomy.rear, anatomy.front}, 0.2 * anatomy.size};
    const Part& whole = anatomy.parts[branch];
    const double along = trunk.nearest(whole.center);
    if (along > 0.1 && along < 0.9 && trunk.distance(whole.center) < -0.05 * anatomy.size) return -1;
    while (figure.has_skin && anatomy.parts[branch].next >= 0) {
        const Part& part = anatomy.parts[branch];
        const bool is_stout =
            part.share > 0.04 && part.own_reach > 1.4 * length(anatomy.parts[part.next].anchor - part.anchor);
        if (!is_stout || trunk.distance(part.anchor) > 0) break;
        branch = part.next;
    }
    return anatomy.parts[branch].reach < 0.12 * anatomy.size ? -1 : branch;
}

/// Makes a chain of each branch, and of each long branch of those and of the neck.
void find_chains(const Figure& figure, Anatomy& anatomy, std::vector<int> branches) {
    const auto add_side_branches = [&](const Path& path) {
        for (std::size_t i = 0; i < path.size(); ++i) {
            for (const int child : anatomy.parts[path[i]].children) {
                const bool is_on_path = i + 1 < path.size() && child == path[i + 1];
                const bool is_long = anatomy.parts[child].reach > 0.2 * anatomy.size;
                if (!is_on_path && is_long && !is_twig(figure, anatomy, child)) branches.push_back(child);
            }
        }
    };
    for (int& branch : branches) branch = start_of_tail(figure, anatomy, branch);
    std::erase(branches, -1);
    add_side_branches(anatomy.neck);
    while (anatomy.chains.size() < branches.size()) {
        add_side_branches(anatomy.chains.emplace_back(path_from(figure, anatomy, branches[anatomy.chains.size()])));
    }
}

Vec3d between_twins(const Anatomy& anatomy, const Limb& limb) {
    return anatomy.parts[limb.path[0]].anchor - limb.across / 2;
}

void find_trunk_ends(Anatomy& anatomy) {
    std::vector<Vec3d> ends;
    ends.reserve(anatomy.limbs.size());
    for (const Limb& limb : anatomy.limbs) ends.push_back(between_twins(anatomy, limb));
    const auto farthest_from = [&](const Vec3d& from) {
        return std::ranges::max(ends, {}, [&](const Vec3d& end) { return length_squared(end - from); });
    };
    anatomy.front = farthest_from(anatomy.parts[0].anchor);
    anatomy.rear = anatomy.limbs.size() == 2 ? anatomy.parts[0].anchor : farthest_from(anatomy.front);
    const Vec3d along = anatomy.front - anatomy.rear;
    anatomy.is_upright = length(along) > 0.12 * anatomy.size && std::abs(along.y) > 0.55 * length(along);
    Vec3d headward = anatomy.is_upright ? Vec3d{0, 1, 0} : Vec3d{0, 0, 1};
    if (!anatomy.neck.empty())
        headward = anatomy.parts[anatomy.neck.back()].tip - lerp(anatomy.rear, anatomy.front, 0.5);
    if (dot(along, headward) < 0) std::swap(anatomy.rear, anatomy.front);
}

void find_legs(const Figure& figure, Anatomy& anatomy) {
    for (std::size_t i = 0; i < anatomy.limbs.size(); ++i) {
        Limb& limb = anatomy.limbs[i];
        const Vec3d middle = between_twins(anatomy, limb);
        const bool stands =
            is_grounded(figure, anatomy, limb.path[0]) || is_grounded(figure, anatomy, anatomy.limbs[i ^ 1U].path[0]);
        limb.is_front = length(middle - anatomy.front) < length(middle - anatomy.rear);
        if (anatomy.limbs.size() == 2) limb.is_front = !stands;
        limb.is_leg = anatomy.is_upright ? !limb.is_front : stands;
    }
}

/// Where the foot of a leg points; nowhere if it has none.
Vec3d foot_direction(const Anatomy& anatomy, const Limb& leg) {
    for (int p = leg.path[0]; p >= 0; p = anatomy.parts[p].next) {
        const Part& part = anatomy.parts[p];
        if (part.reach < 0.3 * leg.length) return normalized(part.center - part.anchor, {});
    }
    return {};
}

/// Twins lie to either side. Feet and head point ahead; failing those, names tell left from right.
Vec3d find_forward(const Figure& figure, const Anatomy& anatomy) {
    Vec3d side;
    for (const Limb& limb : anatomy.limbs) side += dot(limb.across, side) < 0 ? -limb.across : limb.across;
    const Vec3d ahead = normalized(cross(side, Vec3d{0, 1, 0}), {0, 0, 1});
    Vec3d evidence{0, 0, 0.1};
    for (const Limb& limb : anatomy.limbs) {
        const Vec3d ahead_if_left = normalized(cross(limb.across, Vec3d{0, 1, 0}), {});
        if (is_named(figure, anatomy, {limb.path[0]}, {"left", "l"})) evidence += ahead_if_left * 0.2;
        if (limb.is_leg && anatomy.is_upright) evidence += foot_direction(anatomy, limb);
    }
    if (!anatomy.is_upright && !anatomy.neck.empty()) {
        evidence += normalized(anatomy.parts[anatomy.neck.back()].center - anatomy.parts[0].center, {});
    }
    return dot(evidence, ahead) < 0 ? -ahead : ahead;
}

}  // namespace

double Anatomy::stature() const {
    const Limb& leg = *std::ranges::max_element(limbs, {}, &Limb::is_leg);
    // A foot lies level, so only a part of its length adds to the height.
    const Part& head = parts[neck.back()];
    return 0.85 * leg.length + length(front - rear) + length(head.anchor - front) + head.reach;
}

Anatomy anatomy_of(const Figure& figure) {
    Anatomy anatomy{.parts = parts_of(figure)};
    anatomy.size = size_of(figure, anatomy.parts);
    anatomy.is_rigid = is_rigid(figure, anatomy.parts);
    if (anatomy.is_rigid) return anatomy;
    std::vector<int> branches = find_limbs(figure, anatomy);
    if (!anatomy.limbs.empty()) {
        find_neck(figure, anatomy, branches);
        find_trunk_ends(anatomy);
        find_legs(figure, anatomy);
        anatomy.forward = find_forward(figure, anatomy);
    }
    find_chains(figure, anatomy, std::move(branches));
    return anatomy;
}

}  // namespace welter::fit
