#include "store/puppet_layer.h"

#include "scene/slot_cache.h"
#include "store/encoding.h"

namespace welter {
namespace {

/// The pages of one bucket for one kind of chunk.
struct Pages {
    std::vector<Hash> hashes;
    SlotCache<std::vector<Hash>, 2> cache;

    /// The chunk that a page names for the bucket's agent number `member`.
    [[nodiscard]] Bytes read(const Chunks& chunks, std::size_t page, std::size_t member) const {
        const auto list = cache.get(page, [&] { return Decoder(chunks, hashes.at(page)).get_list<Hash>(); });
        return chunks.read(list->at(member));
    }
};

/// Reads each puppet and each model once.
class PuppetReader {
public:
    explicit PuppetReader(const Chunks& chunks) : chunks_(chunks) {}

    std::shared_ptr<const Puppet> read(const Hash& hash) {
        std::shared_ptr<Puppet>& puppet = puppets_[hash];
        if (puppet) return puppet;
        Decoder in(chunks_, hash);
        const auto model_hash = in.get<Hash>();
        std::shared_ptr<const Model>& model = models_[model_hash];
        if (!model) model = std::make_shared<Model>(Decoder(chunks_, model_hash).get_model());
        puppet = std::make_shared<Puppet>(in.get_puppet());
        puppet->model = model;
        return puppet;
    }

private:
    const Chunks& chunks_;
    std::map<Hash, std::shared_ptr<Puppet>> puppets_;
    std::map<Hash, std::shared_ptr<const Model>> models_;
};

}  // namespace

struct PuppetLayer::Bucket {
    Pages poses;
    Pages checkpoints;
};

struct PuppetLayer::Agent {
    /// Without its puppet.
    PuppetAgent agent;
    Hash puppet;
    const Bucket* bucket = nullptr;
    /// Its number within its bucket.
    std::size_t member = 0;
    SlotCache<Bytes, 2> blocks;
};

PuppetLayer::PuppetLayer(ChunksPtr chunks, const Hash& root) : chunks_(std::move(chunks)) {
    Decoder in(*chunks_, root);
    times_ = in.get_list<double>();
    block_starts_ = in.get_list<std::uint64_t>();
    checkpoint_frames_ = in.get_list<int>();
    for (const Hash& bucket : in.get_list<Hash>()) read_bucket(bucket);
    std::ranges::sort(agents_, [](const auto& a, const auto& b) { return a->agent.name < b->agent.name; });
    sort_events(events_);
}

PuppetLayer::~PuppetLayer() = default;

void PuppetLayer::read_bucket(const Hash& hash) {
    Decoder in(*chunks_, hash);
    Bucket& bucket = *buckets_.emplace_back(std::make_unique<Bucket>());
    bucket.poses.hashes = in.get_list<Hash>();
    bucket.checkpoints.hashes = in.get_list<Hash>();
    for (Event& event : in.get_events()) events_.push_back(std::move(event));
    const auto count = in.get<std::uint64_t>();
    for (std::size_t member = 0; member < count; ++member) {
        Agent& entry = *agents_.emplace_back(std::make_unique<Agent>());
        entry.agent = {.name = in.get_string(), .scale = in.get<double>(), .attributes = in.get_attributes()};
        entry.puppet = in.get<Hash>();
        entry.bucket = &bucket;
        entry.member = member;
    }
}

PuppetCrowd PuppetLayer::crowd(const std::shared_ptr<const PuppetLayer>& layer) {
    PuppetCrowd crowd{.times = layer->times_, .poses = layer, .events = layer->events_};
    PuppetReader puppets(*layer->chunks_);
    for (const std::unique_ptr<Agent>& entry : layer->agents_) {
        crowd.agents.emplace_back(entry->agent).puppet = puppets.read(entry->puppet);
    }
    return crowd;
}

PuppetPose PuppetLayer::pose(std::size_t agent, std::size_t sample) const {
    const Agent& entry = *agents_[agent];
    const std::size_t block = std::ranges::upper_bound(block_starts_, sample) - block_starts_.begin() - 1;
    const auto bytes = entry.blocks.get(block, [&] { return entry.bucket->poses.read(*chunks_, block, entry.member); });
    const std::size_t size = bytes->size() / (block_starts_[block + 1] - block_starts_[block]);
    ByteReader in({&(*bytes)[(sample - block_starts_[block]) * size], size}, {});
    const auto head = in.get<PoseHead>();
    PuppetPose pose{head.origin, head.detail_time, std::vector<Rigidf>(in.remaining() / sizeof(Rigidf))};
    for (Rigidf& joint : pose.joints) joint = in.get<Rigidf>();
    return pose;
}

std::optional<Bytes> PuppetLayer::checkpoint(const std::string& agent, int frame) const {
    const auto name_of = [](const std::unique_ptr<Agent>& entry) -> const std::string& { return entry->agent.name; };
    const auto entry = std::ranges::lower_bound(agents_, agent, {}, name_of);
    const auto page = std::ranges::find(checkpoint_frames_, frame);
    if (entry == agents_.end() || name_of(*entry) != agent || page == checkpoint_frames_.end()) return std::nullopt;
    return (*entry)->bucket->checkpoints.read(*chunks_, page - checkpoint_frames_.begin(), (*entry)->member);
}

}  // namespace welter
