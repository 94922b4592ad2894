#pragma once

#include "shot/values/value.h"

namespace welter {

/// The keys that a table may hold.
struct Keys {
    /// What the table is, such as "a body".
    std::string_view topic;
    std::vector<std::string> known;

    /// In any letter case.
    [[nodiscard]] bool has(std::string_view key) const;
    /// Throws InputError at `place`, with the nearest known key, unless it has `key`.
    void check(std::string_view key, const Place& place) const;
    /// Throws InputError unless `table` is one, and holds only known keys, each once.
    void check(const Value& table) const;

    friend Keys operator+(Keys a, const Keys& b) {
        if (a.topic.empty()) a.topic = b.topic;
        a.known.insert(a.known.end(), b.known.begin(), b.known.end());
        return a;
    }
};

/// The entry of a table that must be there. `example` is a value to suggest.
[[nodiscard]] const Value& required(const Value& table, std::string_view key, std::string_view example);

/// The index of the word that `value` spells among the known ones of `words`, in any letter case.
[[nodiscard]] std::size_t read_choice(const Value& value, const Keys& words);

/// Throws InputError at `where`, saying that there is no `noun` called `name`, and which of `names` is nearest.
[[noreturn]] void fail_unknown_name(const std::string& name, std::span<const std::string> names, std::string_view noun,
                                    const Value& where);

/// The index of `name` among `names`, in another letter case if there is none in this one. Else fails as above.
[[nodiscard]] std::size_t index_of_name(const std::string& name, std::span<const std::string> names,
                                        std::string_view noun, const Value& where);

}  // namespace welter
