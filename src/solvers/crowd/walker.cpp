#include "solvers/crowd/walker.h"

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

/// Beyond any height that a shot can give. Metres.
constexpr double highest_ground = 1e12;

Quatd about_y(double radians) { return Quatd::about({0, 1, 0}, radians); }

}  // namespace

Walker::Walker(const AgentSettings& settings, const Role& role, const Placing& placing)
    : settings_(&settings),
      role_(&role),
      placing_(placing),
      track_turn_(about_y(placing.heading - role.motion->stance(settings.clip_offset).heading)),
      progress_{placing.position, settings.clip_offset, {}},
      footing_{.feet = std::vector<Footing::Foot>(role.legs.size())},
      pose_(role.is_in_leg.size()) {}

Vec3d Walker::way(double from, double to, const Moment& moment) const {
    if (!settings_->travel) {
        return track_turn_ * (role_->motion->stance(to).position - role_->motion->stance(from).position) *
               placing_.scale;
    }
    const double middle = moment.frame + moment.frames / 2;
    return about_y(placing_.heading) * Vec3d{0, 0, settings_->travel->at(middle, middle) * moment.duration};
}

Stride Walker::stride(const Collider& collider, bool is_at_end, float duration, float distance) {
    const auto scale = float(placing_.scale);
    const Vec3f size = role_->size * scale;
    const float around = 0.6F * std::max(size.y, size.z) + distance;
    const float deep = size.y + steepest_cliff * around;
    thread_local std::vector<Triangle> triangles;
    const Boundsf box{{-around, -deep, -around}, {around, deep, around}};
    collider.gather(progress_.base, box, triangles);
    reach_ = box.as<double>().moved(progress_.base);
    const Quatd heading = settings_->travel ? about_y(placing_.heading)
                                            : track_turn_ * about_y(role_->motion->stance(progress_.play_time).heading);
    return {*role_, scale, triangles, is_at_end, Quatf(heading), duration};
}

bool Walker::take_pose(const Stride& stride, const Vec3f& base) {
    role_->sample(clip_time(), stride.scale, pose_);
    bool is_standing = false;
    if (settings_->snap) {
        is_standing = set_on_ground(stride, base, footing_, pose_) && !role_->legs.empty();
        for (Rigidf& body : pose_) body.position -= base;
    } else {
        for (Rigidf& body : pose_) body = Rigidf{{}, stride.heading} * body;
    }
    return is_standing;
}

void Walker::rewind(const Moment& first, int preroll) {
    for (int step = preroll - 1; step >= 0; --step) {
        const double start = first.frame + step * first.frames;
        const Moment moment{start, 0, first.frames, first.duration_from(start)};
        const double middle = moment.frame + moment.frames / 2;
        const double earlier = progress_.play_time - settings_->clip_speed.at(middle, middle) * moment.duration;
        progress_.base -= way(earlier, progress_.play_time, moment);
        progress_.play_time = earlier;
    }
}

bool Walker::start(const Collider& collider, const Moment& first, int preroll) {
    rewind(first, preroll);
    const std::optional<Ground> ground = find_ground(collider, progress_.base);
    if (ground && settings_->snap) {
        progress_.base.y += ground->height;
        progress_.ground_velocity = Vec3d(ground->move) / first.duration;
    }
    take_pose(stride(collider, false, float_infinity, 0), {});
    // Ground at any height could have been the nearest.
    reach_.low.y = -highest_ground;
    reach_.high.y = highest_ground;
    return ground || !settings_->snap;
}

void Walker::play(const Moment& moment, double trigger_frame) {
    progress_.play_time += settings_->clip_speed.at(moment.frame + moment.frames / 2, trigger_frame) * moment.duration;
}

void Walker::glide(const Moment& moment) {
    const double earlier = progress_.play_time;
    play(moment, moment.frame + moment.frames / 2);
    progress_.base += way(earlier, progress_.play_time, moment);
}

void Walker::align_with(std::size_t body, const Vec3d& place) {
    progress_.base.x = place.x - pose_[body].position.x;
    progress_.base.z = place.z - pose_[body].position.z;
}

bool Walker::advance(const Collider& collider, const Moment& moment, double gravity) {
    const double earlier = progress_.play_time;
    play(moment, moment.frame + moment.frames / 2);
    const Vec3d walked = way(earlier, progress_.play_time, moment);
    const auto distance = float(length(walked) + length(progress_.ground_velocity) * moment.duration);
    const Stride now = stride(collider, true, float(moment.duration), distance);

    Vec3f base(walked);
    const float climb = steepest_cliff * length(base);
    const float reach = step_height * role_->size.y * now.scale + climb;
    std::optional<Ground> ground = ground_near(now, base, reach);
    const Vec3d ground_velocity = ground ? Vec3d(ground->move) / moment.duration : progress_.ground_velocity;
    if (settings_->snap) {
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
