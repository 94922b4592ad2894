#include "solvers/fit/retarget/turning.h"

namespace welter::retarget {
namespace {

constexpr Vec3d upward{0, 1, 0};

/// A direction, and another that tells how a thing is rolled about it.
struct Bearing {
    Vec3d main;
    Vec3d roll;

    [[nodiscard]] Quatd rotation() const {
        const Vec3d third = normalized(cross(main, roll), perpendicular(main));
        return Mat3d{main, cross(third, main), third}.rotation();
    }
};

Quatd turn_between(const Bearing& from, const Bearing& to) { return to.rotation() * inverse(from.rotation()); }

/// Works out how each joint is to follow its source.
class Turner {
public:
    Turner(const Poses& source, const Build& to, const JointMap& map)
        : source_(source), from_(source.build()), to_(to), map_(map), links_(map.size()) {
        for (const Limb& limb : to.limbs) find_aims(limb);
        for (const int joint : to.order) {
            const int holder = to.holders[joint];
            links_[joint].alignment = alignment_of(joint, holder < 0 ? Quatd{} : links_[holder].alignment);
        }
    }

    [[nodiscard]] Poses turned() const {
        Poses poses(to_, source_.frame_count(), source_.rate());
        for (std::size_t frame = 0; frame < poses.frame_count(); ++frame) {
            for (const int joint : to_.order) {
                poses.set_turn(frame, joint,
                               map_[joint] < 0 ? poses.turn(frame, to_.holders[joint])
                                               : source_turn(frame, joint) * links_[joint].alignment);
            }
            poses.assemble(frame, {});
        }
        return poses;
    }

private:
    struct Link {
        /// Takes it from its own stance to that of the source.
        Quatd alignment;
        /// In a limb, the next joint that follows another source; or -1.
        int aim = -1;
        const Limb* limb = nullptr;
    };

    void find_aims(const Limb& limb) {
        for (auto joint = limb.path.begin(); joint != limb.path.end(); ++joint) {
            links_[*joint].limb = &limb;
            if (map_[*joint] < 0 || (limb.extremity >= 0 && to_.holds(limb.extremity, *joint))) continue;
            const auto next = std::find_if(joint + 1, limb.path.end(), [&](int other) { return map_[other] >= 0; });
            if (next != limb.path.end() &&
                length(from_.point(map_[*next]) - from_.point(map_[*joint])) > 0.01 * from_.size)
                links_[*joint].aim = *next;
        }
    }

    [[nodiscard]] Vec3d own_bone(int joint) const {
        const int aim = links_[joint].aim;
        return aim < 0 ? to_.directions[joint] : normalized(to_.point(aim) - to_.point(joint));
    }
    /// In the stance, and in a frame.
    [[nodiscard]] Vec3d source_bone(int joint) const {
        const int aim = links_[joint].aim;
        return aim < 0 ? from_.directions[map_[joint]] : normalized(from_.point(map_[aim]) - from_.point(map_[joint]));
    }
    [[nodiscard]] Vec3d source_bone(std::size_t frame, int joint) const {
        const int aim = links_[joint].aim;
        return aim < 0 ? source_.turn(frame, map_[joint]) * source_bone(joint)
                       : normalized(source_.point(frame, map_[aim]) - source_.point(frame, map_[joint]));
    }

    /// With whatever the joints that nothing follows add on the way to its aim.
    [[nodiscard]] Quatd source_turn(std::size_t frame, int joint) const {
        const Quatd turn = source_.turn(frame, map_[joint]);
        return links_[joint].aim < 0 ? turn
                                     : Quatd::between(turn * source_bone(joint), source_bone(frame, joint)) * turn;
    }

    [[nodiscard]] Quatd pointed(int joint, const Quatd& inherited) const {
        const Vec3d own = own_bone(joint), theirs = source_bone(joint);
        return own == Vec3d{} || theirs == Vec3d{} ? inherited : Quatd::between(inherited * own, theirs) * inherited;
    }

    /// Rolls a thigh or an upper arm so that the knee or elbow folds about its own axis.
    [[nodiscard]] Quatd rolled_to_fold(int joint, const Quatd& inherited) const {
        constexpr double least_fold = 0.1;
        const Link& link = links_[joint];
        Vec3d axis;
        for (std::size_t frame = 0; frame < source_.frame_count(); ++frame)
            axis += inverse(source_turn(frame, joint)) * cross(source_bone(frame, joint), source_bone(frame, link.aim));
        if (length(axis) < least_fold * double(source_.frame_count())) return pointed(joint, inherited);
        return turn_between({own_bone(joint), folding_axis(to_, *link.limb)}, {source_bone(joint), axis});
    }

