#include <tbb/parallel_for.h>

#include <map>

#include "shot/diff/comparison.h"
#include "shot/inputs/key.h"
#include "store/model_memo.h"

namespace welter {
namespace {

/// A time at which both takes have a sample.
struct SharedSample {
    std::size_t before = 0;
    std::size_t after = 0;
    double frame = 0;
};

std::vector<SharedSample> shared_samples(const Array<double>& before, const Array<double>& after,
                                         const FrameRate& rate) {
    std::vector<SharedSample> samples;
    for (std::size_t a = 0, b = 0; a < before.size() && b < after.size();) {
        if (std::abs(before[a] - after[b]) <= time_tolerance) {
            samples.push_back({a, b, std::round(rate.frame_of(after[b]) * 1e6) / 1e6});
        }
        ++(before[a] < after[b] ? a : b);
    }
    return samples;
}

/// The joints of an agent's parts, one after another, in the world.
std::vector<Rigidd> joints_of(const PuppetPose& pose) {
    std::vector<Rigidd> joints;
    for (std::size_t i = 0; i <= pose.parts.size(); ++i) {
        for (const Rigidf& joint : pose.part(i).joints)
            joints.push_back(Rigidd{pose.part(i).origin, {}} * joint.as<double>());
    }
    return joints;
}

Vec3d middle_of(std::span<const Rigidd> joints) {
    Vec3d sum;
    for (const Rigidd& joint : joints) sum += joint.position;
    return sum / double(joints.size());
}

void add_sample(const PuppetPose& before, const PuppetPose& after, double frame, std::optional<Departure>& departure) {
    if (departure) departure->end_distance = 0;
    if (same_bits(before, after)) return;
    if (!departure) departure = Departure{.first_frame = frame, .distance_frame = frame};
    const std::vector<Rigidd> old = joints_of(before), now = joints_of(after);
    double distance = length(middle_of(now) - middle_of(old));
    for (std::size_t i = 0; i < now.size() && old.size() == now.size(); ++i) {
        distance = std::max(distance, length(now[i].position - old[i].position));
        departure->turn = std::max(departure->turn, length((now[i].rotation * inverse(old[i].rotation)).turn()));
    }
    departure->end_distance = distance;
    if (distance <= departure->distance) return;
    departure->distance = distance;
    departure->distance_frame = frame;
}

/// Tells models apart by content, hashing each once.
class ModelKeys {
public:
    Hash of(const PuppetAgent& agent) {
        const auto [entry, is_new] = keys_.try_emplace(agent.puppet->model.get());
        if (is_new) entry->second = write_model_memo(nowhere_, *entry->first);
        Hash key = entry->second;
        for (const PuppetAgent& part : agent.parts) key = key_of(key, of(part));
        return key;
    }

private:
    ChunkSink nowhere_;
    std::map<const Model*, Hash> keys_;
};

/// An agent's places in both crowds and in the result.
struct Pair {
    std::size_t before = 0;
    std::size_t after = 0;
    std::size_t result = 0;
};

std::vector<Pair> match(const std::vector<PuppetAgent>& before, const std::vector<PuppetAgent>& after,
                        LayerDiff& layer) {
    std::vector<Pair> pairs;
    ModelKeys models;
    for (std::size_t a = 0, b = 0; a < before.size() || b < after.size();) {
        const int order = a == before.size() ? 1 : (b == after.size() ? -1 : before[a].name.compare(after[b].name));
        if (order != 0) {
            layer.agents.push_back(order < 0 ? AgentDiff{before[a++].name, Verdict::removed}
                                             : AgentDiff{after[b++].name, Verdict::added});
            continue;
        }
        pairs.push_back({a, b, layer.agents.size()});
        const PuppetAgent &old = before[a++], &now = after[b++];
        AgentDiff& agent = layer.agents.emplace_back(AgentDiff{now.name});
        if (models.of(old) != models.of(now)) agent.look.emplace_back("model");
        if (old.scale != now.scale) agent.look.emplace_back("scale");
        if (old.attributes != now.attributes ||
            !std::ranges::equal(old.parts, now.parts, {}, &PuppetAgent::attributes, &PuppetAgent::attributes))
            agent.look.emplace_back("attributes");
        if (!agent.look.empty()) agent.verdict = Verdict::restyled;
    }
    return pairs;
}

/// The pages of a block, if both takes have the same samples in it, so that equal chunks mean equal poses.
std::array<std::shared_ptr<const Pages>, 2> comparable_pages(const History* before, const History* after, int block) {
    if (before == nullptr || after == nullptr) return {};
    const Chapter *old = before->chapter(block), *now = after->chapter(block);
    if (old == nullptr || now == nullptr || old->samples != now->samples) return {};
    return {before->pages(block), after->pages(block)};
}

}  // namespace

void compare_agents(const TakeLayer& before, const TakeLayer& after, LayerDiff& layer, Reporter& reporter) {
    const PuppetCrowd old = before.take.crowd(before.index).value(), now = after.take.crowd(after.index).value();
    const std::vector<Pair> pairs = match(old.agents, now.agents, layer);
    const FrameRate& rate = after.take.info().rate;
    const std::vector<SharedSample> samples = shared_samples(old.times, now.times, rate);
    if (!samples.empty()) layer.frames = {samples.front().frame, samples.back().frame};
    const auto old_history = before.take.info().rate == rate ? before.take.history(before.index) : nullptr;
    const auto new_history = after.take.history(after.index);

    for (auto first = samples.begin(); first != samples.end();) {
        const int block = block_of(first->frame);
        const auto end =
            std::find_if(first, samples.end(), [&](const SharedSample& s) { return block_of(s.frame) != block; });
        const auto pages = comparable_pages(old_history.get(), new_history.get(), block);
        tbb::parallel_for(std::size_t(0), pairs.size(), [&](std::size_t i) {
            const auto [a, b, result] = pairs[i];
            AgentDiff& agent = layer.agents[result];
            if (!agent.departure && pages[0] && pages[0]->passages[a].poses == pages[1]->passages[b].poses) return;
            for (const SharedSample& sample : std::span(first, end))
                add_sample(old.poses->pose(a, sample.before), now.poses->pose(b, sample.after), sample.frame,
                           agent.departure);
            if (agent.departure) agent.verdict = Verdict::changed;
        });
        first = end;
        reporter.progress("comparing " + layer.name, first - samples.begin(), std::ssize(samples));
    }
}

}  // namespace welter
