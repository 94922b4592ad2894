#pragma once

#include <map>
#include <mutex>

#include "bake/ellipsoids/liquid.h"

/// Each of these fills in the shape of an object whose path, times and flags are set. They throw Unbakeable.
namespace welter::baking {

/// Rest meshes that many agents share, by their skin and step. Safe on any thread.
struct SkinShelf {
    std::mutex mutex;
    std::map<std::pair<const SkinnedMesh*, float>, BakedObject> meshes;
};

struct Job {
    const Subject& subject;
    const Channel& channel;
    /// How far a vertex may move, and how far the surface may stray by being simplified. In the object's own space.
    double error = 0;
    double allowance = 0;
    /// For a subject with `WLT_HAS_MOTION` and changing topology: one for each frame.
    std::span<const MotionPtr> motion;
    /// For one that becomes ellipsoids.
    const LiquidMotion& flow;
    SkinShelf& skins;
    /// Gets one for each frame.
    Progress& progress;
};

void bake_changing(const Job& job, BakedObject& object);
void bake_rigid(const Job& job, BakedObject& object);
void bake_deforming(const Job& job, BakedObject& object);
void bake_particles(const Job& job, BakedObject& object);
void bake_ellipsoids(const Job& job, BakedObject& object);
/// These two return false, and leave the object as it was, if the subject does not suit them.
[[nodiscard]] bool bake_pieces(const Job& job, BakedObject& object);
[[nodiscard]] bool bake_skinned(const Job& job, BakedObject& object);

/// What a point cache could keep of these points: `WLT_HAS_...`, but for ids and the channel.
[[nodiscard]] std::uint32_t particle_flags(const Mesh& points);

}  // namespace welter::baking
