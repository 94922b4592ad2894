#pragma once

#include <cstring>
#include <filesystem>
#include <memory>
#include <mutex>
#include <nlohmann/json.hpp>
#include <ranges>
#include <vector>

#include "core/child_process.h"
#include "core/reporter.h"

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

/// A conversation about one file with the program welter-usd, which holds OpenUSD so that this process never does.
/// python/welter_usd/wire.py describes what passes between them. The program is started on demand, is kept for the
/// next conversation, and ends with this process.
class Helper {
public:
    /// `file` is what errors and warnings name. Throws std::runtime_error if the program is missing or does not work.
    Helper(std::filesystem::path file, Reporter& reporter);
    Helper(const Helper&) = delete;
    Helper& operator=(const Helper&) = delete;
    ~Helper();

    [[nodiscard]] const std::filesystem::path& file() const { return file_; }

    /// Has a verb such as "scene.open" done: the entry "open" of VERBS in the module welter_usd.scene. The request is
    /// given the file's absolute path as "path". Throws InputError for what the user can mend, and std::runtime_error
    /// for any other failure. Warnings go to `reporter`, which may stop a long wait. Any thread may call it.
    Message ask(const std::string& verb, Message request, Reporter& reporter);

    /// Where the program is to write the file's new content: in a hidden folder beside it, which goes with this object.
    /// Throws InputError if nothing can be written there.
    [[nodiscard]] std::filesystem::path draft();
    /// Gives the draft the file's name.
    void commit();

private:
    Message exchange(Message request, Reporter& reporter);

    std::filesystem::path file_, absolute_, program_, draft_;
    std::mutex mutex_;
    /// Null once it has failed, or was left in mid-sentence.
    std::unique_ptr<ChildProcess> process_;
    std::string failure_;
    pid_t owner_;
};

}  // namespace welter::usd
