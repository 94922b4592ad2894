#include "shot/reuse/edits.h"

#include <fmt/format.h>

#include "shot/reuse/asset_bytes.h"

namespace welter {
namespace {

bool same_curve(const Keyed& a, const Keyed& b) {
    return a.frames == b.frames && a.values == b.values && a.after_trigger == b.after_trigger &&
           std::ranges::equal(a.factors, b.factors, same_curve);
}

bool same_if_any(const std::optional<Keyed>& a, const std::optional<Keyed>& b) {
    return a && b ? same_curve(*a, *b) : !a && !b;
}

bool same_value(const std::optional<Keyed>& a, const std::optional<Keyed>& b, double frame, double trigger) {
    return a && b ? a->at(frame, trigger) == b->at(frame, trigger) : !a && !b;
}

constexpr const char* other_speed = "plays its clip at another speed";
constexpr const char* other_travel = "travels at another speed";
constexpr const char* other_muscle = "has another muscle";
constexpr const char* other_trigger = "has another trigger";

constexpr const char* other_break = "has a constraint that breaks otherwise";
constexpr const char* other_enabling = "has a constraint that is enabled otherwise";

const char* edit_of_body(const Recipe& a, const Recipe& b) {
    if (!std::ranges::equal(a.parts, b.parts, {}, &Recipe::name, &Recipe::name)) return "has other parts";
    if (a.mount.leader != b.mount.leader || a.mount.joint != b.mount.joint) return "is attached elsewhere";
    if (a.position != b.position) return "moved";
    if (a.path != b.path) return "has another path";
    if (a.heading != b.heading || a.mount.rotation != b.mount.rotation) return "turned";
    if (a.scale != b.scale) return "has another scale";
    if (a.asset != b.asset) return "has another asset, or other values for it";
    if (a.motion != b.motion) return "has another clip";
    if (!a.changes.empty() && !b.changes.empty() && a.snap != b.snap) return "has another snap";
    const bool is_nested = !a.parts.empty() || !a.name.empty();
    if (a.motion == Hash{} && is_nested && a.placed_frame != b.placed_frame) return "is placed at another frame";
    if (a.motion == Hash{} && is_nested && a.snap != b.snap) return "has another snap";
    if (a.motion == Hash{}) return a.velocity != b.velocity ? "has another velocity" : nullptr;
    if (a.placed_frame != b.placed_frame) return "is placed at another frame";
    if (a.clip_offset != b.clip_offset) return "has another clip_offset";
    return a.snap != b.snap ? "has another snap" : nullptr;
}

bool same_lasting_triggers(const Direction& a, const Direction& b) {
    return a.impact == b.impact && a.unsupported == b.unsupported && a.regions == b.regions;
}

/// In the step that starts at `frame`, or with none in any.
const char* edit_of_cues(const Direction& a, const Direction& b, std::optional<double> frame) {
    for (const auto& [own, others] : {std::tie(a.cues, b.cues), std::tie(b.cues, a.cues)}) {
        for (const Cue& cue : own) {
            const auto found = std::ranges::find(others, cue.constraint, &Cue::constraint);
            const Cue other = found != others.end() ? *found : Cue{};
            if (cue.force != other.force || cue.torque != other.torque) return other_break;
            if (frame ? (*frame >= cue.frame - 1e-6) != (*frame >= other.frame - 1e-6) : cue.frame != other.frame)
                return other_break;
            if (same_curve(cue.enabled, other.enabled)) continue;
            const bool follows_trigger = !cue.enabled.factors.empty() || !other.enabled.factors.empty();
            if (!frame || follows_trigger || cue.enabled.at(*frame) != other.enabled.at(*frame)) return other_enabling;
        }
    }
    return nullptr;
}

const char* edit_at_any_time(const Direction& a, const Direction& b) {
    if (const char* what = edit_of_cues(a, b, std::nullopt)) return what;
    if (a.trigger_frame != b.trigger_frame || !same_lasting_triggers(a, b)) return other_trigger;
    if (!same_curve(a.clip_speed, b.clip_speed)) return other_speed;
    if (!same_if_any(a.travel, b.travel)) return other_travel;
    return same_if_any(a.muscle, b.muscle) ? nullptr : other_muscle;
}

const char* edit_of_pace(const Direction& a, const Direction& b, double middle) {
    if (a.clip_speed.at(middle, middle) != b.clip_speed.at(middle, middle)) return other_speed;
    return same_value(a.travel, b.travel, middle, middle) ? nullptr : other_travel;
}

const char* edit_on_clip(const Direction& a, const Direction& b, double frame, double middle) {
    const auto fires = [&](const Direction& d) { return d.trigger_frame && frame >= *d.trigger_frame - 1e-6; };
    return fires(a) != fires(b) || !same_lasting_triggers(a, b) ? other_trigger : edit_of_pace(a, b, middle);
}

/// Asks of each setting just what the solver asks of it in the step that starts at `frame`.
const char* edit_in_step(const Direction& a, const Direction& b, double frame, double middle, double trigger,
                         bool has_clip) {
    if (const char* what = has_clip && frame <= trigger ? edit_on_clip(a, b, frame, middle) : nullptr) return what;
    if (frame < trigger) return nullptr;
    if (has_clip && a.clip_speed.at(middle, trigger) != b.clip_speed.at(middle, trigger)) return other_speed;
    return same_value(a.muscle, b.muscle, middle, trigger) ? nullptr : other_muscle;
}

/// The same in an agent that has parts, of which it is only known that this one's trigger was not before `earliest`.
const char* edit_in_step_of_part(const Direction& a, const Direction& b, double frame, double middle, double earliest) {
    if (const char* what = edit_on_clip(a, b, frame, middle)) return what;
    if (frame < earliest) return nullptr;
    if (!same_curve(a.clip_speed, b.clip_speed)) return other_speed;
    return same_if_any(a.muscle, b.muscle) ? nullptr : other_muscle;
}

/// An agent starts as far back along its way as it will go in the preroll, and tries one step.
const char* edit_of_start(const Direction& a, const Direction& b, int first, int placed, int steps) {
    if (edit_at_any_time(a, b) == nullptr) return nullptr;
    const double length = 1.0 / steps;
    for (int step = 0; step < std::max(1, (placed - first) * steps); ++step) {
        if (const char* what = edit_of_pace(a, b, first + step * length + length / 2)) return what;
    }
    return nullptr;
}

/// One that is made in the first step that starts at or after `frame`, and lasts.
std::optional<Edit> edit_from(double frame, const char* what, const Stretch& stretch) {
    if (frame > stretch.frames.last - 1.0 / stretch.steps + 2e-6) return std::nullopt;
    return Edit{std::max<double>(frame, stretch.frames.first), what, frame < stretch.frames.first};
}

std::optional<Edit> edit_of_detachments(const Recipe& before, const Recipe& after, const Stretch& stretch) {
    const auto [a, b] = std::ranges::mismatch(before.detachments, after.detachments, is_same);
    const double frame = std::min(a != before.detachments.end() ? a->frame : infinity,
                                  b != after.detachments.end() ? b->frame : infinity);
    return edit_from(frame, "has another detachment", stretch);
}

std::optional<Edit> edit_of_changes(const Recipe& before, const Recipe& after, const Stretch& stretch) {
    const auto [a, b] = std::ranges::mismatch(before.changes, after.changes, is_same_change);
    const bool is_gone = a != before.changes.end() && (b == after.changes.end() || a->frame < b->frame);
    if (!is_gone && b == after.changes.end()) return std::nullopt;
    const StoredChange& first = is_gone ? *a : *b;
    return edit_from(first.frame, first.kind == ClipCue::Kind::plain ? "has another sequence" : "has another recovery",
                     stretch);
}

std::optional<Edit> edit_of_kicks(const Recipe& before, const Recipe& after, const Stretch& stretch) {
    for (int whole = stretch.frames.first; whole < stretch.frames.last; ++whole) {
        const std::vector<Kick>&a = before.phases[before.phase_at(whole)].direction.kicks,
              &b = after.phases[after.phase_at(whole)].direction.kicks;
        for (int step = 0; step < stretch.steps && a != b; ++step) {
            const Moment moment{.frame = whole + double(step) / stretch.steps, .frames = 1.0 / stretch.steps};
            const auto due = [&](const std::vector<Kick>& all) {
                std::vector<Kick> kicks;
                for (const Kick& kick : all) {
                    if (moment.is_first_from(kick.frame)) kicks.emplace_back(kick).frame = 0;
                }
                return kicks;
            };
            if (due(a) != due(b)) return Edit{moment.frame, "has another kick"};
        }
    }
    return std::nullopt;
}

std::optional<Edit> edit_of_direction(const Recipe& before, const Recipe& after, const Stretch& stretch,
                                      bool is_nested) {
    const auto [first, last] = stretch.frames;
    const auto directions = [&](int frame) {
        return std::tie(before.phases[before.phase_at(frame)].direction, after.phases[after.phase_at(frame)].direction);
    };
    const bool has_clip = after.motion != Hash{}, is_towed = !has_clip && after.mount.leader < 0;
    if (stretch.placed_frame) {
        const auto [a, b] = directions(first);
        const char* what = edit_of_cues(a, b, first);
        if (what == nullptr && has_clip) what = edit_of_start(a, b, first, *stretch.placed_frame, stretch.steps);
        if (what != nullptr) return Edit{double(first), what};
    }
    for (int whole = first; whole < last; ++whole) {
        const auto [a, b] = directions(whole);
        const char* any = edit_at_any_time(a, b);
        if (any == nullptr) continue;
        if (!stretch.trigger_frame) return Edit{double(whole), any};
        for (int step = 0; step < stretch.steps; ++step) {
            const double frame = whole + double(step) / stretch.steps, middle = frame + 1.0 / stretch.steps / 2;
            const char* what = edit_of_cues(a, b, frame);
            if (what == nullptr && !is_nested)
                what = edit_in_step(a, b, frame, middle, *stretch.trigger_frame, has_clip);
            if (what == nullptr && is_nested)
                what = edit_in_step_of_part(a, b, frame, middle, is_towed ? -infinity : *stretch.trigger_frame);
            if (what != nullptr) return Edit{frame, what};
        }
    }
    return std::nullopt;
}

}  // namespace

Stretch stretch_of(const Passage& passage, const FrameRange& frames, const Premise& premise) {
    Stretch stretch{frames, premise.steps};
    if (passage.start == Hash{}) stretch.placed_frame = premise.placed_frame;
    if (passage.replayed_from == infinity) stretch.trigger_frame = passage.trigger_frame;
    return stretch;
}

std::optional<Edit> first_edit(const Recipe& before, const Recipe& after, const Stretch& stretch) {
    const auto of_part = [&](std::size_t index, Edit edit) {
        if (index > 0) edit.what = fmt::format("has a part, {}, that {}", after.part(index).name, edit.what);
        return edit;
    };
    for (std::size_t i = 0; i <= after.parts.size(); ++i) {
        if (const char* what = edit_of_body(before.part(i), after.part(i)))
            return of_part(i, {double(stretch.frames.first), what, true});
    }
    Stretch own = stretch;
    if (own.placed_frame && after.placed_frame) own.placed_frame = after.placed_frame;
    // One trigger does not tell when it was on its clip.
    if (before.recovers_before(stretch.frames.last)) own.trigger_frame.reset();
    std::optional<Edit> first;
    for (std::size_t i = 0; i <= after.parts.size(); ++i) {
        for (const std::optional<Edit>& edit :
             {edit_of_direction(before.part(i), after.part(i), own, !after.parts.empty()),
              edit_of_detachments(before.part(i), after.part(i), own),
              edit_of_changes(before.part(i), after.part(i), own), edit_of_kicks(before.part(i), after.part(i), own)}) {
            if (edit && (!first || edit->frame < first->frame)) first = of_part(i, *edit);
        }
    }
    return first;
}

}  // namespace welter
