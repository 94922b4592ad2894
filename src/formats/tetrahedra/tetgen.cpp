#include <fmt/format.h>

#include "core/files.h"
#include "core/text.h"
#include "formats/tetrahedra/tetrahedra.h"
#include "formats/tetrahedra/words.h"

namespace welter {
namespace tetrahedra {
namespace {

/// Calls `read` at the start of each line of a list whose header gives its length and then one of `widths`.
template <class Read>
void read_tetgen_list(const std::filesystem::path& path, std::initializer_list<int> widths, const Read& read) {
    Words words(path, read_text(path));
    while (!words.peek().empty() && !parse_number(words.peek())) words.skip_line();
    const std::size_t count = words.count();
    const std::int64_t width = words.is_at_line_end() ? *widths.begin() : words.whole("a width");
    if (std::ranges::count(widths, width) == 0)
        words.fail(fmt::format("the header has {} where {} should be", width, *widths.begin()),
                   "use a mesh of tetrahedra");
    for (std::size_t i = 0; i < count; ++i) {
        words.skip_line();
        read(words, words.whole("a line's number"));
    }
    words.skip_line();
    if (parse_number(words.peek())) words.fail(fmt::format("there are more lines than the {} of the header", count));
    words.check_marks();
}

}  // namespace

Lists read_tetgen(const std::filesystem::path& nodes, const std::filesystem::path& elements) {
    Lists lists;
    const auto within_line = [](Words& words) -> Words& {
        if (words.is_at_line_end()) words.fail("the line has too few numbers");
        return words;
    };
    read_tetgen_list(nodes, {3}, [&](Words& words, std::int64_t number) {
        const auto next = [&] { return within_line(words).number("a coordinate"); };
        lists.add_node(number, Vec3d{next(), next(), next()}, words);
    });
    read_tetgen_list(elements, {4, 10}, [&](Words& words, std::int64_t /*number*/) {
        for (std::uint32_t& corner : lists.corners.emplace_back())
            corner = lists.node(within_line(words).whole("a node's number"), words);
    });
    return lists;
}

}  // namespace tetrahedra

std::filesystem::path tetgen_partner(const std::filesystem::path& path) {
    const bool is_nodes = lower_case(path.extension().string()) == ".node";
    const auto with = [&](const char* extension) { return std::filesystem::path(path).replace_extension(extension); };
    const std::filesystem::path usual = with(is_nodes ? ".ele" : ".node");
    std::error_code ignored;
    for (const std::filesystem::path& partner : {usual, with(is_nodes ? ".ELE" : ".NODE")}) {
        if (std::filesystem::exists(partner, ignored)) return partner;
    }
    throw InputError({path}, fmt::format("needs {} beside it; copy both files", usual.filename().string()));
}

}  // namespace welter
