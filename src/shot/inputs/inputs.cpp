#include "shot/inputs/inputs.h"

#include "shot/inputs/key.h"
#include "store/encoding.h"
#include "store/model_memo.h"
#include "store/sampled_scene.h"
#include "store/scene_layer.h"

namespace welter {

Inputs::Inputs(std::shared_ptr<const Past> past, Reporter& reporter)
    : past_(std::move(past)), reporter_(reporter), files_(*past_, reporter), takes_(past_->store(), reporter) {}

Transcript& Inputs::begin_parsing(const std::filesystem::path& path) {
    if (std::ranges::count(parsed_files_, path) == 0) parsed_files_.push_back(path);
    return transcripts_.emplace_back(reporter_, path);
}

std::shared_ptr<Feed> Inputs::recall_feed(const Hash& key, const Source& source, const TimeSpan& span) {
    if (const auto known = feeds_.find(key); known != feeds_.end()) return known->second;
    const auto found = past_->recall(key);
    if (!found) return nullptr;
    const Memo& memo = recalled_.emplace_back(found->memo);
    ByteReader note(memo.note, past_->chunks()->place());
    const std::optional<TimeSpan> animation = get_optional<TimeSpan>(note);
    Transcript::replay(note, source.name().path(), reporter_);
    return feeds_[key] = std::make_shared<Feed>(KeyedScene{read_scene_layer(past_->chunks(), memo.chunk), memo.chunk},
                                                animation, span);
}

std::shared_ptr<const Feed> Inputs::file(const Source& source, bool is_whole) {
    const Value& name = source.name();
    const std::filesystem::path path = name.path();
    const Hash content =
        key_of(readers_version, name.blamed([&] { return files_.key(path); }), key_of_options(source.options()));
    const TimeSpan wanted = is_whole ? TimeSpan{-infinity, infinity} : source.needed();
    // What stays still is the same for any times.
    const Hash still_key = key_of("scene", content, source.key()), moving_key = key_of(still_key, wanted);
    for (const Hash& key : {still_key, moving_key}) {
        if (std::shared_ptr<Feed> feed = recall_feed(key, source, wanted)) return feed;
    }

    ParsedScene& parsed = scenes_[content];
    if (!parsed.scene) {
        Transcript& said = begin_parsing(path);
        parsed = {source.read_file(said), &said};
    }
    const ScenePtr view = source.view_of(parsed.scene);
    source.check_samples(*view, reporter_);
    const std::optional<TimeSpan> animation = animation_of(*view);
    const TimeSpan span = is_whole ? animation.value_or(source.needed()) : wanted;
    const Hash key = animation ? moving_key : still_key;
    feeds_[key] = std::make_shared<Feed>(KeyedScene{as_if_stored(view, {span, true}), key}, animation, span);
    new_feeds_.push_back({key, feeds_[key], name, source.options().rate, parsed.said});
    return feeds_[key];
}

std::shared_ptr<const Model> Inputs::recall_model(const Hash& key, const std::filesystem::path& path) {
    const auto found = past_->recall(key);
    if (!found) return nullptr;
    try {
        auto model = std::make_shared<const Model>(read_model_memo(*past_->chunks(), found->memo.chunk));
        ByteReader note(recalled_.emplace_back(found->memo).note, past_->chunks()->place());
        Transcript::replay(note, path, reporter_);
        return model;
    } catch (const DamagedChunk& error) {
        reporter_.warn(error.what());
        return nullptr;
    }
}

std::shared_ptr<const Model> Inputs::model(const Value& name, const Hash& how,
                                           const std::function<Model(Reporter&)>& parse) {
    const std::filesystem::path path = name.path();
    const Hash key = key_of("model", readers_version, name.blamed([&] { return files_.key(path); }), how);
    std::shared_ptr<const Model>& model = models_[key];
    if (!model) model = recall_model(key, path);
    if (model) return model;
    Transcript& said = begin_parsing(path);
    model = std::make_shared<const Model>(parse(said));
    new_models_.push_back({key, &said});
    return model;
}

void Inputs::record(const NewFeed& parsed, TakeWriter* take) {
    Feed& feed = *parsed.feed;
    ChunkSink nowhere;
    const Hash root = parsed.name.blamed([&] {
        return write_scene_layer(take != nullptr ? take->sink() : nowhere, *feed.view.scene, {feed.span.value(), true},
                                 parsed.rate, "recording " + parsed.name.text(), reporter_);
    });
    feed.view.key = root;
    if (take == nullptr) return;
    feed.view.scene = read_scene_layer(take->sink().chunks(), root);
    ByteWriter note;
    put_optional(note, feed.animation);
    parsed.said->save(note);
    take->put_memo({parsed.key, MemoForm::scene, root, note.take()});
}

void Inputs::record(TakeWriter* take, bool is_as_filed) {
    for (const NewFeed& feed : new_feeds_) record(feed, take);
    files_.check_unchanged();
    if (take == nullptr) return;
    for (const auto& [key, said] : new_models_) {
        ByteWriter note;
        said->save(note);
        take->put_memo({key, MemoForm::model, write_model_memo(take->sink(), *models_.at(key)), note.take()});
    }
    for (const Memo& memo : recalled_) take->put_memo(memo);
    for (const Memo& memo : files_.memos()) take->put_memo(memo);
    takes_.pin(is_as_filed);
}

}  // namespace welter
