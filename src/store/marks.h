#pragma once

#include <optional>

#include "store/store.h"

/// Small files beside a shot's manifests, each of which protects some of its takes.
namespace welter {

struct Mark {
    enum class Kind : std::uint32_t { keep, name, pin };

    Kind kind = Kind::keep;
    /// For a name, the name. For a pin, the way from the store to the shot file that reads the takes.
    std::string text;
    /// Only a pin may have more than one.
    std::vector<int> takes;
};

/// Throws InputError if one is damaged, since what it protects is then not known.
[[nodiscard]] std::vector<Mark> read_marks(const Store& store);

/// In place of any that keeps the same take, gives the same name in any letter case, or pins for the same file.
void write_mark(const Store& store, const Mark& mark);
void remove_mark(const Store& store, const Mark& mark);

/// The take that has a name, in any letter case.
[[nodiscard]] std::optional<int> named_take(const std::vector<Mark>& marks, std::string_view name);

}  // namespace welter
