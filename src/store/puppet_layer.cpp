#include "store/puppet_layer.h"

#include <map>
#include "scene/slot_cache.h"
#include "store/encoding.h"
#include "store/pose_chunk.h"
#include "store/require.h"

namespace welter {
namespace {

struct Root {
    std::vector<double> times;
    std::vector<std::uint64_t> block_starts;
    std::vector<Hash> buckets;
};

Root read_root(const Chunks& chunks, const Hash& hash) {
    Decoder in(chunks, hash);
    Root root{in.get_list<double>(), in.get_list<std::uint64_t>()};
    std::ignore = in.get_list<int>();
    root.buckets = in.get_list<Hash>();
    const std::vector<std::uint64_t>& starts = root.block_starts;
    require_stored(are_times(root.times) && !starts.empty() && starts.front() == 0 &&
                       starts.back() == root.times.size() && std::ranges::is_sorted(starts),
                   chunks, "a crowd's samples are out of order");
    return root;
}

/// An agent or a part without its puppet, and that puppet's chunk.
using StoredLook = std::pair<PuppetAgent, Hash>;

struct BucketLists {
    std::vector<Hash> pages;
    std::vector<Event> events;
    /// Each agent, followed by its parts.
    std::vector<std::vector<StoredLook>> agents;
};

BucketLists get_bucket(Decoder& in) {
    BucketLists bucket{in.get_list<Hash>()};
    std::ignore = in.get_list<Hash>();
    bucket.events = in.get_events();
    const auto get_look = [&] {
        return StoredLook{
            PuppetAgent{.name = in.get_string(), .scale = in.get<double>(), .attributes = in.get_attributes()},
            in.get<Hash>()};
    };
    bucket.agents = get_each(in, [&] { return std::vector{get_look()}; });
    // Before version 3 it ended here.
    if (in.remaining() == 0) return bucket;
    for (std::vector<StoredLook>& looks : bucket.agents)
        std::ranges::move(get_each(in, get_look), std::back_inserter(looks));
    return bucket;
}

void walk_puppet(const Chunks& chunks, const Hash& puppet, const ChunkVisitor& visit) {
    if (!visit(puppet, false)) return;
    Decoder in(chunks, puppet);
    in.skip_arrays(visit);
    if (const auto hash = in.get<Hash>(); visit(hash, false)) {
        Decoder model(chunks, hash);
        model.skip_arrays(visit);
        std::ignore = model.get_model();
    }
    std::ignore = in.get_puppet();
}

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
        require_sound(chunks_, *puppet);
        return puppet;
    }

private:
    const Chunks& chunks_;
    std::map<Hash, std::shared_ptr<Puppet>> puppets_;
    std::map<Hash, std::shared_ptr<const Model>> models_;
};

/// Hands on only poses that suit their agents.
class SoundPoses : public PoseSource {
public:
    SoundPoses(const PuppetCrowd& crowd, ChunksPtr chunks) : poses_(crowd.poses), chunks_(std::move(chunks)) {
        for (const PuppetAgent& agent : crowd.agents) {
            require_sound(*chunks_, agent);
            auto& puppets = puppets_.emplace_back();
            for (std::size_t i = 0; i <= agent.parts.size(); ++i) puppets.push_back(agent.part(i).puppet);
        }
    }

    [[nodiscard]] PuppetPose pose(std::size_t agent, std::size_t sample) const override {
        PuppetPose pose = poses_->pose(agent, sample);
        require_stored(pose.parts.size() + 1 == puppets_[agent].size(), *chunks_,
                       "a pose has other parts than its agent");
        for (std::size_t i = 0; i <= pose.parts.size(); ++i) require_sound(*chunks_, pose.part(i), *puppets_[agent][i]);
        return pose;
    }

private:
    std::shared_ptr<const PoseSource> poses_;
    ChunksPtr chunks_;
    std::vector<std::vector<std::shared_ptr<const Puppet>>> puppets_;
};

}  // namespace

