// An agent that follows a script as driven bodies, and carries on by itself afterwards.
#include "solvers/crowd/agent.h"

namespace welter {

Rigidd Agent::body_in(const PuppetPose& pose, std::size_t body) const {
    return Rigidd{pose.origin, {}} * (pose.joints[body] * physique_->in_joint[body]).as<double>();
}

void Agent::take_pose(const PuppetPose& pose) {
    for (std::size_t i = 0; i < bodies().size(); ++i) {
        const Rigidd body = body_in(pose, i);
        bodies()[i].position = body.position;
        bodies()[i].rotation = normalized(Quatf(body.rotation));
    }
    state_.detail_time = pose.detail_time;
}

void Agent::take_velocity(const PuppetPose& from, const PuppetPose& to, double duration) {
    for (std::size_t i = 0; i < bodies().size(); ++i) {
        const Rigidd start = body_in(from, i), end = body_in(to, i);
        bodies()[i].velocity = Vec3f((end.position - start.position) / duration);
        bodies()[i].spin = Vec3f(normalized(end.rotation * inverse(start.rotation)).turn() / duration);
    }
}

void Agent::set_out_on_script(const Collider& collider, const Moment& moment, double gravity) {
    const PuppetPose now = script_->pose_at(moment.frame), next = script_->pose_at(moment.frame + moment.frames);
    state_.is_replaying = 1;
    for (BodyState& body : bodies()) body.is_driven = 1;
    assembly_->forget_impulses();
    take_pose(now);
    take_velocity(now, next, moment.duration);
    assembly_->travel = bodies()[0].velocity;

    // The clip goes on unseen, for the agent to walk on with or for its muscles to follow.
    const double trigger = script_->trigger_frame();
    if (walker_ && moment.frame < trigger - 1e-6) {
        state_.trigger_frame = infinity;
        walker_->advance(collider, moment, gravity);
        footprint_.reach.add(walker_->reach());
        assembly_->travel = Vec3f((walker_->progress().base - departure_.base) / moment.duration);
        walker_->align_with(body_in(next, 0).position);
    } else {
        state_.trigger_frame = std::min(trigger, moment.frame);
        if (walker_) walker_->play(moment, state_.trigger_frame);
    }
}

void Agent::arrive_on_script(const Moment& moment) {
    const double end = moment.frame + moment.frames;
    take_pose(script_->pose_at(end));
    // Only at a whole frame is the script's clip time sure to be a sample, and no blend across the end of a loop.
    if (walker_ && !has_left_clip() && std::abs(end - std::round(end)) < 1e-6) walker_->skip_to(state_.detail_time);
    // What it keeps if the script ends here.
    take_velocity(script_->pose_at(moment.frame), script_->pose_at(end + moment.frames), 2 * moment.duration);
}

/// A script may have held it under ground that has since been raised, through which it would now fall. One that is
/// falling already, or has ground to land on, may as well be under a bridge.
void Agent::climb_out(const Collider& collider) {
    constexpr float falling_speed = 2;
    const BodyState& root = bodies()[0];
    Boundsd extent;
    for (const BodyState& body : bodies()) extent.add(body.position);
    const auto height = float(length(extent.size()) + settings_->scale);
    footprint_.reach.add(Boundsd{root.position, root.position}.grown(height));
    const std::optional<Ground> ground = lowest_ground(collider, root.position, height);
    if (!ground || ground->height <= 0 || root.velocity.y < -falling_speed) return;
    const double lift = root.position.y + ground->height - extent.low.y + 0.05 * settings_->scale;
    for (BodyState& body : bodies()) body.position.y += lift;
}

void Agent::leave_script(const Collider& collider) {
    state_.is_replaying = 0;
    if (!has_left_clip()) return;
    climb_out(collider);
    hand_over();
    muscles_.take_over(*assembly_, *role_, walker_ ? walker_->clip_time() : 0);
}

}  // namespace welter
