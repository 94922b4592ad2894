#pragma once

#include <atomic>

#include "bake/bake.h"
#include "bake/channel.h"
#include "bake/layout.h"
#include "bake/unbakeable.h"

namespace welter::baking {

/// Counts finished frames from any thread.
class Progress {
public:
    Progress(Reporter& reporter, std::string task, std::size_t total)
        : reporter_(reporter), task_(std::move(task)), total_(std::int64_t(total)) {}

    void add(std::size_t count = 1) {
        reporter_.progress(task_, std::min(total_, done_ += std::int64_t(count)), total_);
    }

private:
    Reporter& reporter_;
    std::string task_;
    std::int64_t total_;
    std::atomic<std::int64_t> done_ = 0;
};

/// A mesh or a point cloud to bake, and what a look at all its frames found.
struct Subject {
    const Scene* scene = nullptr;
    ObjectId id = no_object;
    std::string path;
    /// Never `WLT_PIECES`, which depends on the error.
    wlt_kind kind = WLT_RIGID;
    /// `WLT_HAS_...` and `wlt::starts_hidden`.
    std::uint32_t flags = 0;
    bool channel_moves = false;
    bool may_be_pieces = true;
    /// Of its shape: at least one.
    Array<double> times;
    /// Of its transform and its shape together: at least one.
    Array<double> world_times;
    Array<double> blinks;
    /// Around all its frames.
    Boundsd bounds;
    Boundsd world_bounds;
    std::vector<std::string> parts;
    /// The least and the greatest value of the channel, and whether all are whole numbers.
    std::array<double, 2> channel_values{infinity, -infinity};
    bool has_whole_channel = true;
    /// Those of its attributes on any frame.
    std::vector<std::string> attribute_names;
    /// Of a liquid that becomes ellipsoids: the usual length of its edges, in the world.
    double edge = 0;

    [[nodiscard]] bool has(std::uint32_t flag) const { return (flags & flag) != 0; }
    /// A point cloud comes as a mesh with no faces, and the other way about.
    [[nodiscard]] Mesh mesh(std::size_t frame) const;
    [[nodiscard]] Points points(std::size_t frame) const;
    /// Cheaper than the whole mesh, for a skin.
    [[nodiscard]] Array<Vec3f> positions(std::size_t frame) const;
    /// Of one frame, for a mesh that shows `mesh` on it.
    [[nodiscard]] Seams seams(const Mesh& mesh) const;
};

/// Every mesh and point cloud of a scene, in its order. Warns of what a cache will not keep.
[[nodiscard]] std::vector<Subject> survey(const Scene& scene, const BakeSettings& settings, Reporter& reporter);

/// Up to `most` of `count` numbers, evenly spread.
[[nodiscard]] std::vector<std::size_t> spread_over(std::size_t count, std::size_t most);

/// Calls `work`, and turns Unbakeable into an InputError that names the subject.
template <class Work>
auto naming(const Place& place, const Subject& subject, const Work& work) {
    try {
        return work();
    } catch (const Unbakeable& error) {
        throw InputError(place, subject.path + " " + error.what());
    }
}

}  // namespace welter::baking
