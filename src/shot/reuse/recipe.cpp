#include "shot/reuse/recipe.h"

#include "shot/reuse/asset_bytes.h"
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
    return {in.get_list<double>(), in.get_list<double>(), in.get<bool>(), get_each(in, [&] { return get_keyed(in); })};
}

void put_any_keyed(ByteWriter& out, const std::optional<Keyed>& keyed) {
    out.put(std::uint8_t(keyed.has_value()));
    if (keyed) put_keyed(out, *keyed);
}

std::optional<Keyed> get_any_keyed(ByteReader& in) {
    return in.get<bool>() ? std::optional(get_keyed(in)) : std::nullopt;
}

void put_change(ByteWriter& out, const StoredChange& change) {
    const auto& [kind, frame, wait, blend, offset, trigger_frame, speed, travel] = static_cast<const ClipCue&>(change);
    out.put(kind);
    out.put(std::array{frame, wait, blend, offset, trigger_frame});
    put_keyed(out, speed);
    put_any_keyed(out, travel);
    out.put(change.motion);
}

StoredChange get_change(ByteReader& in) {
    const auto kind = in.get<ClipCue::Kind>();
    const auto [frame, wait, blend, offset, trigger_frame] = in.get<std::array<double, 5>>();
    return {{kind, frame, wait, blend, offset, trigger_frame, get_keyed(in), get_any_keyed(in)}, in.get<Hash>()};
}

bool has_course(const Recipe& recipe) { return recipe.path != Hash{} || !recipe.changes.empty(); }

/// A path and changes come last of all, and only if there are any.
void put_course(ByteWriter& out, const Recipe& recipe) {
    if (!has_course(recipe)) return;
    out.put(recipe.path);
    put_each(out, recipe.changes, [&](const StoredChange& change) { put_change(out, change); });
}

void get_course(ByteReader& in, Recipe& recipe) {
    if (in.remaining() == 0) return;
    recipe.path = in.get<Hash>();
    recipe.changes = get_each(in, [&] { return get_change(in); });
}

void put_phase(ByteWriter& out, const Phase& phase) {
    const auto& [speed, travel, muscle, trigger_frame, impact, unsupported, regions, cues, kicks] = phase.direction;
    out.put(std::array{phase.first_frame, phase.take, phase.origin});
    put_keyed(out, speed);
    put_any_keyed(out, travel);
    put_any_keyed(out, muscle);
    put_optional(out, trigger_frame);
    put_optional(out, impact);
    out.put(std::uint8_t(unsupported));
    out.put(regions);
}

Phase get_phase(ByteReader& in) {
    const auto [first_frame, take, origin] = in.get<std::array<int, 3>>();
    return {first_frame,
            {get_keyed(in), get_any_keyed(in), get_any_keyed(in), get_optional<double>(in), get_optional<double>(in),
             in.get<bool>(), in.get<Hash>()},
            take,
            origin};
}

bool has_kicks(const Recipe& recipe) {
    return std::ranges::any_of(recipe.phases, [](const Phase& phase) { return !phase.direction.kicks.empty(); });
}

/// Kicks come after all that `put_more` writes, and only if there are any.
void put_kicks(ByteWriter& out, const Recipe& recipe) {
    if (!has_kicks(recipe) && !has_course(recipe)) return;
    for (const Phase& phase : recipe.phases) {
        put_each(out, phase.direction.kicks, [&](const Kick& kick) {
            const auto& [frame, body, velocity, spin] = kick;
            out.put(frame);
            out.put(body);
            out.put(std::array{velocity, spin});
        });
    }
}

void get_kicks(ByteReader& in, Recipe& recipe) {
    if (in.remaining() == 0) return;
    for (Phase& phase : recipe.phases) {
        phase.direction.kicks =
            get_each(in, [&] { return Kick{in.get<double>(), in.get<int>(), in.get<Vec3d>(), in.get<Vec3d>()}; });
    }
}

