#include <deque>

#include "shot/library/library.h"
#include "store/file_header.h"
#include "store/marks.h"
#include "store/model_memo.h"
#include "store/reach.h"
#include "store/scene_layer.h"
#include "store/take.h"
#include "support/altered_store.h"
#include "targets.h"

namespace welter::fuzz {
namespace {

using testing::AlteredStore;

const std::deque<AlteredStore>& kept_stores() {
    static const std::deque<AlteredStore> stores = [] {
        std::deque<AlteredStore> all;
        for (const char* kept : {"store/version_5", "store/version_1", "cli/kept/store"})
            all.emplace_back(std::filesystem::path(WELTER_SOURCE_DIR "/tests") / kept,
                             scratch(std::to_string(all.size())));
        return all;
    }();
    return stores;
}

/// Writes a file of the first kept store, whose version is the input's first byte and whose body is the rest.
const Store& with_checked_file(const char* name, FileHeader header, std::string_view input) {
    const Store& store = kept_stores().front().store();
    std::filesystem::create_directories(store.take_folder());
    ByteReader in(bytes_in(input), {});
    header.version = in.get<std::uint8_t>();
    put_file(store.take_folder() / name, text_in(checked_file(header, in.take(in.remaining(), 1))));
    return store;
}

/// The inputs that give the kept files of a kind.
std::vector<std::string> checked_seeds(std::string_view extension, const FileHeader& header) {
    std::vector<std::string> seeds;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(WELTER_SOURCE_DIR "/tests/store")) {
        if (entry.path().extension() != extension) continue;
        const auto [version, body] = read_checked_file(entry.path(), header, "");
        seeds.push_back(char(version) + text_in(body));
    }
    return seeds;
}

void read_take(std::string_view input) {
    const Take take(with_checked_file("1.take", manifest_header, input));
    const TakeInfo& info = take.info();
    expect(info.frames.count() > 0 && std::isfinite(info.span().last - info.span().first), "a take has a span");
    std::ignore = block_of(sample_frames({info.frames.last, info.frames.last}, info.sample_offsets).at(0));
    for (std::size_t layer = 0; layer < take.layers().size(); ++layer) {
        std::ignore = take.events(layer);
        std::ignore = take.history(layer);
    }
    std::ignore = take.camera();
}

void read_mark(std::string_view input) {
    const std::vector<Mark> marks = read_marks(with_checked_file("in.mark", mark_header, input));
    std::ignore = named_take(marks, marks.at(0).text);
    expect(marks[0].kind == Mark::Kind::pin || marks[0].takes.size() == 1, "only a pin has other than one take");
}

/// The input lacks the hash of the index, with which a pack ends.
void read_pack(std::string_view input) {
    Hash hash;
    if (std::uint64_t count = 0; input.size() >= sizeof count) {
        const std::span<const std::byte> front = bytes_in(input).first(input.size() - sizeof count);
        std::memcpy(&count, front.data() + front.size(), sizeof count);
        if (count <= front.size() / sizeof(PackEntry)) hash = hash_of(front.last(count * sizeof(PackEntry)));
    }
    const Pack pack(put_file(scratch("in.pack"), std::string(input) + text_in(std::as_bytes(std::span(&hash, 1)))));
    for (std::size_t entry = 0; entry < pack.entries().size(); ++entry) {
        std::ignore = pack.read(entry);
        std::ignore = pack.packed(entry);
    }
}

std::vector<std::string> pack_seeds() {
    const Store store(scratch("shot.toml"));
    ChunkSink sink(store, Chunks(store), false);
    sink.write([](ChunkSink::Batch& batch) {
        batch.put(bytes_in("some words, some words, and more words"));
        return batch.put(bytes_in(std::string(301, 'x')), 12);
    });
    sink.commit();
    const std::string pack = read_file(files_in(store.pack_folder(), pack_extension).at(0));
    return {pack.substr(0, pack.size() - sizeof(Hash))};
}

void use_history(const History& history) {
    for (const CastMember& member : history.cast()) std::ignore = history.find(member.name);
    for (const Chapter& chapter : history.chapters()) {
        expect(history.chapter(chapter.block) == &chapter, "a chapter is found by its block");
        if (!history.is_whole(chapter.block)) continue;
        for (const Passage& passage : history.pages(chapter.block)->passages)
            std::ignore = read_trace(*history.chunks(), passage.trace);
    }
}

/// The input is the number of a kept store, that of one of its chunks, and what that is to hold.
void read_chunks(std::string_view input) {
    ByteReader in(bytes_in(input), {});
    const AlteredStore& store = kept_stores()[in.get<std::uint8_t>() % kept_stores().size()];
    const std::size_t chunk = in.get<std::uint16_t>() % store.chunks().size();
    const auto [chunks, take] = store.with(chunk, in.take(in.remaining(), 1));
    for (const LayerRoot& root : take.roots) {
        if (root.history) use_history(History(chunks, *root.history));
        if (root.chunk == Hash{}) continue;
        use(root.form == LayerForm::scene ? *read_scene_layer(chunks, root.chunk)
                                          : *puppet_scene(read_puppet_layer(chunks, root.chunk)),
            Numbers::any);
        std::ignore = is_whole(*chunks, root);
    }
    if (take.camera) use(*read_scene_layer(chunks, *take.camera), Numbers::any);
    for (const Memo& memo : take.memos) {
        if (memo.chunk == Hash{} || !is_whole(*chunks, memo)) continue;
        if (memo.form == MemoForm::model) use(read_model_memo(*chunks, memo.chunk), Numbers::any);
        if (memo.form == MemoForm::scene) use(*read_scene_layer(chunks, memo.chunk), Numbers::any);
    }
}

std::vector<std::string> chunk_seeds() {
    std::vector<std::string> seeds;
    for (std::size_t store = 0; store < kept_stores().size(); ++store) {
        const std::vector<AlteredStore::Chunk>& chunks = kept_stores()[store].chunks();
        for (std::size_t i = 0; i < chunks.size(); ++i) {
            seeds.push_back(std::string{char(store), char(i), char(i >> 8)} + text_in(chunks[i].bytes));
        }
    }
    return seeds;
}

void read_release(std::string_view input) {
    const std::filesystem::path folder = scratch("library/cart/1");
    std::filesystem::create_directories(folder);
    put_file(folder / "release.json", input);
    const Release release = Library(scratch("library")).describe("cart", 1);
    const auto expect_inside = [&](const std::filesystem::path& file) {
        expect(*file.lexically_normal().lexically_relative(folder).begin() != "..",
               "a release names only its own files");
    };
    expect_inside(release.file);
    for (const auto& [file, hash] : release.hashes) expect_inside(file);
    for (const auto& [file, copies] : release.copies) {
        for (const auto& [text, copy] : copies) expect_inside(copy);
    }
}

std::vector<std::string> release_seeds() {
    const Release release = Library(scratch("sound")).publish("cart", [](const std::filesystem::path& folder) {
        const std::filesystem::path asset = put_file(folder / "cart.toml", "[asset]");
        return Release{.file = asset, .copies = {{asset, {{"../cart.obj", put_file(folder / "cart.obj", "o cart")}}}}};
    });
    return {read_file(release.file.parent_path() / "release.json")};
}

}  // namespace

std::vector<Target> store_targets() {
    return {{"manifest", "", read_take, [] { return checked_seeds(manifest_extension, manifest_header); }},
            {"mark", "", read_mark, [] { return checked_seeds(".mark", mark_header); }},
            {"pack", "", read_pack, pack_seeds},
            {"chunks", "", read_chunks, chunk_seeds},
            {"release", "src/shot/library/library.cpp", read_release, release_seeds}};
}

}  // namespace welter::fuzz
