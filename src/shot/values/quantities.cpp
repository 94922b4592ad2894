#include "shot/values/quantities.h"

#include <fmt/format.h>

#include "core/text.h"
#include "shot/values/keys.h"

namespace welter {
namespace {

std::string advice(double number, const Limits& limits) {
    if (number <= 0 && limits.low > 0 && limits.low < 1) return "use a number above 0";
    if (number < limits.low && limits.high >= 1e6) return fmt::format("use {:g} or more", limits.low);
    return fmt::format("use a number from {:g} to {:g}", limits.low, limits.high);
}

std::span<const Value> list_of(const Value& value, std::size_t count, std::string_view example) {
    if (!value.is_list() || value.items().size() != count) value.reject(fmt::format("write it as {}", example));
    return value.items();
}

Keyed read_keys(const Value& list, bool after_trigger, bool of_flags = false) {
    if (!list.is_list() || list.items().empty())
        list.reject("list frames and values, as in [[1001, 1.0], [1020, 0.0]]");
    Keyed keyed{{}, {}, after_trigger};
    for (const Value& key : list.items()) {
        const std::span<const Value> pair = list_of(key, 2, "[[frame, value], [frame, value]]");
        const double frame = read_number(pair[0], any_frame);
        if (!keyed.frames.empty() && frame <= keyed.frames.back()) {
            key.fail(fmt::format("{} has frame {} after frame {}; list each frame once, in rising order", list.key(),
                                 frame, keyed.frames.back()));
        }
        // Between keys a value is linear, so a flag has one more just before each.
        constexpr double instant = 1e-3;
        if (of_flags && !keyed.frames.empty() && frame - instant > keyed.frames.back()) {
            keyed.frames.push_back(frame - instant);
            keyed.values.push_back(keyed.values.back());
        }
        keyed.frames.push_back(frame);
        keyed.values.push_back(of_flags ? double(pair[1].flag()) : read_number(pair[1], any_number));
    }
    return keyed;
}

/// A trigger may fire at any frame, so any key of `keyed` may meet any of `factor`.
void check_product(const Keyed& keyed, const Keyed& factor, const Value& value, const Limits& limits) {
    const auto [least, most] = std::ranges::minmax(factor.values);
    for (const double number : keyed.values) {
        for (const double product : {number * least, number * most}) {
            if (product >= limits.low && product <= limits.high) continue;
            value.fail(fmt::format("{} reaches {}; {}", value.key(), product, advice(product, limits)));
        }
    }
}

}  // namespace

double read_number(const Value& value, const Limits& limits) {
    const double number = value.number();
    if (number < limits.low || number > limits.high) value.reject(advice(number, limits));
    return number;
}

double read_number(const Value& table, std::string_view key, const Limits& limits, double fallback) {
    const Value* value = table.find(key);
    return value != nullptr ? read_number(*value, limits) : fallback;
}

int read_integer(const Value& value, const Limits& limits) {
    const double number = read_number(value, limits);
    if (number != std::floor(number)) value.reject("use a whole number");
    return int(number);
}

bool read_flag(const Value& table, std::string_view key, bool fallback) {
    const Value* value = table.find(key);
    return value != nullptr ? value->flag() : fallback;
}

Vec3d read_vector(const Value& value, const Limits& limits) {
    const std::span<const Value> items = list_of(value, 3, "[x, y, z]");
    return {read_number(items[0], limits), read_number(items[1], limits), read_number(items[2], limits)};
}

Vec3d read_vector(const Value& table, std::string_view key, const Vec3d& fallback) {
    const Value* value = table.find(key);
    return value != nullptr ? read_vector(*value) : fallback;
}

Vec3d read_extents(const Value& value, const Limits& limits) {
    return value.is_list() ? read_vector(value, limits) : Vec3d{1, 1, 1} * read_number(value, limits);
}

Vec3d read_direction(const Value& value) {
    const Vec3d direction = read_vector(value);
    if (length(direction) < 1e-9) value.reject("give it a direction, such as [1, 0, 0]");
    return normalized(direction);
}

std::array<double, 2> read_interval(const Value& value, const Limits& limits) {
    const std::span<const Value> items = list_of(value, 2, "[from, to]");
    const std::array<double, 2> interval{read_number(items[0], limits), read_number(items[1], limits)};
    if (interval[0] > interval[1]) value.reject("put the lower number first");
    return interval;
}

Rigidd read_pose(const Value& table) {
    Rigidd pose{read_vector(table, "position", {}), {}};
    if (const Value* degrees = table.find("rotation")) {
        pose.rotation = Quatd::from_euler(read_vector(*degrees) * to_radians(1));
    }
    return pose;
}

FrameRange read_frame_range(const Value& value) {
    const std::span<const Value> items = list_of(value, 2, "[first, last]");
    const FrameRange range{read_integer(items[0], any_frame), read_integer(items[1], any_frame)};
    if (range.last < range.first) value.reject("put the earlier frame first");
    if (range.count() > most_frames) value.reject(fmt::format("use at most {} frames", most_frames));
    return range;
}

FrameRate read_frame_rate(const Value& value) {
    const FrameRate rate =
        value.is_text() ? parse_frame_rate(value.text()).value_or(FrameRate{0, 1}) : FrameRate{value.number(), 1};
    if (rate.numerator <= 0) value.reject("use a positive number such as 24, or \"24000/1001\"");
    if (rate.fps() < 0.1 || rate.fps() > 10000) value.reject("use from 0.1 to 10000 frames a second");
    return rate;
}

Keyed read_keyed_flag(const Value& value) {
    if (value.is_list()) value.reject("use true, false, or { keys = [[frame, false], [frame, true]] }");
    if (!value.is_table()) return Keyed::constant(double(value.flag()));
    static const Keys flag_keys{"a keyed flag", {"keys", "after"}};
    flag_keys.check(value);
    if (value.entries().empty()) value.reject("give it keys or after");
    const Value *keys = value.find("keys"), *after = value.find("after");
    Keyed keyed = keys != nullptr ? read_keys(*keys, false, true) : Keyed::constant(1);
    if (after != nullptr) keyed.factors.push_back(read_keys(*after, true, true));
    return keyed;
}

Keyed read_keyed(const Value& value, const Limits& limits) {
    if (!value.is_table()) {
        if (value.is_list()) value.reject("use a number, or { keys = [[frame, value], ...] }");
        return Keyed::constant(read_number(value, limits));
    }
    static const Keys keyed_keys{"a keyed value", {"keys", "after", "value"}};
    keyed_keys.check(value);
    if (value.entries().empty()) value.reject("give it keys, after or value");
    const Value *keys = value.find("keys"), *after = value.find("after");
    Keyed keyed = keys != nullptr ? read_keys(*keys, false) : Keyed::constant(1);
    const double scale = read_number(value, "value", any_number, 1);
    for (double& number : keyed.values) number *= scale;
    if (after != nullptr) keyed.factors.push_back(read_keys(*after, true));
    check_product(keyed, after != nullptr ? keyed.factors.back() : Keyed::constant(1), value, limits);
    return keyed;
}

Keyed read_shared(const Value& value, const Limits& limits) {
    if (const Value* after = value.find("after"))
        after->fail(fmt::format("{} belongs to no agent, so it has no trigger to count from; use keys", value.key()));
    return read_keyed(value, limits);
}

std::array<Keyed, 3> read_keyed_vector(const Value& value, const Limits& limits) {
    std::array<Keyed, 3> axes;
    for (int axis = 0; axis < 3; ++axis) {
        if (!value.is_table()) {
            axes[axis] = Keyed::constant(read_vector(value, limits)[axis]);
            continue;
        }
        const Value& keys = required(value, "keys", "[[1001, [0, 0, 0]], [1020, [10, 0, 0]]]");
        std::vector<Value> own;
        for (const Value& key : keys.items()) {
            if (!key.is_list() || key.items().size() != 2) key.reject("write each key as [frame, [x, y, z]]");
            const Value number = Value::of_real(key.label(), read_vector(key.items()[1], limits)[axis]);
            own.push_back(Value::of_list(key.label(), {key.items()[0], number}));
        }
        axes[axis] = read_shared(value.with(Value::of_list(keys.label(), std::move(own))), limits);
    }
    return axes;
}

}  // namespace welter
