#include "store/catalogue.h"

#include <fmt/format.h>

#include <charconv>
#include <ranges>

#include <algorithm>
#include "core/text.h"
#include "store/file_header.h"
#include "store/manifest.h"
#include "store/marks.h"
#include "store/store_lock.h"

namespace welter {
namespace {

namespace fs = std::filesystem;

void check_name(const std::string& name) {
    if (lower_case(name) == "latest")
        throw InputError({}, "a take cannot be called 'latest', which plain SHOT means; choose another name");
    constexpr std::size_t longest = 64;
    const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
    const auto is_legal = [&](char c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '_' || c == '-'; };
    if (name.size() <= longest && is_letter(name.front()) && std::ranges::all_of(name, is_legal)) return;
    throw InputError({}, fmt::format("a take cannot be called '{}'; begin with a letter, and use at most {} letters "
                                     "from a to z, digits, _ and -",
                                     name, longest));
}

void apply(const Mark& mark, const Store& store, TakeEntry& entry) {
    if (mark.kind == Mark::Kind::name) entry.names.push_back(mark.text);
    if (mark.kind != Mark::Kind::pin) {
        entry.is_kept = true;
        return;
    }
    std::error_code missing;
    const fs::path reader = fs::canonical(store.folder() / mark.text, missing);
    if (!missing) entry.readers.push_back(fs::proximate(reader));
}

}  // namespace

std::vector<TakeEntry> list_takes(const Store& store, const std::vector<int>& wanted) {
    std::map<int, TakeEntry> entries;
    std::map<int, std::vector<int>> locks;
    for (const int number : store.takes()) {
        TakeEntry& entry = entries[number] = {.number = number, .is_wanted = std::ranges::count(wanted, number) > 0};
        try {
            Manifest manifest = read_manifest(store.manifest_path(number));
            entry.info = std::move(manifest.info);
            locks[number] = std::move(manifest.locked_takes);
        } catch (const NewerVersionError&) {
            throw;
        } catch (const InputError& error) {
            entry.fault = error.what();
        }
    }
    if (!entries.empty()) entries.rbegin()->second.is_latest = true;
    const auto is_whole = [](const auto& each) {
        return each.second.fault.empty() && each.second.info.complete && !each.second.info.is_partial;
    };
    if (const auto whole = std::find_if(entries.rbegin(), entries.rend(), is_whole); whole != entries.rend())
        whole->second.is_latest_whole = true;
    for (const Mark& mark : read_marks(store)) {
        for (const int take : mark.takes) {
            if (entries.contains(take)) apply(mark, store, entries[take]);
        }
    }
    // A take is locked only to earlier ones.
    for (const auto& [number, entry] : entries | std::views::reverse) {
        for (const int take : locks[number]) {
            if (entry.is_held() && entries.contains(take))
                entries[take].locked_by.insert(entries[take].locked_by.begin(), number);
        }
    }
    const auto values = entries | std::views::values;
    return {values.begin(), values.end()};
}

int find_take(const Store& store, std::string_view number_or_name, const Place& place) {
    const std::vector<int> takes = store.takes();
    if (takes.empty()) {
        throw InputError(
            place,
            fmt::format("there are no takes of this shot in {}; make one with `welter run`, or name the store "
                        "that holds them with --store. If the shot had another name, copy its folder of takes to {}",
                        store.folder().string(), store.take_folder().string()));
    }
    if (number_or_name.size() > 1 && number_or_name.front() == '+') number_or_name.remove_prefix(1);
    if (number_or_name.empty()) return takes.back();
    int number = 0;
    const char *const begin = &number_or_name.front(), *const end = begin + number_or_name.size();
    const bool is_number = std::from_chars(begin, end, number).ptr == end;
    const std::vector<Mark> marks = is_number ? std::vector<Mark>{} : read_marks(store);
    if (!is_number) number = named_take(marks, number_or_name).value_or(0);
    if (std::ranges::binary_search(takes, number)) return number;

    std::vector<std::string> choices;
    for (const Mark& mark : marks) {
        if (mark.kind == Mark::Kind::name) choices.push_back(mark.text);
    }
    for (const int take : takes | std::views::reverse) choices.push_back(std::to_string(take));
    throw InputError(place, fmt::format("there is no take {}; choose one of: {}", number_or_name, listed(choices)));
}

std::optional<int> keep_take(const Store& store, int take, const std::string& name) {
    if (!name.empty()) check_name(name);
    const StoreLock lock(store, StoreLock::Use::write);
    std::ignore = find_take(store, std::to_string(take), {store.shot()});
    write_mark(store, {Mark::Kind::keep, {}, {take}});
    if (name.empty()) return std::nullopt;
    const std::optional<int> before = named_take(read_marks(store), name);
    write_mark(store, {Mark::Kind::name, name, {take}});
    return before == take ? std::nullopt : before;
}

void release_take(const Store& store, int take) {
    for (const Mark& mark : read_marks(store)) {
        if (mark.kind != Mark::Kind::pin && mark.takes.at(0) == take) remove_mark(store, mark);
    }
}

bool pin_takes(const Store& store, const std::vector<int>& takes, const fs::path& reader, bool replaces) {
    try {
        Mark pin{Mark::Kind::pin, fs::relative(reader, store.folder())};
        std::vector<int> before;
        for (const Mark& old : read_marks(store)) {
            if (old.kind == pin.kind && old.text == pin.text) before = old.takes;
        }
        std::ranges::set_union(takes, replaces ? takes : before, std::back_inserter(pin.takes));
        if (pin.takes != before) write_mark(store, pin);
        return true;
    } catch (const std::runtime_error&) {
        return false;
    }
}

}  // namespace welter
