#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "core/error.h"

namespace welter::rigs {

/// One record of an FBX file, with its texts and its ids or times, each in order.
struct FbxRecord {
    std::string_view name;
    std::vector<std::string_view> texts;
    std::vector<std::int64_t> numbers;
    /// The largest magnitude in an uncompressed array of key values; infinite if one is not a number.
    double largest_key = 0;
};

using FbxVisitor = std::function<void(const FbxRecord& record, int depth)>;

[[nodiscard]] bool is_binary_fbx(std::string_view bytes);

/// Visits every record of a binary or text file in order. Throws InputError if they are cut short, damaged or nested
/// too deeply.
void walk_fbx(std::string_view bytes, const Place& place, const FbxVisitor& visit);

}  // namespace welter::rigs
