#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"

namespace welter {

/// Where values were written.
struct Origin {
    /// As messages show it.
    std::string file;
    /// What paths in it are relative to.
    std::filesystem::path folder;
    /// In a released asset: for each file that it names, as that is written, the copy that was released with it.
    std::map<std::string, std::filesystem::path> copies;
};

/// What a value is called, and where it stands.
struct Label {
    std::shared_ptr<const Origin> origin;
    int line = 0;
    /// Its key; for an item of a list, the list's.
    std::string key;

    [[nodiscard]] Label renamed(std::string new_key) const { return {origin, line, std::move(new_key)}; }
};

/// A setting from a TOML file, a table's cell, a point's attribute or the command line, which remembers where it came
/// from. Immutable and cheap to copy. Asked for what it does not hold, it throws InputError at its place.
class Value {
public:
    enum class Kind { flag, integer, real, text, list, table };

    static Value of_flag(Label label, bool flag);
    static Value of_integer(Label label, double number);
    static Value of_real(Label label, double number);
    static Value of_text(Label label, std::string text);
    static Value of_list(Label label, std::vector<Value> items);
    static Value of_table(Label label, std::vector<Value> entries = {});

    [[nodiscard]] Kind kind() const;
    [[nodiscard]] bool is_number() const { return kind() == Kind::integer || kind() == Kind::real; }
    [[nodiscard]] bool is_text() const { return kind() == Kind::text; }
    [[nodiscard]] bool is_list() const { return kind() == Kind::list; }
    [[nodiscard]] bool is_table() const { return kind() == Kind::table; }
    [[nodiscard]] const Label& label() const;
    [[nodiscard]] const std::string& key() const { return label().key; }
    [[nodiscard]] Place place() const { return {label().origin->file, label().line}; }

    /// True or false; or yes, no, 1 or 0, as spreadsheets and point caches have them.
    [[nodiscard]] std::optional<bool> as_flag() const;
    [[nodiscard]] bool flag() const;
    /// Finite.
    [[nodiscard]] double number() const;
    /// Of text, or of a number or flag that was typed without quotes where none are needed.
    [[nodiscard]] const std::string& text() const;
    /// The text with each ${NAME} expanded, taken from the folder of the value's origin; or that origin's copy of it.
    [[nodiscard]] std::filesystem::path path() const;
    /// Those of a list; anything else is a list of itself.
    [[nodiscard]] std::span<const Value> items() const;
    /// Those of a table, in the order in which they were written.
    [[nodiscard]] std::span<const Value> entries() const;
    /// A table's entry, in another letter case if there is none in this one. Null if there is none, or for no table.
    [[nodiscard]] const Value* find(std::string_view key) const;
    /// The items of that entry, or none.
    [[nodiscard]] std::span<const Value> items_of(std::string_view key) const {
        const Value* list = find(key);
        return list != nullptr ? list->items() : std::span<const Value>();
    }
    /// The text that this table was laid over, as "march.bvh" under { speed = 2 }; or null.
    [[nodiscard]] const Value* shorthand() const;

    /// The same value, which `text` gives as `spelling`.
    [[nodiscard]] Value spelled(std::string spelling) const;
    /// `over` laid over this: tables merge, and anything else replaces.
    [[nodiscard]] Value merged(const Value& over) const;
    /// This table with an entry added or replaced.
    [[nodiscard]] Value with(const Value& entry) const;
    /// This table without the entries that have one of `keys`, in any letter case.
    [[nodiscard]] Value without(std::span<const std::string> keys) const;

    /// As TOML on one line, with keys in order.
    [[nodiscard]] std::string shown() const;
    /// Equal for values that mean the same, wherever they stand.
    [[nodiscard]] std::string identity() const;

    [[noreturn]] void fail(const std::string& message) const;
    /// Fails with "KEY is VALUE; `remedy`".
    [[noreturn]] void reject(const std::string& remedy) const;
    /// What `action` gives. An InputError from it gains this value's place, so the user sees what named a bad file.
    template <class Action>
    auto blamed(const Action& action) const {
        try {
            return action();
        } catch (const InputError& error) {
            fail(error.what());
        }
    }

private:
    struct Node;
    explicit Value(Node node);
    void describe(std::string& text, bool with_folders) const;

    std::shared_ptr<const Node> node_;
};

/// Whether two words differ at most in letter case.
[[nodiscard]] bool same_word(std::string_view a, std::string_view b);

/// `leaf` inside one table for each of `keys` but the last, which is its own: the entry that `a.b.c = leaf` makes.
[[nodiscard]] Value nested(std::span<const std::string> keys, Value leaf);

}  // namespace welter
