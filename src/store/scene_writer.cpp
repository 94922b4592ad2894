#include <utility>

#include "store/encoding.h"
#include "store/sampled_scene.h"
#include "store/scene_layer.h"

namespace welter {
namespace {

/// Records one object, sample after sample.
class TrackWriter {
public:
    TrackWriter(const Scene& scene, ObjectId id, const TimeSpan& span, const Array<double>& times)
        : scene_(scene), id_(id), span_(span), object_(scene.objects()[id]) {
        if (times.empty()) object_ = {object_.name, object_.parent, object_.kind};
        times_ = object_.change == Change::none && !object_.attributes_change ? Array<double>{span.first} : times;
    }

    [[nodiscard]] const Object& object() const { return object_; }
    [[nodiscard]] bool is_finished() const { return next_ == times_.size(); }
    /// Once it is finished.
    [[nodiscard]] const Hash& track() const { return track_; }

    void record_until(double time, const FrameRate& rate, ChunkSink::Batch& batch) {
        const auto block_at = [&](std::size_t i) { return block_of(rate.frame_of(times_[i] + time_tolerance)); };
        while (!is_finished() && times_[next_] <= time) {
            const Bytes sample = encode_sample(times_[next_++], batch);
            block_.put_list(sample);
            if (!is_finished() && block_at(next_) == block_at(block_start_)) continue;
            const std::size_t stride = is_shape(object_.kind) ? 0 : sizeof(std::uint64_t) + sample.size();
            blocks_.push_back({block_start_, batch.put(std::exchange(block_, {}).bytes(), stride)});
            block_start_ = next_;
            if (is_finished()) finish(batch);
        }
    }

private:
    Bytes encode_sample(double time, ChunkSink::Batch& batch) {
        Encoder out(batch, std::move(arrays_));
        if (object_.attributes_change) out.put_attributes(scene_.attributes_at(id_, time));
        switch (object_.kind) {
            case ObjectKind::transform:
                out.put(scene_.local(id_, time));
                break;
            case ObjectKind::mesh:
                out.put_mesh(scene_.mesh(id_, time));
                break;
            case ObjectKind::points:
                out.put_points(scene_.points(id_, time));
                break;
            case ObjectKind::camera:
                out.put_camera(scene_.camera(id_, time));
                break;
            case ObjectKind::curves:
                out.put_curves(scene_.curves(id_, time));
                break;
        }
        arrays_ = out.take_arrays();
        return out.take();
    }

    /// When it goes from shown to hidden or back, its ancestors counted. It is shown until the first of these.
    [[nodiscard]] std::vector<double> visibility_switches() const {
        std::vector<double> switches;
        if (!scene_.visible(id_, span_.first)) switches.push_back(-infinity);
        for (const double time : needed_times(scene_.world_sample_times(id_), span_)) {
            const bool was_visible = switches.size() % 2 == 0;
            if (time > span_.first && scene_.visible(id_, time) != was_visible) switches.push_back(time);
        }
        return switches;
    }

    void finish(ChunkSink::Batch& batch) {
        Encoder out(batch);
        out.put_list(blocks_);
        out.put_list(visibility_switches());
        out.put_attributes(scene_.attributes_at(id_, span_.first));
        track_ = out.finish();
        arrays_.clear();
    }

    const Scene& scene_;
    ObjectId id_;
    TimeSpan span_;
    Object object_;
    Array<double> times_;
    std::size_t next_ = 0;
    std::size_t block_start_ = 0;
    ByteWriter block_;
    std::vector<SampleBlock> blocks_;
    KnownArrays arrays_;
    Hash track_;
};

/// The lists of sample times of a scene's objects, each distinct one once.
struct TimeTable {
    std::vector<Array<double>> lists;
    /// For each object, its index in `lists`.
    std::vector<std::uint32_t> of_object;

    TimeTable(const Scene& scene, const Crop& crop) {
        std::map<std::vector<double>, std::uint32_t> known;
        for (ObjectId id = 0; id < ObjectId(scene.objects().size()); ++id) {
            const auto [entry, is_new] = known.emplace(needed_times(scene, id, crop), lists.size());
            if (is_new) lists.emplace_back(entry->first);
            of_object.push_back(entry->second);
        }
    }
};

Hash write_root(ChunkSink::Batch& batch, std::vector<Event> events, const TimeSpan& span, const TimeTable& times,
                const std::vector<TrackWriter>& tracks) {
    std::erase_if(events, [&](const Event& event) {
        return event.time < span.first - time_tolerance || event.time > span.last + time_tolerance;
    });
    Encoder out(batch);
    out.put_events(events);
    put_each(out, times.lists, [&](const Array<double>& list) { out.put_list(list); });
    out.put_list(times.of_object);
    for (const TrackWriter& track : tracks) {
        out.put_list(track.object().name);
        out.put(track.object().parent);
        out.put(track.object().kind);
        out.put(track.object().change);
        out.put(track.track());
    }
    for (ObjectId id = 0; id < ObjectId(tracks.size()); ++id) {
        if (tracks[id].object().attributes_change) out.put(id);
    }
    return out.finish();
}

}  // namespace

Hash write_scene_layer(ChunkSink& sink, const Scene& scene, const Crop& crop, const FrameRate& rate,
                       const std::string& task, Reporter& reporter) {
    const TimeSpan& span = crop.span;
    const TimeTable times(scene, crop);
    std::vector<TrackWriter> tracks;
    std::vector<std::size_t> unfinished;
    for (std::size_t id = 0; id < scene.objects().size(); ++id) {
        tracks.emplace_back(scene, ObjectId(id), span, times.lists[times.of_object[id]]);
        unfinished.push_back(id);
    }
    // Frame after frame over all objects is the order in which scenes are quickest to read.
    const double first_frame = rate.frame_of(span.first), frames = rate.frame_of(span.last) - first_frame;
    const auto frame_count = int(std::clamp<double>(std::round(frames) + 1, 1, 100000));
    const double step = frames / std::max(frame_count - 1, 1);
    for (int done = 1; !unfinished.empty(); ++done) {
        const double until = done == frame_count ? infinity : rate.time_of(first_frame + (done - 0.5) * step);
        sink.in_parallel(unfinished.size(), [&](std::size_t i, ChunkSink::Batch& batch) {
            tracks[unfinished[i]].record_until(until, rate, batch);
        });
        std::erase_if(unfinished, [&](std::size_t id) { return tracks[id].is_finished(); });
        reporter.progress(task, unfinished.empty() ? frame_count : done, frame_count);
    }
    return sink.write([&](ChunkSink::Batch& batch) { return write_root(batch, scene.events(), span, times, tracks); });
}

}  // namespace welter
