#include <variant>

#include "scene/slot_cache.h"
#include "store/encoding.h"
#include "store/scene_layer.h"

namespace welter {
namespace {

static_assert(sizeof(Camera) == 56, "a camera is stored as it lies in memory");

Camera interpolate(const Camera& a, const Camera& b, double t) {
    Camera camera;
    for (const auto field : {&Camera::focal_length, &Camera::aperture_width, &Camera::aperture_height,
                             &Camera::offset_x, &Camera::offset_y, &Camera::near_clip, &Camera::far_clip}) {
        camera.*field = std::lerp(a.*field, b.*field, t);
    }
    return camera;
}

Points interpolate(Points a, const Points& b, double t) {
    const Mesh moved = interpolate(Mesh{a.positions, a.velocities}, Mesh{b.positions, b.velocities}, t);
    a.positions = moved.positions;
    a.velocities = moved.velocities;
    return a;
}

/// The samples of one object, or of several that are alike.
class Track {
public:
    using Sample = std::variant<Affine, Mesh, Points, Camera>;

    Track(const Chunks& chunks, const Hash& hash, ObjectKind kind) : chunks_(chunks), kind_(kind) {
        Decoder in(chunks, hash);
        blocks_ = in.get_list<SampleBlock>();
        visibility_switches_ = in.get_list<double>();
        attributes_ = in.get_attributes();
    }

    [[nodiscard]] const std::vector<Attribute>& attributes() const { return attributes_; }
    [[nodiscard]] bool visible(double time) const {
        const auto next = std::ranges::upper_bound(visibility_switches_, time + time_tolerance);
        return (next - visibility_switches_.begin()) % 2 == 0;
    }
    [[nodiscard]] std::shared_ptr<const Sample> sample(std::size_t index) const {
        return samples_.get(index, [&] {
            Decoder in(chunks_, sample_bytes(index), std::move(arrays_));
            Sample sample = decode(in);
            arrays_ = in.take_arrays();
            return sample;
        });
    }

private:
    [[nodiscard]] Bytes sample_bytes(std::size_t index) const {
        const auto block = std::ranges::upper_bound(blocks_, index, {}, &SampleBlock::first_sample) - 1;
        const auto samples = decoded_blocks_.get(block - blocks_.begin(), [&] {
            std::vector<Bytes> list;
            for (Decoder in(chunks_, block->chunk); in.remaining() > 0;) list.push_back(in.get_list<std::byte>());
            return list;
        });
        return samples->at(index - block->first_sample);
    }
    [[nodiscard]] Sample decode(Decoder& in) const {
        if (kind_ == ObjectKind::mesh) return in.get_mesh();
        if (kind_ == ObjectKind::points) return in.get_points();
        if (kind_ == ObjectKind::camera) return in.get<Camera>();
        return in.get<Affine>();
    }

    const Chunks& chunks_;
    ObjectKind kind_;
    std::vector<SampleBlock> blocks_;
    std::vector<double> visibility_switches_;
    std::vector<Attribute> attributes_;
    SlotCache<std::vector<Bytes>, 2> decoded_blocks_;
    SlotCache<Sample, 2> samples_;
    /// Those of the sample that was decoded last. Guarded by `samples_`.
    mutable KnownArrays arrays_;
};

class StoredScene : public Scene {
public:
    StoredScene(ChunksPtr chunks, const Hash& root) : chunks_(std::move(chunks)) {
        Decoder in(*chunks_, root);
        events_ = in.get_events();
        time_lists_ = get_each(in, [&] { return Array(in.get_list<double>()); });
        time_list_of_ = in.get_list<std::uint32_t>();
        for (std::size_t id = 0; id < time_list_of_.size(); ++id) {
            objects_.push_back({in.get_string(), in.get<ObjectId>(), in.get<ObjectKind>(), in.get<Change>()});
            const auto hash = in.get<Hash>();
            const ObjectKind kind = objects_.back().kind;
            track_of_.push_back(&tracks_.try_emplace({hash, kind}, *chunks_, hash, kind).first->second);
        }
    }

    [[nodiscard]] const std::vector<Object>& objects() const override { return objects_; }
    [[nodiscard]] Array<double> sample_times(ObjectId id) const override { return time_lists_[time_list_of_[id]]; }
    [[nodiscard]] bool visible(ObjectId id, double time) const override { return track_of_[id]->visible(time); }
    [[nodiscard]] std::vector<Attribute> attributes(ObjectId id) const override { return track_of_[id]->attributes(); }
    [[nodiscard]] std::vector<Event> events() const override { return events_; }
    [[nodiscard]] Affine local(ObjectId id, double time) const override {
        return sample<Affine>(id, ObjectKind::transform, time);
    }
    [[nodiscard]] Mesh mesh(ObjectId id, double time) const override {
        return sample<Mesh>(id, ObjectKind::mesh, time);
    }
    [[nodiscard]] Points points(ObjectId id, double time) const override {
        return sample<Points>(id, ObjectKind::points, time);
    }
    [[nodiscard]] Camera camera(ObjectId id, double time) const override {
        return sample<Camera>(id, ObjectKind::camera, time);
    }

private:
    template <class T>
    [[nodiscard]] T sample(ObjectId id, ObjectKind kind, double time) const {
        const Object& object = objects_[id];
        if (object.kind != kind) return {};
        const Bracket at = object.change == Change::none ? Bracket{} : bracket(sample_times(id), time);
        const auto before = track_of_[id]->sample(at.before);
        if (at.before == at.after || object.change == Change::topology) return std::get<T>(*before);
        return interpolate(std::get<T>(*before), std::get<T>(*track_of_[id]->sample(at.after)), at.weight);
    }

    ChunksPtr chunks_;
    std::vector<Event> events_;
    std::vector<Object> objects_;
    std::vector<Array<double>> time_lists_;
    std::vector<std::uint32_t> time_list_of_;
    std::map<std::pair<Hash, ObjectKind>, Track> tracks_;
    std::vector<const Track*> track_of_;
};

}  // namespace

ScenePtr read_scene_layer(ChunksPtr chunks, const Hash& root) {
    return std::make_shared<StoredScene>(std::move(chunks), root);
}

std::vector<Event> read_scene_events(const Chunks& chunks, const Hash& root) {
    return Decoder(chunks, root).get_events();
}

}  // namespace welter
