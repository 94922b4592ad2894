// Constraints that break or are keyed, and joints and parts that are detached.
#include "solvers/crowd/agent.h"

namespace welter {

void Agent::set_strengths(bool may_break) {
    for (JointState& joint : assembly_->joints) joint.most_force = joint.most_torque = float_infinity;
    if (!may_break) return;
    for (const Part& part : parts_) {
        for (const Cue& cue : part.settings().cues) {
            JointState& joint = assembly_->joints[part.share().first_joint + cue.constraint];
            joint.most_force = float(cue.force);
            joint.most_torque = float(cue.torque);
        }
    }
}

bool Agent::break_joint(std::size_t part, int constraint, const Moment& moment, const char* cause, double strength) {
    const std::size_t joint = parts_[part].share().first_joint + constraint;
    if (ties_.has(joint, Ties::detached) || !ties_.set(joint, Ties::broken, true, parts_)) return false;
    const BodyState& child = assembly_->bodies[assembly_->blueprint->joints[joint].child];
    note(moment, "break", parts_[part].path(asset_of(part).constraints[constraint].name),
         {cause, child.pose() * Vec3d(assembly_->joints[joint].child_anchor), strength});
    return true;
}

void Agent::unseat(std::size_t joint) {
    const Blueprint& blueprint = *assembly_->blueprint;
    const auto is_seat_of = [&](std::size_t index, std::size_t rider) {
        const auto [a, b, kind] = blueprint.joints[index];
        const std::array<std::size_t, 2> ends{blueprint.bodies[a].part, blueprint.bodies[b].part};
        return kind != JointKind::rope && blueprint.bodies[std::max(a, b)].inverse_mass > 0 &&
               std::ranges::is_permutation(ends, std::array{rider, std::size_t(settings_->part(rider).mount.leader)});
    };
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        const Part& part = parts_[i];
        bool is_thrown =
            part.rides() && part.is_on_clip() && part.settings().triggers.has_any() && is_seat_of(joint, i);
        for (std::size_t other = 0; other < physique_->muscles.size() && is_thrown; ++other)
            is_thrown = !ties_.is_on(other) || !is_seat_of(other, i);
        if (is_thrown) causes_[i] = Occasion{"unsupported", part.bodies()[0].position};
    }
}

bool Agent::follow_cues(const Moment& moment) {
    const bool any_has_clip = has_clips();
    bool has_changed = false;
    for (std::size_t index = 0; index < parts_.size(); ++index) {
        const Part& part = parts_[index];
        const double trigger = any_has_clip ? part.fired_frame() : part.trigger_frame();
        // A lock may hand it over to settings that have fewer cues.
        auto cue = part.settings().cues.begin();
        for (int i = 0; i < int(part.share().joint_count); ++i) {
            const std::size_t joint = part.share().first_joint + i;
            const Cue* own = cue != part.settings().cues.end() && cue->constraint == i ? &*cue++ : nullptr;
            const bool is_off = own != nullptr && own->enabled.at(moment.frame, trigger) <= 0.5;
            if (is_off != ties_.has(joint, Ties::disabled))
                has_changed |= ties_.set(joint, Ties::disabled, is_off, parts_);
            if (own == nullptr || script_ != nullptr || moment.frame < own->frame - 1e-6) continue;
            if (!break_joint(index, i, moment, "frame", length(assembly_->joints[joint].force))) continue;
            unseat(joint);
            has_changed = true;
        }
    }
    return has_changed;
}

bool Agent::break_what_gave_way(const Moment& moment) {
    bool has_changed = false;
    for (std::size_t part = 0; part < parts_.size(); ++part) {
        for (const Cue& cue : parts_[part].settings().cues) {
            const JointState& joint = assembly_->joints[parts_[part].share().first_joint + cue.constraint];
            if (joint.has_given_way == 0) continue;
            const double force = length(joint.force), torque = length(joint.torque);
            const bool is_by_force = force / cue.force >= torque / cue.torque;
            has_changed |= break_joint(part, cue.constraint, moment, is_by_force ? "force" : "torque",
                                       is_by_force ? force : torque);
        }
    }
    return has_changed;
}

bool Agent::make_detachments(const Moment& moment) {
    const std::uint32_t before = state_.detached;
    while (state_.detached < detachments_.size() &&
           moment.frame >= detachments_[state_.detached].detachment->frame - 1e-6) {
        const auto [part, detachment] = detachments_[state_.detached++];
        if (detachment->joint == Detachment::whole) {
            detach_part(part, moment);
        } else {
            detach_joint(part, *detachment, moment);
        }
    }
    return state_.detached != before;
}

