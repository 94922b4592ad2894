// A part that follows a script as driven bodies, and carries on by itself afterwards.
#include "solvers/crowd/part.h"

namespace welter {

Rigidd Part::body_in(const PuppetPose& pose, std::size_t body) const {
    return Rigidd{pose.origin, {}} * (pose.joints[body] * physique_->in_joint[share().first_body + body]).as<double>();
}

void Part::take_pose(const PuppetPose& pose) {
    const std::span<BodyState> own = bodies();
    for (std::size_t i = 0; i < std::min(own.size(), pose.joints.size()); ++i) {
        const Rigidd body = body_in(pose, i);
        own[i].position = body.position;
        own[i].rotation = normalized(Quatf(body.rotation));
    }
    state_.detail_time = pose.detail_time;
    programme_.fade = pose.fade;
    if (!settings_->asset->model || pose.joints.size() != own.size()) return;
    loose_ = pose.loose;
    index_pieces();
}

void Part::take_velocity(const PuppetPose& from, const PuppetPose& to, double duration) {
    const std::span<BodyState> own = bodies();
    for (std::size_t i = 0; i < std::min({own.size(), from.joints.size(), to.joints.size()}); ++i) {
        const Rigidd start = body_in(from, i), end = body_in(to, i);
        own[i].velocity = Vec3f((end.position - start.position) / duration);
        own[i].spin = Vec3f(normalized(end.rotation * inverse(start.rotation)).turn() / duration);
    }
}

void Part::set_out_on_script(const Collider& collider, const Moment& moment, double gravity, const PuppetPose& next,
                             double trigger, Boundsd& reach) {
    for (BodyState& body : bodies()) body.is_driven = 1;
    if (!bodies().empty()) travel() = bodies()[0].velocity;
    if (walker_) departure_ = walker_->progress();
    const bool has_fired = moment.frame >= trigger - 1e-6;
    state_.fired_frame = has_fired ? std::min(trigger, moment.frame) : infinity;
    state_.strain = rides() && !has_fired ? Vec3d(travel()) : Vec3d{};
    if (!is_towed()) state_.trigger_frame = state_.fired_frame;
    if (!walker_) return;
    if (has_fired || rides()) {
        walker_->play(moment, has_fired ? state_.trigger_frame : moment.frame + moment.frames / 2);
        return;
    }
    walker_->advance(collider, moment, gravity);
    reach.add(walker_->reach());
    travel() = Vec3f((base() - departure_.base) / moment.duration);
    const auto kept = std::size_t(std::ranges::find(pieces_, 0) - pieces_.begin());
    if (kept < walker_->pose().size()) walker_->align_with(kept, body_in(next, kept).position);
}

void Part::keep_clip_in_step() {
    if (walker_ && is_on_clip()) walker_->skip_to(state_.detail_time);
}

bool Part::leave_script() {
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
        bodies()[i].is_driven = 1;
        if (!is_on_clip() || pieces_[i] != 0) release(i);
    }
    if (is_on_clip()) return false;
    travel() = {};
    return true;
}

}  // namespace welter
