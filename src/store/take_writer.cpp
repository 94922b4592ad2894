#include "store/take_writer.h"

#include <fmt/chrono.h>
#include <unistd.h>

#include "store/manifest.h"
#include "store/puppet_layer.h"
#include "store/scene_layer.h"

namespace welter {
namespace {

namespace fs = std::filesystem;

/// Makes a folder, and in the end removes whatever it had to make that is still empty.
class NewFolders {
public:
    explicit NewFolders(const fs::path& folder) {
        std::error_code error;
        for (fs::path path = folder; path.has_relative_path() && !fs::exists(path, error); path = path.parent_path()) {
            made_.push_back(path);
        }
        fs::create_directories(folder, error);
        if (!error && access(folder.c_str(), W_OK) != 0) error = {errno, std::generic_category()};
        if (error) {
            throw InputError({folder},
                             "cannot be written (" + error.message() + "); keep takes elsewhere with --store");
        }
    }
    NewFolders(const NewFolders&) = delete;
    NewFolders& operator=(const NewFolders&) = delete;
    ~NewFolders() {
        for (const fs::path& path : made_) rmdir(path.c_str());
    }

private:
    /// Innermost first.
    std::vector<fs::path> made_;
};

std::string date_now() {
    return fmt::format("{:%FT%TZ}", std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()));
}

}  // namespace

struct TakeWriter::State {
    State(const Store& new_store, Reporter& new_reporter)
        : store(new_store),
          reporter(new_reporter),
          pack_folder(store.pack_folder()),
          take_folder(store.manifest_path(1).parent_path()),
          sink(store, reporter) {}

    void add_layer(LayerInfo layer, const LayerRoot& root) {
        manifest.layers.push_back(std::move(layer));
        manifest.roots.push_back(root);
    }

    Store store;
    Reporter& reporter;
    NewFolders pack_folder;
    NewFolders take_folder;
    ChunkSink sink;
    Manifest manifest;
};

TakeWriter::TakeWriter(const Store& store, TakeInfo info, Reporter& reporter)
    : state_(std::make_unique<State>(store, reporter)) {
    if (info.date.empty()) info.date = date_now();
    state_->manifest.shot_text = state_->sink.write(
        [&](ChunkSink::Batch& batch) { return batch.put(std::as_bytes(std::span(info.shot_text))); });
    state_->manifest.info = std::move(info);
}

TakeWriter::~TakeWriter() = default;

ScenePtr TakeWriter::add_scene(LayerInfo layer, const Scene& scene) {
    const Hash root =
        write_scene_layer(state_->sink, scene, state_->manifest.info, "recording " + layer.name, state_->reporter);
    layer.element_count = std::ranges::count_if(scene.objects(), [](const Object& object) {
        return object.kind == ObjectKind::mesh || object.kind == ObjectKind::points;
    });
    state_->add_layer(std::move(layer), {LayerForm::scene, root});
    return read_scene_layer(state_->sink.chunks(), root);
}

std::unique_ptr<PuppetRecorder> TakeWriter::add_puppets(LayerInfo layer, std::vector<PuppetAgent> agents) {
    layer.element_count = agents.size();
    auto on_finish = [state = state_.get(), layer = std::move(layer)](const Hash& root, const Quality& quality) {
        state->add_layer(layer, {LayerForm::puppets, root});
        state->manifest.layers.back().quality = quality;
    };
    return make_puppet_recorder(state_->sink, state_->manifest.info.rate, std::move(agents), std::move(on_finish));
}

void TakeWriter::set_camera(const Scene& scene) {
    state_->manifest.camera =
        write_scene_layer(state_->sink, scene, state_->manifest.info, "recording the camera", state_->reporter);
}

int TakeWriter::commit(bool complete) {
    const Store& store = state_->store;
    state_->manifest.info.complete = complete;
    // The pack goes first: a take that can be seen has all its chunks.
    state_->sink.commit();
    const std::vector<int> takes = store.takes();
    int number = takes.empty() ? 1 : takes.back() + 1;
    AtomicFile file(store.manifest_path(number));
    file.write(manifest_bytes(state_->manifest));
    while (!file.commit_if_free(store.manifest_path(number))) ++number;
    return number;
}

}  // namespace welter
