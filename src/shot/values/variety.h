#pragma once

#include "shot/values/keys.h"

/// Values that differ from agent to agent: `{ random = [low, high] }` and `{ choose = [...] }`.
namespace welter {

/// Whether a value, or any within it, is one of those.
[[nodiscard]] bool has_variety(const Value& value);

/// Throws InputError at `place` if `key` asks for variety, which is met only where it cannot be had.
void refuse_variety(std::string_view key, const Place& place);

/// The draws of one agent. Each depends on nothing but its name, the seed, and the keys that lead to the value.
class Variety {
public:
    Variety(const std::string& name, double seed);

    /// `table` with all variety under some of its keys drawn. `path` is of the keys that lead from the agent to it,
    /// each with a dot before it.
    [[nodiscard]] Value drawn(const Value& table, const Keys& keys, const std::string& path = {}) const;

private:
    [[nodiscard]] Value draw(const Value& value, const std::string& path) const;
    [[nodiscard]] Value between(const Value& low, const Value& high, const Label& label, const std::string& path) const;
    [[nodiscard]] const Value& chosen(const Value& table, const std::string& path) const;
    /// From 0 up to 1.
    [[nodiscard]] double share(const std::string& path) const;

    std::string stem_;
};

}  // namespace welter
