#pragma once

#include <array>
#include <filesystem>
#include <optional>

#include "bake/surface_distance.h"
#include "core/bytes.h"
#include "core/error.h"
#include "core/reporter.h"
#include "core/time.h"
#include "core/units.h"
#include "runtime/wlt.h"
#include "scene/scene.h"

/// Scenes to real-time caches. See docs/caches.md.
namespace welter {

enum class NormalChoice {
    /// Stored only where those that the player derives would be far from them.
    automatic,
    keep,
    derive,
};

struct BakeSettings {
    /// How far any vertex may move. Metres, > 0; by default 1/2000 of the diagonal of all that is baked.
    std::optional<double> error;
    /// In place of `error`: the most bytes.
    std::optional<std::uint64_t> budget;
    /// An attribute to store in one byte a vertex, or one component of it, as in "Cd.g".
    std::string channel;
    /// Its values at 0 and at 255. By default 0 to 1 if it stays within that, and else its own range.
    std::optional<std::array<double, 2>> channel_range;
    NormalChoice normals = NormalChoice::automatic;
    /// Whether changing topology gets in-betweens, and points their velocities.
    bool has_motion = true;
    /// Whether closed meshes of changing topology are fitted with ellipsoids. For them `error` bounds the RMS distance
    /// between the surfaces, and is what nearly all of each keeps within; its default follows their edges.
    bool has_ellipsoids = false;

    /// The times to bake, increasing; empty for each object's own. Changing topology takes its nearest frames.
    std::vector<double> times;
    FrameRate rate;
    /// Metres in one unit of the cache.
    double unit = 1;
    UpAxis up = UpAxis::y;
    /// Names the scene in messages.
    Place place;
};

enum class Stream {
    connectivity,
    positions,
    normals,
    uvs,
    channel,
    motion,
    weights,
    transforms,
    attributes,
    directory
};
inline constexpr std::array stream_names{"connectivity", "positions", "normals",    "uvs",        "channel",
                                         "motion",       "weights",   "transforms", "attributes", "directory"};

struct StreamBytes {
    std::array<std::uint64_t, stream_names.size()> bytes{};

    std::uint64_t& operator[](Stream stream) { return bytes[std::size_t(stream)]; }
    std::uint64_t operator[](Stream stream) const { return bytes[std::size_t(stream)]; }
    StreamBytes& operator+=(const StreamBytes& more);
    [[nodiscard]] std::uint64_t total() const;
};

struct EllipsoidCounts {
    /// Over all frames, on the fullest frame, and of different ids.
    std::uint64_t total = 0;
    std::uint64_t most = 0;
    std::uint64_t ids = 0;
    /// Of the places on both surfaces that were measured: all, and those beyond the error.
    std::uint64_t places = 0;
    std::uint64_t strays = 0;

    [[nodiscard]] double share_within() const { return places == 0 ? 1 : 1 - double(strays) / double(places); }
};

/// What playing a cache gave, against its source. Distances are in metres, in the world.
struct Fidelity {
    /// Over all frames.
    std::uint64_t vertices = 0;
    std::uint64_t triangles = 0;
    /// Of each vertex; or, where some were simplified away or it is ellipsoids, between the surfaces.
    baking::Errors error;
    /// What floats of 16 bits would give, with all that is baked centred on the origin.
    baking::Errors half_error;
    bool is_simplified = false;
    EllipsoidCounts ellipsoids;

    Fidelity& operator+=(const Fidelity& more);
};

struct ObjectReport {
    std::string path;
    wlt_kind kind = WLT_RIGID;
    std::size_t frames = 0;
    bool has_stored_normals = false;
    /// What objects share is counted for the first of them.
    StreamBytes streams;
    Fidelity fidelity;
};

struct BakeReport {
    /// The error that was allowed, and the diagonal of all that is baked. Metres.
    double error_bound = 0;
    double diagonal = 0;
    /// The error that ellipsoids were fitted to, if there are any. Metres.
    std::optional<double> ellipsoid_error;
    /// Those of the object that has most.
    std::size_t frames = 0;
    /// Nothing if no object has a channel.
    std::optional<std::array<double, 2>> channel_range;
    std::vector<ObjectReport> objects;
    /// These add up to the file's size.
    StreamBytes streams;
    Fidelity fidelity;
};

struct Cache {
    Bytes file;
    BakeReport report;
};

/// Throws InputError if a scene has neither meshes nor points, so that a batch can fail before it starts.
void check_bakeable(const Scene& scene, const Place& place);

/// The same bytes on any number of threads. Throws InputError if there is nothing to bake, if the error is finer than
/// the scene's numbers allow, if nothing fits the budget, or if ellipsoids are wanted and there is no liquid.
[[nodiscard]] Cache bake(const Scene& scene, const BakeSettings& settings, Reporter& reporter);

}  // namespace welter
