#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <vector>

#include "core/vec.h"

namespace welter::view {

using Json = nlohmann::json;

/// What the page is sent: a u32 length, that much JSON, and then the arrays of numbers that the JSON names.
class Packet {
public:
    /// Each appends an array, and gives the JSON that names it.
    [[nodiscard]] Json floats(const auto& values) { return add("f32", std::as_bytes(std::span(values))); }
    [[nodiscard]] Json words(const auto& values) { return add("u32", std::as_bytes(std::span(values))); }
    [[nodiscard]] Json octets(const auto& values) { return add("u8", std::as_bytes(std::span(values))); }

    [[nodiscard]] std::string finish(const Json& head) const;

private:
    Json add(const char* type, std::span<const std::byte> bytes);

    std::string arrays_;
};

[[nodiscard]] inline Json json_of(const Vec3d& v) { return Json::array({v.x, v.y, v.z}); }

}  // namespace welter::view
