#include "solvers/fit/retarget/build.h"

#include <fmt/format.h>

#include <numeric>

#include "core/error.h"
#include "solvers/fit/segments.h"
#include "solvers/fit/stance.h"

namespace welter::retarget {
namespace {

using fit::Anatomy;
using fit::Figure;

Figure figure_with_flesh(const Model& model) {
    Figure figure = fit::figure_of(model);
    if (figure.bounds.empty() || !(figure.extent() > 0))
        throw InputError({}, "a skeleton with no skin and no bone of any length cannot be retargeted");
    return figure;
}

/// Makes the model rest upright and facing +Z.
void stand_up(Model& model, Build& build) {
    const std::optional<fit::Moment> moment = fit::better_rest(model);
    build.stands_at_rest = !moment;
    const Quatd righting = moment ? moment->righting : fit::righting_turn(figure_with_flesh(model));
    if (moment) fit::take_as_rest(model.skeleton, moment->clip->sample(moment->time));
    fit::place_rest(model.skeleton, {{}, righting});
    build.facing = fit::facing_turn(fit::anatomy_of(figure_with_flesh(model)), build.stands_at_rest);
    fit::place_rest(model.skeleton, {{}, build.facing});
}

std::vector<Vec3d> outline_of(std::span<const fit::Sample> flesh) {
    std::vector<Vec3d> points;
    for (int i = 0; i < 125 && !flesh.empty(); ++i) {
        const int x = i % 5 - 2, y = i / 5 % 5 - 2, z = i / 25 - 2;
        const auto along = [&](const fit::Sample& sample) { return dot(sample.point, Vec3d(x, y, z)); };
        const Vec3d farthest = std::ranges::max(flesh, {}, along).point;
        if (std::ranges::count(points, farthest) == 0) points.push_back(farthest);
    }
    return points;
}

/// Reads a build off an anatomy.
class Surveyor {
public:
    Surveyor(const Figure& figure, Build& build)
        : figure_(figure), anatomy_(fit::anatomy_of(figure)), parts_(anatomy_.parts), build_(build) {}

    void survey() {
        build_.is_upright = anatomy_.is_upright;
        build_.size = anatomy_.size;
        find_holders();
        build_.directions.resize(figure_.rest.size());
        for (const fit::Part& part : parts_) build_.directions[part.joint] = direction_of(part);
        for (const std::vector<fit::Sample>& flesh : figure_.flesh) build_.outlines.push_back(outline_of(flesh));
        find_limbs();
        find_spine();
        build_.neck = joints_of(anatomy_.neck);
        if (anatomy_.is_humanoid() && figure_.has_skin) build_.directions[build_.neck.back()] = {0, 1, 0};
        std::vector<fit::Path> chains = anatomy_.chains;
        std::ranges::stable_sort(chains, std::greater(), [&](const fit::Path& path) { return parts_[path[0]].reach; });
        for (const fit::Path& chain : chains) build_.chains.push_back(joints_of(chain));
        build_.order = {parts_[0].joint};
        for (std::size_t i = 0; i < build_.order.size(); ++i) {
            for (int joint = 0; joint < std::ssize(build_.holders); ++joint) {
                if (build_.holders[joint] == build_.order[i]) build_.order.push_back(joint);
            }
        }
    }

private:
    [[nodiscard]] Chain joints_of(const fit::Path& path) const {
        Chain joints;
        joints.reserve(path.size());
        for (const int part : path) joints.push_back(parts_[part].joint);
        return joints;
    }

    /// Bones of no length are passed over.
    [[nodiscard]] Vec3d direction_of(const fit::Part& part) const {
        for (int next = part.next; next >= 0; next = parts_[next].next) {
            const Vec3d bone = parts_[next].anchor - part.anchor;
            if (length(bone) > 0.03 * anatomy_.size) return normalized(bone);
        }
        return normalized(part.center - part.anchor, {});
    }

    void find_holders() {
        const Skeleton& skeleton = build_.skeleton;
        const int top = parts_[0].joint;
        const double waist = std::midpoint(figure_.bounds.low.y, parts_[0].anchor.y);
        std::vector<int>& holders = build_.holders;
        holders.assign(skeleton.joints.size(), -1);
        for (int joint = 0; joint < std::ssize(holders); ++joint) {
            const int parent = skeleton.joints[joint].parent;
            if (joint == top) continue;
            if (parent >= 0 && (parent == top || holders[parent] >= 0)) {
                holders[joint] = parent;
            } else if (figure_.strongest_pull[joint].weight > 0 || !figure_.flesh[joint].empty() ||
                       (fit::descends_from(skeleton, top, joint) && build_.point(joint).y > waist)) {
                holders[joint] = top;
            }
        }
        for (const fit::Part& part : std::span(parts_).subspan(1)) {
            const int above = parts_[part.parent].joint;
            if (!fit::descends_from(skeleton, part.joint, above)) holders[part.joint] = above;
        }
    }

    /// With no skin to tie it on, a foot that hangs from the root is known by lying at the end of its leg.
    void adopt_loose_foot(Limb& leg) {
        const std::vector<Joint>& joints = build_.skeleton.joints;
        for (int toe = 0; toe < std::ssize(joints) && leg.extremity < 0; ++toe) {
            const int foot = joints[toe].parent;
            if (foot < 0 || build_.holders[foot] >= 0 || fit::descends_from(build_.skeleton, parts_[0].joint, foot) ||
                length(build_.point(foot) - leg.end) > 0.04 * anatomy_.size)
                continue;
            for (int below = foot + 1; below < std::ssize(joints); ++below) {
                if (fit::descends_from(build_.skeleton, below, foot)) build_.holders[below] = joints[below].parent;
            }
            build_.holders[foot] = leg.path.back();
            build_.directions[foot] = normalized(build_.point(toe) - build_.point(foot), {});
            build_.outlines[foot] = {build_.point(foot), build_.point(toe)};
            leg.path.push_back(leg.extremity = foot);
            leg.end = build_.point(foot);
        }
    }

