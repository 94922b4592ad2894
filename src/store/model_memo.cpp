#include "store/model_memo.h"

#include "store/encoding.h"
#include "store/require.h"

namespace welter {
namespace {

Model get_whole_model(Decoder& in) {
    Model model = in.get_model();
    model.clips = get_each(in, [&] { return in.get_clip(); });
    return model;
}

}  // namespace

Hash write_model_memo(ChunkSink& sink, const Model& model) {
    return sink.write([&](ChunkSink::Batch& batch) {
        Encoder out(batch);
        out.put_model(model);
        put_each(out, model.clips, [&](const Clip& clip) { out.put_clip(clip); });
        return out.finish();
    });
}

Model read_model_memo(const Chunks& chunks, const Hash& root) {
    Decoder in(chunks, root);
    Model model = get_whole_model(in);
    require_sound(chunks, model);
    return model;
}

void walk_model_memo(const Chunks& chunks, const Hash& root, const ChunkVisitor& visit) {
    if (!visit(root, false)) return;
    Decoder in(chunks, root);
    in.skip_arrays(visit);
    std::ignore = get_whole_model(in);
}

}  // namespace welter
