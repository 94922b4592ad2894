#include <tbb/parallel_for.h>

#include <numeric>

#include "store/encoding.h"
#include "store/puppet_layer.h"

namespace welter {
namespace {

constexpr std::size_t bucket_count = 64;

std::size_t bucket_of(const std::string& agent) { return hash_of(agent).low % bucket_count; }

struct Bucket {
    /// In order of name.
    std::vector<std::size_t> agents;
    std::vector<Event> events;
    std::vector<Hash> pose_pages;
    std::vector<Hash> checkpoint_pages;
};

void require(bool holds, const char* rule) {
    if (!holds) throw std::logic_error(std::string("recording puppets: ") + rule);
}

class Recorder : public PuppetRecorder {
public:
    using OnFinish = std::function<void(const Hash&, const Quality&)>;

    Recorder(ChunkSink& sink, const FrameRate& rate, std::vector<PuppetAgent> agents, OnFinish on_finish)
        : sink_(sink),
          rate_(rate),
          agents_(std::move(agents)),
          on_finish_(std::move(on_finish)),
          buckets_(bucket_count),
          blocks_(agents_.size()) {
        std::vector<std::size_t> order(agents_.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, {}, [&](std::size_t i) -> const std::string& { return agents_[i].name; });
        for (const std::size_t i : order) {
            buckets_[bucket_of(agents_[i].name)].agents.push_back(i);
            write_puppet(*agents_[i].puppet);
        }
    }

    void add_sample(double frame, const std::function<PuppetPose(std::size_t)>& pose_of) override {
        require(times_.empty() || frame > last_frame_, "samples must come in order");
        if (!times_.empty() && block_of(frame) != block_of(last_frame_)) write_block();
        const std::size_t earlier = times_.size() - block_starts_.back();
        tbb::parallel_for(std::size_t(0), agents_.size(), [&](std::size_t i) {
            const PuppetPose pose = pose_of(i);
            require(pose.joints.size() == agents_[i].puppet->driven_joints.size(), "a pose must fit its puppet");
            const PoseHead head{pose.origin, pose.detail_time};
            // Sized from the count of samples, so that a call which throws leaves nothing of its own in the block.
            Bytes& block = blocks_[i];
            block.resize((earlier + 1) * pose_size(i));
            std::byte* const slot = &block[earlier * pose_size(i)];
            std::memcpy(slot, &head, sizeof(head));
            std::ranges::copy(std::as_bytes(std::span(pose.joints)), slot + sizeof(head));
        });
        times_.push_back(rate_.time_of(frame));
        last_frame_ = frame;
    }

    void add_checkpoints(int frame, const std::function<Bytes(std::size_t)>& checkpoint_of) override {
        require(checkpoint_frames_.empty() || frame > checkpoint_frames_.back(), "checkpoints must come in order");
        write_pages(&Bucket::checkpoint_pages,
                    [&](std::size_t i, ChunkSink::Batch& batch) { return batch.put(checkpoint_of(i)); });
        checkpoint_frames_.push_back(frame);
    }

    void add_events(std::span<const Event> events) override {
        for (const Event& event : events) buckets_[bucket_of(event.element)].events.push_back(event);
    }

    ScenePtr finish(const Quality& quality) override {
        require(!times_.empty(), "a layer needs a sample");
        write_block();
        blocks_.clear();
        for (Bucket& bucket : buckets_) sort_events(bucket.events);
        const Hash root = sink_.write([&](ChunkSink::Batch& batch) { return write_root(batch); });
        on_finish_(root, quality);
        return puppet_scene(PuppetLayer::crowd(std::make_shared<PuppetLayer>(sink_.chunks(), root)));
    }

private:
    [[nodiscard]] std::size_t pose_size(std::size_t agent) const {
        return sizeof(PoseHead) + agents_[agent].puppet->driven_joints.size() * sizeof(Rigidf);
    }

    void write_puppet(const Puppet& puppet) {
        if (puppets_.contains(&puppet)) return;
        puppets_[&puppet] = sink_.write([&](ChunkSink::Batch& batch) {
            if (!models_.contains(puppet.model.get())) {
                Encoder model(batch);
                model.put_model(*puppet.model);
                models_[puppet.model.get()] = model.finish();
            }
            Encoder out(batch);
            out.put(models_[puppet.model.get()]);
            out.put_puppet(puppet);
            return out.finish();
        });
    }

    /// One chunk for each agent, and for each bucket a page that lists those of its agents.
    void write_pages(std::vector<Hash> Bucket::* pages,
                     const std::function<Hash(std::size_t, ChunkSink::Batch&)>& write_agent) {
        std::vector<Hash> hashes(agents_.size());
        sink_.in_parallel(agents_.size(),
                          [&](std::size_t i, ChunkSink::Batch& batch) { hashes[i] = write_agent(i, batch); });
        sink_.in_parallel(buckets_.size(), [&](std::size_t i, ChunkSink::Batch& batch) {
            Encoder page(batch);
            put_each(page, buckets_[i].agents, [&](std::size_t agent) { page.put(hashes[agent]); });
            (buckets_[i].*pages).push_back(page.finish());
        });
    }

    void write_block() {
        const std::size_t count = times_.size() - block_starts_.back();
        if (count == 0) return;
        write_pages(&Bucket::pose_pages, [&](std::size_t i, ChunkSink::Batch& batch) {
            return batch.put(std::span(blocks_[i]).first(count * pose_size(i)), pose_size(i));
        });
        block_starts_.push_back(times_.size());
    }

    Hash write_bucket(const Bucket& bucket, ChunkSink::Batch& batch) const {
        Encoder out(batch);
        out.put_list(bucket.pose_pages);
        out.put_list(bucket.checkpoint_pages);
        out.put_events(bucket.events);
        put_each(out, bucket.agents, [&](std::size_t i) {
            out.put_list(agents_[i].name);
            out.put(agents_[i].scale);
            out.put_attributes(agents_[i].attributes);
            out.put(puppets_.at(agents_[i].puppet.get()));
        });
        return out.finish();
    }

    Hash write_root(ChunkSink::Batch& batch) const {
        std::vector<Hash> buckets;
        for (const Bucket& bucket : buckets_) {
            if (!bucket.agents.empty() || !bucket.events.empty()) buckets.push_back(write_bucket(bucket, batch));
        }
        Encoder out(batch);
        out.put_list(times_);
        out.put_list(block_starts_);
        out.put_list(checkpoint_frames_);
        out.put_list(buckets);
        return out.finish();
    }

    ChunkSink& sink_;
    FrameRate rate_;
    std::vector<PuppetAgent> agents_;
    OnFinish on_finish_;
    std::map<const Puppet*, Hash> puppets_;
    std::map<const Model*, Hash> models_;
    std::vector<Bucket> buckets_;
    /// Each agent's poses in the block that is being filled.
    std::vector<Bytes> blocks_;
    std::vector<double> times_;
    double last_frame_ = 0;
    std::vector<std::uint64_t> block_starts_{0};
    std::vector<int> checkpoint_frames_;
};

}  // namespace

std::unique_ptr<PuppetRecorder> make_puppet_recorder(ChunkSink& sink, const FrameRate& rate,
                                                     std::vector<PuppetAgent> agents,
                                                     std::function<void(const Hash&, const Quality&)> on_finish) {
    return std::make_unique<Recorder>(sink, rate, std::move(agents), std::move(on_finish));
}

}  // namespace welter
