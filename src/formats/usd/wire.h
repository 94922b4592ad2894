#pragma once

#include <cstring>
#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <ranges>
#include <vector>

#include "core/bytes.h"

/// What passes between welter and welter-usd. python/welter_usd/wire.py describes it, and is the other end.
namespace welter::usd {

/// A request or a reply. A binary value anywhere in it is a flat NumPy array on the other side.
using Message = nlohmann::json;

/// The types of number that an array may hold, as NumPy's codes for them.
template <class T>
inline constexpr char number_code = 0;
template <>
inline constexpr char number_code<float> = 'f';
template <>
inline constexpr char number_code<double> = 'd';
template <>
inline constexpr char number_code<std::uint8_t> = 'B';
template <>
inline constexpr char number_code<std::int32_t> = 'i';
template <>
inline constexpr char number_code<std::uint32_t> = 'I';
template <>
inline constexpr char number_code<std::int64_t> = 'l';
template <>
inline constexpr char number_code<std::uint64_t> = 'L';

/// Items that consist of numbers of one type, such as Vec3f of floats, as an array of those numbers.
template <class Number, class Items>
[[nodiscard]] Message packed(const Items& items) {
    const auto* first = reinterpret_cast<const std::uint8_t*>(std::ranges::data(items));
    const std::size_t size = std::ranges::size(items) * sizeof(std::ranges::range_value_t<Items>);
    return Message::binary(std::vector<std::uint8_t>(first, first + size), number_code<Number>);
}

/// The reverse. Null gives no items.
template <class Number, class Item = Number>
[[nodiscard]] std::vector<Item> unpacked(const Message& array) {
    if (array.is_null()) return {};
    const Message::binary_t& bytes = array.get_binary();
    if (bytes.subtype() != number_code<Number> || bytes.size() % sizeof(Item) != 0) {
        throw std::runtime_error("welter-usd sent an array of the wrong type");
    }
    std::vector<Item> items(bytes.size() / sizeof(Item));
    if (!items.empty()) std::memcpy(static_cast<void*>(items.data()), bytes.data(), bytes.size());
    return items;
}

[[nodiscard]] Bytes bytes_of(Message body);

/// `fill` gives the next bytes, or false if there are no more. Nothing if they end early or are no message.
[[nodiscard]] std::optional<Message> read_message(const std::function<bool(std::span<std::byte>)>& fill);

}  // namespace welter::usd
