#include "shot/share/order.h"

#include "shot/inputs/key.h"
#include "store/encoding.h"

namespace welter {

Hash key_of_production(const Production& production) {
    const Premise premise = production.premise();
    ByteWriter out;
    out.put(key_of(premise.rules, premise.ground, WELTER_VERSION));
    out.put_list(cast_hashes(production.members()));
    out.put_list(production.samples);
    // A recipe has neither a region's mesh nor its motion.
    out.put_list(production.regions_in({production.rules.first_frame, production.chapters().back().frames.last}));
    return hash_of(out.bytes());
}

Hash put_order(const ShareOrder& order, ChunkSink& sink) {
    ByteWriter out;
    out.put(order.production);
    out.put(order.block);
    out.put_list(order.agents);
    out.put_list(order.starts);
    return sink.write([&](ChunkSink::Batch& batch) { return batch.put(out.bytes()); });
}

Hash put_answer(const ShareAnswer& answer, ChunkSink& sink) {
    return sink.write([&](ChunkSink::Batch& batch) {
        Encoder out(batch);
        out.put_list(answer.passages);
        out.put_list(answer.meetings);
        out.put_events(answer.events);
        return out.finish();
    });
}

ShareOrder read_order(const Chunks& chunks, const Hash& chunk) {
    Decoder in(chunks, chunk);
    return {in.get<Hash>(), in.get<int>(), in.get_list<std::size_t>(), in.get_list<Hash>()};
}

ShareAnswer read_answer(const Chunks& chunks, const Hash& chunk) {
    Decoder in(chunks, chunk);
    return {in.get_list<Passage>(), in.get_list<AgentPair>(), in.get_events()};
}

}  // namespace welter
