#include "store/take_writer.h"

#include <fmt/format.h>

#include <unistd.h>
#include <chrono>

#include <random>

#include "store/draft_hold.h"
#include "store/scene_layer.h"

namespace welter {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

Store with_folders(Store store) {
    for (const fs::path& folder : {store.pack_folder(), store.take_folder()}) {
        std::error_code error;
        fs::create_directories(folder, error);
        if (!error && access(folder.c_str(), W_OK) != 0) error = {errno, std::generic_category()};
        if (error == std::errc::no_space_on_device)
            throw std::system_error(error, folder.string() + ": could not be made");
        if (error)
            throw InputError({folder},
                             "cannot be written (" + error.message() + "); keep takes elsewhere with --store");
    }
    return store;
}

std::string draft_name() {
    const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
    return fmt::format("{:016x}-{:08x}{}", now.count(), std::random_device()(), draft_extension);
}

}  // namespace

struct TakeWriter::State {
    State(const Past& past, Reporter& to)
        : store(past.store()),
          reporter(to),
          lock(with_folders(store), StoreLock::Use::write),
          sink(store, *past.chunks(), !past.is_reused()) {
        for (const Past::Run& run : past.runs()) {
            if (run.take == 0) old_drafts.emplace_back(run.path, run.manifest.layers);
        }
    }

    [[nodiscard]] std::size_t place_of(const LayerInfo& layer) const {
        return std::ranges::find(manifest.layers, layer.name, &LayerInfo::name) - manifest.layers.begin();
    }

    void remove_drafts() const {
        std::error_code ignored;
        fs::remove(draft, ignored);
        if (old_drafts.empty() || DraftHold::is_on(store)) return;
        const auto is_here = [&](const LayerInfo& layer) { return place_of(layer) < manifest.layers.size(); };
        for (const auto& [path, layers] : old_drafts) {
            if (std::ranges::all_of(layers, is_here)) fs::remove(path, ignored);
        }
    }

    Store store;
    Reporter& reporter;
    StoreLock lock;
    ChunkSink sink;
    Manifest manifest;
    std::vector<std::pair<fs::path, std::vector<LayerInfo>>> old_drafts;
    fs::path draft = store.take_folder() / draft_name();
    Clock::time_point start = Clock::now();
    Clock::time_point last_draft = start;
};

TakeWriter::TakeWriter(const Past& past, TakeInfo info, Reporter& reporter)
    : state_(std::make_unique<State>(past, reporter)) {
    if (info.date.empty()) info.date = date_now();
    state_->manifest.shot_text =
        sink().write([&](ChunkSink::Batch& batch) { return batch.put(std::as_bytes(std::span(info.shot_text))); });
    state_->manifest.info = std::move(info);
}

TakeWriter::~TakeWriter() = default;

ChunkSink& TakeWriter::sink() { return state_->sink; }

const TakeInfo& TakeWriter::info() const { return state_->manifest.info; }

void TakeWriter::put_layer(LayerInfo layer, const LayerRoot& root) {
    Manifest& manifest = state_->manifest;
    const std::size_t place = state_->place_of(layer);
    manifest.layers.resize(std::max(manifest.layers.size(), place + 1));
    manifest.roots.resize(manifest.layers.size());
    manifest.layers[place] = std::move(layer);
    manifest.roots[place] = root;
}

void TakeWriter::put_memo(Memo memo) {
    std::vector<Memo>& memos = state_->manifest.memos;
    const auto place = std::ranges::lower_bound(memos, memo.key, {}, &Memo::key);
    if (place == memos.end() || place->key != memo.key) memos.insert(place, std::move(memo));
}

void TakeWriter::set_camera(const Scene& scene) {
    state_->manifest.camera =
        write_scene_layer(sink(), scene, {info().span()}, info().rate, "recording the camera", state_->reporter);
}

void TakeWriter::add_locked_take(int take) {
    std::vector<int>& takes = state_->manifest.locked_takes;
    if (std::ranges::count(takes, take) == 0) takes.push_back(take);
}

/// Each draft is a pack, so they come more seldom as a run grows long.
bool TakeWriter::is_draft_due() const {
    using namespace std::chrono_literals;
    const Clock::time_point now = Clock::now();
    return now - state_->last_draft >= std::clamp<Clock::duration>((now - state_->start) / 20, 200ms, 2min);
}

void TakeWriter::save_draft() {
    // Packs go first: a manifest that can be seen has all its chunks.
    sink().commit();
    AtomicFile file(state_->draft);
    file.write(manifest_bytes(state_->manifest));
    file.commit();
    state_->last_draft = Clock::now();
}

void TakeWriter::spare_drafts() { state_->old_drafts.clear(); }

int TakeWriter::commit(bool complete) {
    const Store& store = state_->store;
    state_->manifest.info.complete = complete;
    sink().commit();
    const std::vector<int> takes = store.takes();
    int number = takes.empty() ? 1 : takes.back() + 1;
    AtomicFile file(store.manifest_path(number));
    file.write(manifest_bytes(state_->manifest));
    while (!file.commit_if_free(store.manifest_path(number))) ++number;
    state_->remove_drafts();
    return number;
}

}  // namespace welter
