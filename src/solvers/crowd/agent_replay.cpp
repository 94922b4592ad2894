// An agent that follows a script as driven bodies, and carries on by itself afterwards.
#include "solvers/crowd/agent.h"

namespace welter {
namespace {

/// At or before `frame`; minus infinity if there is none.
double latest_recovery(const Script& script, const std::string& part, double frame) {
    double latest = -infinity;
    double next = script.frame_of("recover", part, latest);
    while (next <= frame + 1e-6) {
        latest = next;
        next = script.frame_of("recover", part, next + 1e-4);
    }
    return latest;
}

}  // namespace

void Agent::set_out_on_script(const Collider& collider, const Moment& moment) {
    const PuppetPose now = script_->pose_at(moment.frame), next = script_->pose_at(moment.frame + moment.frames);
    state_.is_replaying = 1;
    assembly_->forget_impulses();
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        Part& part = parts_[i];
        for (std::size_t k = 0; k < part.share().joint_count; ++k) {
            const double frame = script_->frame_of("break", part.path(asset_of(i).constraints[k].name), -infinity);
            ties_.set(part.share().first_joint + k, Ties::broken, moment.frame >= frame - 1e-6, parts_);
        }
        part.take_pose(now.part(i));
        part.take_velocity(now.part(i), next.part(i), moment.duration);
    }
    follow_cues(moment);
    make_detachments(moment);
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        Part& part = parts_[i];
        double recovered = -infinity;
        if (!part.settings().changes.empty()) {
            recovered = latest_recovery(*script_, part.path(), moment.frame);
            part.follow_changes_on_script(collider, moment, recovered, footprint_.reach);
        }
        const bool is_first = recovered == -infinity && (parts_.size() == 1 || part.is_towed());
        const double trigger =
            is_first ? script_->trigger_frame() : script_->frame_of("trigger", part.path(), recovered);
        part.set_out_on_script(collider, moment, gravity(), next.part(i), trigger, footprint_.reach);
    }
    ties_.update(parts_, false);
}

void Agent::arrive_on_script(const Moment& moment) {
    const double end = moment.frame + moment.frames;
    const PuppetPose before = script_->pose_at(moment.frame), now = script_->pose_at(end),
                     after = script_->pose_at(end + moment.frames);
    for (std::size_t i = 0; i < parts_.size(); ++i) {
        parts_[i].take_pose(now.part(i));
        // Only at a whole frame is the script's clip time sure to be a sample, and no blend across the end of a loop.
        if (std::abs(end - std::round(end)) < 1e-6) parts_[i].keep_clip_in_step();
        // What it keeps if the script ends here.
        parts_[i].take_velocity(before.part(i), after.part(i), 2 * moment.duration);
    }
}

void Agent::stand_still(const Collider& collider, const Moment& moment) {
    if (script_ == nullptr) return;
    set_out_on_script(collider, moment);
    arrive_on_script(moment);
}

/// A script may have held it under ground that has since been raised, through which it would now fall. One that is
/// falling already, or has ground to land on, may as well be under a bridge.
void Agent::climb_out(const Collider& collider) {
    constexpr float falling_speed = 2;
    for (const Linkage::Tree& tree : assembly_->linkage->trees) {
        const BodyState root = assembly_->bodies[tree.bodies.front()];
        if (std::ranges::any_of(tree.bodies, [&](std::uint16_t body) { return assembly_->is_driven(body); })) continue;
        Boundsd extent;
        for (const std::uint16_t body : tree.bodies) extent.add(assembly_->bodies[body].position);
        const auto height = float(length(extent.size()) + settings_->scale);
        footprint_.reach.add(Boundsd{root.position, root.position}.grown(height));
        const std::optional<Ground> ground = lowest_ground(collider, root.position, height);
        if (!ground || ground->height <= 0 || root.velocity.y < -falling_speed) continue;
        const double lift = root.position.y + ground->height - extent.low.y + 0.05 * settings_->scale;
        for (const std::uint16_t body : tree.bodies) assembly_->bodies[body].position.y += lift;
    }
}

void Agent::leave_script(const Collider& collider) {
    state_.is_replaying = 0;
    std::vector<Part*> simulated;
    for (Part& part : parts_) {
        if (part.leave_script()) simulated.push_back(&part);
    }
    climb_out(collider);
    ties_.update(parts_, true);
    for (Part* part : simulated) part->take_over_muscles(part->clip_time());
}

}  // namespace welter
