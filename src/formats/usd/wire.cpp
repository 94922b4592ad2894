#include "formats/usd/wire.h"

#include "core/arriving.h"
#include "formats/json_numbers.h"

namespace welter::usd {
namespace {

constexpr int deepest_message = 64;

/// Replaces each array in `value` by its place in `arrays`.
void take_arrays(Message& value, std::vector<Message::binary_t>& arrays) {
    if (value.is_binary()) {
        arrays.push_back(std::move(value.get_binary()));
        value = {{"$array", arrays.size() - 1}};
    } else if (value.is_structured()) {
        for (Message& member : value) take_arrays(member, arrays);
    }
}

void put_arrays(Message& value, std::vector<Message::binary_t>& arrays, int depth) {
    if (depth > deepest_message) throw std::out_of_range("a message nests too deep");
    if (value.is_object() && value.contains("$array")) {
        Message::binary_t& array = arrays.at(whole_number_in(value["$array"]));
        const auto code = array.subtype();
        value = Message::binary(std::move(array), code);
    } else if (value.is_structured()) {
        for (Message& member : value) put_arrays(member, arrays, depth + 1);
    }
}

}  // namespace

Bytes bytes_of(Message body) {
    std::vector<Message::binary_t> arrays;
    take_arrays(body, arrays);
    Message head{{"body", std::move(body)}, {"arrays", Message::array()}};
    for (const auto& array : arrays) head["arrays"].push_back({array.subtype(), array.size()});
    ByteWriter out;
    out.put_list(head.dump(-1, ' ', false, Message::error_handler_t::replace));
    for (const auto& array : arrays) out.append(std::span(array));
    return out.take();
}

std::optional<Message> read_message(const std::function<bool(std::span<std::byte>)>& fill) {
    std::uint64_t size = 0;
    std::string text;
    if (!fill(std::as_writable_bytes(std::span(&size, 1))) || !take_as_it_arrives(text, size, fill))
        return std::nullopt;
    try {
        Message head = Message::parse(text);
        std::vector<Message::binary_t> arrays;
        for (const Message& entry : head.at("arrays")) {
            arrays.emplace_back().set_subtype(whole_number_in(entry.at(0)));
            if (!take_as_it_arrives(arrays.back(), whole_number_in(entry.at(1)), fill)) return std::nullopt;
        }
        put_arrays(head.at("body"), arrays, 0);
        return std::move(head["body"]);
    } catch (const Message::exception&) {
        return std::nullopt;
    } catch (const std::out_of_range&) {
        return std::nullopt;
    }
}

}  // namespace welter::usd
