#include "store/puppet_writer.h"

#include <map>
#include "store/buckets.h"
#include "store/encoding.h"
#include "store/puppet_layer.h"

namespace welter {

struct PuppetWriter::State {
    void write_puppet(const Puppet& puppet) {
        if (puppets.contains(&puppet)) return;
        puppets[&puppet] = sink.write([&](ChunkSink::Batch& batch) {
            if (!models.contains(puppet.model.get())) {
                Encoder model(batch);
                model.put_model(*puppet.model);
                models[puppet.model.get()] = model.finish();
            }
            Encoder out(batch);
            out.put(models[puppet.model.get()]);
            out.put_puppet(puppet);
            return out.finish();
        });
    }

    Hash write_bucket(std::size_t bucket, ChunkSink::Batch& batch) {
        sort_events(events[bucket]);
        Encoder out(batch);
        out.put_list(pages[bucket]);
        out.put_list(std::vector<Hash>{});  // Version 1's pages of checkpoints.
        out.put_events(events[bucket]);
        const auto put_look = [&](const PuppetAgent& look) {
            out.put_list(look.name);
            out.put(look.scale);
            out.put_attributes(look.attributes);
            out.put(puppets.at(look.puppet.get()));
        };
        put_each(out, members[bucket], [&](std::size_t i) { put_look(agents[i]); });
        for (const std::size_t i : members[bucket]) put_each(out, agents[i].parts, put_look);
        return out.finish();
    }

    ChunkSink& sink;
    FrameRate rate;
    std::vector<PuppetAgent> agents;
    Buckets<std::size_t> members = into_buckets(agents);
    Buckets<Event> events;
    Buckets<Hash> pages;
    std::map<const Puppet*, Hash> puppets;
    std::map<const Model*, Hash> models;
    std::vector<double> times;
    std::vector<std::uint64_t> block_starts{0};
};

PuppetWriter::PuppetWriter(ChunkSink& sink, const FrameRate& rate, std::vector<PuppetAgent> agents)
    : state_(std::make_unique<State>(sink, rate, std::move(agents))) {
    for (const PuppetAgent& agent : state_->agents) {
        for (std::size_t i = 0; i <= agent.parts.size(); ++i) state_->write_puppet(*agent.part(i).puppet);
    }
}

PuppetWriter::~PuppetWriter() = default;

void PuppetWriter::add_block(std::span<const double> frames, std::span<const Hash> poses) {
    State& state = *state_;
    state.sink.in_parallel(bucket_count, [&](std::size_t bucket, ChunkSink::Batch& batch) {
        Encoder page(batch);
        put_each(page, state.members[bucket], [&](std::size_t agent) { page.put(poses[agent]); });
        state.pages[bucket].push_back(page.finish());
    });
    for (const double frame : frames) state.times.push_back(state.rate.time_of(frame));
    state.block_starts.push_back(state.times.size());
}

void PuppetWriter::add_events(std::span<const Event> events) {
    for (const Event& event : events) state_->events[bucket_of(event.element)].push_back(event);
}

Hash PuppetWriter::write_root() {
    State& state = *state_;
    return state.sink.write([&](ChunkSink::Batch& batch) {
        std::vector<Hash> buckets;
        for (std::size_t bucket = 0; bucket < bucket_count; ++bucket) {
            if (!state.members[bucket].empty()) buckets.push_back(state.write_bucket(bucket, batch));
        }
        Encoder out(batch);
        out.put_list(state.times);
        out.put_list(state.block_starts);
        out.put_list(std::vector<int>{});  // Version 1's frames of checkpoints.
        out.put_list(buckets);
        return out.finish();
    });
}

}  // namespace welter
