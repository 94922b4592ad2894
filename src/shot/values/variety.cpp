#include "shot/values/variety.h"

#include <fmt/format.h>

#include "core/hash.h"
#include "core/text.h"
#include "shot/values/quantities.h"

namespace welter {
namespace {

/// A body or an attribute may have either name, but is then no list.
bool is_varied(const Value& value) {
    return std::ranges::any_of(std::array{"random", "choose"}, [&](const char* key) {
        return value.find(key) != nullptr && value.find(key)->is_list();
    });
}

/// The same value as the entry `key`.
Value under_key(const Value& value, const std::string& key) {
    const Label label = value.label().renamed(key);
    switch (value.kind()) {
        case Value::Kind::flag:
            return Value::of_flag(label, value.flag());
        case Value::Kind::integer:
            return Value::of_integer(label, value.number());
        case Value::Kind::real:
            return Value::of_real(label, value.number());
        case Value::Kind::text:
            return Value::of_text(label, value.text());
        case Value::Kind::table:
            return Value::of_table(label, {value.entries().begin(), value.entries().end()});
        case Value::Kind::list:
            break;
    }
    std::vector<Value> items;
    for (const Value& item : value.items()) items.push_back(under_key(item, key));
    return Value::of_list(label, std::move(items));
}

}  // namespace

bool has_variety(const Value& value) {
    if (value.is_list()) return std::ranges::any_of(value.items(), has_variety);
    return value.is_table() && (is_varied(value) || std::ranges::any_of(value.entries(), has_variety));
}

void refuse_variety(std::string_view key, const Place& place) {
    if (!same_word(key, "random") && !same_word(key, "choose")) return;
    throw InputError(place, fmt::format("'{}' takes a list, and is only for an agent's values in a shot and for how an "
                                        "asset directs its parts; give a plain value here",
                                        key));
}

Variety::Variety(const std::string& name, double seed) : stem_(fmt::format("{}\n{}\n", seed + 0.0, name)) {}

double Variety::share(const std::string& path) const { return double(hash_of(stem_ + path).low >> 11) * 0x1p-53; }

Value Variety::drawn(const Value& table, const Keys& keys, const std::string& path) const {
    Value result = table;
    for (const Value& entry : table.entries()) {
        if ((entry.is_table() || entry.is_list()) && keys.has(entry.key()) && has_variety(entry))
            result = result.with(draw(entry, path + "." + lower_case(entry.key())));
    }
    return result;
}

Value Variety::between(const Value& low, const Value& high, const Label& label, const std::string& path) const {
    if (low.is_list() != high.is_list() || low.items().size() != high.items().size())
        high.reject("give two numbers, or two lists of as many numbers");
    if (!low.is_list()) {
        if (high.number() < low.number())
            high.fail(label.key + " is drawn from a range that falls; put the lower number first");
        return Value::of_real(label, low.number() + (high.number() - low.number()) * share(path));
    }
    std::vector<Value> items;
    items.reserve(low.items().size());
    for (std::size_t i = 0; i < low.items().size(); ++i)
        items.push_back(between(low.items()[i], high.items()[i], label, fmt::format("{}.{}", path, i)));
    return Value::of_list(label, std::move(items));
}

const Value& Variety::chosen(const Value& table, const std::string& path) const {
    const std::span<const Value> choices = table.find("choose")->items();
    if (choices.empty()) table.fail(table.key() + " has nothing to choose from; list some values");
    std::vector<double> sums;
    sums.reserve(choices.size());
    const Value* weights = table.find("weights");
    if (weights != nullptr && weights->items().size() != choices.size()) weights->reject("give one for each choice");
    for (std::size_t i = 0; i < choices.size(); ++i)
        sums.push_back((i > 0 ? sums.back() : 0) +
                       (weights != nullptr ? read_number(weights->items()[i], not_negative) : 1));
    if (weights != nullptr && sums.back() == 0) weights->reject("give some choice a weight above 0");
    const auto place = std::size_t(std::ranges::upper_bound(sums, share(path) * sums.back()) - sums.begin());
    return choices[std::min(place, choices.size() - 1)];
}

Value Variety::draw(const Value& value, const std::string& path) const {
    if (!has_variety(value)) return value;
    if (value.is_list()) {
        std::vector<Value> items;
        for (const Value& item : value.items()) items.push_back(draw(item, fmt::format("{}.{}", path, items.size())));
        return Value::of_list(value.label(), std::move(items));
    }
    if (!is_varied(value)) {
        Value result = value;
        for (const Value& entry : value.entries())
            result = result.with(draw(entry, path + "." + lower_case(entry.key())));
        return result;
    }
    static const Keys own{"a varied value", {"random", "choose", "weights"}},
        all = own + Keys{{}, {"keys", "after", "value"}};
    all.check(value);
    const Value* range = value.find("random");
    if (range != nullptr && (value.find("choose") != nullptr || value.find("weights") != nullptr))
        value.fail(value.key() + " is drawn in two ways; give either random, or choose with any weights");
    if (range != nullptr && range->items().size() != 2) range->reject("write it as [lowest, highest]");
    // What is chosen may vary in turn, by a draw of its own.
    Value one = range != nullptr ? between(range->items()[0], range->items()[1], value.label(), path)
                                 : draw(under_key(chosen(value, path), value.key()), path + ".choose");
    const Value rest = draw(value.without(own.known), path);
    if (rest.entries().empty()) return one;
    const double product = one.number() * read_number(rest, "value", any_number, 1);
    if (rest.find("keys") == nullptr && rest.find("after") == nullptr) return Value::of_real(value.label(), product);
    return rest.with(Value::of_real(value.label().renamed("value"), product));
}

}  // namespace welter
