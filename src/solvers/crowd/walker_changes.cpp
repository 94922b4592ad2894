// A walker that takes up another clip, from the one that it is on or from wherever it lies.
#include "solvers/crowd/motion/figure.h"
#include "solvers/crowd/walker.h"

namespace welter {

void Walker::take_up(std::size_t act, double heading) {
    course_.act = std::uint32_t(act);
    course_.heading = heading;
    progress_.play_time = course_.pace_time = first_play_time();
    course_.drift = {};
    transition_ = {};
    coast_ = {};
    aim_track();
}

void Walker::change_unseen(std::size_t act, const Moment& moment) {
    const auto velocity = [&] {
        const double middle = moment.frame + moment.frames / 2;
        const double from = is_on_path() ? course_.pace_time : progress_.play_time;
        return way(from, from + speed().at(middle, middle) * moment.duration, moment) / moment.duration;
    };
    const Vec3d before = velocity() + course_.drift * transition_.weight();
    take_up(act, heading());
    course_.drift = before - velocity();
}

void Walker::change_seated(std::size_t act, const Moment& moment) {
    const auto step = [&] {
        Transition::Step poses{pose_, pose_};
        Walker next = *this;
        next.play(moment, moment.frame + moment.frames / 2);
        sample(poses[0]);
        next.sample(poses[1]);
        return poses;
    };
    const Transition::Step before = step();
    take_up(act, course_.heading);
    transition_.begin(*role_, float(placing_.scale), before, step(), moment.duration, change().blend);
}

void Walker::change(std::size_t act, const Collider& collider, const Moment& moment, const Bodies& bodies) {
    change_unseen(act, moment);
    blend_from(collider, moment, bodies);
}

void Walker::blend_from(const Collider& collider, const Moment& moment, const Bodies& bodies) {
    take_pose(stride(collider, false, float_infinity, 0), {});
    const auto scale = float(placing_.scale);
    Transition::Step from{pose_, pose_};
    for (std::size_t i = 0; i < pose_.size(); ++i) {
        if (bodies[i]) from[0][i] = {Vec3f(bodies[i]->position - progress_.base), bodies[i]->rotation};
    }
    Walker trial = *this;
    trial.advance(collider, moment, 0);
    from[1] = trial.pose_;
    for (std::size_t i = 0; i < pose_.size(); ++i) {
        if (!bodies[i]) continue;
        const BodyState& body = *bodies[i];
        from[1][i] = {Vec3f(body.position - trial.progress_.base) + body.velocity * float(moment.duration),
                      Quatf::from_turn(body.spin * float(moment.duration)) * body.rotation};
    }
    transition_.begin(*role_, scale, from, {pose_, trial.pose_}, moment.duration, change().blend);
    if (transition_.is_over()) course_.drift = {};
    if (snaps() && !transition_.is_over()) transition_.note_depth(stride(collider, false, float_infinity, 0), from[0]);
    reach_.add(trial.reach_);
}

void Walker::get_up(std::size_t act, const Collider& collider, const Moment& moment, const Bodies& bodies,
                    const Bed& ground) {
    course_.has_recovered = 1;
    take_up(act, 0);
    sample(pose_);
    // It faces so that the clip's first pose lies over its own as well as can be. The axes of its first body tell
    // where that pose is upright.
    const auto first = std::size_t(std::ranges::find_if(bodies, &std::optional<BodyState>::has_value) - bodies.begin());
    double cosine = 0, sine = 0;
    const auto compare = [&](const Vec3d& of_clip, const Vec3d& own) {
        cosine += dot(motion::level(of_clip), own);
        sine += cross(of_clip, own).y;
    };
    for (std::size_t i = 0; i < pose_.size(); ++i) {
        if (bodies[i])
            compare(Vec3d(pose_[i].position - pose_[first].position), bodies[i]->position - bodies[first]->position);
    }
    const float arm = 0.3F * role_->size.y * float(placing_.scale);
    for (const Vec3f& axis : {Vec3f{arm, 0, 0}, {0, arm, 0}, {0, 0, arm}})
        compare(Vec3d(pose_[first].rotation * axis), Vec3d(bodies[first]->rotation * axis));
    take_up(act, trig::atan2(sine, cosine));
    const Vec3d under =
        bodies[first]->position - Quatd::about({0, 1, 0}, course_.heading) * Vec3d(pose_[first].position);
    progress_.base = {under.x, ground.height, under.z};
    progress_.ground_velocity = ground.velocity;
    footing_ = {.feet = std::vector<Footing::Foot>(role_->legs.size())};
    blend_from(collider, moment, bodies);
}

void Walker::skip_to(double time) {
    const std::size_t act = role_->act_at(time);
    if (role_->acts[act].motion == nullptr) return;
    if (act != course_.act) take_up(act, heading());
    progress_.play_time += time - clip_time();
}

void Walker::save_course(ByteWriter& out) const {
    out.put(course_);
    transition_.save(out);
}

void Walker::load_course(ByteReader& in) {
    course_ = in.get<Course>();
    if (course_.act > settings_->changes.size() || !role_->acts[course_.act].motion)
        throw InputError({}, "a checkpoint was made with other clips; simulate from the first frame");
    transition_.load(in);
    aim_track();
}

}  // namespace welter
