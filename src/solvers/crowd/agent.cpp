#include "solvers/crowd/agent.h"

#include "solvers/rigid/triangle_contacts.h"

namespace welter {
namespace {

/// A body braces as it starts to fall, and then goes limp.
Keyed fading_muscle(double fps) { return {{0, 0.5 * fps, 1.5 * fps}, {0.6, 0.35, 0}, true}; }

/// Walking into a wall faster than this stops an agent that needs support. m/s.
constexpr float blocking_speed = 0.3F;

}  // namespace

Agent::Agent(const AgentSettings& settings, const Physique& physique, const Role& role, Assembly& assembly, double fps)
    : settings_(&settings),
      physique_(&physique),
      role_(&role),
      assembly_(&assembly),
      muscle_(settings.muscle.value_or(role.motion ? fading_muscle(fps) : Keyed::constant(0))) {
    assembly = physique.assemble(settings.name, {settings.position, Quatd::about({0, 1, 0}, settings.heading)});
    if (role.motion) walker_.emplace(settings, role);
}

void Agent::start(const Collider& collider, const Moment& first, int preroll, double gravity) {
    if (!walker_) {
        state_.trigger_frame = first.frame;
        for (BodyState& body : bodies()) body.velocity = Vec3f(settings_->velocity);
        return;
    }
    footprint_.is_stranded = !walker_->start(collider, first, preroll);
    for (BodyState& body : bodies()) body.is_driven = 1;
    take_pose(*walker_);
    // A trial step gives it the velocity that it needs if its trigger fires at once.
    footprint_.reach = walker_->reach();
    Walker trial = *walker_;
    trial.advance(collider, first, gravity);
    aim_at(trial, walker_->progress().base, first.duration, 1);
    footprint_.reach.add(trial.reach());
}

void Agent::begin_frame() { footprint_.clear(); }

void Agent::end_frame() {
    if (std::exchange(script_, nullptr) != nullptr || !has_left_clip()) return;
    for (std::size_t joint = 0; joint < assembly_->joints.size(); ++joint) {
        const double gap = length(assembly_->joint_gap(joint));
        footprint_.quality.add({1, gap > 0.005 ? 1 : 0, gap});
    }
}

void Agent::take_pose(const Walker& walker) {
    for (std::size_t i = 0; i < walker.pose().size(); ++i) {
        assembly_->bodies[i].position = walker.progress().base + Vec3d(walker.pose()[i].position);
        assembly_->bodies[i].rotation = walker.pose()[i].rotation;
    }
    state_.detail_time = walker.clip_time();
}

void Agent::aim_at(const Walker& walker, const Vec3d& from, double duration, float weight) {
    const Vec3d& base = walker.progress().base;
    for (std::size_t i = 0; i < walker.pose().size(); ++i) {
        BodyState& body = assembly_->bodies[i];
        const Rigidf& next = walker.pose()[i];
        const Quatf turn = next.rotation * inverse(body.rotation);
        const Vec3f spin =
            turn.vector() * ((1 + length_squared(turn.vector()) / 6) * float((turn.w < 0 ? -2 : 2) / duration));
        body.velocity = lerp(body.velocity, Vec3f((base - body.position + Vec3d(next.position)) / duration), weight);
        body.spin = lerp(body.spin, spin, weight);
    }
    assembly_->travel = Vec3f((base - from) / duration);
}

std::optional<Cause> Agent::place_or_time_trigger(const Moment& moment) const {
    const Triggers& triggers = settings_->triggers;
    const Vec3d& center = assembly_->bodies[0].position;
    if (triggers.frame && moment.frame >= *triggers.frame - 1e-6) return Cause{"frame", center};
    for (const Region& region : triggers.regions) {
        const auto is_inside = [&](const Vec3d& point) { return region.weight(point, moment.time) > 0.5; };
        if (is_inside(departure_.base) || std::ranges::any_of(bodies(), is_inside, &BodyState::position)) {
            return Cause{"region", center};
        }
    }
    return std::nullopt;
}

void Agent::set_out(const Collider& collider, const Moment& moment, double gravity) {
    if (script_ == nullptr && is_replaying()) leave_script(collider);
    if (walker_) departure_ = walker_->progress();
    if (script_ != nullptr) {
        set_out_on_script(collider, moment, gravity);
        return;
    }
    if (has_left_clip()) {
        if (walker_) walker_->play(moment, state_.trigger_frame);
        tense(moment);
        return;
    }
    const bool is_supported = walker_->advance(collider, moment, gravity);
    footprint_.reach.add(walker_->reach());
    std::optional<Cause> cause = place_or_time_trigger(moment);
    // Its velocity now is the mean of the last step's and the next's, unless the ground has no part in the next.
    if (is_supported || (!cause && !settings_->triggers.unsupported)) {
        aim_at(*walker_, departure_.base, moment.duration, cause ? 0.5F : 1);
    } else if (!cause) {
        cause = Cause{"unsupported", departure_.base};
    }
    if (cause) go_over(*cause, moment);
}

std::optional<Cause> Agent::collider_blow(const Sweep& sweep, const Collider& collider, double duration) const {
    thread_local std::vector<Triangle> triangles;
    thread_local TriangleContactFinder finder;
    collider.gather(sweep.origin, sweep.bounds, triangles);
    const auto is_still_ground = [](const Triangle& t) {
        return t.wander == 0 && std::abs(t.normal().y) >= least_upward;
    };
    if (std::ranges::all_of(triangles, is_still_ground)) return std::nullopt;
    finder.use(triangles);

    const Triggers& triggers = settings_->triggers;
    for (std::size_t i = 0; i < sweep.shapes.size(); ++i) {
        const PlacedShape& shape = sweep.shapes[i];
        for (const TriangleContact& contact : finder.find(shape, sweep.shape_bounds[i], {})) {
            const ContactPoint& point = contact.point;
            const Vec3f move = contact.move;
            if (point.normal.y >= least_upward || point.separation > dot(move - shape.travel, point.normal)) continue;
            // Legs step over what they walk into, so only what comes at them counts.
            const bool is_leg = role_->is_in_leg[shape.solid->body];
            const Vec3f own = is_leg ? Vec3f(departure_.ground_velocity) : assembly_->travel;
            const double speed = dot(move / float(duration) - own, point.normal);
            const Vec3d position = sweep.origin + Vec3d(point.on_second);
            if (triggers.impact && speed >= *triggers.impact) return Cause{"impact", position, speed};
            if (triggers.unsupported && !is_leg && speed >= blocking_speed) return Cause{"unsupported", position};
        }
    }
    return std::nullopt;
}

void Agent::watch(const RigidWorld& world, std::size_t index, const Collider& collider, const Moment& moment) {
    const Triggers& triggers = settings_->triggers;
    if (has_left_clip() || is_replaying() || (!triggers.impact && !triggers.unsupported)) return;
    const Blow blow = triggers.impact ? world.blow_on(index, *triggers.impact) : Blow{};
    if (blow.speed > 0) footprint_.meet(blow.striker, true);
    blow_ = blow.speed > 0 ? Cause{"impact", blow.position, blow.speed}
                           : collider_blow(world.sweep_of(index), collider, moment.duration);
}

void Agent::react(const Moment& moment) {
    if (blow_) go_over(*std::exchange(blow_, std::nullopt), moment);
}

/// Ground that comes up beside an agent lifts it clear at once. That is no speed of its own, and would launch it.
void Agent::drop_lifting_speed(const Moment& moment) {
    std::vector<Rigidf> pose(bodies().size());
    const auto height_at = [&](double play_time) {
        role_->sample(role_->motion->clip_time(play_time), float(settings_->scale), pose);
        return pose[0].position.y;
    };
    const float own =
        (height_at(walker_->progress().play_time) - height_at(departure_.play_time)) / float(moment.duration);
    constexpr float leeway = 1.5F;
    const float excess = bodies()[0].velocity.y - assembly_->travel.y - own;
    if (excess <= leeway) return;
    for (BodyState& body : bodies()) body.velocity.y -= excess;
}

void Agent::go_over(const Cause& cause, const Moment& moment) {
    state_.trigger_frame = moment.frame;
    event_ = Event{moment.time, "trigger", settings_->name, cause.name, cause.position, cause.strength};
    drop_lifting_speed(moment);
    hand_over();
    muscles_.take_over(*assembly_, *role_, state_.detail_time);
    tense(moment);
}

void Agent::hand_over() {
    for (BodyState& body : bodies()) body.is_driven = 0;
    assembly_->travel = {};
    admit_pose(*assembly_);
}

void Agent::tense(const Moment& moment) {
    std::array<double, 2> clip_times{};
    if (walker_) clip_times = {role_->motion->clip_time(departure_.play_time), walker_->clip_time()};
    const double strength = muscle_.at(moment.frame + moment.frames / 2, state_.trigger_frame);
    muscles_.pull(*assembly_, *physique_, *role_, strength, clip_times, moment.duration);
}

void Agent::arrive(const Sweep& sweep, std::size_t index, const Moment& moment) {
    const Boundsd swept = sweep.bounds.as<double>().moved(sweep.origin);
    footprint_.bounds.add(swept);
    footprint_.reach.add(swept);
    footprint_.reach.add(sweep.searched.as<double>().moved(sweep.origin));
    for (const std::uint32_t other : sweep.knockers) footprint_.meet(other, false);
    for (const std::vector<Contact>* contacts : {&sweep.body_contacts, &sweep.surface_contacts}) {
        for (const Contact& contact : *contacts) {
            if (contact.partner != 0 && contact.second_assembly != index)
                footprint_.meet(contact.second_assembly, contact.impulse > 0 || contact.blow > 0);
        }
    }
    if (script_ != nullptr) {
        arrive_on_script(moment);
    } else if (!has_left_clip()) {
        take_pose(*walker_);
    }
}

void Agent::get_pose(PuppetPose& pose) const {
    pose.origin = assembly_->bodies[0].position;
    pose.detail_time = state_.detail_time;
    pose.joints.resize(physique_->rest.size());
    for (std::size_t i = 0; i < pose.joints.size(); ++i) {
        const BodyState& body = assembly_->bodies[i];
        pose.joints[i] = Rigidf{Vec3f(body.position - pose.origin), body.rotation} * inverse(physique_->in_joint[i]);
    }
}

void Agent::save(ByteWriter& out) const {
    out.put(state_);
    assembly_->save(out);
    muscles_.save(out);
    if (walker_) walker_->save(out);
}

void Agent::load(ByteReader& in) {
    state_ = in.get<State>();
    assembly_->load(in);
    muscles_.load(in);
    if (walker_) walker_->load(in);
}

}  // namespace welter
