#include "formats/rigs/fbx_outline.h"

#include <fmt/format.h>

#include <charconv>

#include "core/bytes.h"
#include "formats/rigs/node_tree.h"

namespace welter::rigs {
namespace {

constexpr int deepest_record = 64;

/// A record's name and its texts and whole numbers, each in order. Its other values are of no interest.
struct Record {
    std::string_view name;
    std::vector<std::string_view> texts;
    std::vector<std::int64_t> numbers;
};

/// Is shown every record in order.
class Outliner {
public:
    explicit Outliner(const Place& place) : place_(place) {}

    void visit(const Record& record, int depth) {
        constexpr double ticks_per_second = 46186158000;
        if (depth > deepest_record)
            throw damaged(place_, fmt::format("its records nest more than {} deep", deepest_record));
        if (depth == 0) section_ = record.name;
        has_connections_ = has_connections_ || section_ == "Connections";
        const std::string_view text = record.texts.empty() ? "" : record.texts.front();
        if (section_ == "Objects" && depth == 1) {
            take_ = record.name == "AnimationStack" ? std::optional(without_class(text)) : std::nullopt;
            if (record.name == "Model" && !record.numbers.empty()) children_[record.numbers.front()];
        }
        if (section_ == "Objects" && take_ && text == "LocalStart" && !record.numbers.empty()) {
            outline_.take_starts[*take_] = double(record.numbers.front()) / ticks_per_second;
        }
        if (section_ == "Connections" && text == "OO" && record.numbers.size() == 2)
            links_.emplace_back(record.numbers[0], record.numbers[1]);
    }

    FbxOutline finish() {
        if (!has_connections_) throw damaged(place_, "is not a whole FBX file");
        check_hierarchy();
        return outline_;
    }

private:
    /// Binary files write "name\0\1Class", and text files "Class::name".
    static std::string without_class(std::string_view name) {
        if (name.starts_with("AnimStack::")) name.remove_prefix(name.find("::") + 2);
        return std::string(name.substr(0, name.find('\0')));
    }

    void check_hierarchy() {
        constexpr std::size_t most_instances = 10'000'000;
        std::vector<std::int64_t> level;
        for (const auto& [child, parent] : links_) {
            if (!children_.contains(child)) continue;
            if (parent == 0) level.push_back(child);
            if (const auto found = children_.find(parent); found != children_.end()) found->second.push_back(child);
        }
        std::size_t count = 0;
        for (int depth = 0; !level.empty(); ++depth) {
            std::vector<std::int64_t> next;
            for (const std::int64_t node : level) {
                count += children_[node].size();
                if (depth > deepest_nesting || count > most_instances) {
                    throw InputError(
                        place_,
                        fmt::format(
                            "a node is its own ancestor or lies more than {} deep; mend or flatten the hierarchy",
                            deepest_nesting));
                }
                next.insert(next.end(), children_[node].begin(), children_[node].end());
            }
            level = std::move(next);
        }
    }

    const Place& place_;
    FbxOutline outline_;
    std::string_view section_;
    std::optional<std::string> take_;
    bool has_connections_ = false;
    /// Of each model, by id.
    std::map<std::int64_t, std::vector<std::int64_t>> children_;
    /// Child and parent.
    std::vector<std::pair<std::int64_t, std::int64_t>> links_;
};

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
    bool walk(Outliner& outliner, int depth) {
        const std::uint64_t end = word(), value_count = word();
        word();
        Record record{text(reader_.get<std::uint8_t>())};
        if (end == 0) return false;
        for (std::uint64_t i = 0; i < value_count; ++i) read_value(record);
        outliner.visit(record, depth);
        while (offset() < end && walk(outliner, depth + 1)) {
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

    void skip_array(std::size_t element_size) {
        constexpr std::uint64_t best_compression = 1100;
        const std::uint64_t size = reader_.get<std::uint32_t>() * element_size;
        const bool is_compressed = reader_.get<std::uint32_t>() != 0;
        const std::uint64_t stored = text(reader_.get<std::uint32_t>()).size();
        if (is_compressed ? size > stored * best_compression : size != stored) {
            throw damaged(place_, fmt::format("an array before byte {} is not of the size that it claims", offset()));
        }
    }

    void read_value(Record& record) {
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
                skip_array(1);
                break;
            case 'i':
            case 'f':
                skip_array(4);
                break;
            case 'l':
            case 'd':
                skip_array(8);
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

void walk_text(std::string_view text, Outliner& outliner, const Place& place) {
    int depth = 0;
    Record record;
    const auto flush = [&] {
        if (!record.name.empty()) outliner.visit(record, depth);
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

FbxOutline outline_fbx(std::string_view bytes, const Place& place) {
    Outliner outliner(place);
    if (is_binary_fbx(bytes)) {
        for (BinaryWalker walker(bytes, place); walker.walk(outliner, 0);) {
        }
    } else {
        walk_text(bytes, outliner, place);
    }
    return outliner.finish();
}

}  // namespace welter::rigs