    /// The way up from the source's sole, in its stance. That may be on tiptoe, so its planted frames are asked too.
    [[nodiscard]] Vec3d up_from_sole(const Limb& leg) const {
        constexpr double instep = to_radians(22), most_doubt = to_radians(30), upright_shin = -0.9;
        const int shin = leg.bones.back(), ankle = map_[leg.extremity];
        if (map_[shin] < 0) return upward;
        const Vec3d toe = from_.directions[ankle], side = normalized(cross(toe, source_bone(shin)), {1, 0, 0});
        const Vec3d likely = from_.stands_at_rest ? -source_bone(shin) : cross(Quatd::about(side, -instep) * toe, side);
        const std::vector<double> still = stillness(source_, ankle, from_.point(ankle), 0.15 * from_.size);
        std::vector<double> heights(still.size());
        for (std::size_t frame = 0; frame < still.size(); ++frame) heights[frame] = source_.point(frame, ankle).y;
        const double planted = low_among(heights) + 0.008 * from_.size;
        Vec3d sum = likely * 0.01;
        for (std::size_t frame = 0; frame < still.size(); ++frame) {
            const Vec3d seen = inverse(source_.turn(frame, ankle)) * upward;
            if (heights[frame] < planted && source_bone(frame, shin).y < upright_shin &&
                dot(seen, likely) > trig::cos(most_doubt))
                sum += seen * still[frame];
        }
        return normalized(sum);
    }

    /// From right to left between the twins that a joint of the trunk bears; zero if it bears none.
    [[nodiscard]] std::array<Vec3d, 2> breadths(int joint) const {
        std::array<Vec3d, 2> both;
        for (const Limb& limb : to_.limbs) {
            const int first = limb.bones[0];
            if (to_.holders[limb.girdle.empty() ? first : limb.girdle[0]] != joint || map_[first] < 0) continue;
            both[0] += to_.point(first) * (limb.is_left ? 1 : -1);
            both[1] += from_.point(map_[first]) * (limb.is_left ? 1 : -1);
        }
        return both;
    }

    /// Two figures that stand at rest are taken to hold their trunks, heads and hands alike, so that each keeps its
    /// own carriage. Limbs rest in any way.
    [[nodiscard]] Quatd alignment_of(int joint, const Quatd& inherited) const {
        if (map_[joint] < 0) return inherited;
        const auto is_in = [&](const Chain& chain) { return std::ranges::count(chain, joint) > 0; };
        const Limb* limb = links_[joint].limb;
        if (limb != nullptr && limb->is_leg && joint == limb->extremity) {
            if (!to_.is_upright) return {};
            return turn_between({upward, own_bone(joint)}, {up_from_sole(*limb), source_bone(joint)});
        }
        if (limb != nullptr && (limb->extremity < 0 || !to_.holds(limb->extremity, joint))) {
            // A leg with more bones than the source's would lose its hock, and both stand on theirs at rest.
            const auto follow_one = [&](int a, int b) { return map_[a] >= 0 && map_[a] == map_[b]; };
            if (limb->is_leg && std::ranges::adjacent_find(limb->bones, follow_one) != limb->bones.end())
                return inherited;
            const bool has_hinge = to_.is_upright && joint == limb->bones[0] && links_[joint].aim >= 0;
            return has_hinge ? rolled_to_fold(joint, inherited) : pointed(joint, inherited);
        }
        const bool is_link = to_.limbs.empty() || std::ranges::any_of(to_.chains, is_in);
        if (is_link) return pointed(joint, inherited);
        if (from_.stands_at_rest && to_.stands_at_rest) return inherited;
        if (const auto [own, theirs] = breadths(joint); own != Vec3d{} && is_in(to_.spine))
            return turn_between({own_bone(joint), own}, {source_bone(joint), theirs});
        const bool is_hand = limb != nullptr && joint == limb->extremity;
        return is_hand || is_in(to_.spine) || is_in(to_.neck) ? pointed(joint, inherited) : inherited;
    }

    const Poses& source_;
    const Build& from_;
    const Build& to_;
    const JointMap& map_;
    std::vector<Link> links_;
};

}  // namespace

Poses turned_like(const Poses& source, const Build& to, const JointMap& map) {
    return Turner(source, to, map).turned();
}

Vec3d folding_axis(const Build& build, const Limb& limb) {
    constexpr double clear_fold = 0.35;
    const Vec3d& upper = build.directions[limb.bones[0]];
    const Vec3d fold = limb.bones.size() > 1 ? cross(upper, build.directions[limb.bones[1]]) : Vec3d{};
    if (length(fold) > (build.is_upright ? clear_fold : 0.1 * clear_fold)) return normalized(fold);
    // Knees fold backwards, and elbows forwards.
    return normalized(cross(upper, Vec3d{0, 0, limb.is_leg ? -1.0 : 1.0}), {1, 0, 0});
}

}  // namespace welter::retarget
