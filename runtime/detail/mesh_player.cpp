#include "mesh_player.h"

#include "motion.h"

namespace wlt {

uint64_t MeshPlayer::scratch_size(const Object& object) {
    const uint32_t points = object.most.points;
    uint64_t reading = greatest(Surface::scratch_size(object), rules_scratch) + Arena::room<Neighbours>(points) +
                       Arena::room<Rule>(context_count);
    if (object.has(WLT_HAS_MOTION)) reading = greatest(reading, motion_scratch(points));
    if (object.shapes.count > 0) reading = greatest(reading, DeformingPlayer::scratch_size(object));
    const uint64_t arrays = object.has(WLT_HAS_NORMALS) ? 4 : 3;
    return greatest(reading,
                    arrays * Arena::room<Float4>(object.info.most_vertices) + joints_scratch(object.joints.count));
}

bool MeshPlayer::read_rest(Request& request, Arena scratch) {
    const Object& object = request.object;
    Reader in = request.fetcher.fetch(object.rest_chunk, scratch);
    Rule* const rules = rules_ != nullptr ? rules_ : scratch.take<Rule>(context_count);
    if (!in.require(rules != nullptr) || !read_rules(in, rules, scratch)) return false;
    if (object.info.kind == WLT_CHANGING) return true;
    Neighbours* const neighbours = neighbours_ != nullptr ? neighbours_ : scratch.take<Neighbours>(object.most.points);
    return neighbours != nullptr && surface_.read(in, object, rules, neighbours, scratch);
}

bool MeshPlayer::read_changing(Request& request, uint32_t frame, Arena scratch) {
    if (frame == changing_frame_) return true;
    changing_frame_ = none;
    Reader in = request.fetcher.fetch(request.object.frames.blocks[frame].chunk, scratch);
    Arena rest = scratch;
    auto* const neighbours = rest.take<Neighbours>(request.object.most.points);
    if (!in.require(neighbours != nullptr) || !surface_.read(in, request.object, rules_, neighbours, rest))
        return false;
    if (velocities_ != nullptr && surface_.topology.points > 0 &&
        !read_motion(in, surface_.grid, surface_.topology.points, velocities_, accelerations_, scratch)) {
        return false;
    }
    changing_frame_ = frame;
    return true;
}

bool MeshPlayer::read_key(Request& request, uint32_t frame, const Block* block, Arena scratch) {
    const Object& object = request.object;
    const Topology& topology = surface_.topology;
    Key& key = keys_[frame % 2];
    if (key.frame == frame && key.block == block) return true;
    key.frame = none;
    if (block != nullptr) {
        if (!deforming_.seek(request.fetcher, object, *block, surface_, neighbours_, scratch)) return false;
        deforming_.positions(frame, surface_, key.positions);
    } else {
        for (uint32_t i = 0; i < topology.points; ++i) key.positions[i] = Float4::from(surface_.grid[i]);
    }
    if (object.frames.count > 0) {
        Reader in = request.fetcher.fetch(object.frames.blocks[frame].chunk, scratch);
        Arena rest = scratch;
        Int4* const channel = rest.take<Int4>(topology.points);
        if (!in.require(channel != nullptr)) return false;
        if (object.has(WLT_HAS_CHANNEL)) {
            if (!read_field(in, {0, true}, neighbours_, topology.points, rules_, channel, rest)) return false;
            for (uint32_t i = 0; i < topology.points; ++i) {
                key.positions[i] = key.positions[i] * Float4::of(1, 1, 1, 0) + Float4::from(channel[i]);
            }
        }
        if (key.normal_misses != nullptr &&
            !read_normal_misses(in, topology.vertices, object.normal_step, key.normal_misses, scratch)) {
            return false;
        }
    }
    key.frame = frame;
    key.block = block;
    return true;
}

bool MeshPlayer::make_room(Request& request, Posed& posed, Arena& scratch) const {
    const uint32_t vertices = surface_.topology.vertices;
    if (wants_normals(request.to)) posed.normals = scratch.take<Float4>(vertices);
    if (request.to.velocities.data != nullptr) posed.velocities = scratch.take<Float4>(vertices);
    posed.positions = scratch.take<Float4>(vertices);
    return posed.positions != nullptr && request.holds(vertices, surface_.topology.triangles);
}

bool MeshPlayer::play_changing(Request& request, Arena scratch) {
    const wlt_times& times = request.object.info.frames;
    const Moment moment(times, request.time);
    const bool moves = velocities_ != nullptr;
    // Times are rounded, and one that was meant for the middle should always give the same frame.
    const bool is_past_middle = (moment.weight - 0.5) * moment.interval > time_tolerance;
    const uint32_t frame = request.frame.number = moves && is_past_middle ? moment.after : moment.reached();
    Posed posed;
    if (!read_changing(request, frame, scratch) || !make_room(request, posed, scratch)) return false;

    const Topology& topology = surface_.topology;
    const auto seconds = float((moment.weight - double(frame != moment.before)) * moment.interval);
    const float to_steps = 1 / request.object.step;
    for (uint32_t i = 0; i < topology.points; ++i) posed.positions[i] = Float4::from(surface_.grid[i]);
    for (uint32_t i = 0; moves && seconds != 0 && i < topology.points; ++i) {
        posed.positions[i] += (velocities_[i] + accelerations_[i] * (seconds / 2)) * (seconds * to_steps);
    }
    const bool is_held = !moves || (moment.is_outside && times.count > 1);
    for (uint32_t i = 0; posed.velocities != nullptr && i < topology.points; ++i) {
        posed.velocities[i] = is_held ? Float4::all(0) : (velocities_[i] + accelerations_[i] * seconds) * to_steps;
    }
    topology.fill_copies(posed.positions);
    if (posed.normals != nullptr) derive_normals(topology, posed.positions, surface_.normal_misses, posed.normals);
    write_mesh(request, surface_, posed);
    return true;
}

bool MeshPlayer::play_constant(Request& request, const TrackPlayer& joints, Arena scratch) {
    const Object& object = request.object;
    const Topology& topology = surface_.topology;
    const Moment moment(object.info.frames, request.time);
    const Key &from = keys_[moment.before % 2], &to = keys_[moment.after % 2];
    if (has_keys(object)) {
        const Block* const block = object.shapes.count > 0 ? &object.shapes.holding(moment.before) : nullptr;
        if (!read_key(request, moment.before, block, scratch) || !read_key(request, moment.after, block, scratch))
            return false;
    }
    Posed posed;
    if (!make_room(request, posed, scratch)) return false;

    const auto weight = float(moment.weight);
    const auto between = [=](Float4 a, Float4 b) { return weight < 1 ? lerp(a, b, weight) : b; };
    for (uint32_t i = 0; i < topology.points; ++i) {
        posed.positions[i] =
            has_keys(object) ? between(from.positions[i], to.positions[i]) : Float4::from(surface_.grid[i]);
    }
    const bool deforms = object.shapes.count > 0 && !moment.is_outside;
    for (uint32_t i = 0; posed.velocities != nullptr && i < topology.points; ++i) {
        posed.velocities[i] =
            deforms ? (to.positions[i] - from.positions[i]) * float(1 / moment.interval) : Float4::all(0);
    }
    topology.fill_copies(posed.positions);
    if (posed.normals != nullptr) {
        Float4* misses = surface_.normal_misses;
        if (from.normal_misses != nullptr) {
            if (misses = scratch.take<Float4>(topology.vertices); misses == nullptr) return false;
            for (uint32_t i = 0; i < topology.vertices; ++i)
                misses[i] = between(from.normal_misses[i], to.normal_misses[i]);
        }
        derive_normals(topology, posed.positions, misses, posed.normals);
    }
    if (object.joints.count > 0 && !request.is_at_rest &&
        !apply_joints(object, surface_, joints, Moment(object.joints.times, request.time), posed, scratch)) {
        return false;
    }
    write_mesh(request, surface_, posed);
    return true;
}

bool MeshPlayer::play(Request& request, const TrackPlayer& joints, Arena scratch) {
    has_rest_ = has_rest_ || read_rest(request, scratch);
    if (!has_rest_) return false;
    return request.object.info.kind == WLT_CHANGING ? play_changing(request, scratch)
                                                    : play_constant(request, joints, scratch);
}

}  // namespace wlt
