#include "formats/writers/npz_archive.h"

#include <fmt/format.h>
#include <zlib.h>

#include <nlohmann/json.hpp>

namespace welter::writers {
namespace {

std::string as_utf8(const std::string& text) {
    using nlohmann::json;
    if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return text;
    return json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace)).get<std::string>();
}

std::u32string code_points(const std::string& text) {
    std::u32string points;
    for (const unsigned char byte : as_utf8(text)) {
        const int ones = std::countl_one(byte);
        if (ones == 1) {
            points.back() = points.back() << 6 | (byte & 0x3FU);
        } else {
            points.push_back(byte & 0x7FU >> ones);
        }
    }
    return points;
}

template <class T>
void put_each(ByteWriter& out, std::initializer_list<std::uint64_t> values) {
    for (const std::uint64_t value : values) out.put(T(value));
}

/// The version of the zip format that has sizes of 64 bits, and what stands in for those where 32 are allowed.
constexpr std::uint64_t zip64 = 45, elsewhere = UINT64_MAX;

}  // namespace

NpyFile npy_file(std::string_view type, const NpyShape& shape, std::span<const std::byte> values) {
    constexpr std::size_t preamble = 10, alignment = 64;
    std::string header = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': (", type);
    for (const std::size_t size : shape) header += fmt::format("{},", size);
    header += ")}";
    header.resize((preamble + header.size()) / alignment * alignment + alignment - preamble - 1, ' ');
    header += '\n';
    NpyFile file = "\x93NUMPY" + std::string{1, 0, char(header.size() % 256), char(header.size() / 256)} + header;
    if (!values.empty()) file.append(reinterpret_cast<const char*>(values.data()), values.size());
    return file;
}

NpyFile npy_file(std::span<const std::string> texts, const NpyShape& shape) {
    std::vector<std::u32string> decoded(texts.size());
    std::ranges::transform(texts, decoded.begin(), code_points);
    std::size_t width = 1;
    for (const std::u32string& text : decoded) width = std::max(width, text.size());
    std::u32string all;
    for (const std::u32string& text : decoded) all.append(text).append(width - text.size(), 0);
    return npy_file(fmt::format("<U{}", width), shape, std::as_bytes(std::span(all)));
}

void NpzArchive::add(const std::string& name, const NpyFile& array) {
    const std::string member = as_utf8(name) + ".npy";
    if (member.size() > UINT16_MAX)
        throw InputError({path_}, fmt::format("the name \"{:.40}...\" is too long for an array; shorten it", name));
    const std::uint64_t checksum = crc32_z(0, reinterpret_cast<const Bytef*>(array.data()), array.size());
    // What the header before the array has in common with its line of the directory.
    const auto describe = [&](ByteWriter& out, std::uint64_t extra_size) {
        constexpr std::uint64_t names_are_utf8 = 0x800, stored = 0, midnight = 0, first_day = 0x21;
        put_each<std::uint16_t>(out, {zip64, names_are_utf8, stored, midnight, first_day});
        put_each<std::uint32_t>(out, {checksum, elsewhere, elsewhere});
        put_each<std::uint16_t>(out, {member.size(), 4 + extra_size});
    };
    const auto name_and_sizes = [&](ByteWriter& out, std::uint64_t extra_size) {
        out.append(std::span(member));
        put_each<std::uint16_t>(out, {1, extra_size});
        put_each<std::uint64_t>(out, {array.size(), array.size()});
    };
    directory_.put(std::uint32_t(0x02014B50));
    directory_.put(std::uint16_t(zip64));
    describe(directory_, 24);
    put_each<std::uint16_t>(directory_, {0, 0, 0});
    put_each<std::uint32_t>(directory_, {0, elsewhere});
    name_and_sizes(directory_, 24);
    directory_.put(file_.size());

    ByteWriter header;
    header.put(std::uint32_t(0x04034B50));
    describe(header, 16);
    name_and_sizes(header, 16);
    file_.write(header.bytes());
    file_.write(array);
    ++count_;
}

void NpzArchive::commit() {
    const std::uint64_t start = file_.size(), size = directory_.bytes().size();
    // The end of the directory in 64 bits, where to find that, and the end as older zip files have it.
    directory_.put(std::uint32_t(0x06064B50));
    directory_.put(std::uint64_t(44));
    put_each<std::uint16_t>(directory_, {zip64, zip64});
    put_each<std::uint64_t>(directory_, {0, count_, count_, size, start});
    put_each<std::uint32_t>(directory_, {0x07064B50, 0});
    directory_.put(start + size);
    put_each<std::uint32_t>(directory_, {1, 0x06054B50, 0, elsewhere, elsewhere, elsewhere});
    directory_.put(std::uint16_t(0));
    file_.write(directory_.bytes());
    file_.commit();
}

}  // namespace welter::writers
