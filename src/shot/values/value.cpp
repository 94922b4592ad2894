#include "shot/values/value.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "shot/values/variety.h"

namespace welter {

struct Value::Node {
    Label label;
    Kind kind = Kind::table;
    double number = 0;
    /// Of text, or the spelling of something else.
    std::optional<std::string> text;
    std::vector<Value> children;
    std::optional<Value> shorthand;
};

namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](std::string_view other) { return same_word(word, other); });
}

/// What ${name} stands for in the path `value`.
std::string expansion(const std::string& name, const Value& value) {
    if (const char* text = std::getenv(name.c_str())) return text;
    // Houdini's ${F4} is a frame number, which the reader of sequences knows as $F4.
    if (name.starts_with('F') && name.find_first_not_of("0123456789", 1) == std::string::npos) return "$" + name;
    value.fail(fmt::format("{} needs the environment variable {}, which is not set; set it, or write the path out",
                           value.key(), name));
}

/// The same file without detours, from the root or from the current folder, whichever is shorter.
std::filesystem::path tidied(const std::filesystem::path& path) {
    if (std::ranges::find(path, "..") == path.end()) return path.lexically_normal();
    // Where ".." leads depends on the links before it.
    std::error_code error;
    const std::filesystem::path folder = std::filesystem::canonical(path.parent_path(), error);
    if (error) return path;
    const std::filesystem::path whole = folder / path.filename();
    const std::filesystem::path near = whole.lexically_relative(std::filesystem::current_path(error));
    return !near.empty() && near.native().size() < whole.native().size() ? near : whole;
}

}  // namespace

bool same_word(std::string_view a, std::string_view b) {
    const auto lowered = [](char c) { return c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c; };
    return a.size() == b.size() && std::ranges::equal(a, b, {}, lowered, lowered);
}

Value nested(std::span<const std::string> keys, Value leaf) {
    for (std::size_t i = keys.size() - 1; i-- > 0;) leaf = Value::of_table(leaf.label().renamed(keys[i]), {leaf});
    return leaf;
}

Value::Value(Node node) : node_(std::make_shared<const Node>(std::move(node))) {}

Value Value::of_flag(Label label, bool flag) { return Value({std::move(label), Kind::flag, flag ? 1.0 : 0.0}); }
Value Value::of_integer(Label label, double number) { return Value({std::move(label), Kind::integer, number}); }
Value Value::of_real(Label label, double number) { return Value({std::move(label), Kind::real, number}); }
Value Value::of_text(Label label, std::string text) {
    return Value({std::move(label), Kind::text, 0, std::move(text)});
}

Value Value::of_list(Label label, std::vector<Value> items) {
    return Value({.label = std::move(label), .kind = Kind::list, .children = std::move(items)});
}

Value Value::of_table(Label label, std::vector<Value> entries) {
    return Value({.label = std::move(label), .kind = Kind::table, .children = std::move(entries)});
}

Value::Kind Value::kind() const { return node_->kind; }
const Label& Value::label() const { return node_->label; }

std::optional<bool> Value::as_flag() const {
    if (kind() == Kind::flag || (is_number() && (node_->number == 0 || node_->number == 1))) return node_->number != 0;
    if (is_text() && is_one_of(text(), {"true", "yes"})) return true;
    if (is_text() && is_one_of(text(), {"false", "no"})) return false;
    return std::nullopt;
}

bool Value::flag() const {
    const std::optional<bool> flag = as_flag();
    if (!flag) reject("use true or false");
    return *flag;
}

double Value::number() const {
    if (!is_number()) reject(is_text() ? "use a number, with no quotes or unit" : "use a number");
    if (!std::isfinite(node_->number)) reject("use a finite number");
    return node_->number;
}

const std::string& Value::text() const {
    if (!node_->text) reject("use text in quotes");
    return *node_->text;
}

