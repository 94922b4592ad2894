#include <atomic>
#include <map>
#include <mutex>

#include "formats/wlt/shapes.h"
#include "formats/wlt/skin.h"
#include "formats/wlt/wlt.h"
#include "scene/memory_scene.h"

namespace welter {
namespace {

using Detail = Playhead::Detail;

std::span<const double> span_of(const wlt_times& times) { return {times.at, times.count}; }

/// A cache holds only shapes, each with its path and its place in the world. The transforms above them are made up
/// again: one that holds a shape takes that shape's place, and any other is the identity.
class CacheScene : public Scene {
public:
    explicit CacheScene(const std::filesystem::path& path) : file_(path), stages_(file_.info().object_count) {
        SiblingNames names;
        std::map<std::pair<ObjectId, std::string>, ObjectId> known;
        for (std::uint32_t index = 0; index < stages_.size(); ++index) {
            const wlt_object& object = file_.object(index);
            std::string_view rest = object.path;
            ObjectId parent = no_object;
            for (std::size_t slash = 0; (slash = rest.find('/')) != rest.npos; rest.remove_prefix(slash + 1)) {
                if (slash == 0) continue;
                const std::string name(rest.substr(0, slash));
                const auto [entry, is_new] = known.try_emplace({parent, name}, ObjectId(objects_.size()));
                if (is_new) add({names.claim(parent, name), parent});
                parent = entry->second;
            }
            const bool is_points = object.kind == WLT_POINTS;
            // A shape at the top of a file that was turned to another up axis needs a transform to be turned by.
            const bool is_placed = object.moves.count > 0 || play(index, 0, Detail::transform).transform != Affine{};
            if (parent == no_object && is_placed) parent = add({names.claim(parent, std::string(rest)), parent});
            const Change change = object.frames.count < 2 ? Change::none
                                  : is_points || object.kind == WLT_CHANGING || object.kind == WLT_ELLIPSOIDS
                                      ? Change::topology
                                      : Change::values;
            const ObjectId id = add({names.claim(parent, std::string(rest)), parent,
                                     is_points ? ObjectKind::points : ObjectKind::mesh, change});
            known.try_emplace({parent, std::string(rest)}, id);
            shape_of_[id] = index;
            while (parent != no_object && objects_[parent].kind != ObjectKind::transform)
                parent = objects_[parent].parent;
            if (parent != no_object && shape_of_[parent] == no_shape) shape_of_[parent] = index;
        }
        for (ObjectId id = 0; id < ObjectId(objects_.size()); ++id) {
            if (objects_[id].kind == ObjectKind::transform && !sample_times(id).empty())
                objects_[id].change = Change::values;
        }
    }

    [[nodiscard]] FileSpace space() const {
        return {file_.info().unit, file_.info().up_axis == 2 ? UpAxis::z : UpAxis::y};
    }
    [[nodiscard]] const std::vector<Object>& objects() const override { return objects_; }

    [[nodiscard]] Array<double> sample_times(ObjectId id) const override {
        if (shape_of_[id] == no_shape) return {};
        const wlt_object& object = file_.object(shape_of_[id]);
        std::vector<double> times;
        if (objects_[id].kind == ObjectKind::transform) {
            merge_times(times, span_of(object.moves));
            if (const ObjectId above = placed_above(id); above != no_object)
                merge_times(times, span_of(file_.object(shape_of_[above]).moves));
            return times;
        }
        if (object.frames.count > 1) merge_times(times, span_of(object.frames));
        if (object.blinks.count > 0)
            merge_times(times, span_of(object.frames).first(std::min(object.frames.count, 1U)));
        merge_times(times, span_of(object.blinks));
        return times;
    }

    [[nodiscard]] Affine local(ObjectId id, double time) const override {
        if (objects_[id].kind != ObjectKind::transform || shape_of_[id] == no_shape) return {};
        const Affine own = play(shape_of_[id], time, Detail::transform).transform;
        const ObjectId above = placed_above(id);
        const Affine undone =
            above == no_object ? Affine{} : inverse(play(shape_of_[above], time, Detail::transform).transform);
        return is_finite(undone) ? undone * own : own;
    }
    [[nodiscard]] bool visible(ObjectId id, double time) const override {
        return objects_[id].kind == ObjectKind::transform ||
               play(shape_of_[id], time, Detail::transform).frame.is_visible != 0;
    }
    [[nodiscard]] Mesh mesh(ObjectId id, double time) const override {
        if (objects_[id].kind != ObjectKind::mesh) return {};
        const std::uint32_t index = shape_of_[id];
        Played played = play(index, time, Detail::everything);
        if (file_.object(index).kind == WLT_ELLIPSOIDS) played = skin_over(played, file_.step(index));
        return played_mesh(file_.info(), file_.object(index), std::move(played));
    }
    [[nodiscard]] Points points(ObjectId id, double time) const override {
        if (objects_[id].kind != ObjectKind::points) return {};
        return played_points(file_.info(), file_.object(shape_of_[id]), play(shape_of_[id], time, Detail::everything));
    }

private:
    static constexpr std::uint32_t no_shape = UINT32_MAX;
    /// Players are kept until they take this much, and made anew for each call after that.
    static constexpr std::size_t most_kept_bytes = std::size_t(512) << 20;

    struct Stage {
        std::mutex mutex;
        /// For the transform, and for everything.
        std::array<std::optional<Playhead>, 2> playheads;
    };

    ObjectId add(Object object) {
        objects_.push_back(std::move(object));
        shape_of_.push_back(no_shape);
        return ObjectId(objects_.size()) - 1;
    }

    /// The nearest ancestor that has a place of its own.
    [[nodiscard]] ObjectId placed_above(ObjectId id) const {
        do id = objects_[id].parent;
        while (id != no_object && shape_of_[id] == no_shape);
        return id;
    }

    [[nodiscard]] Played play(std::uint32_t index, double time, Detail detail) const {
        const std::scoped_lock lock(stages_[index].mutex);
        std::optional<Playhead>& kept = stages_[index].playheads[detail == Detail::transform ? 0 : 1];
        if (!kept) {
            if (kept_bytes_ > most_kept_bytes) return Playhead(file_, index, detail).play(time, detail);
            kept_bytes_ +=
                detail == Detail::transform ? file_.object(index).pose_player_size : file_.object(index).player_size;
            kept.emplace(file_, index, detail);
        }
        return kept->play(time, detail);
    }

    CacheFile file_;
    std::vector<Object> objects_;
    /// For each object, the cache's that it is or whose place it takes.
    std::vector<std::uint32_t> shape_of_;
    mutable std::vector<Stage> stages_;
    mutable std::atomic<std::size_t> kept_bytes_ = 0;
};

}  // namespace

std::pair<ScenePtr, FileSpace> read_wlt(const std::filesystem::path& path) {
    const auto scene = std::make_shared<CacheScene>(path);
    return {scene, scene->space()};
}

}  // namespace welter
