#include "store/history_format.h"

namespace welter {
namespace {

std::vector<Hash> write_cast(ChunkSink& sink, std::span<const CastMember> cast, const Buckets<std::size_t>& members) {
    std::vector<Hash> hashes(bucket_count);
    sink.in_parallel(bucket_count, [&](std::size_t bucket, ChunkSink::Batch& batch) {
        Encoder out(batch);
        put_each(out, members[bucket], [&](std::size_t agent) {
            out.put_list(cast[agent].name);
            out.put_list(cast[agent].recipe);
        });
        hashes[bucket] = out.finish();
    });
    return hashes;
}

}  // namespace

std::vector<Hash> cast_hashes(std::span<const CastMember> cast) {
    ChunkSink nowhere;
    return write_cast(nowhere, cast, into_buckets(cast));
}

struct HistoryWriter::State {
    ChunkSink& sink;
    Buckets<std::size_t> members;
    HistoryRoot root;
};

HistoryWriter::HistoryWriter(ChunkSink& sink, Premise premise, std::span<const CastMember> cast)
    : state_(std::make_unique<State>(sink, into_buckets(cast))) {
    state_->root = {std::move(premise), write_cast(sink, cast, state_->members)};
}

HistoryWriter::~HistoryWriter() = default;

void HistoryWriter::add_chapter(const Chapter& chapter, const Pages& pages) {
    Buckets<Event> events;
    for (const Event& event : pages.events) events[bucket_of(event.element)].push_back(event);
    std::vector<Hash> hashes(bucket_count);
    state_->sink.in_parallel(bucket_count, [&](std::size_t bucket, ChunkSink::Batch& batch) {
        Encoder out(batch);
        put_each(out, state_->members[bucket], [&](std::size_t agent) { out.put(pages.passages[agent]); });
        out.put_events(events[bucket]);
        hashes[bucket] = out.finish();
    });
    state_->root.chapters.push_back(chapter);
    state_->root.pages.push_back(std::move(hashes));
}

Hash HistoryWriter::write_root() {
    return state_->sink.write([&](ChunkSink::Batch& batch) { return batch.put(history_root_bytes(state_->root)); });
}

}  // namespace welter
