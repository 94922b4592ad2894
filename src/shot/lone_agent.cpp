#include "shot/lone_agent.h"

#include "core/files.h"
#include "core/text.h"
#include "shot/values/parse.h"

namespace welter {
namespace {

/// It has no place, as the user has just typed it. Nothing in it is expanded.
Value typed_name(const std::string& asset) {
    Origin origin;
    if (!names_release(asset)) origin.copies[asset] = asset;
    return Value::of_text({std::make_shared<const Origin>(std::move(origin)), 0, "asset"}, asset);
}

}  // namespace

bool names_asset(const std::string& input) {
    std::error_code ignored;
    if (!std::filesystem::exists(input, ignored)) return names_release(input);
    if (!lower_case(input).ends_with(".toml")) return false;
    const Value file = parse_toml(read_text(input, nullptr, largest_settings_file), input);
    const auto has = [&](const char* key) { return file.find(key) != nullptr; };
    return !has("layers") && (has("asset") || has("bodies") || has("parts"));
}

LoneAgent::LoneAgent(const std::string& asset, const Library& library, Reporter& reporter,
                     const std::map<std::filesystem::path, Copies>& copies)
    : name_(typed_name(asset)),
      // No shot has this name, so there are no takes to read.
      inputs_(std::make_shared<Past>(Store(asset, std::filesystem::path(asset) / "none"), false, reporter), reporter),
      graph_(Value::of_table(name_.label()), {}, inputs_, library) {
    assets().add_copies(copies);
    const Value table = Value::of_table(name_.label().renamed("agent"), {name_});
    RegionSet regions;
    planned_ = read_lone_agent(table, regions, graph_);
}

void LoneAgent::read_every_clip() {
    const LoadedAsset& whole = assets().asset(name_, {});
    for (std::size_t i = 0; i <= whole.parts.size(); ++i) {
        const LoadedAsset& part = i == 0 ? whole : *whole.parts[i - 1].loaded;
        for (const Value& clip : part.clips.entries()) {
            if (!part.model) clip.fail("this asset has no model to play a clip on; give it one, or remove the clip");
            std::ignore = assets().playback(part, Value::of_text(clip.label(), clip.key()));
        }
    }
}

}  // namespace welter
