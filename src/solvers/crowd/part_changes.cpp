// A part that goes from clip to clip, and from physics back to one.
#include "solvers/crowd/part.h"

namespace welter {
namespace {

/// One that moves faster than this over the ground is still falling, and does not get up yet. m/s.
constexpr double settled_speed = 2;

/// A body that is nearer to the ground than this share of its part's height lies on it.
constexpr float touching_gap = 0.03F;

/// Whether a limb has ground within `touching_gap` of it. Looks as far as `height` below its centre.
bool touches_ground(const Collider& collider, const Role::Limb& limb, const BodyState& body, float scale,
                    float height) {
    const std::optional<Ground> ground = ground_below(collider, body.position, height);
    return ground && std::ranges::any_of(limb.pads, [&](const Leg::Pad& pad) {
               const Vec3f over = body.rotation * (pad.center * scale) - Vec3f{0, ground->height, 0};
               return dot(over, ground->normal) - pad.radius * scale < touching_gap * height;
           });
}

bool is_due(double frame, const Moment& moment) { return moment.frame >= frame - 1e-6; }

}  // namespace

Walker::Bodies Part::kept_bodies() const {
    Walker::Bodies kept(role_->is_in_leg.size());
    for (std::size_t i = 0; i < kept.size(); ++i) {
        if (pieces_[i] == 0) kept[i] = bodies()[i];
    }
    return kept;
}

void Part::begin_fade() {
    programme_.fade = {programme_.fade.weight > 0.5 ? programme_.fade.time : state_.detail_time, 1};
    state_.detail_time = clip_time();
}

void Part::change_clip(std::size_t act, const Collider& collider, const Moment& moment, Boundsd& reach) {
    if (rides()) {
        walker_.value().change_seated(act, moment);
    } else {
        walker_.value().change(act, collider, moment, kept_bodies());
        reach.add(walker_->reach());
    }
    begin_fade();
}

void Part::follow_sequence(const Collider& collider, const Moment& moment, Boundsd& reach) {
    const std::vector<ClipChange>& changes = settings_->changes;
    for (std::uint32_t& due = programme_.due; due < changes.size() && is_due(changes[due].frame, moment);) {
        const ClipCue::Kind kind = changes[due++].kind;
        if (kind == ClipCue::Kind::plain && is_on_clip() && walker_) change_clip(due, collider, moment, reach);
        if (kind == ClipCue::Kind::recovery && !is_on_clip()) programme_.awaited = due;
    }
    const std::size_t act = walker_ && is_on_clip() ? walker_->act() : 0;
    if (act > 0 && act < changes.size() && changes[act].kind == ClipCue::Kind::sequel &&
        is_due(programme_.recovered_frame + changes[act].wait, moment))
        change_clip(act + 1, collider, moment, reach);
}

std::pair<BodyState, std::optional<Ground>> Part::look_down(const Collider& collider, Boundsd& reach) const {
    const BodyState& body = bodies()[std::ranges::find(pieces_, 0) - pieces_.begin()];
    const float height = role_->size.y * float(scale_);
    reach.add(Boundsd{body.position, body.position}.grown(height));
    return {body, ground_below(collider, body.position, height)};
}

std::optional<Walker::Bed> Part::find_bed(const Collider& collider, const Moment& moment, Boundsd& reach) const {
    const auto [body, ground] = look_down(collider, reach);
    if (!settings_->snap && (role_->motion == nullptr || !role_->motion->is_in_world()))
        return Walker::Bed{walks() ? base().y : body.position.y + (ground ? ground->height : 0), {}};
    if (!ground) return std::nullopt;
    const Vec3d velocity = Vec3d(ground->move) / moment.duration;
    if (ground->normal.y < least_upward || length(Vec3d(body.velocity) - velocity) > settled_speed) return std::nullopt;
    // It is slow at the top of a throw too.
    const float height = role_->size.y * float(scale_);
    for (const Role::Limb& limb : role_->limbs) {
        if (pieces_[limb.body] != 0) continue;
        const BodyState& own = bodies()[limb.body];
        reach.add(Boundsd{own.position, own.position}.grown(height));
        if (touches_ground(collider, limb, own, float(scale_), height))
            return Walker::Bed{body.position.y + ground->height, velocity};
    }
    return std::nullopt;
}

void Part::get_up(std::size_t act, const Collider& collider, const Moment& moment, const Walker::Bed& bed,
                  Boundsd& reach) {
    programme_.first_trigger = std::min(programme_.first_trigger, state_.trigger_frame);
    programme_.recovered_frame = moment.frame;
    programme_.next_trigger = settings_->changes[act - 1].trigger_frame;
    programme_.awaited = 0;
    programme_.has_left_regions = 0;
    state_ = {.detail_time = state_.detail_time};
    if (!walker_) walker_.emplace(*settings_, *role_, Walker::Placing{.scale = scale_});
    walker_->get_up(act, collider, moment, kept_bodies(), bed);
    reach.add(walker_->reach());
    for (std::size_t i = 0; i < pieces_.size(); ++i) bodies()[i].is_driven = pieces_[i] == 0 ? 1 : 0;
    begin_fade();
}

std::optional<Occasion> Part::follow_changes(const Collider& collider, const Moment& moment, Boundsd& reach) {
    if (settings_->changes.empty()) return std::nullopt;
    follow_sequence(collider, moment, reach);
    if (programme_.awaited == 0 || !can_get_up()) return std::nullopt;
    const std::optional<Walker::Bed> bed = find_bed(collider, moment, reach);
    if (!bed) return std::nullopt;
    get_up(programme_.awaited, collider, moment, *bed, reach);
    return Occasion{"frame", base()};
}

bool Part::can_get_up() const { return std::ranges::count(std::span(pieces_).first(role_->is_in_leg.size()), 0) > 0; }

void Part::follow_changes_on_script(const Collider& collider, const Moment& moment, double recovered_frame,
                                    Boundsd& reach) {
    follow_sequence(collider, moment, reach);
    const std::vector<ClipChange>& changes = settings_->changes;
    std::size_t act = 0;
    for (std::size_t i = 0; i < changes.size(); ++i) {
        if (changes[i].kind == ClipCue::Kind::recovery && changes[i].frame <= recovered_frame + 1e-6) act = i + 1;
    }
    if (act > 0 && std::abs(recovered_frame - programme_.recovered_frame) > 1e-6 && can_get_up()) {
        const std::uint32_t later = programme_.awaited > act ? programme_.awaited : 0;
        // It may be well on its way by now, and the script is not held to the ground that there is.
        const auto [body, ground] = look_down(collider, reach);
        get_up(act, collider, moment, {body.position.y + (ground ? ground->height : 0), {}}, reach);
        programme_.awaited = later;
    }
    if (act == 0 && role_->motion == nullptr && walker_) {
        walker_.reset();
        state_.trigger_frame = first_trigger_frame();
    }
    programme_.recovered_frame = act > 0 && walker_ ? recovered_frame : -infinity;
}

bool Part::has_programme() const {
    return programme_.due > 0 || programme_.fade.time >= 0 || (walker_ && walker_->has_course());
}

void Part::save_programme(ByteWriter& out) const {
    out.put(programme_);
    out.put(std::uint8_t(walker_.has_value()));
    if (!walker_) return;
    if (!role_->motion) walker_->save(out);
    walker_->save_course(out);
}

void Part::load_programme(ByteReader& in) {
    programme_ = in.get<Programme>();
    if (programme_.due > settings_->changes.size())
        throw InputError({}, "a checkpoint was made with other clips; simulate from the first frame");
    if (!in.get<bool>()) return;
    if (!role_->motion) walker_.emplace(*settings_, *role_, Walker::Placing{.scale = scale_}).load(in);
    walker_.value().load_course(in);
}

}  // namespace welter
