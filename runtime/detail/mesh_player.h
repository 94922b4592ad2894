#pragma once

#include "deforming.h"
#include "output.h"
#include "track.h"

namespace wlt {

/// A mesh at one time, with a value for each vertex. Lengths are in steps.
struct Posed {
    /// The fourth lane is the channel.
    Float4* positions = nullptr;
    /// Null if they are not wanted.
    Float4* normals = nullptr;
    Float4* velocities = nullptr;
};

/// Writes all that is wanted of a mesh.
void write_mesh(const Request& request, const Surface& surface, const Posed& posed);

/// Moves the points and normals of a mesh by its joints.
[[nodiscard]] bool apply_joints(const Object& object, const Surface& surface, const TrackPlayer& joints,
                                const Moment& moment, const Posed& posed, Arena scratch);
/// What that borrows from its scratch memory.
constexpr uint64_t joints_scratch(uint32_t matrices) { return Arena::room<Float4>(8 * uint64_t(matrices)); }

/// Plays a mesh of any kind.
class MeshPlayer {
public:
    template <class Memory>
    void lay_out(Memory& memory, const Object& object) {
        const uint32_t points = object.most.points;
        surface_.lay_out(memory, object);
        if (object.frames.count > 0) rules_ = memory.template take<Rule>(context_count);
        if (object.info.kind == WLT_CHANGING) {
            if (!object.has(WLT_HAS_MOTION)) return;
            velocities_ = memory.template take<Float4>(points);
            accelerations_ = memory.template take<Float4>(points);
            return;
        }
        if (!has_keys(object)) return;
        neighbours_ = memory.template take<Neighbours>(points);
        if (object.shapes.count > 0) deforming_.lay_out(memory, object);
        for (Key& key : keys_) {
            key.positions = memory.template take<Float4>(points);
            if (object.has(WLT_HAS_NORMALS) && !Surface::stores_normals(object)) {
                key.normal_misses = memory.template take<Float4>(object.info.most_vertices);
            }
        }
    }
    /// What `play` borrows from its scratch memory, beside a chunk and `list_scratch`.
    [[nodiscard]] static uint64_t scratch_size(const Object& object);

    /// `joints` must have been sought.
    [[nodiscard]] bool play(Request& request, const TrackPlayer& joints, Arena scratch);

private:
    /// One frame of a mesh that keeps its topology, before any joints move it.
    struct Key {
        uint32_t frame = none;
        const Block* block = nullptr;
        Float4* positions = nullptr;
        Float4* normal_misses = nullptr;
    };

    static bool has_keys(const Object& object) { return object.frames.count > 0 || object.shapes.count > 0; }
    bool read_rest(Request& request, Arena scratch);
    bool read_changing(Request& request, uint32_t frame, Arena scratch);
    bool read_key(Request& request, uint32_t frame, const Block* block, Arena scratch);
    bool play_changing(Request& request, Arena scratch);
    bool play_constant(Request& request, const TrackPlayer& joints, Arena scratch);
    [[nodiscard]] bool make_room(Request& request, Posed& posed, Arena& scratch) const;

    bool has_rest_ = false;
    Surface surface_;
    Rule* rules_ = nullptr;

    uint32_t changing_frame_ = none;
    Float4* velocities_ = nullptr;
    Float4* accelerations_ = nullptr;

    Neighbours* neighbours_ = nullptr;
    DeformingPlayer deforming_;
    /// Even frames, and odd ones.
    Key keys_[2];
};

}  // namespace wlt
