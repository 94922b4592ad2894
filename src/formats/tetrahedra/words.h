#pragma once

#include <filesystem>
#include <unordered_map>

#include "core/error.h"
#include "formats/written_numbers.h"
#include "scene/solid.h"

namespace welter::tetrahedra {

/// Reads a file word by word, and throws InputError at the line that it has reached. "#" starts a comment.
class Words {
public:
    /// `content` is that of `path`.
    Words(const std::filesystem::path& path, std::string content) : place_{path, 1}, text_(std::move(content)) {}

    /// Empty at the end of the file.
    [[nodiscard]] std::string_view peek();
    std::string_view next();
    [[nodiscard]] bool is_at_line_end();
    void skip_line();
    /// To just past `mark`, which may lie among binary data.
    void skip_past(std::string_view mark);

    /// `what` names it in an error.
    double number(std::string_view what);
    std::int64_t whole(std::string_view what);
    /// Of items that each take at least a byte of what follows.
    [[nodiscard]] std::size_t checked_count(std::int64_t count) const;
    std::size_t count() { return checked_count(whole("a count")); }
    /// The next bytes as they are.
    void read_raw(void* into, std::size_t size);
    /// For the end of the file: see `NumberReader::check_marks`.
    void check_marks() const { numbers_.check_marks(place_.file); }

    [[noreturn]] void fail(const std::string& what,
                           std::string_view remedy = "mend it, or export the file again") const;

private:
    /// Gives whether there is a word, which with `within_line` must be on this line.
    bool seek(bool within_line);

    Place place_;
    std::string text_;
    std::size_t at_ = 0;
    NumberReader numbers_;
};

/// What every format has: numbered nodes, and the tetrahedra that name them.
struct Lists {
    std::vector<Vec3d> nodes;
    std::vector<Tetrahedron> corners;
    std::unordered_map<std::int64_t, std::uint32_t> numbers;

    void add_node(std::int64_t number, const Vec3d& place, const Words& words);
    [[nodiscard]] std::uint32_t node(std::int64_t number, const Words& words) const;
};

[[nodiscard]] Lists read_medit(const std::filesystem::path& path);
[[nodiscard]] Lists read_gmsh(const std::filesystem::path& path);
[[nodiscard]] Lists read_tetgen(const std::filesystem::path& nodes, const std::filesystem::path& elements);

}  // namespace welter::tetrahedra