void Agent::detach_part(std::size_t index, const Moment& moment) {
    const Blueprint& blueprint = *assembly_->blueprint;
    const auto holds = [&](std::size_t part) {
        while (part > index && index > 0) part = std::size_t(settings_->part(part).mount.parent);
        return part == index;
    };
    const auto is_within = [&](std::uint16_t body) {
        return holds(blueprint.bodies[body].part) && blueprint.bodies[body].inverse_mass > 0;
    };
    for (std::size_t joint = 0; joint < physique_->muscles.size(); ++joint) {
        if (is_within(blueprint.joints[joint].parent) != is_within(blueprint.joints[joint].child))
            ties_.set(joint, Ties::detached, true, parts_);
    }
    const Part& part = parts_[index];
    const BodyState& first = assembly_->bodies[part.share().first_body];
    note(moment, "detach", part.path(), {"frame", first.position, length(first.velocity)});
    // One that walks can go on by itself.
    for (std::size_t i = index; i < parts_.size() && script_ == nullptr; ++i) {
        if (holds(i) && parts_[i].rides() && parts_[i].is_on_clip() && !holds(settings_->part(i).mount.leader))
            causes_[i] = Occasion{"detach", parts_[i].bodies()[0].position};
    }
}

void Agent::detach_joint(std::size_t index, const Detachment& detachment, const Moment& moment) {
    Part& part = parts_[index];
    const Vec3d position = part.joint_in_world(detachment.joint).position;
    if (detachment.split) split(index, *detachment.split);
    const Asset& asset = asset_of(index);
    const std::vector<bool> is_below = bodies_below(asset, detachment.joint);
    const std::int32_t owner = Rig(asset).owners[detachment.joint];
    std::vector<std::size_t> bodies;
    for (std::size_t i = 0; i < is_below.size(); ++i) {
        if (is_below[i] && part.pieces()[i] == part.pieces()[owner]) bodies.push_back(i);
    }
    part.let_go(bodies);
    const std::size_t first = part.share().first_body;
    const auto side_of = [&](std::size_t body) {
        return body - first < is_below.size() ? int(is_below[body - first]) : -1;
    };
    for (std::size_t joint = 0; joint < physique_->muscles.size(); ++joint) {
        const auto [a, b, kind] = assembly_->blueprint->joints[joint];
        const bool has_world = assembly_->blueprint->bodies[std::max(a, b)].inverse_mass == 0;
        // What ties it to another part, as reins do a hand, is no part of its hierarchy.
        if (std::max(side_of(a), side_of(b)) == 1 && (std::min(side_of(a), side_of(b)) == 0 || has_world))
            ties_.set(joint, Ties::detached, true, parts_);
    }
    note(moment, "detach", part.path(detachment.name), {"frame", position, length(part.bodies()[owner].velocity)});
}

void Agent::split(std::size_t index, const Detachment::Split& split) {
    Part& part = parts_[index];
    ties_.update(parts_, script_ == nullptr);
    const Rigidd joint_pose = part.joint_in_world(split.body.joint);
    const BodyState host = part.bodies()[split.host];
    const std::size_t place = part.share().first_body + part.share().body_count;
    take_remains();

    const Rigidd pose = joint_pose * physique_->in_joint[place].as<double>();
    BodyState spare = host;
    spare.position = pose.position;
    spare.rotation = normalized(Quatf(pose.rotation));
    spare.velocity += cross(host.spin, Vec3f(pose.position - host.position));
    assembly_->bodies.insert(assembly_->bodies.begin() + std::ptrdiff_t(place), spare);
    const Rigidf from_host = (inverse(spare.pose()) * host.pose()).as<float>();
    for (std::size_t i = 0; i < assembly_->joints.size(); ++i) {
        JointState& joint = assembly_->joints[i];
        const Blueprint::Link& link = assembly_->blueprint->joints[i];
        if (link.parent != place && link.child != place) continue;
        Vec3f& anchor = link.parent == place ? joint.parent_anchor : joint.child_anchor;
        Quatf& frame = link.parent == place ? joint.parent_frame : joint.child_frame;
        anchor = from_host * anchor;
        frame = normalized(from_host.rotation * frame);
    }
    part.add_split(split.body.joint, split.host);

    // Shapes have new numbers, so all that is remembered of them starts afresh.
    assembly_->body_touches.clear();
    assembly_->surface_touches.clear();
    ties_.restore(parts_);
    assembly_->forgive_overlaps([](ShapePair /*pair*/) { return true; });
}

void Agent::take_remains() {
    std::vector<Asset> assets;
    for (const auto& [part, detachment] : std::span(detachments_).first(state_.detached)) {
        if (!detachment->split) continue;
        for (std::size_t i = assets.size(); i < parts_.size(); ++i) assets.push_back(*settings_->part(i).asset);
        assets[part] = with_split(std::move(assets[part]), *detachment->split);
    }
    if (assets.empty()) return;
    std::vector<Physique::Member> members = members_of(*settings_);
    for (std::size_t i = 0; i < members.size(); ++i) members[i].asset = &assets[i];
    Physique physique(members);
    remains_ = std::make_unique<const Remains>(std::move(assets), std::move(physique));
    physique_ = &remains_->physique;
    assembly_->blueprint = physique_->blueprint;
    for (Part& part : parts_) part.take_physique(*physique_);
}

}  // namespace welter
