#include "shot/values/parse.h"

// toml++ asserts on some bad input, such as "[1, }", which it then goes on to refuse properly.
#define TOML_ASSERT(condition) static_assert(true)

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <limits>

#include "core/text.h"

namespace welter {
namespace {

constexpr int deepest_nesting = 32;

[[noreturn]] void fail_nesting(const Place& place) {
    throw InputError(place, fmt::format("nests deeper than {} levels; check its brackets and dots", deepest_nesting));
}

/// The length of the string or the comment that `text` begins with, or 1 if it is neither.
std::size_t token_length(std::string_view text) {
    if (text[0] == '#') return std::min(text.find('\n'), text.size());
    if (text[0] != '"' && text[0] != '\'') return 1;
    const std::string_view mark = text.substr(0, text.starts_with(R"(""")") || text.starts_with("'''") ? 3 : 1);
    for (std::size_t i = mark.size(); i < text.size(); ++i) {
        if (text[i] == '\n' && mark.size() == 1) return i;
        if (text[i] == '\\' && text[0] == '"') {
            ++i;
        } else if (text[i] == text[0] && text.substr(i).starts_with(mark)) {
            // Quotes just before the closing three belong to the string.
            return mark.size() == 1 ? i + 1 : std::min(text.find_first_not_of(text[0], i), text.size());
        }
    }
    return text.size();
}

/// What is most likely wrong with a line that is not TOML.
std::string_view remedy_for(std::string_view line) {
    const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
    if (has("“") || has("”") || has("‘") || has("’")) return "use straight quotes";
    if (has("\xC2\xA0")) return "replace the no-break space with a plain one";
    if (has("\\")) return "write paths with /";
    if (has("True") || has("False") || has("TRUE") || has("FALSE")) return "write true and false in lower case";
    return "write key = value once for each key, with text in quotes, decimal points, and every bracket closed";
}

std::string_view line_of(std::string_view text, int line) {
    for (; line > 1 && text.find('\n') != std::string_view::npos; --line) text.remove_prefix(text.find('\n') + 1);
    return text.substr(0, text.find('\n'));
}

/// Where a token has a letter beyond ASCII that toml++ would test for being a space, which for many of them is
/// undefined behaviour. That is outside strings, and in long ones after a backslash.
std::size_t find_bare_letter(std::string_view token) {
    const auto is_letter_at = [&](std::size_t i) {
        return i < token.size() && static_cast<unsigned char>(token[i]) >= 0x80;
    };
    if (is_letter_at(0)) return 0;
    if (!token.starts_with(R"(""")")) return token.npos;
    for (std::size_t i = 0; (i = token.find('\\', i)) != token.npos; i += 2) {
        if (const std::size_t next = token.find_first_not_of(" \t\r\n", i + 1); is_letter_at(next)) return next;
    }
    return token.npos;
}

[[noreturn]] void fail_bare_letter(std::string_view text, std::size_t at, Place place, bool count_lines) {
    const int line = 1 + int(std::ranges::count(text.substr(0, at), '\n'));
    if (count_lines) place.line += line - 1;
    const std::string_view rest = text.substr(at);
    const bool is_mark = rest.starts_with("\xE2\x80") || rest.starts_with("\xC2\xA0");
    throw InputError(place, fmt::format("is not valid TOML (a character beyond ASCII stands bare); {}",
                                        is_mark ? remedy_for(line_of(text, line))
                                                : "put quotes around such a name or text, and no backslash before it"));
}

/// Refuses what is too deep or too long before toml++ spends time on it. Its stack would not survive many dots in a
/// key.
void check_outline(std::string_view text, Place place, bool count_lines) {
    constexpr int most_values = 1'000'000;
    int dots = 0, depth = 0, values = 0;
    for (std::size_t at = 0, length = 0; at < text.size(); at += length) {
        length = token_length(text.substr(at));
        if (const std::size_t letter = find_bare_letter(text.substr(at, length)); letter != text.npos)
            fail_bare_letter(text, at + letter, place, count_lines);
        const char c = text[at];
        if (c == '.') ++dots;
        if (c == '\n' || c == '=' || c == ',') dots = 0;
        values += int(c == '=' || c == ',' || (c == '[' && depth == 0));
        depth = std::max(0, depth + int(c == '[' || c == '{') - int(c == ']' || c == '}'));
        if (std::max(dots, depth) <= deepest_nesting && values <= most_values) continue;
        if (count_lines) place.line += int(std::ranges::count(text.substr(0, at), '\n'));
        if (values <= most_values) fail_nesting(place);
        throw InputError(place, fmt::format("has more than {} values; put agents in a table of placements, and long "
                                            "paths in a file",
                                            most_values));
    }
}

/// Turns toml++'s nodes into values: at their own lines, or all at one where the TOML is only part of that line.
class Converter {
public:
    explicit Converter(bool own_lines) : own_lines_(own_lines) {}

    [[nodiscard]] Value convert(const toml::node& node, Label label, int depth) const {
        if (depth > deepest_nesting) fail_nesting({label.origin->file, label.line});
        if (const toml::table* table = node.as_table()) return Value::of_table(label, entries(*table, label, depth));
        if (const toml::array* array = node.as_array()) {
            std::vector<Value> items;
            for (const toml::node& item : *array) items.push_back(convert(item, at(item.source(), label), depth + 1));
            return Value::of_list(std::move(label), std::move(items));
        }
        if (node.is_boolean()) return Value::of_flag(std::move(label), node.as_boolean()->get());
        if (node.is_integer()) return Value::of_integer(std::move(label), double(node.as_integer()->get()));
        if (node.is_floating_point()) return Value::of_real(std::move(label), node.as_floating_point()->get());
        if (node.is_string()) return Value::of_text(std::move(label), node.as_string()->get());
        throw InputError({label.origin->file, label.line}, label.key + " is a date or a time; put it in quotes");
    }

private:
    [[nodiscard]] Label at(const toml::source_region& source, Label label) const {
        if (own_lines_ && source.begin.line > 0) label.line = int(source.begin.line);
        return label;
    }

    [[nodiscard]] std::vector<Value> entries(const toml::table& table, const Label& label, int depth) const {
        std::vector<std::pair<const toml::key*, const toml::node*>> sorted;
        for (const auto& [key, node] : table) sorted.emplace_back(&key, &node);
        std::ranges::stable_sort(
            sorted, [](const auto& a, const auto& b) { return a.first->source().begin < b.first->source().begin; });
        std::vector<Value> values;
        values.reserve(sorted.size());
        for (const auto& [key, node] : sorted) {
            values.push_back(convert(*node, at(key->source(), label.renamed(std::string(key->str()))), depth + 1));
        }
        return values;
    }

    bool own_lines_;
};

Value parse_inline(std::string_view text, const Label& label) {
    const Place place{label.origin->file, label.line};
    check_outline(text, place, false);
    try {
        const toml::table table = toml::parse(fmt::format("value = {}", text));
        if (table.size() > 1) throw InputError(place, label.key + " holds several lines; give one value");
        return Converter(false).convert(*table.get("value"), label, 0);
    } catch (const toml::parse_error& error) {
        throw InputError(
            place, fmt::format("{} is not valid TOML ({}); {}", label.key, error.description(), remedy_for(text)));
    }
}

}  // namespace

Value parse_toml(const std::string& text, const std::filesystem::path& file,
                 std::map<std::string, std::filesystem::path> copies) {
    check_outline(text, {file, 1}, true);
    const Label label{std::make_shared<const Origin>(Origin{file, file.parent_path(), std::move(copies)}), 0,
                      file.filename()};
    try {
        return Converter(true).convert(toml::parse(text), label, 0);
    } catch (const toml::parse_error& error) {
        const int line = int(error.source().begin.line);
        const bool ends_early = error.description().ends_with("end-of-file");
        const std::string_view remedy = ends_early
                                            ? "complete its last statement, or copy the file again if it was cut short"
                                            : remedy_for(line_of(text, line));
        throw InputError({file, line}, fmt::format("is not valid TOML ({}); {}", error.description(), remedy));
    }
}

Value parse_typed(std::string_view text, const Label& label) {
    const std::string word(trimmed(text));
    if (const std::optional<double> number = parse_number(word)) {
        const bool whole = word.find_first_of(".eE") == std::string::npos;
        return (whole ? Value::of_integer(label, *number) : Value::of_real(label, *number)).spelled(word);
    }
    if (same_word(word, "true") || same_word(word, "false")) {
        return Value::of_flag(label, same_word(word, "true")).spelled(word);
    }
    for (const std::string_view not_finite : {"nan", "-nan", "inf", "-inf", "+inf"}) {
        if (same_word(word, not_finite)) {
            return Value::of_real(label, std::numeric_limits<double>::quiet_NaN()).spelled(word);
        }
    }
    const bool quoted = word.size() > 1 && (word[0] == '"' || word[0] == '\'') && word.back() == word[0];
    if (quoted || word.starts_with('[') || word.starts_with('{')) return parse_inline(word, label);
    return Value::of_text(label, word);
}

std::vector<std::string> parse_dotted_key(std::string_view text, const Place& place) {
    std::vector<std::string> keys(1);
    bool quoted = false;
    for (const char c : text) {
        if (c == '"') {
            quoted = !quoted;
        } else if (c == '.' && !quoted) {
            keys.emplace_back();
        } else {
            keys.back() += c;
        }
    }
    if (keys.size() > deepest_nesting) fail_nesting(place);
    for (std::string& key : keys) {
        key = std::string(trimmed(key));
        if (key.empty() || quoted) {
            throw InputError(place, fmt::format("'{}' is no key; join names with single dots, as in a.b", text));
        }
    }
    return keys;
}

Value parse_override(std::string_view text) {
    const auto origin = std::make_shared<const Origin>(Origin{fmt::format("--set {}", text), {}});
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos) {
        throw InputError({origin->file}, "has no value; write KEY=VALUE, such as shot.fps=30");
    }
    const std::vector<std::string> keys = parse_dotted_key(text.substr(0, equals), {origin->file});
    const Value value = parse_typed(text.substr(equals + 1), {origin, 0, keys.back()});
    return Value::of_table({origin, 0, "--set"}, {nested(keys, value)});
}

}  // namespace welter
