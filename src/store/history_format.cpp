#include "store/history_format.h"

namespace welter {

// These are stored as they lie in memory, so changing one changes the store's format.
static_assert(sizeof(Passage) == 184 && sizeof(Meeting) == 16 && sizeof(Boundsf) == 24 && sizeof(PeakLoad) == 16);

Hash put_trace(ChunkSink::Batch& batch, const Trace& trace) {
    ByteWriter out;
    out.put_list(trace.bounds);
    out.put_list(trace.meetings);
    if (!trace.loads.empty()) out.put_list(trace.loads);
    return batch.put(out.bytes(), sizeof(Boundsf));
}

Trace read_trace(const Chunks& chunks, const Hash& chunk) {
    Decoder in(chunks, chunk);
    return {in.get_list<Boundsf>(), in.get_list<Meeting>(),
            in.remaining() > 0 ? in.get_list<PeakLoad>() : std::vector<PeakLoad>{}};
}

Bytes history_root_bytes(const HistoryRoot& root) {
    const auto& [rules, rule_texts, steps, placed_frame, ground, parts] = root.premise;
    ByteWriter out;
    out.put(rules);
    put_each(out, rule_texts, [&](const auto& rule) {
        out.put_list(rule.first);
        out.put_list(rule.second);
    });
    out.put(steps);
    out.put(placed_frame);
    out.put(ground);
    out.put_list(parts);
    out.put_list(root.cast);
    put_each(out, root.chapters, [&](const Chapter& chapter) {
        out.put(chapter.block);
        out.put(chapter.frames);
        out.put_list(chapter.samples);
        out.put(chapter.ground);
    });
    put_each(out, root.pages, [&](const std::vector<Hash>& pages) { out.put_list(pages); });
    return out.take();
}

HistoryRoot read_history_root(const Chunks& chunks, const Hash& chunk) {
    Decoder in(chunks, chunk);
    const auto get_rule = [&] { return std::pair{in.get_string(), in.get_string()}; };
    const auto get_chapter = [&] {
        return Chapter{in.get<int>(), in.get<FrameRange>(), in.get_list<double>(), in.get<Hash>()};
    };
    return {{in.get<Hash>(), get_each(in, get_rule), in.get<int>(), in.get<int>(), in.get<Hash>(), in.get_list<Hash>()},
            in.get_list<Hash>(),
            get_each(in, get_chapter),
            get_each(in, [&] { return in.get_list<Hash>(); })};
}

Pages read_page(const Chunks& chunks, const Hash& chunk) {
    Decoder in(chunks, chunk);
    return {in.get_list<Passage>(), in.get_events()};
}

}  // namespace welter
