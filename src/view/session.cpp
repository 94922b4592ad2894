#include "view/session.h"

#include <fmt/format.h>

#include "core/text.h"
#include "formats/wlt/playback.h"

namespace welter::view {
namespace {

namespace fs = std::filesystem;

constexpr auto idle_time = std::chrono::seconds(4);
constexpr std::size_t most_kept_drafts = 16;
/// The page holds a whole cache in the memory of wasm32.
constexpr std::uint64_t largest_cache = std::uint64_t(1) << 30;

bool is_cache(const fs::path& path) { return lower_case(path.extension().string()) == ".wlt"; }

/// The earliest there is, for a file that is not.
fs::file_time_type written_at(const fs::path& path) {
    std::error_code ignored;
    return fs::last_write_time(path, ignored);
}

std::string take_id(int number) { return fmt::format("take-{}", number); }

}  // namespace

Session::Session(Programme programme, Reporter& reporter) : programme_(std::move(programme)) {
    for (std::size_t i = 0; i < programme_.files.size(); ++i) {
        const fs::path& path = programme_.files[i];
        open_[file_id(i)] = {open_file(path, reporter)};
        std::error_code ignored;
        if (is_cache(path) && fs::is_regular_file(path, ignored) && fs::file_size(path) > largest_cache)
            throw InputError({path}, "is over 1 GiB, the most that the page plays; bake fewer frames or objects");
    }
}

std::shared_ptr<const Show> Session::open_file(const fs::path& path, Reporter& reporter) const {
    const ScenePtr scene = read_scene(path, programme_.reading, reporter);
    return std::make_shared<Show>(scene, path.stem().string(),
                                  programme_.rate.value_or(file_rate(path, scene->all_sample_times())));
}

std::string Session::file_id(std::size_t index) const {
    return fmt::format("file-{}-{:x}", index,
                       std::uint64_t(written_at(programme_.files[index]).time_since_epoch().count()));
}

const fs::path& Session::file(const std::string& id) const {
    for (std::size_t i = 0; i < programme_.files.size(); ++i) {
        if (id == file_id(i)) return programme_.files[i];
    }
    throw std::out_of_range(id);
}

TakeOf Session::take_of(const std::string& id) const {
    if (id == "other" && programme_.compared) return *programme_.compared;
    for (const int number : programme_.shot ? programme_.shot->store.takes() : std::vector<int>()) {
        if (id == take_id(number)) return {programme_.shot->store, number};
    }
    throw std::out_of_range(id);
}

Take Session::take(const std::string& id) const {
    const auto [store, number] = take_of(id);
    return Take(store, number);
}

std::string Session::cache(const std::string& id) const {
    if (!is_cache(file(id))) throw std::out_of_range(id);
    return read_file(file(id), largest_cache);
}

/// Null unless there is a draft that is newer than every take.
Json Session::draft_listing() {
    const Store& store = programme_.shot->store;
    const std::vector<fs::path> paths = store.drafts();
    const std::vector<int> takes = store.takes();
    if (paths.empty()) return {};
    const fs::file_time_type time = written_at(paths[0]);
    if (!takes.empty() && time <= written_at(store.manifest_path(takes.back()))) return {};
    const std::string id = fmt::format("draft-{:x}", std::uint64_t(time.time_since_epoch().count()));
    const std::scoped_lock lock(mutex_);
    if (drafts_.empty() || drafts_.back().first != id) {
        try {
            drafts_.emplace_back(id, read_manifest(paths[0]));
        } catch (const InputError&) {
            // Its run has just ended.
            return {};
        }
        if (drafts_.size() > most_kept_drafts) drafts_.pop_front();
    }
    return {{"id", id}, {"label", "Run in progress"}, {"comment", drafts_.back().second.info.comment}};
}

Json Session::listing() {
    Json json{{"takes", Json::array()}, {"files", Json::array()}};
    for (std::size_t i = 0; i < programme_.files.size(); ++i) {
        const fs::path& path = programme_.files[i];
        std::error_code ignored;
        json["files"].push_back({{"id", file_id(i)},
                                 {"name", path.filename().string()},
                                 {"isCache", is_cache(path) && fs::is_regular_file(path, ignored)}});
    }
    if (!programme_.shot) return json;
    const auto& [store, opened] = *programme_.shot;
    json["shot"] = store.shot().filename().string();
    if (opened) json["opened"] = take_id(*opened);
    for (const TakeEntry& take : list_takes(store)) {
        std::string label = fmt::format("Take {}", take.number);
        if (!take.names.empty()) label += " (" + listed(take.names) + ")";
        if (!take.fault.empty() || !take.info.complete) label += take.fault.empty() ? ", incomplete" : ", damaged";
        json["takes"].push_back(
            {{"id", take_id(take.number)}, {"number", take.number}, {"label", label}, {"comment", take.info.comment}});
    }
    if (Json draft = draft_listing(); !draft.is_null()) json["draft"] = std::move(draft);
    if (const std::optional<TakeOf>& other = programme_.compared) {
        std::error_code ignored;
        const bool is_own = fs::equivalent(other->store.take_folder(), store.take_folder(), ignored);
        json["compared"] = {{"id", is_own ? take_id(*other->number) : "other"},
                            {"label", fmt::format("{}@{}", other->store.shot().filename().string(), *other->number)},
                            {"comment", ""}};
    }
    return json;
}

std::shared_ptr<const Show> Session::show(const std::string& id) {
    const std::scoped_lock lock(mutex_);
    if (!open_.contains(id)) {
        const auto draft = std::ranges::find(drafts_, id, [](const auto& each) { return each.first; });
        if (draft != drafts_.end()) {
            open_[id] = {std::make_shared<Show>(programme_.shot->store, draft->second)};
        } else if (id.starts_with("file-")) {
            Reporter quiet;
            const std::shared_ptr<const Show> show = open_file(file(id), quiet);
            // It has been written anew.
            std::erase_if(open_,
                          [&](const auto& old) { return old.first.starts_with(id.substr(0, id.rfind('-') + 1)); });
            open_[id] = {show};
        } else {
            const auto [store, number] = take_of(id);
            open_[id] = {std::make_shared<Show>(store, read_manifest(store.manifest_path(*number)))};
        }
    }
    Open& open = open_.at(id);
    open.last_use = Clock::now();
    return open.show;
}

void Session::release_idle() {
    const std::scoped_lock lock(mutex_);
    std::erase_if(open_, [](const auto& each) {
        return !each.first.starts_with("file-") && Clock::now() - each.second.last_use > idle_time;
    });
}

}  // namespace welter::view