/// What recipes have had since version 3 of the store comes after all the rest, and only if there is any.
void put_more(ByteWriter& out, const Recipe& recipe) {
    const auto has_cues = [](const Phase& phase) { return !phase.direction.cues.empty(); };
    if (recipe.detachments.empty() && recipe.name.empty() && recipe.parts.empty() &&
        std::ranges::none_of(recipe.phases, has_cues) && !has_kicks(recipe) && !has_course(recipe))
        return;
    for (const Phase& phase : recipe.phases) {
        put_each(out, phase.direction.cues, [&](const Cue& cue) {
            const auto& [constraint, frame, force, torque, enabled] = cue;
            out.put(constraint);
            out.put(std::array{frame, force, torque});
            put_keyed(out, enabled);
        });
    }
    put_each(out, recipe.detachments, [&](const Detachment& detachment) { put_detachment(out, detachment); });
    out.put_list(recipe.name);
    const auto& [parent, rotation, leader, joint] = recipe.mount;
    out.put(parent);
    out.put(rotation);
    out.put(std::array{leader, joint});
    put_each(out, recipe.parts, [&](const Recipe& part) { out.put_list(recipe_bytes(part)); });
}

void get_more(ByteReader& in, Recipe& recipe) {
    if (in.remaining() == 0) return;
    for (Phase& phase : recipe.phases) {
        phase.direction.cues = get_each(in, [&] {
            return Cue{in.get<int>(), in.get<double>(), in.get<double>(), in.get<double>(), get_keyed(in)};
        });
    }
    recipe.detachments = get_each(in, [&] { return get_detachment(in); });
    recipe.name = in.get_string();
    recipe.mount = {in.get<int>(), in.get<Quatd>(), in.get<int>(), in.get<int>()};
    recipe.parts = get_each(in, [&] { return read_recipe(in.get_list<std::byte>()); });
}

}  // namespace

bool is_same_change(const StoredChange& a, const StoredChange& b) {
    ByteWriter first, second;
    put_change(first, a);
    put_change(second, b);
    return first.bytes() == second.bytes();
}

bool Recipe::recovers_before(double frame) const {
    const auto is_one = [&](const StoredChange& change) {
        return change.kind == ClipCue::Kind::recovery && change.frame < frame;
    };
    return std::ranges::any_of(changes, is_one) ||
           std::ranges::any_of(parts, [&](const Recipe& part) { return part.recovers_before(frame); });
}

std::size_t Recipe::phase_at(int frame) const {
    return std::size_t(std::ranges::upper_bound(phases, frame, {}, &Phase::first_frame) - phases.begin() - 1);
}

Bytes recipe_bytes(const Recipe& recipe) {
    const auto& [asset, motion, clip_offset, position, heading, scale, snap, velocity, placed_frame, phases,
                 detachments, name, mount, parts, path, changes] = recipe;
    ByteWriter out;
    out.put(std::array{asset, motion});
    out.put(std::array{clip_offset, heading, scale});
    out.put(std::array{position, velocity});
    out.put(std::uint8_t(snap));
    put_optional(out, placed_frame);
    put_each(out, phases, [&](const Phase& phase) { put_phase(out, phase); });
    put_more(out, recipe);
    put_kicks(out, recipe);
    put_course(out, recipe);
    return out.take();
}

Recipe read_recipe(std::span<const std::byte> bytes) {
    ByteReader in(bytes, {"an agent's settings in a take"});
    const auto [asset, motion] = in.get<std::array<Hash, 2>>();
    const auto [clip_offset, heading, scale] = in.get<std::array<double, 3>>();
    const auto [position, velocity] = in.get<std::array<Vec3d, 2>>();
    const bool snap = in.get<bool>();
    Recipe recipe{asset, motion, clip_offset, position, heading, scale, snap, velocity, get_optional<int>(in)};
    recipe.phases = get_each(in, [&] { return get_phase(in); });
    get_more(in, recipe);
    get_kicks(in, recipe);
    get_course(in, recipe);
    return recipe;
}

}  // namespace welter
