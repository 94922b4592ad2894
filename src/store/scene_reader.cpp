#include "scene/slot_cache.h"
#include "store/encoding.h"
#include "store/require.h"
#include "store/sampled_scene.h"
#include "store/scene_layer.h"

namespace welter {
namespace {

/// What a root chunk holds.
struct SceneRoot {
    SceneRoot(const Chunks& chunks, const Hash& hash) {
        Decoder in(chunks, hash);
        events = in.get_events();
        time_lists = get_each(in, [&] { return Array(in.get_list<double>()); });
        time_list_of = in.get_list<std::uint32_t>();
        for (std::size_t id = 0; id < time_list_of.size(); ++id) {
            objects.push_back({in.get_string(), in.get<ObjectId>(), in.get<ObjectKind>(), in.get<Change>()});
            tracks.push_back(in.get<Hash>());
        }
        while (in.remaining() > 0) {
            const auto id = std::size_t(in.get<ObjectId>());
            require_stored(id < objects.size(), chunks, "attributes belong to no object");
            objects[id].attributes_change = true;
        }
        require_sound(chunks, objects);
        const auto is_listed = [&](std::uint32_t list) { return list < time_lists.size(); };
        require_stored(std::ranges::all_of(time_list_of, is_listed) && std::ranges::all_of(time_lists, are_times),
                       chunks, "sample times are missing or out of order");
    }

    std::vector<Event> events;
    std::vector<Array<double>> time_lists;
    std::vector<std::uint32_t> time_list_of;
    std::vector<Object> objects;
    std::vector<Hash> tracks;
};

SampledScene::Sample get_sample(Decoder& in, const Object& object) {
    const ObjectKind kind = object.kind;
    if (object.attributes_change) std::ignore = in.get_attributes();
    if (kind == ObjectKind::mesh) return in.get_mesh();
    if (kind == ObjectKind::points) return in.get_points();
    if (kind == ObjectKind::curves) return in.get_curves();
    if (kind == ObjectKind::camera) return in.get_camera();
    return in.get<Affine>();
}

std::vector<Bytes> read_block(const Chunks& chunks, const Hash& hash) {
    std::vector<Bytes> samples;
    for (Decoder in(chunks, hash); in.remaining() > 0;) samples.push_back(in.get_list<std::byte>());
    return samples;
}

void walk_track(const Chunks& chunks, const Hash& track, const Object& object, const ChunkVisitor& visit) {
    if (!visit(track, false)) return;
    Decoder in(chunks, track);
    in.skip_arrays(visit);
    const bool has_arrays = is_shape(object.kind) || object.attributes_change;
    for (const SampleBlock& block : in.get_list<SampleBlock>()) {
        if (!visit(block.chunk, !has_arrays) || !has_arrays) continue;
        for (Bytes& bytes : read_block(chunks, block.chunk)) {
            Decoder sample(chunks, std::move(bytes));
            sample.skip_arrays(visit);
            std::ignore = get_sample(sample, object);
        }
    }
    std::ignore = in.get_list<double>();
    std::ignore = in.get_attributes();
}

/// The samples of one object, or of several that are alike.
class Track {
public:
    using Sample = SampledScene::Sample;

    Track(const Chunks& chunks, const Hash& hash, const Object& object) : chunks_(chunks), object_(object) {
        Decoder in(chunks, hash);
        blocks_ = in.get_list<SampleBlock>();
        visibility_switches_ = in.get_list<double>();
        attributes_ = in.get_attributes();
        require_sound(chunks, attributes_);
        require_stored(!blocks_.empty() && blocks_[0].first_sample == 0 &&
                           std::ranges::is_sorted(blocks_, {}, &SampleBlock::first_sample),
                       chunks, "an object's samples are out of order");
    }

