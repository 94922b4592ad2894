#include "solvers/crowd/part.h"

#include <utility>

namespace welter {
namespace {

/// A body braces as it starts to fall, and then goes limp.
Keyed fading_muscle(double fps) { return {{0, 0.5 * fps, 1.5 * fps}, {0.6, 0.35, 0}, true}; }

/// It can resist a pull of this many times its weight, and is pulled off its feet by this much speed beyond that.
constexpr double greatest_pull = 1.5;
constexpr double toppling_speed = 1.5;

}  // namespace

Part::Part(const AgentSettings& agent, std::size_t index, const Role& role, const Physique& physique,
           Assembly& assembly, double fps)
    : settings_(&agent.part(index)),
      index_(index),
      role_(&role),
      physique_(&physique),
      assembly_(&assembly),
      placing_(index == 0 ? Rigidd{} : Rigidd{settings_->position * agent.scale, settings_->mount.rotation}),
      scale_(index == 0 ? agent.scale : agent.scale * settings_->scale),
      muscle_(settings_->muscle.value_or(role.motion || settings_->mount.leader >= 0 ? fading_muscle(fps)
                                                                                     : Keyed::constant(0))),
      pieces_(share().body_count) {
    if (!role.motion) return;
    Walker::Placing placing{agent.position, agent.heading, scale_};
    if (index > 0) {
        const Vec3d ahead = placing_.rotation * Vec3d{0, 0, 1};
        placing.position += Quatd::about({0, 1, 0}, agent.heading) * clip_origin().position;
        placing.heading += trig::atan2(ahead.x, ahead.z);
    }
    walker_.emplace(*settings_, role, placing);
}

void Part::take_physique(const Physique& physique) {
    physique_ = &physique;
    pieces_.resize(share().body_count);
}

std::string Part::path(std::string_view within) const {
    if (index_ == 0) return std::string(within);
    return within.empty() ? settings_->name : settings_->name + "/" + std::string(within);
}

bool Part::start(const Collider& collider, const Moment& first, int preroll, double gravity, Boundsd& reach) {
    for (BodyState& body : bodies()) body.is_driven = 1;
    if (is_towed()) {
        state_.trigger_frame = first.frame;
        give_first_velocities();
        for (std::size_t i = 0; i < pieces_.size(); ++i) release(i);
    }
    if (!walker_) return true;
    if (rides()) {
        walker_->rewind(first, preroll);
        return true;
    }
    const bool has_ground = walker_->start(collider, first, preroll);
    take_pose(base(), walker_->pose());
    // A trial step gives it the velocity that it needs if its trigger fires at once.
    reach.add(walker_->reach());
    Walker trial = *walker_;
    trial.advance(collider, first, gravity);
    aim_at(trial.progress().base, trial.pose(), first.duration, 1);
    travel() = Vec3f((trial.progress().base - base()) / first.duration);
    reach.add(trial.reach());
    return has_ground;
}

void Part::take_pose(const Vec3d& base, std::span<const Rigidf> pose) {
    const std::span<BodyState> own = bodies();
    for (std::size_t i = 0; i < pose.size(); ++i) {
        if (pieces_[i] != 0) continue;
        own[i].position = base + Vec3d(pose[i].position);
        own[i].rotation = pose[i].rotation;
    }
    state_.detail_time = clip_time();
    if (walker_) programme_.fade.weight = walker_->fade();
}

void Part::approach_pose(const Vec3d& base, std::span<const Rigidf> pose, float share) {
    const std::span<BodyState> own = bodies();
    for (std::size_t i = 0; i < pose.size(); ++i) {
        if (pieces_[i] != 0) continue;
        own[i].position = lerp(own[i].position, base + Vec3d(pose[i].position), double(share));
        own[i].rotation = nlerp(own[i].rotation, pose[i].rotation, share);
    }
    state_.detail_time = clip_time();
}

void Part::aim_at(const Vec3d& base, std::span<const Rigidf> pose, double duration, float weight) {
    const std::span<BodyState> own = bodies();
    for (std::size_t i = 0; i < pose.size(); ++i) {
        if (pieces_[i] != 0) continue;
        BodyState& body = own[i];
        const Quatf turn = pose[i].rotation * inverse(body.rotation);
        const Vec3f spin =
            turn.vector() * ((1 + length_squared(turn.vector()) / 6) * float((turn.w < 0 ? -2 : 2) / duration));
        body.velocity = lerp(body.velocity, Vec3f((base - body.position + Vec3d(pose[i].position)) / duration), weight);
        body.spin = lerp(body.spin, spin, weight);
    }
}

std::optional<Occasion> Part::set_out(const Collider& collider, const Moment& moment, double gravity, Boundsd& reach) {
    if (walker_) departure_ = walker_->progress();
    sway_ = {};
    if (!is_on_clip()) {
        if (walker_) walker_->play(moment, state_.trigger_frame);
        const auto kept = std::ranges::find(pieces_, 0);
        if (is_towed() && kept != pieces_.end()) travel() = bodies()[kept - pieces_.begin()].velocity;
        return std::nullopt;
    }
    if (rides()) return ride(moment, gravity);
    const std::optional<Occasion> cause = walk(collider, moment, gravity);
    reach.add(walker_.value().reach());
    return cause;
}

std::optional<Occasion> Part::walk(const Collider& collider, const Moment& moment, double gravity) {
    Walker& walker = walker_.value();
    // A harness moves the walkers of a team in every step.
    if (index_ == 0 && settings_->parts.empty()) walker.try_coasting(collider, moment, gravity);
    const int coasted = walker.steps_to_coast();
    const bool is_supported = coasted > 0 ? walker.coast() : walker.advance(collider, moment, gravity);
    const bool needs_support = settings_->triggers.unsupported;
    if (programme_.has_left_regions == 0 && !is_in_region(moment)) programme_.has_left_regions = 1;
    std::optional<Occasion> cause = place_or_time_trigger(moment);
    if (!cause && needs_support && length(state_.strain) > toppling_speed)
        cause = Occasion{"pull", bodies()[0].position, length(state_.strain)};
    // Its velocity now is the mean of the last step's and the next's, unless the ground has no part in the next.
    if (is_supported || (!cause && !needs_support)) {
        if (coasted == 0) aim_at(base(), walker.pose(), moment.duration, cause ? 0.5F : 1);
        if (coasted > 0 && moment.frame == std::floor(moment.frame))
            aim_at(walker.coasting_goal(), walker.pose(), coasted * moment.duration, cause ? 0.5F : 1);
        travel() = Vec3f((base() - departure_.base) / moment.duration);
    } else if (!cause) {
        cause = Occasion{"unsupported", departure_.base};
    }
    return cause;
}

void Part::give_way(const Vec3f& shift, const Vec3f& sway, double duration) {
    walker_.value().step_aside(Vec3d(shift));
    if (duration > 0) sway_ = Vec3d(sway);
    const std::span<BodyState> own = bodies();
    for (std::size_t i = 0; i < own.size(); ++i) {
        if (pieces_[i] != 0) continue;
        if (duration > 0) {
            own[i].velocity += (shift + sway) / float(duration);
        } else {
            own[i].position += Vec3d(shift + sway);
        }
    }
}

/// Ground that comes up beside it lifts it clear at once. That is no speed of its own, and would launch it.
void Part::drop_lifting_speed(const Moment& moment) {
    std::vector<Rigidf> pose(role_->is_in_leg.size());
    const auto height_at = [&](double play_time) {
        role_->sample(walker_.value().clip_time(play_time), float(scale_), pose);
        return pose[0].position.y;
    };
    const float own =
        (height_at(walker_.value().progress().play_time) - height_at(departure_.play_time)) / float(moment.duration);
    constexpr float leeway = 1.5F;
    const float excess = bodies()[0].velocity.y - travel().y - own;
    if (excess <= leeway || pieces_[0] != 0) return;
    for (BodyState& body : bodies()) body.velocity.y -= body.is_driven != 0 ? excess : 0;
}

void Part::fire(const Moment& moment) {
    state_.fired_frame = std::min(state_.fired_frame, moment.frame);
    if (!is_on_clip()) return;
    state_.trigger_frame = moment.frame;
    if (walks() && walker_->fade() == 0) drop_lifting_speed(moment);
    for (std::size_t i = 0; i < pieces_.size(); ++i) release(i);
    travel() = {};
    state_.strain = {};
}

void Part::take_over_muscles(double clip_time) { muscles_.take_over(*assembly_, share(), *role_, clip_time); }

void Part::tense(const Moment& moment) {
    if (is_on_clip()) return;
    double frame = moment.frame + moment.frames / 2;
    // Keys are in the shot's time, but a body that is left to itself goes limp in its own.
    if (!settings_->muscle && moment.clock != nullptr && !moment.clock->is_plain())
        frame = state_.trigger_frame + moment.clock->frames_between(state_.trigger_frame, frame);
    Muscles::Effort effort{muscle_.at(frame, state_.trigger_frame), {}, moment.duration, pieces_};
    if (walker_) effort.clip_times = {walker_->clip_time(departure_.play_time), clip_time()};
    muscles_.pull(*assembly_, *physique_, share(), *role_, effort);
    set_drives(settings_->muscle ? effort.strength : 1);
}

void Part::arrive(const Vec3f& pull, double duration, double gravity) {
    if (!is_on_clip()) return;
    if (rides()) {
        const Rigidd seat = seat_after(0);
        take_pose(seat.position, seated_pose(seat));
        return;
    }
    if (is_coasting()) {
        approach_pose(walker_->coasting_goal(), walker_->pose(), 1 / float(walker_->steps_to_coast() + 1));
    } else {
        take_pose(base() + std::exchange(sway_, {}), walker_.value().pose());
    }
    const Vec3d strain = state_.strain + Vec3d(pull) * (duration / share().mass);
    const double left = length(strain) - greatest_pull * std::max(gravity, 9.81) * duration;
    state_.strain = left > 0 ? normalized(strain) * left : Vec3d{};
}

void Part::let_go(std::span<const std::size_t> which) {
    const std::int32_t piece = std::ranges::max(pieces_) + 1;
    for (const std::size_t body : which) {
        auto place = std::ranges::lower_bound(loose_, std::int32_t(body), {}, &LooseBody::body);
        if (place == loose_.end() || place->body != std::int32_t(body))
            place = loose_.insert(place, {.body = std::int32_t(body), .detail_time = state_.detail_time});
        place->piece = pieces_[body] = piece;
        release(body);
    }
}

void Part::add_split(int joint, int host) {
    const auto of_host = std::ranges::find(loose_, host, &LooseBody::body);
    loose_.push_back({std::int32_t(pieces_.size() - 1), pieces_[host], joint, host,
                      of_host != loose_.end() ? of_host->detail_time : state_.detail_time});
    pieces_.back() = pieces_[host];
}

void Part::index_pieces() {
    std::ranges::fill(pieces_, 0);
    for (const LooseBody& loose : loose_) pieces_[loose.body] = loose.piece;
}

Rigidd Part::joint_in_world(int joint) const {
    const Puppet& puppet = *role_->puppet;
    const std::int32_t owner = puppet.owners[joint];
    if (puppet.driven_joints[owner] == joint)
        return bodies()[owner].pose() * inverse(physique_->in_joint[share().first_body + owner]).as<double>();
    PuppetPose pose;
    get_pose(pose);
    const Rigidd local = joint_pose(puppet, pose, pose.origin, scale_)[joint].as<double>();
    return {pose.origin + local.position * scale_, normalized(local.rotation)};
}

void Part::get_pose(PuppetPose& pose) const {
    const std::span<const BodyState> own = bodies();
    pose.origin = own.empty() ? assembly_->bodies[0].position : own[0].position;
    pose.detail_time = state_.detail_time;
    pose.fade = programme_.fade;
    pose.joints.resize(own.size());
    for (std::size_t i = 0; i < own.size(); ++i) {
        pose.joints[i] = Rigidf{Vec3f(own[i].position - pose.origin), own[i].rotation} *
                         inverse(physique_->in_joint[share().first_body + i]);
    }
    // Only a model has joints and skin for which it matters.
    if (settings_->asset->model) pose.loose = loose_;
}

void Part::save(ByteWriter& out) const {
    out.put(state_);
    out.put_list(loose_);
    muscles_.save(out);
    if (role_->motion != nullptr) walker_.value().save(out);
}

void Part::load(ByteReader& in) {
    state_ = in.get<State>();
    loose_ = in.get_list<LooseBody>();
    if (std::ranges::any_of(loose_, [&](const LooseBody& loose) { return std::size_t(loose.body) >= pieces_.size(); }))
        throw InputError({}, "a checkpoint was made with other bodies; simulate from the first frame");
    index_pieces();
    muscles_.load(in);
    if (role_->motion != nullptr) walker_.value().load(in);
}

}  // namespace welter
