#include "formats/rigs/fbx_records.h"

#include <fmt/format.h>

#include <charconv>

#include "core/bytes.h"
#include "core/text.h"
#include "formats/rigs/node_tree.h"

namespace welter::rigs {
namespace {

void check_depth(int depth, const Place& place) {
    constexpr int deepest_record = 64;
    if (depth > deepest_record) throw damaged(place, fmt::format("its records nest more than {} deep", deepest_record));
}

void add_key(FbxRecord& record, double value) {
    record.largest_key = std::max(record.largest_key, std::isnan(value) ? infinity : std::abs(value));
}

class BinaryWalker {
public:
    BinaryWalker(std::string_view bytes, const Place& place)
        : size_(bytes.size()), reader_(std::as_bytes(std::span(bytes)), place), place_(place) {
        constexpr std::size_t signature_size = 23;
        constexpr std::uint32_t first_wide_version = 7500;
        text(signature_size);
        is_wide_ = reader_.get<std::uint32_t>() >= first_wide_version;
    }

    /// Reads one record and those within it. False for the empty record that ends a list.
    bool walk(const FbxVisitor& visit, int depth) {
        check_depth(depth, place_);
        const std::uint64_t end = word(), value_count = word();
        word();
        FbxRecord record{text(reader_.get<std::uint8_t>())};
        if (end == 0) return false;
        for (std::uint64_t i = 0; i < value_count; ++i) read_value(record);
        visit(record, depth);
        while (offset() < end && walk(visit, depth + 1)) {
        }
        if (offset() != end) throw damaged(place_, fmt::format("a record ends wrongly at byte {}", offset()));
        return true;
    }

private:
    [[nodiscard]] std::size_t offset() const { return size_ - reader_.remaining(); }
    std::uint64_t word() { return is_wide_ ? reader_.get<std::uint64_t>() : reader_.get<std::uint32_t>(); }
    std::string_view text(std::size_t size) {
        return {reinterpret_cast<const char*>(reader_.take(size, 1).data()), size};
    }

    /// The bytes of an array; none if it is compressed.
    std::string_view array(std::size_t element_size) {
        constexpr std::uint64_t best_compression = 1100;
        const std::uint64_t size = reader_.get<std::uint32_t>() * element_size;
        const bool is_compressed = reader_.get<std::uint32_t>() != 0;
        const std::string_view stored = text(reader_.get<std::uint32_t>());
        if (is_compressed ? size > stored.size() * best_compression : size != stored.size()) {
            throw damaged(place_, fmt::format("an array before byte {} is not of the size that it claims", offset()));
        }
        return is_compressed ? std::string_view() : stored;
    }

    void read_floats(FbxRecord& record) {
        const std::string_view bytes = array(sizeof(float));
        if (record.name != "KeyValueFloat") return;
        for (ByteReader keys(std::as_bytes(std::span(bytes)), place_); keys.remaining() > 0;)
            add_key(record, keys.get<float>());
    }

    void read_value(FbxRecord& record) {
        switch (reader_.get<char>()) {
            case 'L':
                record.numbers.push_back(reader_.get<std::int64_t>());
                break;
            case 'S':
            case 'R':
                record.texts.push_back(text(reader_.get<std::uint32_t>()));
                break;
            case 'C':
                text(1);
                break;
            case 'Y':
                text(2);
                break;
            case 'I':
            case 'F':
                text(4);
                break;
            case 'D':
                text(8);
                break;
            case 'b':
            case 'c':
                array(1);
                break;
            case 'i':
                array(4);
                break;
            case 'f':
                read_floats(record);
                break;
            case 'l':
            case 'd':
                array(8);
                break;
            default:
                throw damaged(place_, fmt::format("a value before byte {} is of no known type", offset()));
        }
    }

    std::size_t size_;
    ByteReader reader_;
    const Place& place_;
    bool is_wide_ = false;
};

void walk_text(std::string_view text, const FbxVisitor& visit, const Place& place) {
    int depth = 0;
    FbxRecord record;
    bool holds_keys = false;
    const auto flush = [&] {
        check_depth(depth, place);
        if (!record.name.empty()) visit(record, depth);
        record = {};
    };
    while (!text.empty()) {
        std::size_t size = 1;
        if (text[0] == ';') {
            size = text.find('\n');
        } else if (text[0] == '"') {
            record.texts.push_back(text.substr(1, text.find('"', 1) - 1));
            size = record.texts.back().size() + 2;
        } else if (text[0] == '{' || text[0] == '}') {
            flush();
            depth += text[0] == '{' ? 1 : -1;
        } else if (const std::string_view word = text.substr(0, text.find_first_of(" \t\n,:;\"{}")); !word.empty()) {
            size = word.size();
            std::int64_t number = 0;
            if (text.substr(size).starts_with(':')) {
                flush();
                record.name = word;
                if (word != "a") holds_keys = word == "KeyValueFloat";
            } else if (holds_keys && record.name == "a") {
                add_key(record, parse_number(word).value_or(infinity));
            } else if (record.name != "a" && std::from_chars(word.begin(), word.end(), number).ptr == word.end()) {
                record.numbers.push_back(number);
            }
        }
        text.remove_prefix(std::min(size, text.size()));
    }
    if (depth != 0) throw damaged(place, "its braces do not pair up");
}

}  // namespace

bool is_binary_fbx(std::string_view bytes) { return bytes.starts_with("Kaydara FBX Binary"); }

void walk_fbx(std::string_view bytes, const Place& place, const FbxVisitor& visit) {
    if (!is_binary_fbx(bytes)) return walk_text(bytes, visit, place);
    for (BinaryWalker walker(bytes, place); walker.walk(visit, 0);) {
    }
}

}  // namespace welter::rigs