    [[nodiscard]] const std::vector<Attribute>& attributes() const { return attributes_; }
    /// Only where they change.
    [[nodiscard]] std::vector<Attribute> attributes(std::size_t index) const {
        std::vector<Attribute> attributes = Decoder(chunks_, sample_bytes(index)).get_attributes();
        require_sound(chunks_, attributes);
        return attributes;
    }
    [[nodiscard]] bool visible(double time) const {
        const auto next = std::ranges::upper_bound(visibility_switches_, time + time_tolerance);
        return (next - visibility_switches_.begin()) % 2 == 0;
    }
    [[nodiscard]] std::shared_ptr<const Sample> sample(std::size_t index) const {
        return samples_.get(index, [&] {
            Decoder in(chunks_, sample_bytes(index), std::move(arrays_));
            Sample sample = get_sample(in, object_);
            arrays_ = in.take_arrays();
            if (auto* mesh = std::get_if<Mesh>(&sample)) {
                // Takes exist in which a mesh that is empty for a while has the face sets of its other samples.
                if (mesh->face_sizes.empty())
                    std::ranges::for_each(mesh->face_sets, [](FaceSet& set) { set.faces = {}; });
                require_sound(chunks_, *mesh);
            }
            if (const auto* points = std::get_if<Points>(&sample)) require_sound(chunks_, *points);
            if (const auto* curves = std::get_if<Curves>(&sample)) require_sound(chunks_, *curves);
            return sample;
        });
    }

private:
    [[nodiscard]] Bytes sample_bytes(std::size_t index) const {
        const auto block = std::ranges::upper_bound(blocks_, index, {}, &SampleBlock::first_sample) - 1;
        const auto samples =
            decoded_blocks_.get(block - blocks_.begin(), [&] { return read_block(chunks_, block->chunk); });
        require_stored(index - block->first_sample < samples->size(), chunks_, "an object lacks a sample");
        return (*samples)[index - block->first_sample];
    }

    const Chunks& chunks_;
    const Object& object_;
    std::vector<SampleBlock> blocks_;
    std::vector<double> visibility_switches_;
    std::vector<Attribute> attributes_;
    SlotCache<std::vector<Bytes>, 2> decoded_blocks_;
    SlotCache<Sample, 2> samples_;
    /// Those of the sample that was decoded last. Guarded by `samples_`.
    mutable KnownArrays arrays_;
};

class StoredScene : public SampledScene {
public:
    StoredScene(ChunksPtr chunks, const Hash& root) : chunks_(std::move(chunks)), root_(*chunks_, root) {
        for (std::size_t id = 0; id < root_.objects.size(); ++id) {
            const Hash& hash = root_.tracks[id];
            const Object& object = root_.objects[id];
            track_of_.push_back(&tracks_.try_emplace({hash, object.kind}, *chunks_, hash, object).first->second);
        }
    }

    [[nodiscard]] const std::vector<Object>& objects() const override { return root_.objects; }
    [[nodiscard]] Array<double> sample_times(ObjectId id) const override {
        return root_.time_lists[root_.time_list_of[id]];
    }
    [[nodiscard]] bool visible(ObjectId id, double time) const override { return track_of_[id]->visible(time); }
    [[nodiscard]] std::vector<Attribute> attributes(ObjectId id) const override { return track_of_[id]->attributes(); }
    [[nodiscard]] std::vector<Attribute> attributes_at(ObjectId id, double time) const override {
        if (!objects()[id].attributes_change) return attributes(id);
        return track_of_[id]->attributes(bracket(sample_times(id), time).before);
    }
    [[nodiscard]] std::vector<Event> events() const override { return root_.events; }

private:
    [[nodiscard]] std::shared_ptr<const Sample> sample(ObjectId id, std::size_t index) const override {
        return track_of_[id]->sample(index);
    }

    ChunksPtr chunks_;
    SceneRoot root_;
    std::map<std::pair<Hash, ObjectKind>, Track> tracks_;
    std::vector<const Track*> track_of_;
};

}  // namespace

ScenePtr read_scene_layer(ChunksPtr chunks, const Hash& root) {
    return std::make_shared<StoredScene>(std::move(chunks), root);
}

void walk_scene_layer(const Chunks& chunks, const Hash& root, const ChunkVisitor& visit) {
    if (!visit(root, false)) return;
    const SceneRoot scene(chunks, root);
    for (std::size_t id = 0; id < scene.objects.size(); ++id)
        walk_track(chunks, scene.tracks[id], scene.objects[id], visit);
}

std::vector<Event> read_scene_events(const Chunks& chunks, const Hash& root) {
    return Decoder(chunks, root).get_events();
}

}  // namespace welter
