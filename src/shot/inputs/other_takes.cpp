#include "shot/inputs/other_takes.h"

#include <fmt/format.h>

#include <ranges>

#include "core/text.h"
#include "shot/inputs/key.h"

namespace welter {
namespace {

/// Where the name of the shot file ends, or npos.
std::size_t end_of_shot(const std::string& text) {
    constexpr std::string_view extension = ".toml";
    const std::string lower = lower_case(text) + "/";
    const std::size_t at = std::min(lower.find(".toml@"), lower.find(".toml/"));
    return at == std::string::npos ? at : at + extension.size();
}

/// As it is typed, unless a variable has to be expanded; it is then a whole path.
std::string text_of(const Value& name) {
    return name.text().find("${") != std::string::npos ? name.path().native() : name.text();
}

/// Takes the text up to the next "/" off the front.
std::string take_word(std::string& text) {
    const std::size_t slash = std::min(text.find('/'), text.size());
    std::string word = text.substr(0, slash);
    text.erase(0, slash + 1);
    return word;
}

}  // namespace

bool names_take(const Value& name) { return end_of_shot(text_of(name)) != std::string::npos; }

Feed OtherTakes::open(Source& source) {
    const Value& name = source.name();
    const std::string text = text_of(name);
    const std::size_t end = end_of_shot(text);
    std::filesystem::path shot = text.substr(0, end);
    if (text == name.text()) shot = Value::of_text(name.label(), shot).path();
    std::string rest = text.substr(end);
    const std::string wanted = take_word(rest), layer_name = take_word(rest);
    if (wanted == "@") name.reject("put a take's number or name after the @, or leave that out for the latest");

    Store store(shot, own_.folder());
    if (store.takes().empty()) store = Store(shot);
    const int number = name.blamed([&] { return find_take(store, wanted.empty() ? "" : wanted.substr(1), {shot}); });
    OtherShot& other = shots_.try_emplace(std::filesystem::weakly_canonical(store.take_folder()), store).first->second;
    const Take& take = name.blamed([&] { return other.takes.try_emplace(number, store, number).first; })->second;
    if (layer_name.empty())
        name.reject(fmt::format("name one of the take's layers, as in \"{}{}/{}\"", text.substr(0, end), wanted,
                                take.layers().empty() ? "ground" : take.layers().back().name));
    if (!take.info().complete)
        reporter_.warn(
            fmt::format("{}: {} is incomplete, and its last frame holds", name.place().text(), take.place().text()));

    const std::size_t layer = name.blamed([&] { return take.find_layer(layer_name); });
    source.use_scene(rest);
    const ScenePtr view = source.view_of(name.blamed([&] { return take.scene(layer); }));
    return {{view, key_of(take.root(layer).chunk, source.key())}, animation_of(*view)};
}

void OtherTakes::pin(bool replaces) const {
    for (const OtherShot& other : shots_ | std::views::values) {
        const auto numbers = other.takes | std::views::keys;
        if (pin_takes(other.store, {numbers.begin(), numbers.end()}, own_.shot(), replaces)) continue;
        reporter_.warn(
            fmt::format("{}: cannot be written to, so `welter gc` there may remove the takes of {} that this "
                        "shot reads; ask its owner to keep them",
                        other.store.folder().string(), other.store.shot().string()));
    }
}

}  // namespace welter
