// Starts players, and gives each call to the one for its kind of object.
#include "detail/mesh_player.h"
#include "detail/particles.h"

struct wlt_player {  // NOLINT(readability-identifier-naming)
    const wlt_cache* cache = nullptr;
    const wlt::Object* object = nullptr;
    wlt::TrackPlayer placement;
    wlt::TrackPlayer joints;
    /// Both are null in a player of poses.
    wlt::MeshPlayer* mesh = nullptr;
    wlt::ParticlePlayer* particles = nullptr;
};

namespace wlt {
namespace {

template <class Player, class Memory>
Player* make_shape_player(Memory& memory, const Object& object) {
    Player player;
    player.lay_out(memory, object);
    auto* const place = memory.template take<Player>(1);
    if (place != nullptr) *place = player;
    return place;
}

/// Null if there is no room.
template <class Memory>
wlt_player* make_player(Memory& memory, const wlt_cache* cache, const Object& object, bool with_shape) {
    wlt_player player;
    player.cache = cache;
    player.object = &object;
    player.placement.lay_out(memory, object.placement);
    player.joints.lay_out(memory, object.joints);
    if (with_shape && !object.is_mesh()) player.particles = make_shape_player<ParticlePlayer>(memory, object);
    if (with_shape && object.is_mesh()) player.mesh = make_shape_player<MeshPlayer>(memory, object);
    auto* const place = memory.template take<wlt_player>(1);
    if (place != nullptr) *place = player;
    return place;
}

bool is_visible(const Object& object, double time) {
    const wlt_times& blinks = object.info.blinks;
    const bool has_blinked = blinks.count > 0 && time >= blinks.at[0] - time_tolerance;
    return (has_blinked && Moment(blinks, time).reached() % 2 == 0) == object.has(starts_hidden);
}

bool place(wlt_player& player, Request& request, Arena scratch) {
    const Object& object = request.object;
    Matrix moved{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    if (object.placement.count > 0) {
        const Moment moment(object.placement.times, request.time);
        if (!player.placement.seek(request.fetcher, moment, scratch)) return false;
        moved = player.placement.matrix(0, moment.weight);
    }
    for (int row = 0; row < 3; ++row) {
        const double* const by = object.transform[row];
        for (int i = 0; i < 4; ++i) {
            request.frame.transform[4 * row + i] =
                by[0] * moved.rows[0][i] + by[1] * moved.rows[1][i] + by[2] * moved.rows[2][i] + (i == 3 ? by[3] : 0);
        }
    }
    return true;
}

bool pose_joints(wlt_player& player, Request& request, Arena scratch) {
    const Track& track = request.object.joints;
    const Moment moment(track.times, request.time);
    if (!player.joints.seek(request.fetcher, moment, scratch)) return false;
    float* out = request.to.matrices;
    for (uint32_t i = 0; out != nullptr && i < track.count; ++i) {
        const Matrix matrix = player.joints.matrix(i, moment.weight);
        for (const auto& row : matrix.rows) {
            for (const double entry : row) *out++ = float(entry);
        }
    }
    return true;
}

wlt_status play(wlt_player* player, double time, bool is_at_rest, void* memory, size_t size, const wlt_buffers* buffers,
                wlt_frame* frame) {
    constexpr uint64_t infinite = uint64_t(0x7FF) << 52;
    if (player == nullptr || frame == nullptr || low_bits(load_as<uint64_t>(&time), 63) > infinite)
        return WLT_BAD_ARGUMENT;
    const Object& object = *player->object;
    const wlt_buffers nothing{};
    *frame = {0, 0, Moment(object.info.frames, time).reached(), uint32_t(is_visible(object, time)), {}};
    Request request{object, time, is_at_rest, buffers != nullptr ? *buffers : nothing, *frame, {*player->cache}};
    const bool with_shape = wants_shape(request.to) || (object.has(WLT_HAS_RADII) && wants_axes(request.to));
    if (memory == nullptr || size < object.scratch_size) return WLT_TOO_SMALL;
    if (with_shape && player->mesh == nullptr && player->particles == nullptr) return WLT_TOO_SMALL;

    const Arena scratch(memory, size);
    bool ok = place(*player, request, scratch);
    if (ok && object.joints.count > 0 && (with_shape || request.to.matrices != nullptr))
        ok = pose_joints(*player, request, scratch);
    if (ok && with_shape) {
        ok = player->mesh != nullptr ? player->mesh->play(request, player->joints, scratch)
                                     : player->particles->play(request, scratch);
    }
    return ok ? WLT_OK : request.fetcher.failure;
}

}  // namespace

Needs needs_of(const Object& object) {
    ArenaSize poses, all;
    make_player(poses, nullptr, object, false);
    make_player(all, nullptr, object, true);
    const uint64_t shape = object.is_mesh() ? MeshPlayer::scratch_size(object) : ParticlePlayer::scratch_size(object);
    const uint64_t tracks =
        greatest(TrackPlayer::scratch_size(object.placement), TrackPlayer::scratch_size(object.joints));
    return {poses.bytes, all.bytes,
            Arena::room<uint8_t>(uint64_t(object.largest_chunk) + padding) + list_scratch + greatest(shape, tracks)};
}

}  // namespace wlt

wlt_status wlt_start(const wlt_cache* cache, uint32_t object, void* memory, size_t size, wlt_player** player) {
    if (player == nullptr) return WLT_BAD_ARGUMENT;
    *player = nullptr;
    const wlt_object* const info = wlt_object_info(cache, object);
    if (info == nullptr) return WLT_BAD_ARGUMENT;
    wlt::Arena arena(memory, size);
    *player = wlt::make_player(arena, cache, cache->objects[object], size >= info->player_size);
    return *player != nullptr ? WLT_OK : WLT_TOO_SMALL;
}

wlt_status wlt_play(wlt_player* player, double time, void* scratch, size_t scratch_size, const wlt_buffers* buffers,
                    wlt_frame* frame) {
    return wlt::play(player, time, false, scratch, scratch_size, buffers, frame);
}

wlt_status wlt_play_at_rest(wlt_player* player, double time, void* scratch, size_t scratch_size,
                            const wlt_buffers* buffers, wlt_frame* frame) {
    return wlt::play(player, time, true, scratch, scratch_size, buffers, frame);
}
