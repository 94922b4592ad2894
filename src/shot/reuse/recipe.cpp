#include "shot/reuse/recipe.h"

#include "store/encoding.h"

namespace welter {
namespace {

void put_keyed(ByteWriter& out, const Keyed& keyed) {
    out.put_list(keyed.frames);
    out.put_list(keyed.values);
    out.put(std::uint8_t(keyed.after_trigger));
    put_each(out, keyed.factors, [&](const Keyed& factor) { put_keyed(out, factor); });
}

Keyed get_keyed(ByteReader& in) {
    return {in.get_list<double>(), in.get_list<double>(), in.get<std::uint8_t>() != 0,
            get_each(in, [&] { return get_keyed(in); })};
}

void put_phase(ByteWriter& out, const Phase& phase) {
    const auto& [speed, travel, muscle, trigger_frame, impact, unsupported, regions] = phase.direction;
    out.put(std::array{phase.first_frame, phase.take, phase.origin});
    put_keyed(out, speed);
    for (const std::optional<Keyed>* keyed : {&travel, &muscle}) {
        out.put(std::uint8_t(keyed->has_value()));
        if (*keyed) put_keyed(out, **keyed);
    }
    put_optional(out, trigger_frame);
    put_optional(out, impact);
    out.put(std::uint8_t(unsupported));
    out.put(regions);
}

Phase get_phase(ByteReader& in) {
    const auto optional_keyed = [&] {
        return in.get<std::uint8_t>() != 0 ? std::optional(get_keyed(in)) : std::nullopt;
    };
    const auto [first_frame, take, origin] = in.get<std::array<int, 3>>();
    return {first_frame,
            {get_keyed(in), optional_keyed(), optional_keyed(), get_optional<double>(in), get_optional<double>(in),
             in.get<std::uint8_t>() != 0, in.get<Hash>()},
            take,
            origin};
}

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

const char* edit_of_body(const Recipe& a, const Recipe& b) {
    if (a.position != b.position) return "moved";
    if (a.heading != b.heading) return "turned";
    if (a.scale != b.scale) return "has another scale";
    if (a.asset != b.asset) return "has another asset";
    if (a.motion != b.motion) return "has another clip";
    if (a.motion == Hash{}) return a.velocity != b.velocity ? "has another velocity" : nullptr;
    if (a.placed_frame != b.placed_frame) return "is placed at another frame";
    if (a.clip_offset != b.clip_offset) return "has another clip_offset";
    return a.snap != b.snap ? "has another snap" : nullptr;
}

bool same_lasting_triggers(const Direction& a, const Direction& b) {
    return a.impact == b.impact && a.unsupported == b.unsupported && a.regions == b.regions;
}

const char* edit_at_any_time(const Direction& a, const Direction& b) {
    if (a.trigger_frame != b.trigger_frame || !same_lasting_triggers(a, b)) return other_trigger;
    if (!same_curve(a.clip_speed, b.clip_speed)) return other_speed;
    if (!same_if_any(a.travel, b.travel)) return other_travel;
    return same_if_any(a.muscle, b.muscle) ? nullptr : other_muscle;
}

const char* edit_of_pace(const Direction& a, const Direction& b, double middle) {
    if (a.clip_speed.at(middle, middle) != b.clip_speed.at(middle, middle)) return other_speed;
    return same_value(a.travel, b.travel, middle, middle) ? nullptr : other_travel;
}

/// Asks of each setting just what `Agent` and `Walker` ask of it in the step that starts at `frame`.
const char* edit_in_step(const Direction& a, const Direction& b, double frame, double middle, double trigger,
                         bool has_clip) {
    if (has_clip && frame <= trigger) {
        const auto fires = [&](const Direction& d) { return d.trigger_frame && frame >= *d.trigger_frame - 1e-6; };
        if (fires(a) != fires(b) || !same_lasting_triggers(a, b)) return other_trigger;
        if (const char* what = edit_of_pace(a, b, middle)) return what;
    }
    if (frame < trigger) return nullptr;
    if (has_clip && a.clip_speed.at(middle, trigger) != b.clip_speed.at(middle, trigger)) return other_speed;
    return same_value(a.muscle, b.muscle, middle, trigger) ? nullptr : other_muscle;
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

}  // namespace

std::size_t Recipe::phase_at(int frame) const {
    return std::size_t(std::ranges::upper_bound(phases, frame, {}, &Phase::first_frame) - phases.begin() - 1);
}

Bytes recipe_bytes(const Recipe& recipe) {
    const auto& [asset, motion, clip_offset, position, heading, scale, snap, velocity, placed_frame, phases] = recipe;
    ByteWriter out;
    out.put(std::array{asset, motion});
    out.put(std::array{clip_offset, heading, scale});
    out.put(std::array{position, velocity});
    out.put(std::uint8_t(snap));
    put_optional(out, placed_frame);
    put_each(out, phases, [&](const Phase& phase) { put_phase(out, phase); });
    return out.take();
}

Recipe read_recipe(std::span<const std::byte> bytes) {
    ByteReader in(bytes, {"an agent's settings in a take"});
    const auto [asset, motion] = in.get<std::array<Hash, 2>>();
    const auto [clip_offset, heading, scale] = in.get<std::array<double, 3>>();
    const auto [position, velocity] = in.get<std::array<Vec3d, 2>>();
    const bool snap = in.get<std::uint8_t>() != 0;
    return {
        asset, motion, clip_offset, position, heading, scale, snap, velocity, get_optional<int>(in), get_each(in, [&] {
            return get_phase(in);
        })};
}

Stretch stretch_of(const Passage& passage, const FrameRange& frames, const Premise& premise) {
    Stretch stretch{frames, premise.steps};
    if (passage.start == Hash{}) stretch.placed_frame = premise.placed_frame;
    if (passage.replayed_from == infinity) stretch.trigger_frame = passage.trigger_frame;
    return stretch;
}

std::optional<Edit> first_edit(const Recipe& before, const Recipe& after, const Stretch& stretch) {
    const auto [first, last] = stretch.frames;
    const auto directions = [&](int frame) {
        return std::tie(before.phases[before.phase_at(frame)].direction, after.phases[after.phase_at(frame)].direction);
    };
    const bool has_clip = after.motion != Hash{};
    if (const char* what = edit_of_body(before, after)) return Edit{double(first), what, true};
    if (has_clip && stretch.placed_frame) {
        const auto [a, b] = directions(first);
        if (const char* what =
                edit_of_start(a, b, first, after.placed_frame.value_or(*stretch.placed_frame), stretch.steps))
            return Edit{double(first), what};
    }
    for (int whole = first; whole < last; ++whole) {
        const auto [a, b] = directions(whole);
        const char* any = edit_at_any_time(a, b);
        if (any == nullptr) continue;
        if (!stretch.trigger_frame) return Edit{double(whole), any};
        for (int step = 0; step < stretch.steps; ++step) {
            const double frame = whole + double(step) / stretch.steps, middle = frame + 1.0 / stretch.steps / 2;
            if (const char* what = edit_in_step(a, b, frame, middle, *stretch.trigger_frame, has_clip))
                return Edit{frame, what};
        }
    }
    return std::nullopt;
}

}  // namespace welter