    [[nodiscard]] Limb limb_of(std::size_t index, const std::vector<fit::Segment>& segments) {
        const fit::Limb& found = anatomy_.limbs[index];
        Limb limb{.is_leg = found.is_leg, .is_left = dot(found.across, Vec3d{1, 0, 0}) > 0};
        for (int part = parts_[found.path[0]].parent; part != hub_of(found); part = parts_[part].parent)
            limb.girdle.insert(limb.girdle.begin(), parts_[part].joint);
        for (const fit::Segment& segment : segments) {
            if (segment.limb != int(index)) continue;
            (segment.role == fit::Role::extremity ? limb.extremity : limb.bones.emplace_back()) = segment.joint;
        }
        const bool is_supple = limb.bones.empty();
        if (is_supple) limb.bones = joints_of(found.path);
        bool is_past_bones = false;
        for (int index_of_part = found.path[0]; index_of_part >= 0; index_of_part = parts_[index_of_part].next) {
            const fit::Part& part = parts_[index_of_part];
            // A hand or foot that is too small for a body of its own still has its joint.
            if (is_past_bones && !is_supple && limb.extremity < 0 && part.reach < 0.35 * found.length)
                limb.extremity = part.joint;
            is_past_bones = is_past_bones || part.joint == limb.bones.back();
            limb.path.push_back(part.joint);
            limb.end = part.joint == limb.extremity ? build_.point(part.joint) : part.tip;
            if (part.joint != limb.extremity) continue;
            if (limb.is_leg && part.next >= 0) limb.path.push_back(limb.toe = parts_[part.next].joint);
            break;
        }
        if (limb.is_leg) adopt_loose_foot(limb);
        for (std::size_t i = 0; i < limb.bones.size(); ++i) {
            const Vec3d bone =
                (i + 1 < limb.bones.size() ? build_.point(limb.bones[i + 1]) : limb.end) - build_.point(limb.bones[i]);
            limb.length += length(bone);
            build_.directions[limb.bones[i]] = normalized(bone, {});
        }
        return limb;
    }

    /// The part of the trunk that bears a limb.
    [[nodiscard]] int hub_of(const fit::Limb& limb) const {
        int part = limb.path[0];
        while (std::ranges::count(anatomy_.trunk, part) == 0) part = parts_[part].parent;
        return part;
    }

    [[nodiscard]] double how_far_forward(const Vec3d& point) const {
        return dot(point - anatomy_.rear, anatomy_.front - anatomy_.rear);
    }

    void find_limbs() {
        const std::vector<fit::Segment> segments = fit::segments_of(figure_, anatomy_);
        for (std::size_t i = 0; i < anatomy_.limbs.size(); ++i) build_.limbs.push_back(limb_of(i, segments));
        std::ranges::stable_sort(build_.limbs, {},
                                 [&](const Limb& limb) { return how_far_forward(build_.point(limb.bones[0])); });
    }

    void find_spine() {
        build_.spine = {parts_[0].joint};
        if (anatomy_.limbs.empty()) return;
        const auto [rear, front] = std::ranges::minmax_element(
            anatomy_.limbs, {}, [&](const fit::Limb& limb) { return how_far_forward(parts_[limb.path[0]].anchor); });
        fit::Path up{hub_of(*rear)}, down{hub_of(*front)};
        while (up.back() != down.back()) {
            fit::Path& deeper = up.back() > down.back() ? up : down;
            deeper.push_back(parts_[deeper.back()].parent);
        }
        up.insert(up.end(), down.rbegin() + 1, down.rend());
        const Chain& spine = build_.spine = joints_of(up);
        const Vec3d axis = normalized(anatomy_.front - anatomy_.rear, {});
        // The longest way down from a joint of the trunk may be along a limb, so its bone is taken along the spine.
        Chain onward = spine;
        std::ranges::copy(joints_of(anatomy_.neck), std::back_inserter(onward));
        for (std::size_t i = 0; i < spine.size(); ++i) {
            const Vec3d from = i == 0 ? anatomy_.rear : build_.point(spine[i]);
            const auto to = std::find_if(onward.begin() + std::ptrdiff_t(i) + 1, onward.end(), [&](int joint) {
                return dot(build_.point(joint) - from, axis) > (i == 0 ? 0.1 : 0.04) * anatomy_.size;
            });
            build_.directions[spine[i]] = to != onward.end() ? normalized(build_.point(*to) - from) : axis;
        }
    }

    const Figure& figure_;
    const Anatomy anatomy_;
    const std::vector<fit::Part>& parts_;
    Build& build_;
};

}  // namespace

Build::Build(const Model& model) {
    Model standing = model;
    stand_up(standing, *this);
    const Figure figure = figure_with_flesh(standing);
    skeleton = standing.skeleton;
    stance = figure.rest;
    Surveyor(figure, *this).survey();
}

bool Build::holds(int holder, int joint) const {
    while (joint >= 0 && joint != holder) joint = holders[joint];
    return joint >= 0;
}

std::string Build::description() const {
    if (limbs.empty()) return "without limbs";
    const std::size_t others = limbs.size() - leg_count();
    return fmt::format("{}on {} legs{}", is_upright ? "upright " : "", leg_count(),
                       others > 0 ? fmt::format(" with {} {}", others, is_upright ? "arms" : "other limbs") : "");
}

}  // namespace welter::retarget
