#include "shot/values/keys.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"
#include "shot/values/variety.h"

namespace welter {
namespace {

std::size_t index_of_word(std::span<const std::string> words, std::string_view word) {
    return std::ranges::find_if(words, [&](const std::string& other) { return same_word(word, other); }) -
           words.begin();
}

}  // namespace

bool Keys::has(std::string_view key) const { return index_of_word(known, key) < known.size(); }

void Keys::check(std::string_view key, const Place& place) const {
    if (has(key)) return;
    refuse_variety(key, place);
    const std::string nearest = nearest_word(key, known);
    std::string message = fmt::format("unknown key '{}' in {}; did you mean '{}'?", key, topic, nearest);
    // A guess that shares few of its letters is no help.
    const auto is_shared = [&](char letter) { return nearest.find(letter) != std::string::npos; };
    if (2 * std::ranges::count_if(lower_case(key), is_shared) <= std::ssize(key)) {
        std::vector<std::string> all = known;
        std::ranges::sort(all);
        all.erase(std::ranges::unique(all).begin(), all.end());
        message += " There are: " + listed(all, all.size());
    }
    throw InputError(place, message);
}

void Keys::check(const Value& table) const {
    const std::span<const Value> entries = table.entries();
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const Value& entry = entries[i];
        check(entry.key(), entry.place());
        for (const Value& earlier : entries.first(i)) {
            if (!same_word(earlier.key(), entry.key())) continue;
            entry.fail(
                fmt::format("'{}' repeats '{}' of {}; remove one", entry.key(), earlier.key(), earlier.place().text()));
        }
    }
}

const Value& required(const Value& table, std::string_view key, std::string_view example) {
    const Value* value = table.find(key);
    if (value == nullptr) table.fail(fmt::format("{} has no {}; add {} = {}", table.key(), key, key, example));
    return *value;
}

std::size_t read_choice(const Value& value, const Keys& words) {
    const std::string_view word = trimmed(value.text());
    if (words.has(word)) return index_of_word(words.known, word);
    value.reject(
        fmt::format("did you mean \"{}\"? There are: {}", nearest_word(word, words.known), listed(words.known)));
}

std::size_t index_of_name(const std::string& name, std::span<const std::string> names, std::string_view noun,
                          const Value& where) {
    if (const auto exact = std::ranges::find(names, name); exact != names.end()) return exact - names.begin();
    if (const std::size_t index = index_of_word(names, name); index < names.size()) return index;
    fail_unknown_name(name, names, noun, where);
}

void fail_unknown_name(const std::string& name, std::span<const std::string> names, std::string_view noun,
                       const Value& where) {
    if (names.empty()) where.fail(fmt::format("there is no {} '{}', nor any other; add it", noun, name));
    where.fail(fmt::format("there is no {} '{}'; did you mean '{}'? There are: {}", noun, name,
                           nearest_word(name, names), listed(names)));
}

}  // namespace welter
