#include "solvers/crowd/motion.h"

#include "solvers/crowd/motion/split.h"
#include "solvers/crowd/motion/track.h"

namespace welter {
namespace {

using namespace motion;

/// A step taken `count` times. Its parts are equal chords of one circle, which sum in closed form.
Stance repeated(const Stance& step, double count) {
    const double turn = wrapped(step.heading);
    if (std::abs(turn) < 1e-9) return {step.position * count, step.heading * count};
    const double chords = trig::sin(count * turn / 2) / trig::sin(turn / 2);
    return {Quatd::about({0, 1, 0}, (count - 1) * turn / 2) * step.position * chords, step.heading * count};
}

/// Moves the figure so that its track starts at the origin and sets off along +Z, and returns that track.
std::vector<Stance> reroot(Figure& figure) {
    std::vector<Stance> track = smooth_track(figure);
    const Seam seam = find_seam(figure, true, false);
    const bool is_straight = keeps_heading(track, seam);
    const Rigidd home = inverse(frame_of({track.front().position, opening_heading(figure, track, seam)}));
    const Vec3d start = track.front().position;
    for (Stance& stance : track)
        stance = {level(home.rotation * (stance.position - start)), is_straight ? 0 : stance.heading};
    figure.move(home);
    return track;
}

double mean_speed(const std::vector<Stance>& track, double rate) {
    double distance = 0;
    for (std::size_t i = 1; i < track.size(); ++i) distance += length(track[i].position - track[i - 1].position);
    return track.size() > 1 ? distance * rate / double(track.size() - 1) : 0;
}

/// `before` runs backwards from the start of `middle`.
Split joined(const Split& before, const Split& middle, const Split& after) {
    Split all{{middle.poses.name, middle.poses.rate, middle.poses.joint_count},
              {before.track.rbegin(), before.track.rend()}};
    std::vector<Rigidf>& poses = all.poses.poses;
    for (std::size_t frame = before.track.size(); frame-- > 0;) {
        poses.insert(poses.end(), before.poses.frame(frame).begin(), before.poses.frame(frame).end());
    }
    for (const Split* part : {&middle, &after}) {
        poses.insert(poses.end(), part->poses.poses.begin(), part->poses.poses.end());
        all.track.insert(all.track.end(), part->track.begin(), part->track.end());
    }
    return all;
}

}  // namespace

Motion::Motion(ByteReader& in)
    : on_the_spot_{{}, in.get<double>(), in.get<std::uint64_t>(), in.get_list<Rigidf>()},
      track_(in.get_list<Stance>()),
      start_(in.get<double>()),
      before_(in.get<Cycle>()),
      after_(in.get<Cycle>()),
      speed_(in.get<double>()),
      is_in_world_(in.remaining() > 0 && in.get<bool>()) {}

Motion::Motion(Clip poses, std::vector<Stance> track)
    : on_the_spot_(std::move(poses)),
      track_(std::move(track)),
      speed_(mean_speed(track_, on_the_spot_.rate)),
      is_in_world_(true) {}

void Motion::save(ByteWriter& out) const {
    out.put(on_the_spot_.rate);
    out.put(std::uint64_t(on_the_spot_.joint_count));
    out.put_list(on_the_spot_.poses);
    out.put_list(track_);
    out.put(start_);
    out.put(before_);
    out.put(after_);
    out.put(speed_);
    if (is_in_world_) out.put(std::uint8_t(1));
}

Motion::Motion(const Model& model, const Clip& clip, const MotionSettings& settings) {
    const Clip played = played_part(model, clip, settings.range);
    if (played.joint_count == 0) {
        on_the_spot_ = played;
        track_.resize(1);
        return;
    }
    Figure figure(model, played);
    const bool in_place = was_made_on_the_spot(figure);
    figure.move(onto_floor(figure, in_place || exact_seam(figure)));
    std::vector<Stance> track = in_place ? std::vector<Stance>(figure.frame_count()) : reroot(figure);
    const Split middle = split(figure, played, std::move(track));
    speed_ = mean_speed(middle.track, played.rate);

    const auto carry_on = [&](bool is_after, Cycle& cycle) {
        if (!settings.loop) return Split{};
        const Seam seam = find_seam(figure, is_after, in_place);
        cycle = {double(seam.cycle_frames()), step_of(seam, middle.track)};
        return in_place && seam.is_exact ? Split{} : blend_past(figure, middle, seam);
    };
    const Split before = carry_on(false, before_), after = carry_on(true, after_);
    Split all = joined(before, middle, after);
    on_the_spot_ = std::move(all.poses);
    track_ = std::move(all.track);
    start_ = double(before.track.size());
}

Motion::Position Motion::position_at(double time) const {
    const auto last = double(track_.size() - 1);
    const double frame = start_ + time * on_the_spot_.rate;
    const double inside = std::clamp(frame, 0.0, last), beyond = frame - inside;
    const Cycle& cycle = beyond < 0 ? before_ : after_;
    if (beyond == 0 || cycle.frames == 0) return {inside};
    const double passes = std::ceil(std::abs(beyond) / cycle.frames);
    return {std::clamp(frame - std::copysign(passes * cycle.frames, beyond), 0.0, last), passes, cycle.step};
}

double Motion::clip_time(double time) const { return position_at(time).frame / on_the_spot_.rate; }

Stance Motion::stance(double time) const {
    const auto [frame, passes, step] = position_at(time);
    const auto index = std::size_t(frame);
    const Stance &a = track_[index], &b = track_[std::min(index + 1, track_.size() - 1)];
    const double weight = frame - double(index);
    const Stance within{lerp(a.position, b.position, weight), a.heading + (b.heading - a.heading) * weight};
    if (step.heading == 0) return {within.position + step.position * passes, within.heading};
    const Stance carried = repeated(step, passes);
    return {level(frame_of(carried) * within.position), carried.heading + within.heading};
}

}  // namespace welter
