#include "solvers/crowd/walker.h"

#include <utility>

#include "solvers/crowd/motion/figure.h"

namespace welter {
namespace {

/// The highest ledge that it steps up or down, as a share of its height.
constexpr float step_height = 0.35F;
/// How fast it takes such a step, besides following a slope. m/s.
constexpr float stepping_speed = 1.5F;
/// It keeps its balance on ground that accelerates by this share of gravity.
constexpr double balance = 0.3;
/// It is thrown when the ground's velocity has got this far ahead of that, downward or in any direction. m/s.
constexpr double dropping_speed = 0.5;
constexpr double heaving_speed = 1.5;

/// The most by which its clip is hurried on the outside of a bend.
constexpr double greatest_haste = 3;
/// One that turns on the spot steps as if it went this far for each radian, up to that share of its pace.
constexpr double turning_step = 0.3;
constexpr double marking_time = 0.5;

/// A longer frame is walked step by step. Seconds.
constexpr double longest_coast = 0.05;

/// Beyond any height that a shot can give. Metres.
constexpr double highest_ground = 1e12;

Quatd about_y(double radians) { return Quatd::about({0, 1, 0}, radians); }

}  // namespace

Walker::Walker(const AgentSettings& settings, const Role& role, const Placing& placing)
    : settings_(&settings),
      role_(&role),
      placing_(placing),
      progress_{placing.position, settings.clip_offset, {}},
      course_{.heading = placing.heading, .pace_time = settings.clip_offset},
      footing_{.feet = std::vector<Footing::Foot>(role.legs.size())},
      pose_(role.is_in_leg.size()) {
    if (role.motion == nullptr) return;
    aim_track();
    if (!settings.path) return;
    const Path::Spot spot = settings.path->spot_of(placing.position);
    course_.along = spot.along;
    aside_ = spot.aside;
}

void Walker::aim_track() { track_turn_ = about_y(course_.heading - motion().stance(first_play_time()).heading); }

const Keyed* Walker::travel() const {
    if (course_.act > 0 && change().travel) return &*change().travel;
    return settings_->travel && course_.has_recovered == 0 ? &*settings_->travel : nullptr;
}

double Walker::heading() const {
    if (is_on_path()) return settings_->path->heading(course_.along);
    if (travel() != nullptr) return course_.heading;
    return course_.heading + motion().stance(progress_.play_time).heading - motion().stance(first_play_time()).heading;
}

Vec3d Walker::way(double from, double to, const Moment& moment) const {
    if (const Keyed* speed = travel()) {
        const double middle = moment.frame + moment.frames / 2;
        const Vec3d ahead{0, 0, speed->at(middle, middle) * moment.duration};
        return is_on_path() ? ahead : about_y(course_.heading) * ahead;
    }
    const Stance start = motion().stance(from);
    const Vec3d own = motion().stance(to).position - start.position;
    if (!is_on_path()) return track_turn_ * own * placing_.scale;
    return {0, 0, (start.heading == 0 ? own : about_y(-start.heading) * own).z * placing_.scale};
}

Vec3d Walker::go(const Moment& first, double sense, int steps) {
    double& time = is_on_path() ? course_.pace_time : progress_.play_time;
    const double start_time = time;
    Vec3d walked;
    for (int step = 0; step < steps; ++step) {
        Moment moment = first;
        moment.frame += step * first.frames;
        const double middle = moment.frame + moment.frames / 2;
        const double from = std::exchange(time, time + sense * (speed().at(middle, middle) * moment.duration));
        const Vec3d own = sense > 0 ? way(from, time, moment) : -way(time, from, moment);
        walked = step == 0 ? own : walked + own;
    }
    // The step that is tried before a transition begins has all of the drift.
    if (course_.drift != Vec3d{})
        walked += course_.drift * ((transition_.is_over() ? 1 : transition_.weight()) * first.duration);
    transition_.elapse(first.duration);
    if (transition_.is_over()) course_.drift = {};
    if (!is_on_path()) return walked;
    const Vec3d start = settings_->path->place({course_.along, aside_});
    course_.along += walked.z;
    const Vec3d in_lane = settings_->path->place({course_.along, aside_}) - start;
    // Ranks stay abreast, so an outer lane is walked faster. Its clip keeps up, or its feet would slide.
    double haste = std::abs(walked.z) > 1e-7 ? length(in_lane) / std::abs(walked.z) : 1;
    if (haste < marking_time) {
        const double turn = motion::wrapped(heading() - settings_->path->heading(course_.along - walked.z));
        haste = std::clamp(std::abs(turn / walked.z) * turning_step, haste, marking_time);
    }
    progress_.play_time += (time - start_time) * std::min(haste, greatest_haste);
    return in_lane;
}

Stride Walker::stride(const Collider& collider, bool is_at_end, float duration, float distance) {
    const auto scale = float(placing_.scale);
    const Vec3f size = role_->size * scale;
    const float usual = 0.6F * std::max(size.y, size.z);
    const float around =
        (is_on_path() ? std::min(usual, role_->acts[course_.act].spread * scale + 0.2F * size.y) : usual) + distance;
    const float deep = size.y + steepest_cliff * around;
    thread_local std::vector<Triangle> triangles;
    const Boundsf box{{-around, -deep, -around}, {around, deep, around}};
    collider.gather(progress_.base, box, triangles);
    reach_ = box.as<double>().moved(progress_.base);
    saw_still_ground_ = std::ranges::all_of(triangles, [](const Triangle& triangle) {
        return triangle.wander == 0 && std::abs(triangle.normal().y) > least_upward + 1e-3F;
    });
    const Quatd turn = is_on_path() || travel() != nullptr
                           ? about_y(heading())
                           : track_turn_ * about_y(motion().stance(progress_.play_time).heading);
    return {*role_, scale, triangles, is_at_end, Quatf(turn), duration, role_->acts[course_.act].hover};
}

bool Walker::is_on_still_ground(const Boundsd& box) const {
    const Boundsd seen = reach_.grown(-1e-2);
    return saw_still_ground_ && seen.contains(box.low) && seen.contains(box.high);
}

void Walker::sample(std::span<Rigidf> pose) const {
    role_->sample(clip_time(), float(placing_.scale), pose);
    transition_.apply(*role_, float(placing_.scale), pose);
}

bool Walker::take_pose(const Stride& stride, const Vec3f& base) {
    role_->sample(clip_time(), stride.scale, pose_);
    if (!snaps()) {
        for (Rigidf& body : pose_) body = Rigidf{{}, stride.heading} * body;
        transition_.apply(*role_, stride.scale, pose_);
        return false;
    }
    const bool is_standing = set_on_ground(stride, base, footing_, pose_) && !role_->legs.empty();
    for (Rigidf& body : pose_) body.position -= base;
    transition_.apply_on_ground(stride, base, pose_);
    return is_standing;
}

void Walker::rewind(const Moment& first, int preroll) {
    for (int step = preroll - 1; step >= 0; --step) {
        const double start = first.frame + step * first.frames;
        const Moment moment{start, 0, first.frames, first.duration_from(start)};
        progress_.base += go(moment, -1);
    }
}

bool Walker::start(const Collider& collider, const Moment& first, int preroll) {
    rewind(first, preroll);
    const std::optional<Ground> ground = find_ground(collider, progress_.base);
    if (ground && settings_->snap) progress_.base.y += ground->height;
    if (ground && (settings_->snap || (is_in_world() && std::abs(ground->height) < role_->size.y * placing_.scale)))
        progress_.ground_velocity = Vec3d(ground->move) / first.duration;
    take_pose(stride(collider, false, float_infinity, 0), {});
    // Ground at any height could have been the nearest.
    reach_.low.y = -highest_ground;
    reach_.high.y = highest_ground;
    return ground || !settings_->snap;
}

void Walker::play(const Moment& moment, double trigger_frame) {
    coast_ = {};
    progress_.play_time += speed().at(moment.frame + moment.frames / 2, trigger_frame) * moment.duration;
    transition_.elapse(moment.duration);
}

void Walker::glide(const Moment& moment) {
    const std::vector<ClipChange>& changes = settings_->changes;
    for (std::size_t i = course_.act; i < changes.size() && changes[i].frame <= moment.frame + 1e-6; ++i) {
        if (changes[i].kind == ClipCue::Kind::plain) change_unseen(i + 1, moment);
    }
    progress_.base += go(moment, 1);
}

void Walker::align_with(std::size_t body, const Vec3d& place) {
    progress_.base.x = place.x - pose_[body].position.x;
    progress_.base.z = place.z - pose_[body].position.z;
}

bool Walker::advance(const Collider& collider, const Moment& moment, double gravity) {
    const Vec3d walked = go(moment, 1);
    const auto distance = float(length(walked) + length(progress_.ground_velocity) * moment.duration);
    return walk_over(stride(collider, true, float(moment.duration), distance), walked, moment, gravity);
}

void Walker::try_coasting(const Collider& collider, const Moment& moment, double gravity) {
    if (!is_on_path() || !transition_.is_over() || moment.frame != std::floor(moment.frame)) return;
    const auto steps = int(std::lround(1 / moment.frames));
    Moment whole = moment;
    whole.duration *= steps;
    if (steps == 1 || whole.duration > longest_coast) return;
    for (int step = 1; step < steps; ++step) {
        if (moment.duration_from(moment.frame + step * moment.frames) != moment.duration) return;
    }
    const Progress start = progress_;
    const Course course = course_;
    const Vec3d walked = go(moment, 1, steps);
    const Stride now = stride(collider, true, float(whole.duration), float(length(walked)));
    if (std::ranges::all_of(now.triangles, [](const Triangle& triangle) { return triangle.wander == 0; })) {
        const bool is_supported = walk_over(now, walked, whole, gravity);
        coast_ = {steps, is_supported, progress_, course_.along, course_.pace_time};
    }
    progress_ = start;
    course_ = course;
}

bool Walker::coast() {
    const double share = 1.0 / coast_.steps_left--;
    const auto approach = [&](auto& value, const auto& goal) {
        value = share == 1 ? goal : value + (goal - value) * share;
    };
    approach(progress_.base, coast_.goal.base);
    approach(progress_.play_time, coast_.goal.play_time);
    approach(progress_.ground_velocity, coast_.goal.ground_velocity);
    approach(course_.along, coast_.along);
    approach(course_.pace_time, coast_.pace_time);
    return coast_.is_supported;
}

bool Walker::walk_over(const Stride& now, const Vec3d& walked, const Moment& moment, double gravity) {
    Vec3f base(walked);
    const float climb = steepest_cliff * length(base);
    const float reach = step_height * role_->size.y * now.scale + climb;
    std::optional<Ground> ground = ground_near(now, base, reach);
    const Vec3d ground_velocity = ground ? Vec3d(ground->move) / moment.duration : progress_.ground_velocity;
    if (snaps()) {
        base += Vec3f(ground_velocity * moment.duration);
        if (ground && ground->move != Vec3f{}) ground = ground_near(now, base, reach).value_or(*ground);
        const float change = climb + stepping_speed * now.duration;
        if (ground) base.y += std::clamp(ground->height - base.y, -change, change);
        // Legs take up a step, and the body follows at its own pace.
        if (ground && !role_->legs.empty()) footing_.absorb_step(base.y - ground->rise_along(base));
    }
    const bool has_feet_down = take_pose(now, base);
    progress_.base += walked + Vec3d(base - Vec3f(walked));

    const Vec3d lag = ground_velocity - progress_.ground_velocity;
    progress_.ground_velocity += normalized(lag) * std::min(length(lag), balance * gravity * moment.duration);
    const bool is_thrown = lag.y < -dropping_speed || length(lag) > heaving_speed;
    if (is_in_world()) {
        // It goes wherever it was animated to, so only ground that is taken from under it counts.
        const bool had_ground = std::exchange(course_.had_ground, ground ? 1 : 0) != 0;
        return ground ? !is_thrown : !had_ground || ground_near(now, {}, 2 * reach);
    }
    // With no ground under its middle it may still be stepping over a crack.
    return ground ? !is_thrown && ground->normal.y >= least_upward : has_feet_down;
}

void Walker::save(ByteWriter& out) const {
    out.put(progress_);
    out.put(footing_.slope);
    out.put(footing_.crouch);
    out.put(footing_.lag);
    out.put(footing_.hoist);
    out.put_list(footing_.feet);
}

void Walker::load(ByteReader& in) {
    progress_ = in.get<Progress>();
    footing_.slope = in.get<Vec3f>();
    footing_.crouch = in.get<float>();
    footing_.lag = in.get<float>();
    footing_.hoist = in.get<float>();
    footing_.feet = in.get_list<Footing::Foot>();
    footing_.feet.resize(role_->legs.size());
}

}  // namespace welter