std::filesystem::path Value::path() const {
    std::string path = text();
    if (path.empty() || path.find('\0') != std::string::npos) reject("name a file");
    if (const auto copy = label().origin->copies.find(path); copy != label().origin->copies.end()) return copy->second;
    for (std::size_t open = path.find("${"); open != std::string::npos; open = path.find("${", open)) {
        const std::size_t close = path.find('}', open);
        if (close == std::string::npos) reject("close ${ with }");
        const std::string expanded = expansion(path.substr(open + 2, close - open - 2), *this);
        path.replace(open, close + 1 - open, expanded);
        open += expanded.size();
    }
    return tidied(label().origin->folder / path);
}

std::span<const Value> Value::items() const { return is_list() ? std::span(node_->children) : std::span(this, 1); }

std::span<const Value> Value::entries() const {
    if (!is_table()) reject("use a table, such as { key = value }");
    return node_->children;
}

const Value* Value::find(std::string_view key) const {
    if (!is_table()) return nullptr;
    const Value* found = nullptr;
    for (const Value& entry : node_->children) {
        if (entry.key() == key) return &entry;
        if (found == nullptr && same_word(entry.key(), key)) found = &entry;
    }
    return found;
}

const Value* Value::shorthand() const { return node_->shorthand ? &*node_->shorthand : nullptr; }

Value Value::spelled(std::string spelling) const {
    Node node = *node_;
    node.text = std::move(spelling);
    return Value(std::move(node));
}

Value Value::merged(const Value& over) const {
    if (!over.is_table() || !(is_table() || is_text())) return over;
    if (is_text() || over.shorthand() != nullptr) {
        Node node = *over.node_;
        if (!node.shorthand) node.shorthand = *this;
        return Value(std::move(node));
    }
    Node node = *node_;
    for (const Value& entry : over.entries()) {
        if (const Value* old = find(entry.key())) {
            node.children[old - node_->children.data()] = old->merged(entry);
        } else {
            node.children.push_back(entry);
        }
    }
    return Value(std::move(node));
}

Value Value::with(const Value& entry) const {
    Node node = *node_;
    if (const Value* old = find(entry.key())) {
        node.children[old - node_->children.data()] = entry;
    } else {
        node.children.push_back(entry);
    }
    return Value(std::move(node));
}

Value Value::without(std::span<const std::string> keys) const {
    Node node = *node_;
    std::erase_if(node.children, [&](const Value& entry) {
        return std::ranges::any_of(keys, [&](const std::string& key) { return same_word(key, entry.key()); });
    });
    return Value(std::move(node));
}

void Value::describe(std::string& text, bool with_folders) const {
    if (is_list() || is_table()) {
        std::vector<Value> children = node_->children;
        if (is_table()) std::ranges::sort(children, {}, &Value::key);
        if (node_->shorthand) node_->shorthand->describe(text, with_folders);
        text += is_list() ? "[" : "{ ";
        for (const Value& child : children) {
            if (&child != children.data()) text += ", ";
            if (is_table()) text += child.key() + " = ";
            child.describe(text, with_folders);
        }
        text += is_list() ? "]" : " }";
    } else if (is_text()) {
        text += '"' + *node_->text + '"';
        if (with_folders) text += '\0' + label().origin->folder.native() + '\0';
    } else if (node_->text) {
        text += *node_->text;
    } else {
        text += kind() == Kind::flag ? fmt::format("{}", node_->number != 0) : fmt::format("{}", node_->number);
    }
}

std::string Value::shown() const {
    std::string text;
    describe(text, false);
    return text;
}

std::string Value::identity() const {
    std::string text;
    describe(text, true);
    return text;
}

void Value::fail(const std::string& message) const { throw InputError(place(), message); }

void Value::reject(const std::string& remedy) const {
    if (is_table()) {
        for (const Value& entry : entries()) refuse_variety(entry.key(), entry.place());
    }
    constexpr std::size_t longest = 80;
    std::string text = shown();
    if (text.size() > longest) {
        std::size_t end = longest;
        while (end > 0 && (text[end] & 0xC0) == 0x80) --end;  // Not inside a UTF-8 character.
        text = text.substr(0, end) + "...";
    }
    fail(fmt::format("{} is {}; {}", key(), text, remedy));
}

}  // namespace welter
