// A part that follows a joint of another until its trigger.
#include "solvers/crowd/part.h"

namespace welter {
namespace {

/// A simulated carrier throws it by leaning this far: the cosine of 40 degrees.
constexpr double least_upright = 0.766;
/// It holds on through this many times gravity, and is thrown by this much speed beyond that. m/s.
constexpr double grip = 2;
constexpr double throwing_speed = 3;

}  // namespace

void Part::follow(const Part& leader) {
    leader_ = &leader;
    Rigidd joint = leader.role_->puppet->model->skeleton.rest_pose()[settings_->mount.joint].as<double>();
    joint.position *= leader.scale_;
    seat_ = inverse(leader.placing_ * joint) * clip_origin();
}

Rigidd Part::seat_after(double duration) const {
    const Rigidd now = leader_->joint_in_world(settings_->mount.joint) * seat_;
    if (duration == 0) return now;
    const BodyState& body = assembly_->bodies[carrier()];
    const Quatd turn = normalized(Quatd{Vec3d(body.spin) * (duration / 2), 1});
    return {body.position + Vec3d(body.velocity) * duration + turn * (now.position - body.position),
            turn * now.rotation};
}

std::span<const Rigidf> Part::seated_pose(const Rigidd& seat) const {
    thread_local std::vector<Rigidf> pose;
    pose.resize(role_->is_in_leg.size());
    if (walker_) {
        walker_->sample(pose);
    } else {
        role_->sample(0, float(scale_), pose);
    }
    const Rigidf turn{{}, normalized(Quatf(seat.rotation))};
    for (Rigidf& body : pose) body = turn * body;
    return pose;
}

void Part::aim_at_seat(double duration) {
    const Rigidd seat = seat_after(duration);
    aim_at(seat.position, seated_pose(seat), duration, 1);
    travel() = assembly_->is_driven(carrier()) ? leader_->travel() : assembly_->bodies[carrier()].velocity;
}

void Part::take_seat(double duration) {
    const Rigidd seat = seat_after(0);
    take_pose(seat.position, seated_pose(seat));
    aim_at_seat(duration);
    state_.strain = Vec3d(travel());
}

std::optional<Occasion> Part::ride(const Moment& moment, double gravity) {
    if (walker_) walker_->play(moment, moment.frame + moment.frames / 2);
    // A carrier that has just been stopped dead does not stop its rider.
    const Vec3d lag = Vec3d(assembly_->bodies[carrier()].velocity) - state_.strain;
    if (settings_->triggers.unsupported && !assembly_->is_driven(carrier())) {
        const Vec3d up = seat_after(0).rotation * (inverse(placing_.rotation) * Vec3d{0, 1, 0});
        if (up.y < least_upright || length(lag) > throwing_speed) return Occasion{"unsupported", bodies()[0].position};
    }
    aim_at_seat(moment.duration);
    const double most = assembly_->is_driven(carrier()) ? infinity : grip * std::max(gravity, 9.81) * moment.duration;
    state_.strain += normalized(lag) * std::min(length(lag), most);
    return place_or_time_trigger(moment);
}

}  // namespace welter
