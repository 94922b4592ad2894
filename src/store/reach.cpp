#include "store/reach.h"

#include <unordered_set>

#include "store/history_format.h"
#include "store/model_memo.h"
#include "store/puppet_layer.h"
#include "store/scene_layer.h"

namespace welter {
namespace {

void walk_history(const Chunks& chunks, const Hash& chunk, const ChunkVisitor& visit) {
    if (!visit(chunk, false)) return;
    const HistoryRoot root = read_history_root(chunks, chunk);
    for (const Hash& part : root.premise.parts) visit(part, true);
    for (const Hash& bucket : root.cast) visit(bucket, true);
    for (const Chapter& chapter : root.chapters) visit(chapter.ground, true);
    const auto visit_leaf = [&](const Hash& leaf) {
        visit(leaf, true);
        return true;
    };
    for (const std::vector<Hash>& pages : root.pages) {
        for (const Hash& page : pages) {
            if (!visit(page, false)) continue;
            for (const Passage& passage : read_page(chunks, page).passages) all_chunks(passage, visit_leaf);
        }
    }
}

void walk(const Chunks& chunks, const LayerRoot& layer, const ChunkVisitor& visit) {
    if (layer.chunk != Hash{})
        (layer.form == LayerForm::scene ? walk_scene_layer : walk_puppet_layer)(chunks, layer.chunk, visit);
    if (layer.history) walk_history(chunks, *layer.history, visit);
}

void walk(const Chunks& chunks, const Memo& memo, const ChunkVisitor& visit) {
    if (memo.form == MemoForm::scene) walk_scene_layer(chunks, memo.chunk, visit);
    if (memo.form == MemoForm::bytes) visit(memo.chunk, true);
    if (memo.form == MemoForm::model) walk_model_memo(chunks, memo.chunk, visit);
}

template <class Root>
bool has_all(const Chunks& chunks, const Root& root) {
    bool has_all = true;
    std::unordered_set<Hash, HashOfHash> read;
    try {
        walk(chunks, root, [&](const Hash& chunk, bool is_leaf) {
            has_all = has_all && chunks.still_has(chunk);
            return has_all && !is_leaf && read.insert(chunk).second;
        });
    } catch (const DamagedChunk&) {
        return false;
    }
    return has_all;
}

}  // namespace

void walk(const Chunks& chunks, const Manifest& manifest, const ChunkVisitor& visit) {
    visit(manifest.shot_text, true);
    for (const LayerRoot& layer : manifest.roots) walk(chunks, layer, visit);
    if (manifest.camera) walk_scene_layer(chunks, *manifest.camera, visit);
    for (const Memo& memo : manifest.memos) walk(chunks, memo, visit);
}

void verify(const Chunks& chunks, const Manifest& manifest) {
    std::unordered_set<Hash, HashOfHash> seen;
    walk(chunks, manifest, [&](const Hash& chunk, bool is_leaf) {
        const bool is_new = seen.insert(chunk).second;
        if (is_new && is_leaf) std::ignore = chunks.read(chunk);
        return is_new;
    });
}

bool is_whole(const Chunks& chunks, const LayerRoot& layer) { return has_all(chunks, layer); }

bool is_whole(const Chunks& chunks, const Memo& memo) { return has_all(chunks, memo); }

}  // namespace welter
