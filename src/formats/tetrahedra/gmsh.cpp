#include <fmt/format.h>

#include "core/files.h"
#include "core/text.h"
#include "formats/tetrahedra/words.h"

namespace welter::tetrahedra {
namespace {

/// Nodes in each type of element, from type 1.
constexpr std::array nodes_in_type{2,  3,  4,  4, 8,  6,  5,  3,  6,  9, 10, 27, 18, 14, 1, 8,
                                   20, 15, 13, 9, 10, 12, 15, 15, 21, 4, 5,  6,  20, 35, 56};
constexpr std::array tetrahedron_types{4, 11, 29, 30, 31};
constexpr std::array other_solid_types{5, 6, 7, 12, 13, 14, 17, 18, 19};

/// Versions 2 and 4.1, as text or binary.
class GmshReader {
public:
    explicit GmshReader(Words words) : words_(std::move(words)) {}

    Lists read() {
        for (std::string word; !(word = lower_case(words_.next())).empty();) {
            if (!word.starts_with('$')) continue;
            if (word == "$meshformat") read_header();
            if (word == "$nodes" || word == "$elements") {
                if (version_ == 0) words_.fail("there is no $MeshFormat before this");
                read_section(word == "$nodes");
                if (lower_case(words_.peek()) != "$end" + word.substr(1))
                    words_.fail("the list does not end where its count says");
            }
            words_.skip_past("$End" + word.substr(1));
        }
        words_.check_marks();
        return std::move(lists_);
    }

private:
    template <class T>
    T raw() {
        T value{};
        words_.read_raw(&value, sizeof value);
        return value;
    }
    std::int64_t small() { return is_binary_ ? raw<std::int32_t>() : words_.whole("a whole number"); }
    /// A count or a node's number.
    std::int64_t large() { return is_binary_ && version_ > 4 ? raw<std::int64_t>() : small(); }
    std::size_t count() { return words_.checked_count(large()); }
    double real() { return is_binary_ ? raw<double>() : words_.number("a coordinate"); }

    void read_header() {
        // The version has a point in any locale, and so says nothing of the decimal mark.
        const std::optional<double> version = parse_number(words_.peek());
        if (version) words_.next();
        version_ = version ? *version : words_.number("the version");
        is_binary_ = words_.whole("0 or 1") != 0;
        const std::int64_t size = words_.whole("the size of a number");
        if (std::floor(version_) != 2 && version_ != 4.1)
            words_.fail(fmt::format("this is version {} of Gmsh's format", version_), "save it as version 4.1 or 2.2");
        if (!is_binary_) return;
        words_.skip_line();
        if (size != 8 || small() != 1)
            words_.fail("its binary numbers are of another kind of computer", "save it as text");
    }

    void read_section(bool is_nodes) {
        const std::size_t items = version_ < 4 ? words_.count() : 0;
        if (is_binary_) words_.skip_line();
        if (version_ > 4) {
            read_blocks(is_nodes);
        } else if (is_nodes) {
            for (std::size_t i = 0; i < items; ++i) read_node(small());
        } else {
            read_old_elements(items);
        }
    }

    void read_node(std::int64_t number) { lists_.add_node(number, Vec3d{real(), real(), real()}, words_); }

    void read_element(std::int64_t type) {
        if (type < 1 || type > std::ssize(nodes_in_type) || std::ranges::count(other_solid_types, type) > 0)
            words_.fail(fmt::format("the mesh has elements of type {}, which are no tetrahedra", type),
                        "mesh it with tetrahedra alone");
        const bool is_kept = std::ranges::count(tetrahedron_types, type) > 0;
        if (is_kept) lists_.corners.emplace_back();
        for (int i = 0; i < nodes_in_type[type - 1]; ++i) {
            const std::int64_t number = large();
            if (is_kept && i < 4) lists_.corners.back()[i] = lists_.node(number, words_);
        }
    }

    void read_old_elements(std::size_t total) {
        for (std::size_t done = 0; done < total;) {
            if (!is_binary_) small();
            const std::int64_t type = small();
            const std::size_t run = is_binary_ ? count() : 1, tags = count() + (is_binary_ ? 1 : 0);
            for (std::size_t i = 0; i < run; ++i, ++done) {
                for (std::size_t tag = 0; tag < tags; ++tag) small();
                read_element(type);
            }
        }
    }

    void read_blocks(bool is_nodes) {
        const std::size_t blocks = count();
        for (int i = 0; i < 3; ++i) large();
        for (std::size_t block = 0; block < blocks; ++block) {
            const auto [dimension, entity, kind] = std::array{small(), small(), small()};
            std::vector<std::int64_t> numbers(count());
            for (std::int64_t& number : numbers) {
                number = large();
                if (!is_nodes) read_element(kind);
            }
            for (std::size_t i = 0; i < numbers.size() && is_nodes; ++i) {
                read_node(numbers[i]);
                for (std::int64_t parameter = 0; kind != 0 && parameter < dimension; ++parameter) real();
            }
        }
    }

    Words words_;
    Lists lists_;
    double version_ = 0;
    bool is_binary_ = false;
};

}  // namespace

Lists read_gmsh(const std::filesystem::path& path) {
    std::string bytes = read_file(path);
    const bool is_binary = bytes.starts_with("$MeshFormat") && bytes.substr(0, 40).find('\0') != std::string::npos;
    return GmshReader(Words(path, is_binary ? std::move(bytes) : read_text(path))).read();
}

}  // namespace welter::tetrahedra
