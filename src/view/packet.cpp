#include "view/packet.h"

namespace welter::view {
namespace {

/// The page's typed arrays must start at multiples of four bytes.
void pad_to_words(std::string& bytes) { bytes.resize((bytes.size() + 3) / 4 * 4, ' '); }

}  // namespace

Json Packet::add(const char* type, std::span<const std::byte> bytes) {
    Json name{{"array", type}, {"at", arrays_.size()}, {"bytes", bytes.size()}};
    arrays_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    pad_to_words(arrays_);
    return name;
}

std::string Packet::finish(const Json& head) const {
    std::string text = head.dump(-1, ' ', false, Json::error_handler_t::replace);
    pad_to_words(text);
    const auto size = std::uint32_t(text.size());
    return std::string(reinterpret_cast<const char*>(&size), sizeof size) + text + arrays_;
}

}  // namespace welter::view
