#include "solvers/fit/parts.h"

#include <numeric>

#include "solvers/crowd/asset.h"

namespace welter::fit {
namespace {

/// Joints with flesh that the skeleton holds together. The first is above the others.
using Group = std::vector<int>;

/// Whether a joint's flesh carries on from that of a joint above it.
bool carries_on(const Figure& figure, int above, int joint) {
    if (!figure.has_skin) return true;
    const Vec3d origin = figure.rest[joint].position;
    const bool is_stray = weight_of(figure.flesh[above]) < 0.005;
    if (is_stray && length(origin - figure.rest[above].position) > 0.25 * figure.extent()) return false;
    return distance_to(figure.flesh[above], origin) < 0.2 * figure.extent() ||
           (!is_stray && figure.shared_skin[joint].contains(above));
}

/// Sets the parent of each joint within its group.
std::vector<Group> groups_of(const Figure& figure, std::vector<int>& parents) {
    std::vector<Group> groups;
    std::vector<int> fleshy_above(parents.size(), -1), group_of(parents.size(), -1);
    for (int j = 0; j < int(parents.size()); ++j) {
        const int parent = figure.skeleton->joints[j].parent;
        if (parent >= 0) fleshy_above[j] = figure.flesh[parent].empty() ? fleshy_above[parent] : parent;
        if (figure.flesh[j].empty()) continue;
        if (fleshy_above[j] >= 0 && carries_on(figure, fleshy_above[j], j)) {
            parents[j] = fleshy_above[j];
            group_of[j] = group_of[parents[j]];
        } else {
            group_of[j] = int(groups.size());
            groups.emplace_back();
        }
        groups[group_of[j]].push_back(j);
    }
    return groups;
}

/// Those that are large and near the middle come first.
std::vector<std::size_t> ranked_groups(const Figure& figure, const std::vector<Group>& groups) {
    std::vector<Sample> masses;
    for (const Group& group : groups) {
        std::vector<Sample> joints;
        for (const int j : group) joints.push_back({center_of(figure.flesh[j]), weight_of(figure.flesh[j])});
        masses.push_back({center_of(joints), weight_of(joints)});
    }
    const Vec3d middle = center_of(masses);
    const auto centrality = [&](std::size_t group) {
        return masses[group].weight / (length(masses[group].point - middle) + 0.05 * figure.extent());
    };
    std::vector<std::size_t> ranked(groups.size());
    std::iota(ranked.begin(), ranked.end(), 0);
    std::ranges::stable_sort(ranked, std::greater(), centrality);
    return ranked;
}

/// How well a group hangs from a joint: by the skin that they share, or else, below zero, by how near they are.
double affinity(const Figure& figure, const Group& group, const Vec3d& group_center, int joint) {
    double shared = 0;
    for (const auto& [other, amount] : figure.shared_skin[joint]) {
        if (std::ranges::binary_search(group, other)) shared += amount;
    }
    if (shared > 0) return shared;
    const std::vector<Sample>& flesh = figure.flesh[joint];
    return -distance_to(flesh, figure.rest[group[0]].position) - distance_to(flesh, group_center);
}

/// Hangs the groups on one another, the closest tie first, and returns their joints with parents before children.
std::vector<int> join_groups(const Figure& figure, const std::vector<Group>& groups, std::vector<int>& parents) {
    std::vector<int> order;
    std::vector<bool> is_joined(groups.size());
    std::vector<double> best(groups.size(), -infinity);
    std::vector<Vec3d> centers;
    centers.reserve(groups.size());
    for (const Group& group : groups) centers.push_back(center_of(figure.flesh[group[0]]));
    // Only as many groups as an asset may have bodies carry others, which keeps a model of crumbs quick.
    const std::vector<std::size_t> ranked = ranked_groups(figure, groups);
    std::vector<bool> is_carrier(groups.size());
    for (std::size_t i = 0; i < std::min(ranked.size(), most_asset_bodies); ++i) is_carrier[ranked[i]] = true;
    for (std::size_t joining = ranked.front(); joining < groups.size();) {
        const Group& joined = groups[joining];
        is_joined[joining] = true;
        order.insert(order.end(), joined.begin(), joined.end());
        joining = groups.size();
        for (std::size_t g = 0; g < groups.size(); ++g) {
            if (is_joined[g]) continue;
            for (const int joint : joined) {
                const double tie = affinity(figure, groups[g], centers[g], joint);
                if (tie <= best[g]) continue;
                best[g] = tie;
                parents[groups[g][0]] = joint;
            }
            if (is_carrier[g] && (joining == groups.size() || best[g] > best[joining])) joining = g;
        }
    }
    for (std::size_t g = 0; g < groups.size(); ++g) {
        if (!is_joined[g]) order.insert(order.end(), groups[g].begin(), groups[g].end());
    }
    return order;
}

Vec3d nearest_point(std::span<const Sample> samples, const Vec3d& to) {
    return std::ranges::min(samples, {}, [&](const Sample& sample) { return length_squared(sample.point - to); }).point;
}

/// The joint's origin, unless that lies far from the flesh on both sides of it.
Vec3d anchor_of(const Figure& figure, int joint, int parent) {
    const Vec3d origin = figure.rest[joint].position;
    const std::vector<Sample>& own = figure.flesh[joint];
    const double far = 0.25 * figure.extent();
    if (distance_to(own, origin) < far) return origin;
    if (parent < 0) return center_of(own);
    if (distance_to(figure.flesh[parent], origin) < far) return origin;
    const Vec3d on_parent = nearest_point(figure.flesh[parent], center_of(own));
    return lerp(on_parent, nearest_point(own, on_parent), 0.5);
}

/// Measures a part whose children are measured.
void measure(const Figure& figure, std::vector<Part>& parts, Part& part) {
    const std::vector<Sample>& flesh = figure.flesh[part.joint];
    part.tip =
        std::ranges::max(flesh, {}, [&](const Sample& s) { return length_squared(s.point - part.anchor); }).point;
    part.lowest = std::ranges::min(flesh, {}, [](const Sample& s) { return s.point.y; }).point.y;
    part.reach = part.own_reach = length(part.tip - part.anchor);
    part.bulk = part.share = weight_of(flesh);
    Vec3d moment = center_of(flesh) * part.share;
    double longest = -1;
    for (const int index : part.children) {
        const Part& child = parts[index];
        const double bone = length(child.anchor - part.anchor);
        part.bulk += child.bulk;
        moment += child.center * child.bulk;
        part.lowest = std::min(part.lowest, child.lowest);
        part.span = std::max(part.span, bone + child.span);
        if (bone + child.reach <= longest) continue;
        longest = bone + child.reach;
        part.next = index;
    }
    if (longest > part.reach) {
        part.reach = longest;
        part.tip = parts[part.next].tip;
    }
    part.center = moment / part.bulk;
}

/// Whether a part and those below it have four long ends or more, and share no skin with any other.
bool is_whole_creature(const Figure& figure, const std::vector<Part>& parts, std::size_t top) {
    std::vector<bool> is_inside(figure.rest.size());
    is_inside[parts[top].joint] = true;
    int ends = 1;
    for (std::size_t p = top + 1; p < parts.size(); ++p) {
        const Part& parent = parts[parts[p].parent];
        if (!is_inside[parent.joint]) continue;
        is_inside[parts[p].joint] = true;
        if (parent.next != int(p) && parts[p].reach > 0.2 * parts[top].reach) ++ends;
    }
    const auto is_tied = [&](const Part& part) {
        const auto is_within = [&](const auto& shared) { return is_inside[shared.first]; };
        return !is_inside[part.joint] && std::ranges::any_of(figure.shared_skin[part.joint], is_within);
    };
    return ends >= 4 && std::ranges::none_of(parts, is_tied);
}

}  // namespace

bool descends_from(const Skeleton& skeleton, int joint, int ancestor) {
    while (joint > ancestor) joint = skeleton.joints[joint].parent;
    return joint == ancestor;
}

int second_figure(const Figure& figure, const std::vector<Part>& parts) {
    for (std::size_t p = 1; p < parts.size(); ++p) {
        const Part& part = parts[p];
        if (part.bulk < 0.1 || descends_from(*figure.skeleton, part.joint, parts[part.parent].joint)) continue;
        if (is_whole_creature(figure, parts, p)) return part.joint;
    }
    return -1;
}

std::vector<Part> parts_of(const Figure& figure) {
    std::vector<int> parents(figure.rest.size(), -1), part_of(figure.rest.size(), -1);
    const std::vector<Group> groups = groups_of(figure, parents);
    std::vector<Part> parts;
    for (const int joint : join_groups(figure, groups, parents)) {
        const int parent = parents[joint] < 0 ? -1 : part_of[parents[joint]];
        part_of[joint] = int(parts.size());
        if (parent >= 0) parts[parent].children.push_back(part_of[joint]);
        parts.push_back({.joint = joint, .parent = parent, .anchor = anchor_of(figure, joint, parents[joint])});
    }
    for (std::size_t i = parts.size(); i-- > 0;) measure(figure, parts, parts[i]);
    return parts;
}

}  // namespace welter::fit
