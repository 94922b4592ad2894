#pragma once

#include <fmt/ranges.h>

#include <map>

#include "cli/report.h"

/// What the reports in text share.
namespace welter::cli {

/// Lines that are safe to print, whatever names are in them.
struct Lines {
    std::string text;

    template <class... Values>
    void add(fmt::format_string<Values...> format, Values&&... values) {
        text += printable(fmt::format(format, std::forward<Values>(values)...)) + "\n";
    }
    /// Says how many of `all` were left out by showing at most `most`.
    void add_rest(std::string_view indent, std::size_t all, std::size_t most) {
        if (all > most) add("{}and {} more; --json lists all", indent, all - most);
    }
};

[[nodiscard]] inline std::string counted(std::size_t count, std::string_view one, std::string_view many = {}) {
    if (count == 1) return fmt::format("1 {}", one);
    return many.empty() ? fmt::format("{} {}s", count, one) : fmt::format("{} {}", count, many);
}

/// At most the first `most` of a list.
template <class T>
[[nodiscard]] std::span<const T> first_of(const std::vector<T>& all, std::size_t most) {
    return std::span(all).first(std::min(all.size(), most));
}

[[nodiscard]] std::string total_reuse_text(const Reuse& reuse, bool is_dry);
/// What had to run, and why.
void add_reuse(Lines& lines, const LayerResult& layer, bool is_dry);
void add(Lines& lines, const Compared& compared);
void add(Lines& lines, const Listed& listed);
void add(Lines& lines, const Kept& kept);
void add(Lines& lines, const Collected& collected);
void add(Lines& lines, const Fitted& fitted);
void add(Lines& lines, const Shown& shown);
void add(Lines& lines, const Checked& checked);
void add(Lines& lines, const Tried& tried);
void add(Lines& lines, const Released& released);
void add(Lines& lines, const Shelved& shelved);
void add(Lines& lines, const Baked& baked);
void add(Lines& lines, const Serving& serving);

/// The peak loads of constraints by name, over several agents or trials.
class LoadTable {
public:
    /// `where` says which of them these are from.
    void take(const std::vector<std::string>& constraints, std::span<const PeakLoad> loads, const std::string& where);
    /// Those of assets themselves come before those within their parts, and the greater before the lesser.
    void add_to(Lines& lines, std::string_view indent) const;

private:
    struct Row {
        std::string name;
        PeakLoad load;
        std::string force_at;
        std::string torque_at;
    };
    std::map<std::string, Row> rows_;
};

}  // namespace welter::cli
