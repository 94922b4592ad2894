#pragma once

#include "formats/cache.h"
#include "formats/formats.h"
#include "formats/usd/outline.h"
#include "formats/usd/shapes_in.h"
#include "scene/slot_cache.h"

namespace welter::usd {

/// A stage in its own unit and axes. It asks welter-usd for each sample when that is needed, and keeps the latest.
class StageScene : public Scene {
public:
    /// A helper serves only the last scene that was opened with it.
    StageScene(std::shared_ptr<Helper> helper, const ReadOptions& options, Reporter& reporter);

    [[nodiscard]] const std::vector<Object>& objects() const override { return objects_; }
    [[nodiscard]] Array<double> sample_times(ObjectId id) const override { return times_[id]; }
    [[nodiscard]] Affine local(ObjectId id, double time) const override;
    [[nodiscard]] bool visible(ObjectId id, double time) const override;
    [[nodiscard]] Mesh mesh(ObjectId id, double time) const override;
    [[nodiscard]] Points points(ObjectId id, double time) const override;
    [[nodiscard]] Curves curves(ObjectId id, double time) const override;
    [[nodiscard]] Camera camera(ObjectId id, double time) const override;
    [[nodiscard]] Skinning skinning(ObjectId id, double time) const override;
    [[nodiscard]] std::vector<Attribute> attributes(ObjectId id) const override;
    [[nodiscard]] std::vector<Attribute> attributes_at(ObjectId id, double time) const override;

    [[nodiscard]] const Outline& outline() const { return outline_; }
    /// The object of a skinned shape's skeleton, which its joints follow in order; or `no_object`.
    [[nodiscard]] ObjectId skeleton_of(ObjectId id) const;
    /// Of a mesh that has a skeleton: at rest, and blended linearly whatever the file says.
    [[nodiscard]] const SkinnedMesh& skin_of(ObjectId id) const;

private:
    using Shared = std::shared_ptr<const ShapeSample>;

    /// The clocks that an object's own data follows.
    [[nodiscard]] std::vector<int> clocks_of(ObjectId id) const;
    /// Calls `visit(transform, is_over_skeleton)` on each that is above only one of a skin and its joints.
    template <class Visit>
    void walk_to_skeleton(ObjectId id, const Visit& visit) const;
    [[nodiscard]] Affine from_skeleton(ObjectId id, double time) const;
    /// A copy of the numbers in one sample of a track, from the `first` on.
    template <class T>
    [[nodiscard]] T numbers(int track, std::size_t sample, std::size_t first) const;
    [[nodiscard]] Bracket around(int clock, double time) const { return bracket(outline_.clocks[clock].times, time); }
    [[nodiscard]] Shared shape_at(ObjectId id, double time) const;
    [[nodiscard]] Shared shape_on(ObjectId id, double code, const Shared& first) const;
    template <class Shape>
    [[nodiscard]] Shape in_own_space(ObjectId id, double time, Shape shape) const;
    /// With each attribute of the transforms above it that nothing nearer has.
    template <class Shape>
    [[nodiscard]] Shape with_inherited(ObjectId id, double time, Shape shape) const;
    [[nodiscard]] Message ask(const char* verb, Message request) const;

    std::shared_ptr<Helper> helper_;
    Outline outline_;
    std::vector<Object> objects_;
    std::vector<Array<double>> times_;
    /// For each object, the nearest above it that has attributes, or `no_object`.
    std::vector<ObjectId> donors_;
    /// For each shape.
    std::vector<SlotCache<SkinnedMesh, 1>> skins_;
    /// By track and first sample, and by shape or holder and time code.
    mutable Cache<std::pair<int, std::size_t>, Array<double>> blocks_;
    mutable Cache<std::pair<int, double>, Shared> shapes_;
    mutable Cache<std::pair<int, double>, std::vector<Attribute>> held_;
};

}  // namespace welter::usd