void walk_puppet_layer(const Chunks& chunks, const Hash& root, const ChunkVisitor& visit) {
    if (!visit(root, false)) return;
    for (const Hash& hash : read_root(chunks, root).buckets) {
        if (!visit(hash, false)) continue;
        Decoder in(chunks, hash);
        in.skip_arrays(visit);
        const BucketLists bucket = get_bucket(in);
        for (const std::vector<StoredLook>& looks : bucket.agents) {
            for (const auto& [look, puppet] : looks) walk_puppet(chunks, puppet, visit);
        }
        for (const Hash& page : bucket.pages) {
            if (!visit(page, false)) continue;
            for (const Hash& poses : Decoder(chunks, page).get_list<Hash>()) visit(poses, true);
        }
    }
}

struct PuppetLayer::Bucket {
    std::vector<Hash> pages;
    SlotCache<std::vector<Hash>, 2> cache;

    /// The chunk that a page names for the bucket's agent number `member`.
    [[nodiscard]] Bytes read(const Chunks& chunks, std::size_t page, std::size_t member) const {
        require_stored(page < pages.size(), chunks, "a crowd lacks a block of poses");
        const auto list = cache.get(page, [&] { return Decoder(chunks, pages[page]).get_list<Hash>(); });
        require_stored(member < list->size(), chunks, "an agent lacks a block of poses");
        return chunks.read((*list)[member]);
    }
};

struct PuppetLayer::Agent {
    /// Its own, and then its parts'.
    std::vector<StoredLook> looks;
    const Bucket* bucket = nullptr;
    /// Its number within its bucket.
    std::size_t member = 0;
    SlotCache<Bytes, 2> blocks;
};

PuppetLayer::PuppetLayer(ChunksPtr chunks, const Hash& root) : chunks_(std::move(chunks)) {
    Root lists = read_root(*chunks_, root);
    times_ = std::move(lists.times);
    block_starts_ = std::move(lists.block_starts);
    for (const Hash& bucket : lists.buckets) read_bucket(bucket);
    std::ranges::sort(agents_,
                      [](const auto& a, const auto& b) { return a->looks[0].first.name < b->looks[0].first.name; });
    sort_events(events_);
}

PuppetLayer::~PuppetLayer() = default;

void PuppetLayer::read_bucket(const Hash& hash) {
    Decoder in(*chunks_, hash);
    Bucket& bucket = *buckets_.emplace_back(std::make_unique<Bucket>());
    BucketLists lists = get_bucket(in);
    bucket.pages = std::move(lists.pages);
    std::ranges::move(lists.events, std::back_inserter(events_));
    for (std::size_t member = 0; member < lists.agents.size(); ++member) {
        Agent& entry = *agents_.emplace_back(std::make_unique<Agent>());
        entry.looks = std::move(lists.agents[member]);
        entry.bucket = &bucket;
        entry.member = member;
    }
}

PuppetCrowd PuppetLayer::crowd(const std::shared_ptr<const PuppetLayer>& layer) {
    PuppetCrowd crowd{.times = layer->times_, .poses = layer, .events = layer->events_};
    PuppetReader puppets(*layer->chunks_);
    for (const std::unique_ptr<Agent>& entry : layer->agents_) {
        for (const StoredLook& look : entry->looks) {
            std::vector<PuppetAgent>& list = &look == entry->looks.data() ? crowd.agents : crowd.agents.back().parts;
            list.emplace_back(look.first).puppet = puppets.read(look.second);
        }
    }
    crowd.poses = std::make_shared<SoundPoses>(crowd, layer->chunks_);
    return crowd;
}

PuppetPose PuppetLayer::pose(std::size_t agent, std::size_t sample) const {
    require_stored(sample < times_.size(), *chunks_, "a crowd lacks a sample");
    const Agent& entry = *agents_[agent];
    const std::size_t block = std::ranges::upper_bound(block_starts_, sample) - block_starts_.begin() - 1;
    const auto bytes = entry.blocks.get(block, [&] { return entry.bucket->read(*chunks_, block, entry.member); });
    return pose_in(*bytes, sample - block_starts_[block], block_starts_[block + 1] - block_starts_[block]);
}

}  // namespace welter
